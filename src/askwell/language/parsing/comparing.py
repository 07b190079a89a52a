"""Wishes that compare: "the cheapest" of the rows on offer, or "anything later" than they are."""

import re
from typing import NamedTuple

from askwell.language.english.phrases import Sense
from askwell.language.english.times import readings
from askwell.language.parsing.lexicon import Field
from askwell.language.parsing.mentions import allowed
from askwell.language.parsing.parse import Parse
from askwell.task.acts import Act
from askwell.task.model import Row


class Comparison(NamedTuple):
    start: int
    end: int
    scale: str  # "time" or "price"
    higher: bool
    among: bool  # it picks one of the rows, rather than asking for others


WISH = re.compile(
    r"\b(?:(?P<the>the )?(?P<word>earlier|earliest|sooner|soonest|later|latest|cheaper|cheapest)"
    r"|(?:too|a bit|a little) (?P<fault>early|late|soon|expensive|dear|pricey)|less (?P<less>expensive))\b"
)
HIGHER = {"later", "latest", "early", "soon"}
PUTTING_OFF = {"confirm", "decide", "pay", "know", "back", "you"}  # before "later"
PRICES = {"cheaper", "cheapest", "expensive", "dear", "pricey"}
PRICE = re.compile(r"price|cost|fare|fee|rent|rate|budget", re.IGNORECASE)
CLOCK = re.compile(r"\d\d?:\d\d")
AMOUNT = re.compile(r"\D{0,3}(\d[\d,]*(?:\.\d+)?)\D*")


def comparison(parse: Parse) -> Comparison | None:
    match = WISH.search(parse.utterance.line)
    if not match:
        return None
    start, end = parse.utterance.place(match)
    if parse.negator(start) is not None or parse.utterance.word(end) == "than" or parse.is_asking(start):
        return None
    if parse.utterance.word(start - 1) in PUTTING_OFF or parse.words[0] == "which":
        return None
    word = match["word"] or match["fault"] or match["less"]
    among = bool(match["the"]) or word.endswith("est")
    return Comparison(start, end, "price" if word in PRICES else "time", word in HIGHER, among)


def extreme_row(parse: Parse, wish: Comparison) -> int | None:
    """The position, from 1, of the first row that is the earliest, the latest or the cheapest."""
    rows = parse.question.listed
    for column in _columns(parse, wish.scale):
        measures = [_measure(row.get(column), wish.scale) for row in rows]
        if None not in measures:
            days = [_day(parse, row) if wish.scale == "time" else "" for row in rows]
            keys = list(zip(days, measures, strict=True))
            return keys.index(max(keys) if wish.higher else min(keys)) + 1
    return None


def other_values(parse: Parse, acts: list[Act]) -> list[Act]:
    """For "anything later": move a limit past the rows on offer, else ask for the slot again, else go on."""
    question, wish = parse.question, comparison(parse)
    if not wish or wish.among or acts or question.kind not in ("offer", "confirm"):
        return []
    # "Maybe later" and "see you later" are about no row.
    phrases = [each for each in parse.phrases if each.start < wish.end and wish.start < each.end]
    if any(each.sense is not Sense.WRONG and each.end - each.start > 1 for each in phrases):
        return []
    # "The first is too early" says nothing of the rest.
    if len(question.listed) > 1 and any(map(parse.is_value, range(wish.start))):
        return []
    fields = [
        field for field in _fields(parse, wish.scale) if question.kind == "offer" or field in question.asked
    ]
    if question.kind == "confirm" and len(fields) != 1:
        return []
    parse.forget(phrases + parse.said(Sense.ANY, Sense.MORE, Sense.NO, Sense.OKAY, Sense.YES))
    if not fields:
        return [{"act": "more"}]
    return [_beyond(parse, fields[0], wish) or fields[0].act("deny")]


def _beyond(parse: Parse, field: Field, wish: Comparison) -> Act | None:
    measures = [_measure(row.get(field.slot.column or ""), wish.scale) for row in parse.question.listed]
    known = [measure for measure in measures if measure is not None]
    if not known or field.slot.match != ("at_least" if wish.higher else "at_most"):
        return None
    limit = int(max(known)) + 1 if wish.higher else -int(-min(known) // 1) - 1
    if wish.scale == "time" and not 0 <= limit < 24 * 60:
        return None
    value = readings(*divmod(limit, 60), exact=True)[0] if wish.scale == "time" else limit
    values = allowed(field, [value], parse.question.today)
    return field.act("inform", value=values[0]) if values else None


def _fields(parse: Parse, scale: str) -> list[Field]:
    """The goal's slots on this scale: first those that have a value, and of two ends the beginning."""
    kind = "time" if scale == "time" else "number"
    fields = [
        field
        for field in parse.lexicon.by_type.get(kind, ())
        if field.goal == parse.question.goal and (scale == "time" or PRICE.search(field.slot.name))
        if field.slot.column or parse.question.kind == "confirm"
    ]
    return sorted(fields, key=lambda field: (field not in parse.question.held, not field.first))


def _columns(parse: Parse, scale: str) -> list[str]:
    columns = [*(field.slot.column or "" for field in _fields(parse, scale)), *parse.question.listed[0]]
    return [column for column in columns if scale == "time" or PRICE.search(column)]


def _day(parse: Parse, row: Row) -> str:
    dates = (field.slot for field in parse.lexicon.by_type.get("date", ()) if field.slot.type == "date")
    return next((str(row[slot.column]) for slot in dates if slot.column in row), "")


def _measure(cell: object, scale: str) -> float | None:
    """A time in minutes, or a price."""
    if scale == "price":
        return float(match[1].replace(",", "")) if (match := AMOUNT.fullmatch(str(cell))) else None
    if not CLOCK.fullmatch(str(cell)):
        return None
    hour, minute = map(int, str(cell).split(":"))
    return 60 * hour + minute
