"""A goal's thresholds, as sentences. What cannot arise in the goal is left out."""

from collections.abc import Callable
from typing import Any

from askwell.slotfilling.strategy import Thresholds
from askwell.task.model import Goal

type Sentence = Callable[[Thresholds, Goal], Any]  # something false, if there is nothing to say

_GROUPS = ("one value at a time", "with the other doubtful values", "with all the unconfirmed values")


def _below(belief: float) -> str:
    return "always" if belief >= 1 else f"below {belief:.3g}"


def _opening(limit: Thresholds, goal: Goal) -> str:
    order = "the slot that narrows the table most" if limit.narrow and goal.table else "each slot in turn"
    if not limit.opens or len(goal.slots) < limit.open_from:
        return f"Ask for {order}."
    times = {1: ", once", 2: ", twice at most"}.get(limit.opens, f", up to {limit.opens} times")
    return f"Ask openly while {limit.open_from} or more slots are unknown{times}; then ask for {order}."


def _on_the_way(limit: Thresholds, goal: Goal) -> str:
    clauses = [
        limit.again and f"ask again {_below(limit.again)}",
        limit.confirm > limit.again and f"confirm {_below(limit.confirm)} ({_GROUPS[limit.grouping]})",
        limit.echo > max(limit.again, limit.confirm) and f"echo {_below(limit.echo)}",
        limit.echo_again > limit.confirm and f"echo a second time {_below(limit.echo_again)}",
    ]
    return f"On the way: {', '.join(filter(None, clauses)) or 'accept every value'}."  # type: ignore[arg-type]


def _at_the_end(limit: Thresholds, goal: Goal) -> str:
    if goal.commit:
        return "Read every value back before the commit."
    owed = ", ".join(slot.name for slot in goal.slots if slot.always_confirm)
    checks = f"confirm {_below(limit.accept)} ({_GROUPS[limit.last_grouping]})"
    return f"Before finishing: {checks}{owed and f', and always {owed}'}."


def _offering(limit: Thresholds, goal: Goal) -> Any:
    rows = ("one row", "up to two rows", "up to three rows")[limit.rows - 1]
    early = f", and skip questions once no more than {limit.early} match" if limit.early else ""
    return goal.table and f"Offer {rows}, {'before' if limit.offer_first else 'after'} the last check{early}."


def _unmatched(limit: Thresholds, goal: Goal) -> Any:
    check = f"confirm {_below(limit.nomatch)}, then " if limit.nomatch else ""
    relax = f"ask to relax {'a slot that would help' if limit.relax_useful else 'the first slot that may be'}"
    then = relax if any(slot.relax for slot in goal.slots) else "say so"
    return goal.table and f"When nothing matches: {check}{then}."


def _repairing(limit: Thresholds, goal: Goal) -> str:
    torn = f" Ask which of two when the rival has {limit.select:.0%} of the best's belief."
    after_no = "ask which value is wrong" if limit.which else "confirm the values one by one"
    return f"After a bare no, {after_no}.{torn if limit.select <= 1 else ''}"


def _giving_up(limit: Thresholds, goal: Goal) -> str:
    return f"Hand over after {limit.misses} useless turns in a row, or {limit.attempts} tries at one slot."


# Each with the settings that it puts into words.
SENTENCES: dict[Sentence, tuple[str, ...]] = {
    _opening: ("opens", "open_from", "narrow"),
    _on_the_way: ("again", "confirm", "grouping", "echo", "echo_again"),
    _offering: ("rows", "early", "offer_first"),
    _unmatched: ("nomatch", "relax_useful"),
    _at_the_end: ("accept", "last_grouping"),
    _repairing: ("which", "select"),
    _giving_up: ("misses", "attempts"),
}


def in_words(thresholds: Thresholds, goal: Goal) -> list[str]:
    return [words for sentence in SENTENCES if (words := sentence(thresholds, goal))]
