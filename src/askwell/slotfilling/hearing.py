"""Puts the readings of a live turn into the kernel's `heard` acts."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.kernel import heard, said
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.window import window_on
from askwell.task.acts import Act, Reading
from askwell.task.model import Goal
from askwell.task.values import InvalidValue, coerce, means_any

Item = tuple[int, int, int, float]  # kind, goal, slot and value

PLAIN = ("affirm", "deny", "more", "repeat", "help", "restart", "cancel", "human", "bye", "aside")
_PLAIN_KINDS = {name: getattr(heard, name.upper()) for name in PLAIN}
_YES, _NO = (heard.AFFIRM, w.NONE, w.NONE, 0.0), (heard.DENY, w.NONE, w.NONE, 0.0)
_STOPPING = (heard.DENY, heard.OBJECT, heard.MORE, heard.RESTART, heard.CANCEL, heard.HUMAN, heard.BYE)
# Callers seldom deny a value that nobody has raised. So where some readings deny it and others give it, it is
# taken as given, with their confidence, unless the denial is this many times as sure.
_SELDOM_DENIED = 5


def tellable(goal: Goal) -> list[str]:
    """What a caller may ask of a row: its details, and the slots that it was found by."""
    return [*goal.details, *(slot.name for slot in goal.slots if slot.column)] if goal.table else []


def _informative(confidence: float | None) -> bool:
    return confidence is not None and 0 < confidence < 1


class Hearing:
    """One turn, read in the light of the call's last question."""

    def __init__(self, encoded: Encoded, call: w.Call, texts: list[str], today: date) -> None:
        self.task, self.codes = encoded.task, encoded.codes
        self.window, self.texts, self.today = window_on(call), texts, today
        asked = self.window.question.read() or [(w.NONE, w.NONE, w.NONE)]
        self.question, self.topic, self.asked_slot = asked[0][:3]

    def put(self, readings: Sequence[Reading]) -> None:
        """A value's confidence is summed over its readings. Other acts are the best reading's."""
        scored = any(_informative(reading.confidence) for reading in readings)
        readings = sorted(readings, key=lambda each: -(each.confidence or 0)) if scored else readings[:1]
        found: dict[Item, list[Any]] = {}
        for rank, reading in enumerate(readings):
            for item, act in self._items(reading.acts).items():
                confidence = (reading.confidence or 0.0) if scored else 1.0
                own = _informative(act.get("confidence"))
                entry = found.setdefault(item, [w.UNSCORED, rank == 0, True])
                if scored or own:
                    entry[0] = min(max(entry[0], 0) + confidence * (act["confidence"] if own else 1), 0.999)
                entry[2] &= bool(act.get("near"))
        if len(found) > 1:
            self._doubt_consent(found)
        for (kind, goal, slot, value), denial in found.items():
            given = found.get((heard.INFORM, goal, slot, value)) if kind == heard.OBJECT else None
            if given and denial[1] and denial[0] < _SELDOM_DENIED * given[0] and not self._holds(slot, value):
                denial[1], given[1] = False, True
        kept = [(*item, *entry) for item, entry in found.items() if entry[1] or item[0] == heard.INFORM]
        self.write(kept[: w.MAX_ACTS])

    def write(self, acts: list[Any]) -> None:
        self.window.heard.write(acts)

    def _doubt_consent(self, found: dict[Item, list[Any]]) -> None:
        """A yes must be twice as sure as a no and, before a commit, as anything that would stop it."""
        commits = self.topic != w.NONE and self.task.goals[self.topic].commit
        rivals = [entry[0] for item, entry in found.items() if commits and not entry[1] and self._stops(item)]
        for item, entry in found.items():
            against = [*rivals, found[_NO][0]] if item == _YES and _NO in found else rivals
            if (item == _YES or item[0] == heard.CHOOSE) and against and entry[0] < 2 * max(against):
                entry[1] = False

    def _stops(self, item: Item) -> bool:
        kind, _, slot, value = item
        if kind == heard.INFORM:
            return self.window.slots.known[slot] and not self._holds(slot, value)
        return kind in _STOPPING

    def _holds(self, slot: int, value: float) -> bool:
        return self.window.slots.known[slot] and self.window.slots.value[slot] == value

    def _items(self, acts: Sequence[Act]) -> dict[Item, Act]:
        wanted = [self.codes.goal_numbers[act["goal"]] for act in acts if act["act"] == "want"]
        items: dict[Item, Act] = {}
        for act in acts:
            if act["act"] == "want":  # a value goes with the goal that was named last before it
                wanted.insert(0, self.codes.goal_numbers[act["goal"]])
            for item in self._read(act, wanted):
                if item[0] == heard.INFORM:  # of two values for one slot, the last wins
                    items = {each: by for each, by in items.items() if each[:3] != item[:3]}
                items[item] = act
        return items

    def _read(self, act: Act, wanted: list[int]) -> Iterator[Item]:
        kind, name = act["act"], act.get("slot")
        if kind == "inform":
            yield from self._inform(act, wanted)
        elif kind == "deny" and name is not None:
            slot = self.slot(act.get("goal"), name, wanted)
            value = w.UNSAID if act.get("value") is None else self.value(slot, act["value"])
            if value is not None:
                yield heard.OBJECT, self.codes.goal_of[slot], slot, value
        elif kind in ("affirm", "deny") and self._asks_yes_or_no():
            yield heard.INFORM, self.topic, self.asked_slot, float(kind == "affirm")
        elif kind == "want":
            yield heard.WANT, self.codes.goal_numbers[act["goal"]], w.NONE, 0.0
        elif kind == "cancel" and act.get("goal"):
            yield heard.CANCEL, self.codes.goal_numbers[act["goal"]], w.NONE, 0.0
        elif kind == "choose":
            yield heard.CHOOSE, w.NONE, w.NONE, float(act["value"])
        elif kind == "request":
            yield self._request(act.get("goal"), str(name))
        else:
            yield _PLAIN_KINDS[kind], w.NONE, w.NONE, 0.0

    def _asks_yes_or_no(self) -> bool:
        return (
            self.question in (said.REQUEST, said.SELECT) and self.codes.slots[self.asked_slot].type == "yesno"
        )

    def _inform(self, act: Act, wanted: list[int]) -> Iterator[Item]:
        if act.get("partial") is not None:
            return
        slots = [self.slot(act.get("goal"), name, wanted) for name in act.get("slots") or [act["slot"]]]
        meanings = [
            (slot, self.value(slot, raw)) for slot in slots for raw in act.get("values") or [act["value"]]
        ]
        valid = list(dict.fromkeys((slot, value) for slot, value in meanings if value is not None))
        if not valid:
            yield heard.INVALID, self.codes.goal_of[slots[0]], slots[0], 0.0
        several_slots = len({slot for slot, _ in valid}) > 1
        kind = heard.WHICH_SLOT if several_slots else heard.WHICH_VALUE if len(valid) > 1 else heard.INFORM
        for slot, value in valid:
            yield kind, self.codes.goal_of[slot], slot, value

    def _request(self, named: str | None, detail: str) -> Item:
        goals = self.window.goals
        for number in sorted(range(len(self.task.goals)), key=lambda goal: -goals.since[goal]):
            goal = self.task.goals[number]
            if named in (None, goal.name) and detail in tellable(goal) and goals.offers[number]:
                return heard.REQUEST, number, w.NONE, float(tellable(goal).index(detail))
        return heard.REQUEST, w.NONE, w.NONE, 0.0

    def slot(self, goal: str | None, name: str, wanted: Sequence[int] = ()) -> int:
        """With no goal named: the goal just asked for, the one under way, or the next with such a slot.

        A finished search comes before an optional goal that nobody has asked for.
        """
        numbers = self.codes.slot_numbers
        if goal is not None:
            return numbers[self.codes.goal_numbers[goal]][name]
        for number in (*wanted, self.topic):
            if number != w.NONE and name in numbers[number]:
                return numbers[number][name]
        owners = [number for number, slots in enumerate(numbers) if name in slots]
        return numbers[min(owners, key=lambda number: self._remoteness(number, numbers[number][name]))][name]

    def _remoteness(self, number: int, slot: int) -> int:
        goal, status = self.task.goals[number], self.window.goals.status[number]
        if status >= w.FINISHED:
            return 1 if self.window.slots.known[slot] and not goal.commit else 3
        return 2 if status == w.WAITING and goal.optional and not self.window.goals.wanted[number] else 0

    def value(self, number: int, raw: object) -> float | None:
        """None if the slot does not allow the value."""
        slot = self.codes.slots[number]
        if slot.relax and means_any(slot, raw) and self._may_relax(number):
            return w.ANY
        try:
            return self.codes.encode(slot, coerce(slot, raw, self.today), self.texts)
        except InvalidValue:
            return None

    def _may_relax(self, slot: int) -> bool:
        asked, goal = (self.question, self.asked_slot) == (said.RELAX, slot), self.codes.goal_of[slot]
        unmatched = self.window.goals.counted[goal] and not self.window.goals.matches[goal]
        return asked or unmatched or self.window.slots.value[slot] == w.ANY
