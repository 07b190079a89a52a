"""Reads a column's cells as a slot's values. The whole column settles what 01/02/2030 or 1,234 means."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import partial
from typing import Any

from askwell.task.editions import Edition, since
from askwell.task.model import ANY, Goal, Slot, Value
from askwell.task.spelling import WEEKDAYS, fold, fold_marks, spoken, whole_words
from askwell.task.units import POWER, measure_of, unit_called, with_powers_spelt
from askwell.task.values import InvalidValue, clock, read_date, read_minutes, read_number, spell

_BLANKS = {"", "-", "--", "\u2014", "?", "n/a", "#n/a", "null", "nan", "not available", ANY}
_TYPED_BLANKS = _BLANKS | {"na", "none", "unknown", "tba", "tbc", "tbd", "poa", "on request"}
_TYPED_BLANKS |= {"#div/0!", "#value!", "#ref!", "#num!", "#name?"}
_TICKS = dict.fromkeys("✓✔✅☑", "yes") | dict.fromkeys("✗✘❌☐", "no")
_REMARK = re.compile(r" ?\(.*\)$|\*+$")
PRICE = whole_words(r"[a-z]*(price[a-z]*|costs?)|((air)?fare|fee|rent|rental|rate|(sur)?charge)s?")
_MAYBE_PRICE = re.compile(r"price|cost|fare|fee|(?<!cur)rent|rate|charge|[$£€¥]", re.I)
_LENGTH = whole_words("length|distance|height|width|depth|radius|altitude|elevation|metres|meters")
_FREE, _NONE_LEFT = {"free", "no charge", "nil"}, {"full", "sold out", "out of stock", "nil"}
_DAY = 24 * 60

_FIGURES = r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)"
_SHORT_DATE = re.compile(rf"{_FIGURES}(?:,? \d\d?:\d\d.*)?")
_DATE_AMONG_WORDS = re.compile(rf"(?<!\d)(?<!\d[-/.:]){_FIGURES}(?![\d:])")
_ISO_STAMP = re.compile(r"\d{4}-\d\d-\d\d(?:[t ](\d\d?:\d\d).*)?")
_STAMP = re.compile(r"(.*?\d)(?:t|,? (?:at )?)(\d\d?:\d\d)(?::\d\d(?:\.\d+)?)?(.*)")
_HALF = re.compile(r" ?(?<![a-z])[ap]\.? ?m\b")
_AMOUNT = re.compile(r"([-+]?)(?:[^\w\s.,+(-]|[a-z]{3} )? ?([-+]?)([.,]?\d[\d.,' ]*?) ?(?:[^\d\s.,)][^\d]*)?")
_ACCOUNTING_ZERO = re.compile(r"[$£€¥] ?-|- ?[$£€¥]")
_SCALED = re.compile(r"\d ?(k|m|bn|thousand|million|billion)\b")
_LONE_M = re.compile(r"(?<=\d) ?m\b")
_UNIT = re.compile(r"[£$€]|(?<=\d) ?[a-z¢]+")
_WITH_MARK = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([,' ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d+)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?"),
}

type Reader = Callable[[str], Value | None]


class BadCell(Exception):
    def __init__(self, text: str, cause: str, fix: str, ambiguous: bool = False) -> None:
        self.text, self.cause, self.fix, self.ambiguous = text, cause, fix, ambiguous


def is_blank(text: str, typed: bool = False) -> bool:
    """Among dates, times or numbers, more words stand for no value."""
    return fold(text) in (_TYPED_BLANKS if typed else _BLANKS)


def is_ticked(texts: Collection[str]) -> bool:
    """Whether these are all ticks, or all the letter x, so that an empty cell beside them is a no."""
    return bool(texts) and (set(texts) <= {"x", "X"} or all(_TICKS.get(text[0]) == "yes" for text in texts))


def is_stamp(text: str) -> bool:
    """Whether a date or a time is both."""
    return bool(_STAMP.fullmatch(text.lower()))


def value_key() -> Callable[[str], str]:
    """Gives the same for two spellings of one value."""
    return fold_marks if since(Edition.V0_4) else fold


def choices(texts: Iterable[str]) -> tuple[str, ...]:
    """A column's distinct values, each in the spelling that it has most often."""
    counts, key_of = Counter(texts), value_key()
    best: dict[str, str] = {}
    for text, count in counts.items():
        key = key_of(text)
        if key not in _BLANKS and (key not in best or count > counts[best[key]]):
            best[key] = text
    return tuple(text for key, text in best.items() if not (key.endswith(".") and key[:-1] in best))


def read_column(slot: Slot, texts: Sequence[str], semicolons: bool = False) -> dict[str, Value | None]:
    """The value of each distinct text, or None where it matches only `any`."""
    if slot.type in ("choice", "text"):
        slot = slot if slot.type == "choice" else Slot(slot.name, slot.label, values=choices(texts))
        exact, find = slot.spellings.get, slot.find if since(Edition.V0_4) else slot.spellings.get
        return {text: exact(text) or find(fold(text)) or find(fold(text).removesuffix(".")) for text in texts}
    folded = {text: key for text in texts if (key := fold(text)) not in _TYPED_BLANKS}
    values: dict[str, Value | None] = dict.fromkeys(texts)
    if slot.type == "date":
        readers: list[Reader] = [partial(_date, day_first=True), partial(_date, day_first=False)]
        serial = any(re.fullmatch(r"[3-6]\d{4}(\.\d+)?", key) for key in folded.values())
        fix = (
            "It counts a spreadsheet's days: format the column as dates."
            if serial
            else "Write dates as 2030-01-31."
        )
        return values | _settle(folded, readers, "date", fix)
    if slot.type == "number":
        return values | _numbers(slot, folded, semicolons)
    if slot.type == "time":
        minutes = _settle(folded, [_minutes], "time", "Write times as 19:30.")
        return values | {text: _time_of_day(int(count), slot) for text, count in minutes.items()}
    if slot.type == "yesno" and is_ticked(folded) and since(Edition.V0_4):
        return {text: True if text in folded else None if text else False for text in texts}
    ticks = any(text[0] in _TICKS for text in folded)
    for text, key in folded.items():
        try:
            answer = _TICKS.get(key[0]) or ("no" if key == "x" and ticks else _REMARK.sub("", text))
            values[text] = spell(slot, answer if slot.type == "yesno" else text)
        except InvalidValue as error:
            raise BadCell(text, error.cause, "Correct the cell, or leave it empty.") from None
    return values


def _settle(
    folded: dict[str, str], readers: Sequence[Reader], kind: str, fix: str, trust_first: bool = False
) -> dict[str, Value]:
    """The column under the one convention that reads all of it."""
    whole: list[dict[str, Value]] = []
    furthest = (-1, "")
    for reader in readers:
        values: dict[str, Value] = {}
        for text, key in folded.items():
            if (value := reader(key)) is None:
                furthest = max(furthest, (len(values), text))
                break
            values[text] = value
        else:
            if trust_first:
                return values
            whole.append(values)
    if not whole:
        raise BadCell(furthest[1], f"{furthest[1][:60]!r} cannot be read as a {kind} in this column.", fix)
    for text, value in whole[0].items():
        if value != whole[-1][text]:
            fix += " If the mark is a decimal one, add a 0 to this cell's figures." * (kind == "number")
            raise BadCell(text, f"{text!r} could be {value} or {whole[-1][text]}.", fix, ambiguous=True)
    return whole[0]


def _date(text: str, day_first: bool) -> str | None:
    if short := _SHORT_DATE.fullmatch(text):
        return _in_order(short, day_first)
    if re.fullmatch(r"(19|20)\d{6}", text):
        return read_date(f"{text[:4]}-{text[4:6]}-{text[6:]}")
    return read_date(text) or _worded_date(text, day_first)


def _in_order(figures: re.Match[str], day_first: bool) -> str | None:
    first, mark, second, year = figures.groups()
    day, month = (first, second) if day_first or mark == "." else (second, first)
    if len(year) == 2:
        year = str(datetime.strptime(year, "%y").year)
    return read_date(f"{year}-{month}-{day}")


def _names_weekday(text: str, day: str | None) -> bool:
    return day is not None and WEEKDAYS[date.fromisoformat(day).weekday()][:3] in text


def _worded_date(text: str, day_first: bool) -> str | None:
    if not re.search(r"[a-z]{3}", text):
        return None
    if since(Edition.V0_5) and (figures := _DATE_AMONG_WORDS.search(text)):
        day, swapped = _in_order(figures, day_first), _in_order(figures, not day_first)
        if not day or _names_weekday(text, swapped) > _names_weekday(text, day):
            return None
        text = text.replace(figures[0], day)
    from dateutil.parser import parse

    # A part that is missing is taken from the default, so two defaults give it away.
    with suppress(ValueError, OverflowError):
        one, other = (parse(text, default=datetime(2000 + n, n, n), ignoretz=True).date() for n in (1, 3))
        return one.isoformat() if one == other else None
    return None


def _numbers(slot: Slot, folded: dict[str, str], semicolons: bool) -> dict[str, Value]:
    names = f"{slot.name} {slot.column}"
    if since(Edition.V0_4):
        naught = _FREE if _MAYBE_PRICE.search(names) else _NONE_LEFT
        folded = {text: "0" if key in naught else key for text, key in folded.items()}
    column = "\n".join(folded.values()) if since(Edition.V0_5) else ""
    if "m" in column or "ft" in column:
        folded = _with_metres_spelt(folded, column, bool(_LENGTH.search(spoken(f"{names} {slot.label}"))))
    with_unit, bare = _one_unit(folded)
    readers = [partial(_amount, mark="."), partial(_amount, mark=",")]
    fix = "Write one number in each cell, as 1234.5, with no mark between thousands."
    # Without a column, the cells are only being added up to find a total.
    strict = bool(slot.column) and since(Edition.V0_5)
    doubted = semicolons or (strict and _may_group_by_dots(column))
    values = _settle(folded, readers, "number", fix, trust_first=not doubted)
    if strict and with_unit and bare:
        scale = _scale(slot, with_unit[0], folded[with_unit[0]], bare, _alike(values, set(with_unit)))
        values |= {text: read_number(f"{float(values[text]) * scale:.15g}") or 0 for text in with_unit}
    return values


def _with_metres_spelt(folded: dict[str, str], column: str, is_length: bool) -> dict[str, str]:
    if POWER.search(column):
        folded = {text: with_powers_spelt(key) for text, key in folded.items()}
    if not _LONE_M.search(column):
        return folded
    if is_length:
        return {text: _LONE_M.sub(" metres", key) for text, key in folded.items()}
    for text in (text for text, key in folded.items() if _LONE_M.search(key)):
        cause = f"the m in {text[:60]!r} could be metres, minutes or millions."
        raise BadCell(text, cause, "Write the unit or the number in full, or put metres in the slot's label.")
    return folded


def _may_group_by_dots(column: str) -> bool:
    """Whether 1.200 may be over a thousand: it is written as 1.200 €, or has a needless 0 beside 950."""
    if not re.search(r"\.\d{3}", column):
        return False
    padded = re.search(r"\.\d\d0", column) and re.search(r"(?m)^\D*\d{3}(?![\d.,])", column)
    return bool(padded or re.search(r"\d ?(€|eur)|(€|eur) \d", column))


def _alike(values: dict[str, Any], with_unit: set[str]) -> bool:
    """Whether the plain numbers seem only to lack the unit, as the 45 in "30 min, 45, 60 min" does."""
    marked = [values[text] for text in with_unit]
    plain = [value for text, value in values.items() if value and text not in with_unit]
    near = all(min(marked) / 2 <= value <= 2 * max(marked) for value in plain)
    return near and any("." in text for text in with_unit) >= any("." in text for text in values)


def _scale(slot: Slot, text: str, key: str, bare: str, alike: bool) -> float:
    """What turns a cell with a unit into the slot's own unit, which numbers without one are in."""
    word = found[0].strip() if (found := _UNIT.search(key)) else ""
    word = "cent" if word in ("c", "¢") else word
    kind, own, *_ = measure_of(Goal("", "", ()), slot)
    unit = unit_called(word, kind) or unit_called(word, None)
    if unit and own and (unit.kind, unit.rough) == (own.kind, own.rough):
        return unit.size / own.size
    if alike or unit is None or unit.currency:
        return 1
    cause = f"{text[:60]!r} has a unit and {bare[:60]!r} has none, so they may not be in the same one."
    fix = "Use one unit in the whole column, or name the unit of the plain numbers in the slot's label."
    raise BadCell(text, cause, fix)


def _one_unit(folded: dict[str, str]) -> tuple[list[str], str | None]:
    """The cells that have a unit, which must be the same, and one that has none and is not 0."""
    first, bare, with_unit = None, None, []
    for text, key in folded.items():
        if read_number(key) is None and (unit := re.sub(r"[-+\u2212\d.,' ]", "", key).removesuffix("s")):
            usual = first is not None and unit == first[0]
            if not usual and _amount(key, ".") is None and _amount(key, ",") is None:
                continue
            first = first or (unit, text)
            if unit != first[0]:
                cause = f"{text[:60]!r} has another unit than {first[1][:60]!r}."
                raise BadCell(text, cause, "Use one unit in the whole column.")
            with_unit.append(text)
        elif not bare and key.strip("0.,"):
            bare = text
    return with_unit, bare


def _amount(text: str, mark: str) -> int | float | None:
    """A number with this decimal mark, maybe with a currency or a unit."""
    text = text.replace("\u2212", "-")
    if mark == "." and (plain := read_number(text)) is not None:
        # A formula's 24.000000000000004 is 24, as the spreadsheet shows it.
        return read_number(f"{plain:.15g}") if isinstance(plain, float) and since(Edition.V0_2) else plain
    if _ACCOUNTING_ZERO.fullmatch(text):
        return 0
    found = _AMOUNT.fullmatch(text)
    if not found or _SCALED.search(text) or not _WITH_MARK[mark].fullmatch(found[3]):
        return None
    return read_number(found[1] + found[2] + re.sub(rf"[^\d{mark}]", "", found[3]).replace(mark, "."))


def _minutes(text: str) -> int | None:
    iso = _ISO_STAMP.fullmatch(text)
    if iso and not ("m" in text and since(Edition.V0_5)):
        return read_minutes(iso[1] or "0:00")
    if not (stamp := _STAMP.fullmatch(text)):
        return read_minutes(text)
    day, time, rest = stamp.groups()
    if not (iso or _date(day, True) or _date(day, False)):
        return None
    if not (half := _HALF.search(rest)):
        return read_minutes(time)
    if half.start():  # in "7:30-9:00 pm" it may be the second time's alone
        return None
    return read_minutes(time if int(time[:-3]) > 12 else time + half[0])


def _time_of_day(minutes: int, slot: Slot) -> str | None:
    """A timetable's 24:08 is after every time that a caller can give, and so is never "by" one."""
    if minutes < _DAY or slot.match == "equal":
        return clock(minutes % _DAY)
    return clock(_DAY - 1) if slot.match == "at_least" else None
