"""Runs the update rules of a system and a user in lock-step, as the hooks of an engine model.

It knows only the standard variables, which come first in each side's state, so it is compiled once.
"""

from typing import Any

from askwell.engine.chance import STREAM, below, reseed
from askwell.engine.chart import SPAN
from askwell.engine.compiling import compiled, inlined
from askwell.engine.hooks import invoke
from askwell.engine.memory import Bundle, Record, record, words
from askwell.errors import AskwellError

SYSTEM, USER = range(2)
SILENT, FINISH = 0, -1  # the acts that every model has; its own are numbered from 1
CONTROLS = ("first", "all", "random")
_FIRST, _RANDOM = CONTROLS.index("first"), CONTROLS.index("random")
BEGIN, DERIVE = range(2)  # the first two of a side's rules
MOVES_PER_ACTION = 20

MOVE = record(act=int, about=int, value=int)
STANDARD_VARIABLES = {
    "last_move": MOVE,
    "last_speaker": int,
    "next_move": MOVE,
    "keep_turn": bool,
    "cost": float,
    "stream": STREAM,
}
STANDARD = record(**STANDARD_VARIABLES)
RULE = record(when=SPAN, takes_data=bool, given=bool)
GROUP = record(first=int, end=int, control=int)
LOGGED = record(speaker=int, act=int, about=int, value=int)
NOW = record(turn=int, finished=bool, moves=int)


class World(Bundle):
    """Both sides of a dialogue. `InformationModel.new_world` makes one."""


@inlined
def say(state: Record, act: int, about: int = 0, value: int = 0) -> None:
    """Set the next move."""
    state.next_move.act, state.next_move.about, state.next_move.value = act, about, value


@inlined
def _effect(world: World, side: Bundle, rule: int) -> None:
    if side.rules[rule].takes_data:
        invoke(side.effects[rule], side.state, world.data)
    else:
        invoke(side.effects[rule], side.state)


@inlined
def _apply(world: World, side: Bundle, rule: int) -> None:
    _effect(world, side, rule)
    if side.rules[DERIVE].given:
        _effect(world, side, DERIVE)


@inlined
def _applies(side: Bundle, rule: int) -> bool:
    test, end = side.rules[rule].when.first, side.rules[rule].when.end
    while test < end and invoke(side.tests[test], side.state):
        test += 1
    return test == end


@inlined
def _run_rules(world: World, side: Bundle, group: Record) -> None:
    found = drawn = 0
    for rule in range(group.first, group.end):
        if not _applies(side, rule):
            continue
        if group.control == _RANDOM:
            found += 1
            drawn = rule if below(side.standard.stream, found) == 0 else drawn
            continue
        _apply(world, side, rule)
        if group.control == _FIRST:
            return
    if found:
        _apply(world, side, drawn)


@inlined
def _hear(world: World, side: Bundle, move: Record) -> float:
    """Understand a move, and hand over the cost that the side's rules have run up."""
    state = side.standard
    state.last_speaker = move.speaker
    state.last_move.act, state.last_move.about, state.last_move.value = move.act, move.about, move.value
    _run_rules(world, side, side.understanding)
    cost, state.cost = state.cost, 0.0
    return cost


@compiled
def _utter(world: World, speaker: int) -> float:
    """Make the speaker's next move, which both sides then understand."""
    now, state = world.now, world.system.standard if speaker == SYSTEM else world.user.standard
    if now.moves == len(world.moves):
        raise AskwellError("the user never gives the turn back.", "Check the rules that set keep_turn.")
    move, said = world.moves[now.moves], state.next_move
    move.speaker, move.act, move.about, move.value = speaker, said.act, said.about, said.value
    now.moves += 1
    now.turn, now.finished = speaker if state.keep_turn else 1 - speaker, said.act == FINISH
    say(state, SILENT, 0, 0)
    state.keep_turn = False
    return _hear(world, world.system, move) + _hear(world, world.user, move)


@compiled
def _begin_side(world: World, side: Bundle, seed: int, branch: int) -> None:
    side.words[:] = 0
    reseed(side.standard.stream, seed, branch)
    _apply(world, side, BEGIN)


def begin(world: World, seed: int) -> None:
    world.now.turn, world.now.finished, world.now.moves = SYSTEM, False, 0
    _begin_side(world, world.system, seed, SYSTEM)
    _begin_side(world, world.user, seed, USER)


def observe(world: World, view: Any, argument: int) -> None:
    for i in range(len(world.seen)):
        words(view)[i] = world.system.words[world.seen[i]]


def apply_action(world: World, action: int) -> float:
    """The system's action rule that the learner chose."""
    _apply(world, world.system, world.system.actions.first + action)
    return _utter(world, SYSTEM)


def apply_actions(world: World, argument: int) -> float:
    """The system's action rules, under their control strategy."""
    _run_rules(world, world.system, world.system.actions)
    return _utter(world, SYSTEM)


def user_turn(world: World) -> float:
    cost = 0.0
    while world.now.turn == USER and not world.now.finished:
        _run_rules(world, world.user, world.user.actions)
        cost += _utter(world, USER)
    return cost


def finished(world: World, argument: int) -> bool:
    return world.now.finished


def finish(world: World, place: int) -> float:
    """A dialogue that ran out of rules or time is finished for the system, so that the user can judge it."""
    if world.now.finished:
        return 0.0
    say(world.system.standard, FINISH, 0, 0)
    return _utter(world, SYSTEM)
