"""Keys pressed in answer to a question."""

import re
from datetime import date

from askwell.language.english.dates import from_figures, on_calendar
from askwell.language.english.times import readings
from askwell.language.parsing.lexicon import Field
from askwell.language.parsing.mentions import digits_mention, looks_back, within_range
from askwell.language.parsing.parse import Question
from askwell.language.parsing.picking import listed, picked
from askwell.task.acts import Act
from askwell.task.model import Value

YES_NO = {"1": True, "2": False}
MAX_NUMBER_KEYS = 15


def read_keys(keys: str, question: Question) -> list[Act]:
    """`#` ends an entry. `*` alone repeats the question, and within a number is its decimal point."""
    keys = re.sub(r"[\s-]", "", keys)
    ended, keys = keys.endswith("#"), keys.strip("#")
    field = question.requested
    if keys == "*":
        return [{"act": "repeat"}]
    if field and question.kind == "request" and (acts := _value(keys, ended, field, question)):
        return acts
    if not re.fullmatch("[0-9]+", keys):
        return []
    if question.kind == "select" and field and field.counts and keys in map(str, listed(question)):
        return [picked(question, list(map(str, listed(question))).index(keys) + 1)]
    if len(keys) <= 2 and 0 < int(keys) <= len(listed(question)):
        return [picked(question, int(keys))]
    if keys in YES_NO and question.kind in ("confirm", "relax", "propose", "offer"):
        return [{"act": "affirm" if YES_NO[keys] else "deny"}]
    if keys == "0":
        return [{"act": "human"}]
    # Keying the value again corrects it.
    typed = [
        field for field in question.asked if field.slot.type == "digits" and field.slot.length == len(keys)
    ]
    typed = typed or [
        field for field in question.asked if len(question.asked) == 1 and field.slot.type != "choice"
    ]
    return _value(keys, True, typed[0], question) if typed else []


def _value(keys: str, ended: bool, field: Field, question: Question) -> list[Act]:
    slot, today = field.slot, question.context.now.date()
    if slot.type == "digits" and re.fullmatch("[0-9]*", keys) and (keys or question.context.digits):
        mention = digits_mention(0, 0, field, [keys], question.context.digits)
        return [
            field.act(
                "inform", **{"partial" if mention.partial and not ended else "value": mention.values[0]}
            )
        ]
    values: list[Value] = []
    if field.counts and re.fullmatch(r"[0-9]+(\*[0-9]+)?", keys) and len(keys) <= MAX_NUMBER_KEYS:
        values = [float(keys.replace("*", ".")) if "*" in keys else int(keys)]
    elif not re.fullmatch("[0-9]+", keys) or keys == "0":
        return []
    elif field.truths:
        return [field.act("inform", value=field.truths[YES_NO[keys]])] if keys in YES_NO else []
    elif (slot.type == "time" or field.times) and len(keys) <= 4:
        hour, minute = (keys, "0") if len(keys) <= 2 else (keys[:-2], keys[-2:])
        values = list(readings(int(hour), int(minute), exact=hour.startswith("0")))
    elif slot.type == "date":
        values = [day.isoformat() for day in _dates(keys, today, looks_back(field, today))] or [keys]
    elif keys in slot.values:
        return [field.act("inform", value=keys)]
    if not values:
        return []
    values = within_range(0, 0, field, values, True, today).values
    return [field.act("inform", value=values[0]) if len(values) == 1 else field.act("inform", values=values)]


def _dates(keys: str, today: date, past: bool) -> list[date]:
    """A day; day and month in either order, with or without a year; or year, month and day."""
    if len(keys) <= 2:
        return on_calendar(int(keys), None, None, today, past)
    if len(keys) not in (4, 6, 8):
        return []
    days = from_figures([keys[:2], keys[2:4], *filter(None, [keys[4:]])], today, past)
    return days or (from_figures([keys[:4], keys[4:6], keys[6:]], today, past) if len(keys) == 8 else [])
