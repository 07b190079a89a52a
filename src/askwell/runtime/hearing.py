"""Prepares a turn in the light of earlier ones: a flat confidence, digits in groups, values to correct."""

from collections.abc import Sequence

from askwell.task.acts import LONGEST_TEXT, TURN_KINDS, Act, Reading, Turn
from askwell.task.model import Task, Values

# So many turns with the very same confidence show that the recogniser does not measure it.
_FLAT = 3
PASSING = frozenset({"repeat", "help", "aside", "request"})


def tidied(turn: Turn) -> Turn:
    """A copy of a checked turn without its nulls or the host's own fields, which nothing could mask."""
    tidy = {key: turn[key] for key in (*TURN_KINDS, "confidence") if turn.get(key) is not None}
    if isinstance(turn.get("words"), str):
        tidy["words"] = turn["words"][:LONGEST_TEXT]
    if "nbest" in tidy:
        tidy["nbest"] = [tidied(entry) for entry in tidy["nbest"]]
    if "acts" in tidy:
        tidy["acts"] = [{key: item for key, item in act.items() if item is not None} for act in tidy["acts"]]
    return tidy


def discount_flat_confidence(turn: Turn, seen: list[float]) -> tuple[Turn, list[float]]:
    """The turn, without its confidence if that has never varied; and what to remember of it."""
    if len(set(seen)) > 1:
        return turn, seen
    entries = turn.get("nbest", [turn])
    holders = [*entries, *(act for entry in entries for act in entry.get("acts", ()))]
    given = {holder["confidence"] for holder in holders if holder.get("confidence") is not None}
    if not given:
        return turn, seen
    seen = [*seen, *sorted(given)][-_FLAT:]
    if len(seen) < _FLAT or len(set(seen)) > 1 or len(entries) > 1:
        return turn, seen
    bare = _without_confidence(entries[0])
    if "acts" in bare:
        bare["acts"] = [_without_confidence(act) for act in bare["acts"]]
    return bare, seen


def hold_digits(readings: list[Reading], question: Act, held: str) -> tuple[list[Reading], Act | None]:
    """Take a partial string of digits out of the readings, since only whole values are believed.

    Returns the readings for the dialogue manager, and the partial `inform` to go on from.
    """
    if not held and not any("partial" in act for acts, _ in readings for act in acts):
        return readings, None
    best = readings[0].acts if readings else []
    partial = next((act for act in reversed(best) if "partial" in act), None)
    if (
        held
        and best
        and all(act["act"] == "deny" and act.get("slot") in (None, question["slot"]) for act in best)
    ):
        return [Reading([{"act": "aside"}])], None  # the caller takes back the digits so far
    if partial is None:
        kept = held and all(act["act"] in PASSING for act in best)
        rest = [Reading([act for act in acts if "partial" not in act], score) for acts, score in readings]
        return rest, {"slot": question["slot"], "partial": held} if kept else None
    others = [act for act in best if "partial" not in act and act["act"] != "affirm"]
    if question["act"] != "request" or question.get("slot") != partial["slot"]:
        # Starting on a new number disowns the old one, which a later yes must not confirm.
        where: Act = {key: partial[key] for key in ("goal", "slot") if key in partial}
        others = [act for act in others if act["act"] != "deny" or "slot" in act] + [{"act": "deny", **where}]
    return [Reading(others or [{"act": "aside"}], readings[0].confidence)], partial


def consent_before_farewell(readings: list[Reading], question: Act, task: Task) -> list[Reading]:
    """Take `bye` out of a turn that agrees, or the call would end before the commit that it agrees to."""
    if question.get("act") not in ("confirm", "offer", "propose"):
        return readings
    if not any(goal.commit for goal in task.goals if goal.name == question["goal"]):
        return readings
    return [
        Reading([act for act in acts if act["act"] != "bye"], confidence)
        if any(act["act"] in ("affirm", "choose") for act in acts)
        else Reading(acts, confidence)
        for acts, confidence in readings
    ]


def by_age(earlier: list[Act], before: Values, values: Values, heard: Sequence[Act] = ()) -> list[Act]:
    """The values held, as informs with the newest last: "I meant Gatwick" corrects the latest that fits.

    `earlier` is the same for `before`. A value that was `heard` is newer than one that it brought into play.
    """
    if values == before:
        return earlier
    if gone := set(differences(before, values)):
        earlier = [act for act in earlier if (act["goal"], act["slot"]) not in gone]
    said = {act.get("slot") for act in heard}
    return earlier + [
        {"act": "inform", "goal": goal, "slot": slot, "value": values[goal][slot]}
        for goal, slot in sorted(differences(values, before), key=lambda place: place[1] in said)
    ]


def differences(these: Values, those: Values) -> list[tuple[str, str]]:
    """The goal and slot of each of `these` values that `those` lack, or have otherwise."""
    return [
        (goal, slot)
        for goal, held in these.items()
        if held is not (other := those.get(goal, {})) and held != other
        for slot, value in held.items()
        if other.get(slot) != value
    ]


def _without_confidence(holder: Turn) -> Turn:
    return {key: item for key, item in holder.items() if key != "confidence"}
