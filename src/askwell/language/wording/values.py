"""Values, lists and names, worded for the ear."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any, Literal, NamedTuple

from askwell.language.english.dates import MONTHS, WEEKDAYS
from askwell.language.english.words import SINGULARS, is_birth_date, is_plural
from askwell.task.model import ANY, Goal, Slot, Value
from askwell.task.spelling import is_duration, spoken
from askwell.task.units import UNITS, Unit

_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_TIME = re.compile(r"(\d\d):([0-5]\d)(:00)?")
_SPAN = re.compile(r"(\d\d?):([0-5]\d)(?::00)?")
_TIMESTAMP = re.compile(f"({_DATE.pattern})[T ]({_TIME.pattern})")
_PHONE = re.compile(r"\+?\(?(\d[ ()-]{0,2}){7,}")

RUNNING_ON = ("from ", "to ", "on ", "at ", "by ", "in ")  # such a phrase follows another with no comma

_PLACES = ("first", "second", "third", "fourth", "fifth")
_PLURALS = {"foot": "feet", "inch": "inches", "stone": "stone"}
_PREPOSITIONS = {"from", "to", "on", "at", "in", "with", "near", "via", "by"}
PAYMENT = ("payment", "payment method", "payment type", "pay by", "paying by")
# What goes before a value of a slot with such a name, when the author has given no cue.
_LEADS = {
    **dict.fromkeys(["origin", "departure", "pickup", "pick up"], "from "),
    **dict.fromkeys(["airline", "company", "teacher", "doctor", "stylist"], "with "),
    **dict.fromkeys(["dentist", "vet", "therapist", "barber", "instructor", "tutor"], "with "),
    **dict.fromkeys(["area", "region", "city", "town"], "in "),
    **dict.fromkeys(["destination", "dropoff", "drop off"], "to "),
    "day": "on ",
    **dict.fromkeys(PAYMENT, "paying by "),
}
# Names that read well straight after a value: "thai food", "economy class".
_KINDS = re.compile(
    r"level|flavou?r|food|cuisine|class|cabin|seating|seat|room|size|brand|location|airport|price ?range"
    r"|crust|service"
)
_VAGUE = re.compile(
    r".{,2}|[\W\d]+|other|none|both|all|yes|no|high|medium|low|standard|normal", re.IGNORECASE
)
_QUARTERS = re.compile(r"(north|south|east|west|cent(re|er)|old town)( ?(east|west|side))?$", re.IGNORECASE)
_UNCOUNTED = re.compile(r"extra |.*(ing|ance|age|internet|wi-?fi|breakfast|delivery|access)$")
_QUALITY = re.compile(
    r".*(friendly|free|\w{3}[ai]ble|urgent|direct|organic|vegan|vegetarian|automatic|electric|spicy"
    r"|\w{3}less|\wproof|used|fragile|private|indoor|outdoor|halal|kosher)"
    r"|(\w+ly |\w+ (?=conditioned))?\w{2,}[^e]ed"
)
_HAVING = re.compile(r"(?:has|wants|needs|with) (.+)|(.+) (?:needed|required|wanted)")
_STATEMENT = re.compile(
    r"^(is|can|may|will|confirm|agrees?|accepts?) | if |\w{2}[^e]ed$|^\w+ (an?|the|my|your) "
)
_PASSIVE = re.compile(r"(\w+) (\w+ed)")  # "dogs allowed"
_AFTER_NOUN = re.compile(r" (?:(?:in|of|off|per|since|until) .*|off|left|needed|required|wanted)$")
END = re.compile(r"(from|to)(?: (.+))?")  # "from account"
_EVENT = re.compile(
    r"(?:arrival|departure|return|check ?(?:in|out)|pick ?up|drop ?off|start|end|delivery|collection)"
)
_ARTICLE = re.compile(r"^an? ")
_TRUTHS = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}
_PERSON = re.compile(r"((new|existing|returning) )?(patient|customer|client|member|student|resident)")
_OCCASION = re.compile(
    r"(first|repeat|return|round|one way) (visit|time|trip|order|journey)|emergency|gift"
    rf"|{_PERSON.pattern}"
)
_VERB = re.compile(
    r"(add|block|book|buy|cancel|change|check|close|delete|file|find|get|leave|list|look ?up|make|open"
    r"|order|pay|play|remove|renew|rent|replace|report|request|reserve|reset|return|schedule|search|send"
    r"|set ?up|set|share|track|transfer|update|verify"
    r"|activate|amend|arrange|collect|extend|give|hire|join|move|register|reschedule|submit|top ?up) (.+)"
)
_VERB_PHRASE = re.compile(r"\w+ (an?|the|my|your) ")
_MASS = re.compile(r".*\b(food|money|music|cash|help|advice|support|information|insurance|feedback|home)")
_CALLERS_OWN = re.compile(r".*\b(balance|address|password|pin|status|details)")


def literal(words: str) -> str:
    """A template that says just this."""
    return words.replace("{", "{{").replace("}", "}}")


def listed(items: Sequence[str], last: str = "and") -> str:
    """As in "a, b and c"."""
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


class Claim(NamedTuple):
    """What a yes says, going by the name of a yes-or-no slot or column."""

    # "Heated"; "a first visit"; "parking", which comes with it; "leave if out", which fits in no sentence.
    kind: Literal["quality", "occasion", "thing", "statement"]
    words: str


def claim(name: str) -> Claim:
    if thing := _HAVING.fullmatch(name):
        return Claim("thing", amenity(thing[1] or thing[2]))
    bare = name.removeprefix("is ")
    if _QUALITY.fullmatch(bare):
        return Claim("quality", bare)
    if _OCCASION.fullmatch(bare):
        return Claim("occasion", amenity(bare))
    return Claim("statement", name) if _STATEMENT.search(name) else Claim("thing", amenity(name))


def is_yes_or_no(slot: Slot) -> bool:
    """A list of just "yes" and "no" is spoken of as that type is."""
    return slot.type == "yesno" or (len(slot.values) == 2 and {*map(truth, slot.values)} == {True, False})


def truth(cell: Any) -> bool | None:
    """What a value or a cell says, if it is a yes or a no."""
    return _TRUTHS.get(str(cell).lower())


def counted(number: Value, plural: str) -> str:
    """As in "2 nights" and "1 night"."""
    if number != 1:
        return f"{number} {plural}"
    start, space, word = plural.rpartition(" ")
    singular = SINGULARS.get(word) or re.sub(r"(?<=ch|sh|ss|.x)es$|s$", "", re.sub(r"(?<=..)ies$", "y", word))
    return f"1 {start}{space}{singular}"


def _counted_noun(name: str) -> str:
    """What a number with this name counts: the "days" of "days in pain". Nothing for a price or an age."""
    return next(filter(is_plural, (_AFTER_NOUN.sub("", name), name)), "")


def ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def place(number: int) -> str:
    """Of a row in an offer: "first", "second"."""
    return _PLACES[number - 1] if number <= len(_PLACES) else ordinal(number)


def split_unit(heading: str) -> tuple[str, str]:
    """A column's heading without its question mark, and the unit in its brackets: "Price (£)"."""
    name, _, unit = heading.rstrip("?:").partition("(")
    return (name, unit.strip(" )")) if name and unit.endswith(")") else (heading.rstrip("?:"), "")


def with_unit(words: str, unit: str) -> str:
    """As in "£9.50" and "45 minutes"."""
    if not unit or not re.fullmatch(r"\d+(\.\d+)?", words):
        return words
    if unit in ("£", "$", "€"):
        return unit + re.sub(r"\.\d$", r"\g<0>0", words)
    return f"{words} {unit}"


def measured(words: str, slot: Slot, unit: Unit | None) -> str:
    """A slot's number with its unit, unless the slot's name says that."""
    if (
        unit is None
        or _counted_noun(slot.label)
        or any(unit in UNITS.get(word, ()) for word in slot.label.split())
    ):
        return words
    plural = _PLURALS.get(unit.name, f"{unit.name}s") if unit.name else ""
    return with_unit(words, unit.currency or (unit.name if words == "1" else plural))


def goal_name(goal: Goal) -> str:
    """What completes "Would you like ...?": "a hotel", "opening hours", "to book a table"."""
    name = goal.label
    if _VERB_PHRASE.match(name.lower()):
        return f"to {name}"
    if action := _VERB.fullmatch(name):
        verb, thing = action.groups()
        if thing in ("status", "history", "details"):
            return f"your {name}"
        verb, thing = (thing, verb) if thing == "cancel" else (verb, thing)
        return f"to {verb} {f'your {thing}' if _CALLERS_OWN.fullmatch(thing) else indefinite(thing)}"
    return f"to {name}" if _VERB.match(name.lower()) else indefinite(name)


def row_noun(goal: Goal) -> str:
    """What one of the goal's rows is: the "coach" of "book a coach"."""
    action = _VERB.fullmatch(goal.label)
    return _ARTICLE.sub("", action[2]) if action else goal.label


def indefinite(name: str) -> str:
    if (
        is_plural(name)
        or _MASS.fullmatch(name)
        or re.match(r"(an?|the|to|some|your|my|for|in|out)\b", name.lower())
    ):
        return name
    return f"{'an' if re.match(r'[aeio]|u(?!ni|s)', name.lower()) else 'a'} {name}"


def amenity(name: str) -> str:
    """What a yes-or-no slot is about: "parking", "a high chair"."""
    return name if _UNCOUNTED.match(name) else indefinite(name)


def spoken_date(iso: str, today: date | None) -> str:
    day = date.fromisoformat(iso)
    # Not strftime's names, which follow the host's locale while the rest of the sentence would not.
    words = f"{WEEKDAYS[day.weekday()].title()} the {ordinal(day.day)} of {MONTHS[day.month - 1].title()}"
    return words if today and day.year == today.year else f"{words} {day.year}"


def spoken_time(clock: str) -> str:
    hour, minute = int(clock[:2]) % 24, clock[3:5]
    if minute == "00" and hour % 12 == 0:
        return "noon" if hour else "midnight"
    return f"{hour % 12 or 12}{'' if minute == '00' else ':' + minute} {'am' if hour < 12 else 'pm'}"


def spoken_digits(digits: str) -> str:
    """One by one, so that no voice says "thousand", and in threes with no stragglers at the end."""
    return ", ".join(" ".join(group) for group in re.findall(r"\d{1,5}$|\d{3}", digits))


def spoken_cell(cell: Any, today: date | None, heading: str = "") -> str:
    """A table's cell, whose kind can only be told from how it looks, and from its column's `heading`."""
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, list):
        return listed([spoken_cell(item, today) for item in cell])
    if isinstance(cell, dict):
        return listed([f"{spoken(key)} {spoken_cell(item, today)}" for key, item in cell.items()])
    if not isinstance(cell, str):
        return "" if cell is None else f"{cell:.15g}" if isinstance(cell, float) else str(cell)
    if (span := _SPAN.fullmatch(cell)) and is_duration(heading):
        parts = zip(map(int, span.groups()), ("hours", "minutes"), strict=True)
        return " ".join(counted(count, unit) for count, unit in parts if count) or "0 minutes"
    if stamp := _TIMESTAMP.fullmatch(cell):
        return f"{spoken_cell(stamp[1], today)} at {spoken_cell(stamp[2], today)}"
    if _DATE.fullmatch(cell):
        try:
            return spoken_date(cell, today)
        except ValueError:
            return cell
    if _TIME.fullmatch(cell) and cell < "25":
        return spoken_time(cell)
    if _PHONE.fullmatch(cell):
        return ("plus " if cell[0] == "+" else "") + ", ".join(map(spoken_digits, re.findall(r"\d+", cell)))
    return cell


def spoken_value(slot: Slot, value: Value, today: date | None) -> str:
    if isinstance(value, str) and value != ANY:
        if slot.type == "digits":
            return spoken_digits(value)
        if slot.type in ("choice", "text"):
            return value
        if is_birth_date(slot):
            return spoken_date(value, None).partition(" ")[2]
    return spoken_cell(value, today)


def phrase(goal: Goal, slot: Slot, value: Value, words: str) -> str:
    """A value with enough around it to tell which slot it fills: "from Porto", "4 people"."""
    name = slot.label
    if is_yes_or_no(slot):
        return _yes_or_no(name, value)
    if value == ANY:
        return f"any {subject(slot)}"
    if slot.type == "number":
        limit = {"at_least": "at least ", "at_most": "at most "}.get(slot.match, "")
        things = name.removeprefix("number of ")
        noun = _counted_noun(things)
        if noun:
            return limit + counted(value or (0 if limit else "no"), noun) + things[len(noun) :]
        return (
            limit + words
            if name == "amount" and words != spoken_cell(value, None)
            else f"{name} {limit}{words}"
        )
    if is_birth_date(slot):
        return f"born on {words}"
    if slot.type in ("date", "time"):
        lead = "on" if slot.type == "date" else "at"
        lead = {"at_least": f"{lead} or after", "at_most": "by"}.get(slot.match, lead)
        alike = sum(other.type == slot.type and not is_birth_date(other) for other in goal.slots)
        if alike == 1 or slot.match != "equal":
            return f"{lead} {words}"
        if end := END.fullmatch(name):
            return f"{end[1]} {words}"
        return f"{re.sub(r' (date|day|time|at|on)$', '', name)} {lead} {words}"
    if slot.type in ("text", "choice") and (end := END.fullmatch(name)):
        return f"{end[1]} {words}"
    if slot.type == "text" and _LEADS.get(name) in ("from ", "to "):
        return _LEADS[name] + words
    if slot.type != "choice":
        return f"{'the ' * (name == 'name')}{name} {words}"
    before = next((f"{cue} " for cue in slot.cues if cue in _PREPOSITIONS), _LEADS.get(name))
    if before is not None and words.split()[0].lower() not in (*_PREPOSITIONS, "pay"):
        return f"in the {words}" if before == "in " and _QUARTERS.match(words) else before + words
    if name.lower() in words.lower().split():
        return words
    if _KINDS.fullmatch(name):
        return f"{words} {name}"
    return words if _speaks_for_itself(goal, slot, words) else f"{name} {words}"


def _speaks_for_itself(goal: Goal, slot: Slot, words: str) -> bool:
    """As "roses" and "Ford" do, but not "2", "other", or a value that two slots have."""
    shared = any(other.name != slot.name and words in other.spellings for other in goal.slots)
    return not (shared or _VAGUE.fullmatch(words))


def _yes_or_no(name: str, value: Value) -> str:
    kind, words = claim(name)
    if kind == "thing":
        with_it = "with or without" if value == ANY else "with"
        return f"no {_ARTICLE.sub('', words)}" if truth(value) is False else f"{with_it} {words}"
    if value == ANY:
        return f"{words} or not"
    if words.startswith("is "):
        words = indefinite(words.removeprefix("is "))
    elif kind == "statement" and (passive := _PASSIVE.fullmatch(words)):
        return words if truth(value) else f"{passive[1]} not {passive[2]}"
    elif kind == "statement":
        return f"{'yes' if truth(value) else 'no'} to {words}"
    return words if truth(value) else f"not {words}"


def told(name: str, yes: bool) -> str:
    """A row's yes or no, as a sentence."""
    kind, words = claim(name)
    if kind == "statement" and _PASSIVE.fullmatch(name):
        return _yes_or_no(name, yes)
    if kind == "statement" or (kind == "thing" and name.endswith((" needed", " required"))):
        return f"{name}: {'yes' if yes else 'no'}."
    if kind == "thing":
        return f"It has {words}." if yes else f"It has no {_ARTICLE.sub('', words)}."
    return f"It is {'' if yes else 'not '}{words}."


def is_about_caller(slot: Slot) -> bool:
    """Whether a yes or no says who the caller is: "is member", "new patient"."""
    return bool(_PERSON.fullmatch(slot.label.removeprefix("is ")))


def reference(slot: Slot) -> str:
    """What completes "I've changed ...": "the area", "whether it is heated"."""
    if not is_yes_or_no(slot):
        return f"the {subject(slot)}"
    kind, words = claim(slot.label)
    if kind == "thing":
        return f"the {_ARTICLE.sub('', words)}"
    if is_about_caller(slot):
        return f"whether you are {words}"
    return f"the answer to {words}" if kind == "statement" else f"whether it is {words}"


def subject(slot: Slot) -> str:
    """What follows "the" or "any": "area", "number of people", "arrival date"."""
    name = slot.label
    if is_deadline(slot):
        return f"time to {name}"
    if is_count(slot):
        return f"number of {name}"
    if end := END.fullmatch(name):
        first = end[1] == "from"
        if slot.type in ("date", "time"):
            return f"{'start' if first else 'end'} {end[2] or slot.type}"
        if end[2]:
            return f"{end[2]} {'it comes from' if first else 'it goes to'}"
        return "starting point" if first else "destination"
    return f"{name} {slot.type}" if slot.type in ("date", "time") and _EVENT.fullmatch(name) else name


def is_deadline(slot: Slot) -> bool:
    """Whether its name is what happens at the time: "leave at", "arrive by"."""
    return slot.type == "time" and slot.label.endswith((" at", " by", " after", " before"))


def is_count(slot: Slot) -> bool:
    """Whether its name is what it counts: "people"."""
    return slot.type == "number" and bool(_counted_noun(slot.label)) and not slot.label.startswith("number")


def joined(phrases: Sequence[str]) -> str:
    """Phrases in a row. "To Ghent" runs on from the one before, where "4 people" needs a comma."""
    items: list[str] = []
    for words in filter(None, phrases):
        if items and words.startswith(RUNNING_ON):
            items[-1] += f" {words}"
        else:
            items.append(words)
    return listed(items)
