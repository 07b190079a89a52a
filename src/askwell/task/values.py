"""The one spelling in which each type of value is reported."""

import math
import re
from collections.abc import Callable
from datetime import date, timedelta

from askwell.errors import AskwellError
from askwell.task.model import ANY, Slot, Value
from askwell.task.spelling import fold, tidy

__all__ = ["InvalidValue", "coerce", "fold", "limit", "spell"]

LONGEST_VALUE = 1000
LARGEST_NUMBER = 2**53  # beyond it a float, and so JSON, skips whole numbers

_DAYS_AHEAD = {"yesterday": -1, "today": 0, "tomorrow": 1}
_YES_NO = {
    **dict.fromkeys(["yes", "y", "true", "t", "on", "1"], True),
    **dict.fromkeys(["no", "n", "false", "f", "off", "0"], False),
}
_DATE = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[t ]\d\d?:\d\d.*)?")
_TIME = re.compile(r"(\d\d?)(?:[:.h]?(\d\d)(?::\d\d(?:\.\d+)?)?)? ?(?:([ap])\.? ?m\.?)?")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?")


class InvalidValue(AskwellError):
    """The slot cannot take this value."""


def coerce(slot: Slot, raw: object, today: date) -> Value:
    """The reported spelling of a value that a caller gave, if the slot allows it."""
    if means_any(slot, raw):
        if not slot.any:
            raise InvalidValue(f"{slot.name} needs a value: it cannot be any.")
        return ANY
    if slot.type == "date" and isinstance(raw, str) and fold(raw) in _DAYS_AHEAD:
        raw = today + timedelta(_DAYS_AHEAD[fold(raw)])
    value = spell(slot, raw)
    if slot.min is not None and value < limit(slot.min, today):  # type: ignore[operator]
        raise InvalidValue(f"{slot.name} must be at least {slot.min}.")
    if slot.max is not None and value > limit(slot.max, today):  # type: ignore[operator]
        raise InvalidValue(f"{slot.name} must be at most {slot.max}.")
    if slot.length is not None and len(str(value)) != slot.length:
        raise InvalidValue(f"{slot.name} must have {slot.length} digits.")
    if slot.whole and not isinstance(value, int):
        raise InvalidValue(f"{slot.name} must be a whole number.")
    return value


def means_any(slot: Slot, raw: object) -> bool:
    """Free text may be somebody's name, so there only the exact spelling means "no preference"."""
    return isinstance(raw, str) and (raw if slot.type == "text" else raw.strip().lower()) == ANY


def limit(bound: Value, today: date) -> Value:
    """A slot's `min` or `max` on a given day."""
    return today.isoformat() if bound == "today" else bound


def spell(slot: Slot, raw: object) -> Value:
    """The reported spelling of a value of the slot's type, whether or not it is within the slot's limits."""
    text = as_text(raw)
    if text and len(text) <= LONGEST_VALUE:
        if slot.type == "choice":
            value: Value | None = _choice(slot, text, raw)
        else:
            value = text if slot.type == "text" else _READERS[slot.type](fold(text))
        if value is not None:
            return value
    shown = "that value" if slot.private else repr(text[:60])
    raise InvalidValue(f"{slot.name} takes {_EXPECTED[slot.type]}, and {shown} is not.")


def as_text(raw: object) -> str:
    """A single value as it would be typed. Empty for anything else."""
    if isinstance(raw, str):
        return tidy(raw)
    if isinstance(raw, bool):
        return "true" if raw else "false"
    if isinstance(raw, float):
        return "" if not math.isfinite(raw) else str(int(raw) if raw.is_integer() else raw)
    if isinstance(raw, int):
        return str(raw) if raw.bit_length() < LONGEST_VALUE else ""
    return raw.isoformat() if hasattr(raw, "isoformat") else ""


def _choice(slot: Slot, text: str, raw: object) -> str | None:
    found = slot.find(text)
    if found is None and isinstance(raw, bool):
        return slot.spellings.get("yes" if raw else "no")
    return found


def read_date(text: str) -> str | None:
    if not (found := _DATE.fullmatch(text)):
        return None
    try:
        return date(*map(int, found.groups())).isoformat()
    except ValueError:
        return None


def read_minutes(text: str) -> int | None:
    """Minutes from midnight. Timetables count on past 24:00, so there may be more than a day's."""
    text = {"noon": "12:00", "midday": "12:00", "midnight": "0:00"}.get(text, text)
    if not (found := _TIME.fullmatch(text)):
        return None
    hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
    if minute > 59 or hour > (12 if half else 47):
        return None
    return 60 * (hour % 12 + 12 * (half == "p") if half else hour) + minute


def clock(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


def read_time(text: str) -> str | None:
    minutes = read_minutes(text)
    return None if minutes is None or minutes >= 24 * 60 else clock(minutes)


def read_number(text: str) -> int | float | None:
    if not _NUMBER.fullmatch(text) or abs(number := float(text)) >= LARGEST_NUMBER:
        return None
    return int(number) if number.is_integer() else number


def read_digits(text: str) -> str | None:
    return re.sub(r"\D", "", text) if re.fullmatch(r"[+(]*[0-9][0-9 ()/.-]*", text) else None


_READERS: dict[str, Callable[[str], Value | None]] = {
    "date": read_date,
    "time": read_time,
    "number": read_number,
    "digits": read_digits,
    "yesno": _YES_NO.get,
}
_EXPECTED = {
    "choice": "one of its values",
    "date": "a date such as 2030-01-31",
    "time": "a time such as 19:30",
    "number": "a number",
    "digits": "a string of digits",
    "yesno": "yes or no",
    "text": f"text of 1 to {LONGEST_VALUE} characters",
}
