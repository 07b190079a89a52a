"""Works out from a turn what its reply should acknowledge, and how much help it should give."""

from datetime import date

from askwell.language.wording.scene import Scene
from askwell.runtime.hearing import PASSING, differences
from askwell.runtime.record import Record
from askwell.task.acts import QUESTIONS, Act
from askwell.task.model import Task, Values

_NOTICES = {"cancel": "cancelled", "restart": "restarted"}


def scene_of(
    before: Record, heard: list[Act], acts: list[Act], values: Values, today: date, interrupted: bool
) -> Scene:
    """`heard` is the best reading of the turn, which `acts` and `values` came of."""
    kinds, said = {act["act"] for act in heard}, {act["act"] for act in acts}
    scene = Scene(today, values, asked_for_help="help" in kinds, begun=before.goal)
    scene.offered = any(act["act"] == "offer" for act in before.last.acts)
    if notice := next((_NOTICES[kind] for kind in _NOTICES if kind in kinds), None):
        named = next((act["goal"] for act in heard if act["act"] == "cancel" and act.get("goal")), None)
        begun = named in before.last.values or (named == before.goal and bool(before.turns))
        if named and not begun:
            scene.notice = ("absent", named, None)
        elif named or before.goal or notice == "restarted":
            scene.notice = (notice, named or before.goal, None)
        return scene
    if "inform" in kinds and "done" not in said:
        scene.changed = [
            (goal, slot)
            for goal, slot in differences(before.last.values, values)
            if slot in values.get(goal, ())
        ]
    stuck = any(act["act"] == "sorry" and "reason" not in act for act in acts)
    if question(acts) == question(before.last.acts):
        scene.standing = bool(kinds - {"repeat", "help"}) and not interrupted
        if kinds == {"repeat"} and not before.tries and not before.digits:
            scene.repeated = before.last.text
        if acts and said <= QUESTIONS and not kinds <= PASSING and not scene.changed:
            asked = acts[-1].get("slot")
            if acts[-1]["act"] == "request" and any(
                act["act"] == "inform" and act.get("slot", "") == asked for act in heard
            ):
                scene.notice, stuck = ("unsure", before.goal, asked), True
            elif acts[-1]["act"] == "confirm" and kinds == {"affirm"} and not interrupted:
                scene.notice = ("unsure", before.goal, asked)
            elif values == before.last.values and not any("value" in act for act in heard):
                stuck = True
            elif acts[-1]["act"] != "request" or asked or values == before.last.values:
                scene.notice = ("noted", before.goal, None)
    if said <= QUESTIONS and len(heard) == 1 and heard[0]["act"] == "deny" and "value" not in heard[0]:
        slot = heard[0].get("slot")
        reopened = (before.goal, slot) in differences(before.last.values, values)
        if reopened and all(act["act"] != "request" or act.get("slot", slot) != slot for act in acts):
            scene.notice = ("noted", before.goal, slot)
    # The caller has not failed at a question that they did not hear, nor by a yes to "Anything else?".
    if stuck and (interrupted or (kinds == {"affirm"} and acts[-1]["act"] == "menu")):
        scene.blameless = True
    elif stuck and acts[-1]["act"] == before.last.acts[-1]["act"]:
        scene.tries = before.tries + 1
    return scene


def to_the_point(heard: list[Act], acts: list[Act]) -> list[Act]:
    """Without the other rows' details, if the caller asked about one of several on offer."""
    if not (rows := {act["row"] for act in heard if act["act"] == "request" and act.get("row")}):
        return acts
    others = [act for act in acts if act["act"] == "tell" and act.get("row") not in rows]
    is_told = any(act["act"] == "tell" and act not in others for act in acts)
    return [act for act in acts if act not in others] if is_told else acts


def add_digits(scene: Scene, before: Record, heard: list[Act], acts: list[Act], partial: Act | None) -> None:
    """Go on from a partial string of digits, if the agent is still asking for that slot."""
    if partial and acts and acts[-1]["act"] == "request" and acts[-1].get("slot") == partial["slot"]:
        scene.digits = partial["partial"]
    elif before.digits and heard == [{"act": "aside"}]:
        scene.notice = ("restarted", None, None)


def add_needless(scene: Scene, task: Task, before: Record, heard: list[Act], acts: list[Act]) -> None:
    """A value that is given at a read-back, for a slot whose `when` does not hold, will not be used."""
    given = {act.get("slot") for act in heard if act["act"] == "inform" and act.get("value") is not False}
    if not given or before.last.acts[-1]["act"] != "confirm":
        return
    if any(act["act"] in ("invalid", "request") for act in acts):
        return
    goal = next(goal for goal in task.goals if goal.name == before.goal)
    absent = [slot for slot in goal.slots if slot.name not in scene.values.get(goal.name, {})]
    needless = [slot.name for slot in absent if slot.name in given]
    if needless and all(slot.when for slot in absent):
        scene.notice = ("needless", goal.name, needless[-1])


def question(acts: list[Act]) -> list[Act]:
    return [act for act in acts if act["act"] in QUESTIONS]
