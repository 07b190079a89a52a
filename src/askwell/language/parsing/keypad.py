"""Keys pressed in answer to a question."""

import re

from askwell.language.english.dates import from_digits
from askwell.language.english.times import readings
from askwell.language.parsing.figures import of_digits
from askwell.language.parsing.lexicon import Field
from askwell.language.parsing.mentions import allowed, looks_back
from askwell.language.parsing.parse import Question
from askwell.language.parsing.picking import picked
from askwell.task.acts import Act
from askwell.task.model import Value

YES_NO = {"1": True, "2": False}
DIGITS = re.compile("[0-9]+")
NUMBER = re.compile(r"[0-9]{1,15}(\*[0-9]{1,6})?")


def read_keys(keys: str, question: Question) -> list[Act]:
    """`#` ends an entry. `*` alone repeats the question, and within a number is its decimal point."""
    keys = keys.replace(" ", "")
    ended, keys = keys.endswith("#"), keys.strip("#")
    field, listed = question.requested, question.listed
    if keys == "*":
        return [{"act": "repeat"}]
    if field and question.kind == "request" and (acts := _value(keys, ended, field, question)):
        return acts
    if field and field.counts and keys in (numbers := [str(value) for value in listed]):
        return [picked(question, numbers.index(keys) + 1)]
    if keys in map(str, range(1, len(listed) + 1)):
        return [picked(question, int(keys))]
    if keys in YES_NO and question.kind in ("confirm", "relax", "propose", "offer"):
        return [{"act": "affirm" if YES_NO[keys] else "deny"}]
    if keys == "0":
        return [{"act": "human"}]
    # Keying a value again corrects it.
    fitting = [field for field in question.asked if field.slot.length == len(keys)] or question.asked
    return _value(keys, True, fitting[0], question) if len(fitting) == 1 else []


def _value(keys: str, ended: bool, field: Field, question: Question) -> list[Act]:
    so_far = question.context.digits
    if field.slot.type == "digits" and DIGITS.fullmatch(so_far + keys):
        mention = of_digits(0, 0, field, [keys], so_far)
        unfinished = mention.partial and not ended
        return [field.act("inform", **{"partial" if unfinished else "value": mention.values[0]})]
    if field.truths and keys in YES_NO:
        return [field.act("inform", value=field.truths[YES_NO[keys]])]
    if not (found := _readings(keys, field, question)):
        return []
    values = allowed(field, found, question.today) or found[-1:]
    return [field.act("inform", value=values[0]) if len(values) == 1 else field.act("inform", values=values)]


def _readings(keys: str, field: Field, question: Question) -> list[Value]:
    if field.counts and NUMBER.fullmatch(keys):
        return [float(keys.replace("*", ".")) if "*" in keys else int(keys)]
    if not DIGITS.fullmatch(keys) or keys == "0":
        return []
    if (field.slot.type == "time" or field.times) and len(keys) <= 4:
        hour, minute = (keys, "0") if len(keys) <= 2 else (keys[:-2], keys[-2:])
        return [*readings(int(hour), int(minute), exact=hour.startswith("0"))]
    if field.slot.type == "date":
        days = from_digits([keys], question.today, looks_back(field, question.today))
        return [day.isoformat() for day in days] or [keys]
    return [keys] if keys in field.slot.spellings else []
