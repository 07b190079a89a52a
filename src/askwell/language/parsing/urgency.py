"""A day and a time that the clock gives: "as soon as possible", and the day of "in ten minutes"."""

from datetime import date, timedelta

from askwell.language.english.phrases import Sense
from askwell.language.english.times import FROM_NOW, minutes_of
from askwell.language.parsing.lexicon import Field
from askwell.language.parsing.mentions import allowed, looks_back
from askwell.language.parsing.parse import Parse
from askwell.task.acts import Act
from askwell.task.model import Value


def from_the_clock(parse: Parse, acts: list[Act]) -> list[Act]:
    """What the turn implies for the day and the time, where `acts` do not give them."""
    hurried = _is_hurried(parse)
    hence = FROM_NOW.search(parse.utterance.line)
    if not (hurried or hence):
        return []
    day, time = _beginning(parse, "date"), _beginning(parse, "time")
    given = {(act.get("goal"), act.get("slot")): act for act in acts if act["act"] == "inform"}
    day_act, time_act = (given.get((field.goal, field.slot.name)) if field else None for field in (day, time))
    if time_act and hence and time_act.get("span") == parse.utterance.span(*parse.utterance.place(hence)):
        then = parse.question.context.now + timedelta(minutes=minutes_of(hence))
        return _inform(parse, day, _as_day(day, then.date())) if not day_act else []
    if not hurried or time_act:
        return []
    held = day_act.get("value") if day_act else parse.question.held.get(day) if day else None
    today = parse.question.today
    first = (
        max(today, date.fromisoformat(str(day.slot.min)))
        if day and day.slot.min not in (None, "today")
        else today
    )
    found = [] if held else _inform(parse, day, _as_day(day, first))
    if time and time.slot.match != "at_most" and time not in parse.question.held:
        is_today = (held or _as_day(day, first)) == _as_day(day, today)
        now = f"{parse.question.context.now:%H:%M}" if is_today else ""
        opens = str(time.slot.min or ("00:00" if time.slot.match == "at_least" else ""))
        # The caller may not know when the day begins here.
        guessed = time.slot.match == "equal" and opens > now
        found += [act | ({"near": True} if guessed else {}) for act in _inform(parse, time, max(now, opens))]
    return found


def _as_day(field: Field | None, day: date) -> str:
    """As the slot spells it, which may be by its weekday."""
    return field.weekdays.get(day.weekday(), "") if field and field.weekdays else day.isoformat()


def _is_hurried(parse: Parse) -> bool:
    """In "book it right away" and "now I need a car", it is not the value that is wanted at once."""
    question = parse.question
    if question.kind not in ("request", "menu"):
        return False
    if any(not parse.is_refused(phrase) for phrase in parse.said(Sense.SOONEST)):
        return True
    field = question.requested
    asked = field is not None and field.slot.type in ("date", "time")
    at_once = parse.has("now", "immediately") or "right away" in parse.utterance.line
    return asked and at_once and not parse.has("not", "no", "from") and len(parse.unexplained()) <= 1


def _beginning(parse: Parse, kind: str) -> Field | None:
    """The goal's date or time; of two, the one that it begins with."""
    goal, today = next(iter(parse.wanted), parse.question.goal), parse.question.today
    fields = [
        field for field in parse.lexicon.by_type.get(kind, ()) if field.goal == goal and not field.times
    ]
    fields = [field for field in fields if kind == "time" or not looks_back(field, today)]
    begins = [field for field in fields if field.first]
    fields, asked = begins or fields, parse.question.requested
    returning = begins and asked and asked.slot.type in ("date", "time") and asked.side and not asked.first
    return fields[0] if len(fields) == 1 and not returning else None


def _inform(parse: Parse, field: Field | None, value: Value) -> list[Act]:
    if not field or not value:
        return []
    return [field.act("inform", value=each) for each in allowed(field, [value], parse.question.today)]
