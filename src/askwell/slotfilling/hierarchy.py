"""The model's subtasks and their machines: a call, which pursues one goal at a time."""

from dataclasses import replace

from askwell.engine.model import Act, Call, Choice, Machine, Model, Rule, Start, Stop, Subtask
from askwell.slotfilling.kernel import acting, bands, moves, observing, simulating
from askwell.slotfilling.kernel.understanding import understand


def _move(number: int) -> Rule:
    ending = {moves.FINISH: acting.finish_goal, moves.HANDOFF: acting.give_up}
    effect = ending.get(number, acting.make_move)
    return Rule(moves.NAMES[number], effect, keep_turn=number in ending, argument=number)


_GOAL_MACHINE: Machine = {
    "start": Start("choose"),
    "choose": Choice(moves.NAMES, allowed="allowed", advice="advice"),
    **{name: Act(_move(number), "choose") for number, name in enumerate(moves.NAMES)},
}
GOAL = Subtask("goal", _GOAL_MACHINE, observing.GOAL_SEES, observing.observe_goal, observing.goal_ended)

_AGENDA = ("wait", "pursue", "propose", "menu", "close")
_CALL_MACHINE: Machine = {
    "start": Start("greet"),
    "greet": Act(Rule("greet", acting.greet, keep_turn=True), _AGENDA),
    "wait": Act(Rule("wait", acting.wait, [observing.time_to_wait]), _AGENDA),
    "pursue": Call("goal", _AGENDA, [observing.time_to_pursue], acting.turn_to_goal),
    "propose": Act(Rule("propose", acting.propose, [observing.time_to_propose]), _AGENDA),
    "menu": Act(Rule("menu", acting.show_menu, [observing.time_for_menu]), _AGENDA),
    "close": Act(Rule("close", acting.close, keep_turn=True), "stop"),
    "stop": Stop(),
}
CALL = Subtask("call", _CALL_MACHINE, observing.CALL_SEES, observing.observe_call, children={"goal": GOAL})

# The machines end every call by themselves; the limit is above the most that 64 goals of 63 slots can take.
MODEL = Model(
    CALL, observing.VIEW, simulating.begin, simulating.take_turn, understand, simulating.finish, limit=30_000
)

# The same, for learners that cannot read the sight.
_BANDED_GOAL = replace(GOAL, sees=observing.GOAL_SEES | bands.BANDS, observe=bands.observe_in_bands)
_BANDED = replace(MODEL, root=replace(CALL, children={"goal": _BANDED_GOAL}), view=bands.BANDED_VIEW)

# By the name that a strategy gives. The papers add the thesis's hierarchies, on the same world.
MODELS = {"default": MODEL, "banded": _BANDED}
