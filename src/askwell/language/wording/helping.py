"""What to ask for a slot, what it allows, and how to help a caller who is stuck."""

import re
from collections.abc import Sequence
from datetime import date

from askwell.language.english.dates import WEEKDAYS
from askwell.language.english.words import is_birth_date, is_plural, word_set
from askwell.language.wording.values import (
    END,
    PAYMENT,
    claim,
    is_about_caller,
    is_count,
    is_deadline,
    is_yes_or_no,
    listed,
    literal,
    reference,
    spoken_value,
    subject,
)
from askwell.task.acts import Act
from askwell.task.model import Slot

# More choices than this cannot be held in the ear, so only examples are given.
_LISTABLE = 6
# Nobody would "like" one of these.
_UNWISHED = word_set("problem issue fault reason cause symptom make breed species condition relationship")
_ABOUT_CALLER = re.compile(r"(Are|Do|Have|Will|Would) you ([\w' -]+)\?")  # an author's own question
_WHERE = dict.fromkeys(["origin", "departure", "pickup"], "Where from?") | {"destination": "Where to?"}


def default_request(slot: Slot) -> str | None:
    """The template that asks for a slot of this type, or None for the general one."""
    if is_count(slot) or is_deadline(slot):
        return "How many {slot}?" if slot.type == "number" else "What time would you like to {slot}?"
    if is_yes_or_no(slot):
        kind, words = claim(slot.label)
        # The name does not say whether "insured" is a wish or a fact.
        if kind == "statement" or (kind == "quality" and words.endswith("ed")):
            return "{slot}: yes or no?"
        start = {"quality": "Should it be", "occasion": "Is it", "thing": f"Do you {_verb(slot)}"}[kind]
        start = "Are you" if is_about_caller(slot) else start
        return literal(f"{start} {words}?")
    if slot.type == "number" and slot.label in ("count", "quantity"):
        return "How many?"
    if slot.label in ("day", "date", "time"):
        return "For what {slot}?"
    if slot.type in ("choice", "text") and slot.label in _WHERE:
        return _WHERE[slot.label]
    if slot.type == "choice" and slot.label in PAYMENT:
        return "How would you like to pay?"
    if slot.type not in ("date", "time") and (end := END.fullmatch(slot.label)):
        return literal(f"{end[1]} which {end[2]}?" if end[2] else f"Where {end[1]}?")
    if slot.type == "digits" and is_plural(slot.label):
        return "What are the {slot}?"
    wished = slot.type == "choice" and slot.label not in _UNWISHED
    return None if wished else literal(f"What's the {subject(slot)}?")


def topic(slot: Slot) -> str:
    """What completes "Tell me ...": "the area", "whether you need parking"."""
    if is_yes_or_no(slot):
        kind, words = claim(slot.label)
        if own := _ABOUT_CALLER.fullmatch(slot.ask or ""):
            return f"whether you {own[1].lower()} {own[2]}".replace("you do ", "you ", 1)
        if kind == "thing":
            return f"whether you {_verb(slot)} {words}"
        if kind == "quality" and not words.endswith("ed"):
            return f"whether it should be {words}"
    return reference(slot)


def _verb(slot: Slot) -> str:
    return "have" if slot.label.startswith("has ") else "need"


def allowed(slot: Slot, today: date | None) -> str:
    """What completes "I need ...": "a time between 11 am and 10 pm"."""
    if _may_be_listed(slot):
        if len(slot.values) <= _LISTABLE:
            return f"the {subject(slot)} to be {listed(_in_order(slot.values), 'or')}"
        return f"a choice of {subject(slot)} that I know, such as {listed(slot.values[:3], 'or')}"
    if slot.type == "digits" and slot.label.endswith("digits"):
        return f"the {slot.label}"
    if slot.type == "digits":
        return (
            f"all {slot.length} digits of the {subject(slot)}"
            if slot.length
            else f"the {subject(slot)} in digits"
        )
    if slot.type == "yesno":
        return "a yes or a no"
    if slot.type in ("text", "choice"):
        return f"the {subject(slot)}"
    if is_birth_date(slot):
        return f"the {slot.label}, with the day, the month and the year"
    low, high = (None if end is None else spoken_value(slot, end, today) for end in (slot.min, slot.max))
    kind = f"a {subject(slot)}" if subject(slot).startswith("number of") else f"a {slot.type}"
    if low and high:
        return f"{kind} between {low} and {high}"
    if slot.type == "number":
        return f"{kind}, at least {low}" if low else f"{kind}, at most {high}" if high else kind
    return f"{kind} from {low} on" if low else f"{kind} no later than {high}" if high else kind


def _may_be_listed(slot: Slot) -> bool:
    return slot.type == "choice" and not slot.has_private_cells


def _in_order(values: Sequence[str]) -> Sequence[str]:
    """A table gives its weekdays in whatever order its rows come."""
    weekdays = all(value.lower() in WEEKDAYS for value in values)
    return sorted(values, key=lambda value: WEEKDAYS.index(value.lower())) if weekdays else values


def hint(question: Act, slot: Slot | None, today: date | None, keypad: bool) -> str:
    """A sentence on how to answer. For the open question, `slot` is the one to give as an example."""
    kind = question["act"]
    if kind in ("confirm", "relax", "propose") or (kind == "offer" and len(question["rows"]) == 1):
        otherwise = {"confirm": ", or tell me what to change", "offer": ", or ask for another"}.get(kind, "")
        return f"Please say yes or no{otherwise}." + (" Or press 1 for yes, 2 for no." if keypad else "")
    if kind == "offer":
        return "You can say the first one or the second one, or ask for others."
    if kind == "select":
        return "Please say the one you meant, or say neither."
    if kind != "request":
        return "Please name one of them."
    if slot is None:
        return "Please tell me one detail, as it should be."
    if slot.type == "yesno":
        return "Please say yes or no."
    if slot.type == "text" and "slot" in question:
        return "You can also spell it." if "name" in slot.label else "A few words will do."
    if _may_be_listed(slot):
        some = listed(_in_order(slot.values) if len(slot.values) <= _LISTABLE else slot.values[:3], "or")
        start = "You can say" if len(slot.values) <= _LISTABLE and "slot" in question else "For example, say"
        return f"{start} {some}" + (", or that you don't mind." if slot.any else ".")
    example = {
        "date": "" if is_birth_date(slot) or slot.max == "today" else ", like tomorrow or next Friday",
        "time": "" if slot.min or slot.max else ", like half past seven",
        "digits": ", one at a time",
    }.get(slot.type, "")
    keys = " You can also use the keypad." if keypad and slot.type in ("digits", "number") else ""
    return f"{'Please' if 'slot' in question else 'To start,'} say {allowed(slot, today)}{example}.{keys}"


def ladder(tries: int, several: bool) -> list[str]:
    """The prompts that help after so many failed tries at one question.

    The steps are those of Cuayáhuitl (2009), section 7.2.7: no help, then fill several slots, use a
    shorter sentence, fill a single slot, rephrase. Each also says what may be answered.
    """
    steps = [
        [],
        ["help", "several"] if several else ["help"],
        ["shorter", "help"],
        ["single", "help", "commands"] if several else ["shorter", "help", "commands"],
        ["rephrase", "help", "commands"],
    ]
    return steps[min(tries, len(steps) - 1)]
