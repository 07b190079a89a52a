"""Dialogue acts. They are plain JSON objects, so that they cross every interface unchanged."""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from askwell.errors import AskwellError, suggest
from askwell.task.model import Goal, Task

type Act = dict[str, Any]
type Turn = dict[str, Any]

QUESTIONS = frozenset({"request", "confirm", "select", "which", "relax", "propose", "menu", "offer"})
GOAL_ENDS = frozenset({"done", "pending"})

# A caller's acts, each with the fields that it may have besides `act`, `goal` and `confidence`.
CALLER_ACTS: Mapping[str, tuple[str, ...]] = {
    "inform": ("slot", "value", "near", "slots", "values", "partial"),
    "affirm": (),
    "deny": ("slot", "value"),
    "choose": ("value",),
    "request": ("slot", "row"),
    "want": (),
    **dict.fromkeys(["more", "repeat", "help", "restart", "cancel", "human", "bye", "aside"], ()),
}
TURN_KINDS = ("text", "acts", "dtmf", "audio", "nbest")

LOG_VERSION = 1  # of a log of calls, which holds acts and turns

MOST_ACTS = 200
MOST_HYPOTHESES = 100
LONGEST_TEXT = 10_000


class Reading(NamedTuple):
    """One way to understand a turn. A turn is a list of these, best first.

    `confidence` is a probability; None, 0 and 1 in a lone reading all mean "no information". An act
    may have a `confidence` of its own, which multiplies the reading's.

    Besides `slot` and `value`, an `inform` may say that it is unsure:
    - `"near": true`: a fuzzy match, which is confirmed before it is used;
    - `slots` in place of `slot`: the value fits each of them, and the agent asks which;
    - `values` in place of `value`: two readings of the words, and the agent asks which;
    - `partial` in place of `value`: the first digits of a longer string.
    """

    acts: list[Act]
    confidence: float | None = None


def decode_turn(line: str | bytes) -> Any:
    """One line of JSON, which is still to be checked."""
    try:
        return json.loads(line)
    except ValueError, RecursionError:
        fix = 'Send one object on each line, such as {"text": "..."}.'
        raise AskwellError("this line is not JSON.", fix) from None


def check_turn(turn: object) -> None:
    """Raises for a malformed turn. A null field counts as left out, and other fields are the host's own."""
    if not isinstance(turn, Mapping):
        raise AskwellError("a turn must be an object.", 'Write it as {"text": "..."} or {"acts": [...]}.')
    kind = _only_one(turn, TURN_KINDS, "a turn")
    content = turn[kind]
    _check_confidence(turn)
    if kind == "acts":
        _check_shapes(content)
    elif kind == "nbest":
        _check_list(content, "nbest", MOST_HYPOTHESES)
        for entry in content:
            if not isinstance(entry, Mapping):
                raise AskwellError("an nbest entry must be an object.", 'Write {"text", "confidence"}.')
            _only_one(entry, ("text", "acts"), "an nbest entry")
            check_turn(entry)
    elif not isinstance(content, str):
        raise AskwellError(f"{kind} must be a string.", "Put it in quotes.")
    elif len(content) > LONGEST_TEXT:
        raise AskwellError(
            f"{kind} is over the limit of {LONGEST_TEXT:,} characters.", "Send a shorter turn."
        )
    elif kind == "dtmf" and not set(content) <= set("0123456789*#ABCD "):
        raise AskwellError("dtmf has a character that is not on a keypad.", "Use 0 to 9, * and #.")


def check_acts(task: Task, acts: object) -> None:
    """Raises for a malformed act, or a name that the task lacks. Whether a value is allowed is not judged."""
    check_names(task, _check_shapes(acts))


def check_names(task: Task, acts: Sequence[Act]) -> None:
    """The part of `check_acts` that is left to do for the acts of a turn that has passed `check_turn`."""
    for act in acts:
        if (name := act.get("goal")) not in task.slot_names:
            fix = suggest(str(name), [goal.name for goal in task.goals])
            raise AskwellError(f"there is no goal called {str(name)[:100]}.", fix)
        for slot in act.get("slots") or ([act["slot"]] if act.get("slot") is not None else ()):
            if slot not in task.slot_names[name]:
                goals = [goal for goal in task.goals if name in (None, goal.name)]
                _check_detail(goals, slot, detail=act["act"] == "request")


def _check_detail(goals: Sequence[Goal], name: str, detail: bool) -> None:
    """A name that is no slot's passes only in a request for a detail."""
    # A column that is not among the details is a fair question, though the agent will not answer it.
    if detail and any(goal.table and name in goal.table.columns for goal in goals):
        return
    names = [each for goal in goals for each in (goal.details if detail else [s.name for s in goal.slots])]
    place = f" in {goals[0].name}" if len(goals) == 1 else ""
    cause = f"there is no {'detail' if detail else 'slot'} called {name[:100]}{place}."
    raise AskwellError(cause, suggest(name, dict.fromkeys(names)))


def _check_shapes(acts: Any) -> Sequence[Act]:
    _check_list(acts, "acts", MOST_ACTS)
    for act in acts:
        if not isinstance(act, Mapping) or not isinstance(kind := act.get("act"), str):
            raise AskwellError(
                "an act must be an object with an act field.", 'Write it as {"act": "affirm"}.'
            )
        if kind not in CALLER_ACTS:
            raise AskwellError(f"{kind[:100]} is not a caller's act.", suggest(kind, CALLER_ACTS))
        _check_confidence(act)
        for field, content in act.items():
            if content is not None and field not in ("act", "confidence"):
                _check_field(kind, field, content)
        if kind == "inform":
            _only_one(act, ("slot", "slots"), kind)
            _only_one(act, ("value", "values", "partial"), kind)
        elif needed := {"choose": "value", "request": "slot", "want": "goal"}.get(kind):
            _only_one(act, (needed,), kind)
        elif kind == "deny" and act.get("value") is not None:
            _only_one(act, ("slot",), "a deny with a value")
    return acts


def _check_field(kind: str, field: str, content: Any) -> None:
    if field != "goal" and field not in CALLER_ACTS[kind]:
        fix = suggest(str(field), ("goal", "confidence", *CALLER_ACTS[kind][:2]))
        raise AskwellError(f"{kind} has no field {str(field)[:100]}.", fix)
    if field in ("slots", "values"):
        _check_list(content, field, MOST_ACTS)
        if not content:
            raise AskwellError(f"{field} is empty.", f"Give {field[:-1]} instead.")
        for item in content:
            _check_field(kind, field[:-1], item)
    elif (kind, field) in (("choose", "value"), ("request", "row")):
        if type(content) is not int or not 1 <= content < 2**31:
            raise AskwellError(f"the {field} of {kind} must be a whole number from 1.", "The first row is 1.")
    elif field in ("value", "near"):
        if not isinstance(content, str | int | float):
            raise AskwellError(
                f"{field} must be a string, a number or a boolean.", "Give one value to an act."
            )
        if isinstance(content, float) and not math.isfinite(content):
            raise AskwellError(f"{field} must be a finite number.", "Leave the act out.")
    elif not isinstance(content, str):
        raise AskwellError(f"{field} must be a string.", "Put it in quotes.")
    if isinstance(content, str) and len(content) > LONGEST_TEXT:
        raise AskwellError(
            f"{field} is over the limit of {LONGEST_TEXT:,} characters.", "Send a shorter one."
        )


def _only_one(given: Mapping[str, Any], fields: Sequence[str], what: str) -> str:
    found = [field for field in fields if given.get(field) is not None]
    if len(found) > 1:
        raise AskwellError(f"{what} cannot have both {found[0]} and {found[1]}.", "Keep one of them.")
    if not found:
        needed = fields[0] if what in CALLER_ACTS else " or ".join(fields)
        raise AskwellError(f"{what} needs {needed}.", "Add that field.")
    return found[0]


def _check_list(content: object, name: str, most: int) -> None:
    if not isinstance(content, list | tuple):
        raise AskwellError(f"{name} must be a list.", "Put it in [ ].")
    if len(content) > most:
        raise AskwellError(f"{name} has more than the limit of {most} entries.", "Send fewer.")


def _check_confidence(given: Mapping[str, Any]) -> None:
    confidence = given.get("confidence")
    if confidence is not None and not (
        isinstance(confidence, int | float) and not isinstance(confidence, bool) and 0 <= confidence <= 1
    ):
        raise AskwellError("confidence must be a number from 0 to 1.", "Scale it, or leave it out.")
