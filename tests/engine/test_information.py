import dataclasses

import numpy as np
import pytest

from askwell.engine.compiling import ENABLED
from askwell.errors import AskwellError
from askwell.models import (
    FINISH,
    SYSTEM,
    InformationModel,
    Side,
    Trainer,
    UpdateRule,
    say,
    transcript,
    weighted,
)

PING, PONG = 1, 2


def ping(state):
    state.pings += 1
    state.cost += 1
    state.keep_turn = state.pings == 1
    say(state, PING, 0, state.pings)


def stop(state):
    say(state, FINISH)


def derive(state):
    state.enough = state.pings >= 2


def enough(state):
    return state.enough


def pinged(state):
    return state.last_speaker == SYSTEM and state.last_move.act == PING


def add_one(state):
    state.total += 1


def add_ten(state, data):
    state.total += data.amounts[0]


def pong(state):
    state.cost += 0.5
    say(state, PONG, 0, state.total)


PINGER = Side(
    {"pings": int},
    [UpdateRule("stop", stop, [enough]), UpdateRule("ping", ping)],
    derived={"enough": bool},
    derive=derive,
)
PONGER = Side(
    {"total": int},
    [UpdateRule("pong", pong)],
    [UpdateRule("one", add_one, [pinged]), UpdateRule("ten", add_ten, [pinged])],
)


def build(system=None, user=None, **more):
    sides = dataclasses.replace(PINGER, **system or {}), dataclasses.replace(PONGER, **user or {})
    model = InformationModel(*sides, data={"amounts": np.array([10])}, **more)
    world = model.new_world()
    return Trainer(model.model, world), world


def test_the_sides_run_in_lock_step_and_may_keep_the_turn():
    trainer, world = build()
    assert trainer.test(2).costs.tolist() == [2.5, 2.5]
    assert transcript(world) == [
        ("system", PING, 0, 1),
        ("system", PING, 0, 2),
        ("user", PONG, 0, 22),
        ("system", FINISH, 0, 0),
    ]


@pytest.mark.parametrize(("control", "totals"), [("first", {2}), ("all", {22}), ("random", {2, 11, 20})])
def test_control_strategies(control, totals):
    trainer, world = build(user={"understanding_control": control})
    assert {trainer.train(1) and transcript(world)[2].value for _ in range(40)} == totals


def test_a_learner_chooses_among_the_rules_that_apply():
    trainer, _ = build({"action_control": "learn"}, sees={"enough": 2})
    trainer.train(500)
    assert trainer.test(1).cost == 2.5
    assert [set(entry.costs) for entry in trainer.entries()] == [{"ping"}, {"ping", "stop"}]


def test_a_dialogue_at_its_limit_is_finished():
    trainer, world = build({"actions": PINGER.actions[1:]}, limit=5)
    assert trainer.test(1).cut == 1
    assert transcript(world)[-1].act == FINISH


def chatter(state):
    state.keep_turn = True


def cheat(state):
    state.enough = True


def few(state):
    return state.pings < 3


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"user": {"actions": [UpdateRule("chatter", chatter)]}}, "never gives the turn back"),
        ({"user": {"action_control": "learn"}}, "user's rules cannot have control 'learn'"),
        ({"user": {"variables": {"cost": int}}}, "two things called cost"),
        ({"system": {"variables": {"pings": int, "size": int}}}, "keeps the name 'size'"),
        ({"system": {"actions": [UpdateRule("cheat", cheat)]}}, "cheat sets enough"),
        ({"system": {"action_control": "learn", "actions": [UpdateRule("p", ping, [few])]}}, "p reads pings"),
        ({"sees": {"ping": 2}}, "Did you mean pings"),
        ({"sees": {"pings": [2, 2]}}, "cannot see pings"),
        (
            {"system": {"action_control": "learn"}, "sees": {"pings": 10**9, "enough": 2}},
            "2,000,000,000 states",
        ),
    ],
)
def test_a_wrong_model_gets_a_message(changes, message):
    with pytest.raises(AskwellError, match=message):
        build(**changes)[0].test(1)


@pytest.mark.skipif(not ENABLED, reason="the compiler is off")
def test_a_rule_that_cannot_be_compiled_is_named():
    def shout(state):
        state.total = open("file")  # noqa: SIM115, PTH123

    with pytest.raises(
        AskwellError, match=r"test_information.py:\d+: rule be loud: shout cannot be compiled"
    ):
        build(user={"actions": [UpdateRule("be loud", shout)]})


@pytest.mark.skipif(not ENABLED, reason="the compiler is off")
def test_a_call_with_the_wrong_arguments_is_shown():
    def draw(state, data):
        state.total = weighted(state.stream, data.amounts)

    with pytest.raises(AskwellError, match=r"these arguments: weighted\(stream, array\(int64, 1d, C\)\)"):
        build(user={"actions": [UpdateRule("draw", draw)]})
