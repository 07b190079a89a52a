"""A commit cannot be taken back, and a caller who tries must not be left to think that it was."""

from askwell.language.wording.scene import Scene
from askwell.runtime.record import Record
from askwell.task.acts import GOAL_ENDS, Act, Reading
from askwell.task.model import Task

_BETWEEN_GOALS = ("menu", "propose")


def without_late_cancel(readings: list[Reading], task: Task, before: Record) -> list[Reading]:
    """Just after a commit, `cancel` is about that, and must not end the call before the caller is told."""
    said = before.last.acts
    late = before.commits and said[-1]["act"] in _BETWEEN_GOALS and reports(task, said)
    heard = readings[0].acts if late and readings else []
    if [(act["act"], act.get("goal")) for act in heard] == [("cancel", None)]:
        return [Reading([{"act": "aside"}])]
    return readings


def say_what_stands(scene: Scene, task: Task, before: Record, heard: list[Act], focus: str | None) -> None:
    """`focus` is the goal that the reply asks about."""
    if not before.commits:
        return
    ended, committing = list(before.finished), {goal.name for goal in task.goals if goal.commit}
    last = max((place for place, goal in enumerate(ended) if goal in committing), default=0)
    # In a sequence, a commit also holds the goals that ended before it.
    sent = [*committing.intersection(ended), *(ended[:last] if task.order == "sequence" else ())]
    if any(act["act"] in ("cancel", "restart") for act in heard):
        replies = (before.last.acts, *(turn["agent"] for turn in before.turns))
        scene.too_late = any(reports(task, acts) for acts in replies)
        named = {act.get("goal") for act in heard if act["act"] == "cancel"}
        in_vain = named <= set(sent) or (named == {None} and before.last.acts[-1]["act"] in _BETWEEN_GOALS)
        if scene.too_late and named and in_vain:
            scene.notice = None
    elif focus in sent and focus in committing:
        scene.notice, scene.changed = ("another", focus, None), ()
    elif any(_amends(task, before, sent, act) for act in heard):
        scene.too_late, scene.blameless, scene.tries, scene.notice = True, True, 0, None


def say_again(scene: Scene, task: Task, before: Record) -> None:
    """What the last reply said of a commit, since it was cut off."""
    scene.unheard = before.unheard + reports(task, before.last.acts)
    if before.rejection:
        *scene.rejection, scene.refusal = before.rejection


def reports(task: Task, acts: list[Act]) -> list[Act]:
    """Those acts that say that a commit has been sent."""
    ended = [act for act in acts if act["act"] in GOAL_ENDS]
    return [act for act in ended if any(goal.commit and goal.name == act["goal"] for goal in task.goals)]


def _amends(task: Task, before: Record, sent: list[str], act: Act) -> bool:
    if act["act"] not in ("inform", "deny") or not (slot := act.get("slot")):
        return False
    owners = [goal.name for goal in task.goals if slot in task.slot_names[goal.name]]
    goals = [act["goal"]] if act.get("goal") else owners
    if not set(goals) <= set(sent):
        return False
    held = [before.finished[goal]["values"].get(slot) for goal in goals]
    return act["act"] == "deny" or act.get("value") not in held
