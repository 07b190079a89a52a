"""Works out from a turn what its reply should acknowledge, and how much help it should give."""

from datetime import date

from askwell.language.wording_prompts import Scene
from askwell.runtime.record import Record
from askwell.runtime.reply import Values
from askwell.task.acts import QUESTIONS, Act

_NOTICES = {"cancel": "cancelled", "restart": "restarted"}
_PASSING = frozenset({"repeat", "help", "aside", "request"})


def scene_of(before: Record, heard: list[Act], acts: list[Act], values: Values, today: date) -> Scene:
    """`heard` is the best reading of the turn, which `acts` and `values` came of."""
    kinds = {act["act"] for act in heard}
    said = {act["act"] for act in acts}
    same = question(acts) == question(before.last.acts)
    apologies = {act.get("reason") for act in acts if act["act"] == "sorry"}
    scene = Scene(today, values, asked_for_help="help" in kinds)
    scene.standing = same and "request" in kinds
    unmoved = same and values == before.last.values and not said & {"invalid", "sorry", "nomatch", "echo"}
    if None in apologies or (unmoved and not kinds <= _PASSING):
        scene.tries = before.tries + 1
    if same and kinds == {"repeat"} and not before.tries and not before.digits:
        scene.repeated = before.last.text
    if "inform" in kinds:
        scene.changed = [
            (goal, slot)
            for goal, earlier in before.last.values.items()
            for slot, value in earlier.items()
            if values.get(goal, {}).get(slot, value) != value and "done" not in said
        ]
    if notice := next((_NOTICES[kind] for kind in _NOTICES if kind in kinds), None):
        scene.notice, scene.changed, scene.tries = (notice, before.goal, None), (), 0
    return scene


def question(acts: list[Act]) -> list[Act]:
    return [act for act in acts if act["act"] in QUESTIONS]
