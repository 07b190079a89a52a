"""Reads a column's cells as a slot's values. The whole column settles what 01/02/2030 or 1,234 means."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial

from askwell.task.editions import Edition, since
from askwell.task.model import ANY, Slot, Value
from askwell.task.spelling import fold, fold_marks
from askwell.task.values import InvalidValue, clock, read_date, read_minutes, read_number, spell

_BLANKS = {"", "-", "--", "\u2014", "?", "n/a", "#n/a", "null", "nan", "not available", ANY}
_TYPED_BLANKS = _BLANKS | {"na", "none", "unknown", "tba", "tbc", "tbd", "poa", "on request"}
_TYPED_BLANKS |= {"#div/0!", "#value!", "#ref!", "#num!", "#name?"}
_TICKS = dict.fromkeys("✓✔✅☑", "yes") | dict.fromkeys("✗✘❌☐", "no")
_REMARK = re.compile(r" ?\(.*\)$|\*+$")
_PRICE = re.compile(r"price|cost|fare|fee|rent|rate|charge|[$£€¥]", re.I)
_FREE, _NONE_LEFT = {"free", "no charge", "nil"}, {"full", "sold out", "out of stock", "nil"}
_DAY = 24 * 60

_SHORT_DATE = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?:,? \d\d?:\d\d.*)?")
_AMOUNT = re.compile(r"([-+]?)(?:[^\w\s.,+(-]|[a-z]{3} )? ?([-+]?)([.,]?\d[\d.,' ]*?) ?(?:[^\d\s.,)][^\d]*)?")
_ACCOUNTING_ZERO = re.compile(r"[$£€¥] ?-|- ?[$£€¥]")
_SCALED = re.compile(r"\d ?(k|m|bn|thousand|million|billion)\b")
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
        if since(Edition.V0_4):
            naught = _FREE if _PRICE.search(f"{slot.name} {slot.column}") else _NONE_LEFT
            folded = {text: "0" if key in naught else key for text, key in folded.items()}
        _check_one_unit(folded)
        readers = [partial(_amount, mark="."), partial(_amount, mark=",")]
        fix = "Write one number in each cell, as 1234.5, with no mark between thousands."
        return values | _settle(folded, readers, "number", fix, trust_first=not semicolons)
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
            raise BadCell(text, f"{text!r} could be {value} or {whole[-1][text]}.", fix, ambiguous=True)
    return whole[0]


def _date(text: str, day_first: bool) -> str | None:
    if short := _SHORT_DATE.fullmatch(text):
        first, mark, second, year = short.groups()
        day, month = (first, second) if day_first or mark == "." else (second, first)
        if len(year) == 2:
            year = str(datetime.strptime(year, "%y").year)
        return read_date(f"{year}-{month}-{day}")
    if re.fullmatch(r"(19|20)\d{6}", text):
        return read_date(f"{text[:4]}-{text[4:6]}-{text[6:]}")
    return read_date(text) or _worded_date(text)


def _worded_date(text: str) -> str | None:
    if not re.search(r"[a-z]{3}", text):
        return None
    from dateutil.parser import parse

    # A part that is missing is taken from the default, so two defaults give it away.
    with suppress(ValueError, OverflowError):
        one, other = (parse(text, default=datetime(2000 + n, n, n), ignoretz=True).date() for n in (1, 3))
        return one.isoformat() if one == other else None
    return None


def _check_one_unit(folded: dict[str, str]) -> None:
    first = None
    for text, key in folded.items():
        if read_number(key) is None and (unit := re.sub(r"[-+\u2212\d.,' ]", "", key).removesuffix("s")):
            if _amount(key, ".") is None and _amount(key, ",") is None:
                continue
            first = first or (unit, text)
            if unit != first[0]:
                cause = f"{text[:60]!r} has another unit than {first[1][:60]!r}."
                raise BadCell(text, cause, "Use one unit in the whole column.")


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
    if stamp := re.fullmatch(r"\d{4}-\d\d-\d\d(?:[t ](\d\d?:\d\d).*)?", text):
        text = stamp[1] or "0:00"
    return read_minutes(text)


def _time_of_day(minutes: int, slot: Slot) -> str | None:
    """A timetable's 24:08 is after every time that a caller can give, and so is never "by" one."""
    if minutes < _DAY or slot.match == "equal":
        return clock(minutes % _DAY)
    return clock(_DAY - 1) if slot.match == "at_least" else None
