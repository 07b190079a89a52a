"""Whether words that were not understood as a private value may hold one all the same."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from askwell.language.english.words import is_birth_date
from askwell.runtime.spotting import (
    GROUP,
    dates_in,
    figures_in,
    figures_of,
    in_numerals,
    longest_number,
    looks_personal,
    mentions,
    mentions_date,
    words,
)
from askwell.task.acts import Act
from askwell.task.model import ANY, Slot, Task
from askwell.task.values import InvalidValue, coerce

VALUE_FIELDS = ("value", "values", "partial")

# A run of this many digits may be part of a private number, whatever was asked.
_TELLING_RUN = 5
# So may this many, if no public slot took them.
_STRAY_RUN = 3
_SOME_DAY = date(2000, 1, 1)


class Suspicion:
    def __init__(self, task: Task) -> None:
        slots = [slot for goal in task.goals for slot in goal.slots]
        private = [slot for slot in slots if slot.private]
        # Public slots that take any words, and so may take private ones.
        self.free = {slot.name for slot in slots if private and slot.type == "text" and not slot.private}
        self._cues = [cue for slot in private for cue in (slot.label, *slot.cues)]
        lengths = [slot.length or _TELLING_RUN for slot in private if slot.type == "digits"]
        # A date of birth is often said as bare figures.
        lengths += [_TELLING_RUN for slot in private if is_birth_date(slot)]
        self._run = min(_TELLING_RUN, *lengths) if lengths else None
        self._types = {slot.type for slot in private}
        self._named: dict[str, list[Slot]] = {}
        for slot in slots:
            self._named.setdefault(slot.name, []).append(slot)
        labels = [goal.label for goal in task.goals] + [slot.label for slot in slots]
        self._labels = {word for label in labels for word in words(label)}

    def of_words(self, text: str, heard: list[Act], said: list[Act], secrets: Sequence[str]) -> bool:
        """`heard` is what the text was understood as, and `said` the reply that it answers."""
        return mentions(text, self._cues) or self.gives(text, secrets) or self._of_form(text, heard, said)

    def of_value(self, text: str) -> bool:
        """A public slot's free text: it was understood, but explains none of its own words."""
        return self._of_form(text, [{"act": "inform"}], [])

    def _of_form(self, text: str, heard: list[Act], said: list[Act]) -> bool:
        """Whether the text has the look of a private value, which need not be known."""
        if longest_number(text) and self.of_figures(text, heard := _placed(heard, text, said)):
            return True
        if self._types.isdisjoint(("date", "text")):
            return False
        heard = self._taken(heard)
        public = [str(value) for act in heard for value in act.get("values") or [act.get("value", "")]]
        if "date" in self._types and any(
            not any(value.endswith(tuple(endings)) for value in public) for endings in dates_in(text)
        ):
            return True
        known = self._labels.union(*map(words, public))
        return "text" in self._types and looks_personal(text, known, understood=bool(heard))

    def of_figures(self, text: str, heard: list[Act]) -> bool:
        """Whether the text has figures that may be from a private number."""
        if self._run is None or len(text) < min(self._run, _STRAY_RUN):
            return False
        longest = longest_number(text)
        if not longest or longest >= self._run:
            return longest > 0
        strays = [run for run in figures_in(text) if len("".join(run)) >= _STRAY_RUN]
        taken = self._taken(heard) if strays else ()
        public = {figure for act in taken for value in _values(act) for figure in figures_of(value)}
        return any(not public.issuperset(map(int, run)) for run in strays)

    def quotes(self, text: str, secrets: Sequence[str]) -> bool:
        return mentions(text, secrets) or ("date" in self._types and mentions_date(text, secrets))

    def gives(self, text: str, secrets: Sequence[str]) -> bool:
        """As `quotes`, for a caller's words, in which numbers may be spelt out."""
        return bool(secrets) and (self.quotes(text, secrets) or self.quotes(in_numerals(text), secrets))

    def holds(self, act: Act, secrets: Sequence[str]) -> bool:
        """Whether a private value, or a part of it, was taken for another slot's value."""
        if not secrets:
            return False
        if self.free and not self.free.isdisjoint(act.get("slots") or [act.get("slot")]):
            return any(self.gives(str(value), secrets) for value in _values(act))
        if "slot" not in act:
            return False
        texts = [text for text in map(str, _values(act)) if len(text) >= GROUP and not text.isalpha()]
        dated = "date" in self._types
        return any(
            mentions(text, long_numbers(secrets)) or (dated and mentions_date(text, secrets))
            for text in texts
        )

    def _taken(self, heard: list[Act]) -> list[Act]:
        """An answer that its slot cannot take explains nothing."""
        return [
            act
            for act in heard
            if "slot" not in act
            or act.get("value", ANY) == ANY
            or any(_takes(slot, act["value"]) for slot in self._named.get(act["slot"], ()))
        ]


def long_numbers(secrets: Sequence[str]) -> list[str]:
    """A short one may well be a party's size too."""
    return [secret for secret in secrets if secret.isdigit() and len(secret) >= GROUP]


def _placed(heard: list[Act], text: str, said: list[Act]) -> list[Act]:
    """Without the guesses at where bare figures belong: a slot for numbers would take any."""
    if any(map(str.isalpha, in_numerals(text))):
        return heard
    asked = said[-1].get("slot") if said else None
    return [act for act in heard if act.get("slot") == asked or not isinstance(act.get("value"), int | float)]


def _takes(slot: Slot, value: Any) -> bool:
    """A date or a time that is out of bounds is still plainly one."""
    try:
        coerce(replace(slot, min=None, max=None) if slot.type in ("date", "time") else slot, value, _SOME_DAY)
    except InvalidValue:
        return False
    return True


def _values(act: Act) -> list[Any]:
    listed = act.get("values")
    return listed if isinstance(listed, list) else [act[key] for key in VALUE_FIELDS if key in act]
