"""The goal in focus as a few whole numbers: for learners that keep tables, and to put states into words."""

from typing import Any

import numpy as np

from askwell.engine.chance import count_up_to
from askwell.engine.compiling import inlined
from askwell.engine.memory import Record, record
from askwell.engine.sets import size
from askwell.slotfilling.kernel.observing import CALL_SEES, GOAL_SEES, observe_goal
from askwell.slotfilling.kernel.rows import MANY_ROWS
from askwell.slotfilling.kernel.slips import line_quality
from askwell.slotfilling.kernel.world import Call, usual_turns

_BELIEF_EDGES = np.array([0.5, 0.75, 0.9, 0.96, 0.985, 0.995])
_JOINT_EDGES = np.array([0.7, 0.85, 0.93, 0.96, 0.975, 0.985, 0.993])
_MATCH_EDGES = np.array([1.0, 2.0, 4.0, MANY_ROWS])
_LINE_EDGES = np.array([0.7, 1.4])

BANDS = {
    "unknown": 4,
    "unconfirmed": 4,
    "belief": len(_BELIEF_EDGES) + 1,  # in the weakest value
    "joint": len(_JOINT_EDGES) + 1,  # the belief in all the values together
    "matches": len(_MATCH_EDGES) + 1,
    "misses": 4,
    "opens": 3,
    "length": 3,
    "line": len(_LINE_EDGES) + 1,
}
BANDED_VIEW = record(**dict.fromkeys(CALL_SEES | GOAL_SEES | BANDS, int))


@inlined
def _band(edges: Record, value: float) -> int:
    return count_up_to(edges, 0, len(edges), value, True)


@inlined
def fill_bands(call: Call, view: Record) -> None:
    facts, now = call.facts, call.now
    usual_length = usual_turns(call.task.goals[now.focus])
    view.unknown = min(size(facts.unknown), 3)
    view.unconfirmed = min(size(facts.unconfirmed), 3)
    view.belief = _band(_BELIEF_EDGES, facts.belief)
    view.joint = _band(_JOINT_EDGES, facts.joint)
    view.matches = _band(_MATCH_EDGES, float(call.goals[now.focus].matches))
    view.misses = (now.misses > 0) + (now.misses > 1) + (now.misses > 3)
    view.opens = min(call.goals[now.focus].opens, 2)
    view.length = (2 * now.stalled >= 3 * usual_length) + (now.stalled > 2 * usual_length)
    view.line = _band(_LINE_EDGES, line_quality(call))


def observe_in_bands(call: Call, view: Record, argument: int) -> None:
    observe_goal(call, view, argument)
    fill_bands(call, view)


def describe(variable: str, value: int) -> str:
    """A variable's value in words."""

    def between(edges: Any) -> str:
        low, high = [0, *edges, 1][value : value + 2]
        return f"below {high:g}" if not low else f"above {low:g}" if high == 1 else f"{low:g} to {high:g}"

    count = ("no", "one", "two", "three or more")[min(value, 3)]
    if variable in ("unknown", "unconfirmed"):
        return f"{count} {variable}"
    if variable == "belief":
        return f"the weakest belief {between(_BELIEF_EDGES)}"
    if variable == "joint":
        return f"belief in all the values together {between(_JOINT_EDGES)}"
    return {
        "matches": ("no rows", "one row", "two or three rows", "four to ten rows", "over ten rows"),
        "misses": ("the last turn heard", "one turn missed", "two or three missed", "four or more missed"),
        "opens": ("no open question yet", "one open question asked", "several open questions asked"),
        "length": ("early in the goal", "the goal taking long", "the goal taking very long"),
        "line": ("a good line", "a fair line", "a bad line"),
    }[variable][value]
