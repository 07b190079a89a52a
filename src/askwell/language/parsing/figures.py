"""Mentions of dates, times, numbers and digits. The same words are often a mention of several."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from askwell.language.english.dates import WEEKDAYS, find_dates, from_digits, misspelt_dates
from askwell.language.english.numerals import HOMOPHONES, ZEROS, find_digits, ordinal
from askwell.language.english.parties import find_parties, may_list
from askwell.language.english.quantities import Quantity, find_quantities
from askwell.language.english.times import DAY_PART, SPELL, SPELLS, find_times, times_from_now
from askwell.language.english.words import COMPANIONS, FRAME, UNITS, is_birth_date, singular, word_set
from askwell.language.parsing.converting import Amount, amount_for
from askwell.language.parsing.lexicon import WORDING, Field
from askwell.language.parsing.mentions import OUT_OF_RANGE, Mention, allowed, of_readings
from askwell.language.parsing.parse import Parse
from askwell.task.model import Value
from askwell.task.values import read_date

POINTERS = word_set("the that this which another any other no either each good")  # before the pronoun "one"
AROUND_FIGURES = word_set("it is the on please")
AFRESH = word_set("no sorry again actually mean meant")
NOT_A_WHILE = word_set("later earlier before after away late early")
BY_UNIT = 4.5  # a unit of the right kind counts for nearly as much as one that is the slot's own cue
LIMIT = re.compile(r"\b(?P<not>not? )?(?:(?P<upper>before|by|earlier than)|after|later than)$")
AT_LEAST = re.compile(r"\b(?:at least|minimum(?: of)?|no less than)$")
AT_MOST = re.compile(r"\b(?:at most|maximum(?: of)?|no more than)$")
UNIT_KEYS = frozenset(map(singular, UNITS))


def figure_mentions(parse: Parse) -> Iterator[Mention]:
    for kind, find in (
        ("date", _dates),
        ("time", _times),
        ("number", _numbers),
        ("digits", _digits),
        ("code", _codes),
    ):
        if fields := parse.lexicon.by_type.get(kind):
            yield from find(parse, fields)


def looks_back(field: Field, today: date) -> bool:
    """Whether the slot's dates lie in the past, as a date of birth does."""
    latest = field.slot.max
    ended = latest is not None and (latest == "today" or str(latest) <= today.isoformat())
    return ended or is_birth_date(field.slot)


def _dates(parse: Parse, fields: list[Field]) -> Iterator[Mention]:
    question, today = parse.question, parse.question.today
    found = {}
    for field in fields:
        past = looks_back(field, today)
        spoken = read_date(str(question.spoken[field])) if field in question.spoken else None
        if (past, spoken) not in found:
            found[past, spoken] = find_dates(
                parse.utterance, today, past, date.fromisoformat(spoken) if spoken else None
            )
        for start, end, readings, sure, has_year in found[past, spoken]:
            if parse.before(start, 1) == ["since"] and not past:
                continue
            if _ends_another(parse, start, field):
                continue
            # "This afternoon" is a day, and may be a value on a list as well.
            if parse.words[start] == "this" and parse.words[end - 1] in SPELLS:
                end -= any(first == end - 1 for first, _, _ in parse.listed)
            if is_birth_date(field.slot) and not has_year:
                # The year cannot be guessed, so the agent must say that it needs one.
                yield Mention(start, end, field, [parse.utterance.written(start, end)], True, OUT_OF_RANGE)
                continue
            bare = not sure and field is not question.requested and parse.words[start][0].isdigit()
            bare = bare or (not sure and bool(field.weekdays) and field is not question.requested)
            if sure or not (_before_noun(parse, end) or (bare and parse.before(start, 1) != ["on"])):
                yield from _date(parse, start, end, field, readings, sure or _is_day(parse, start))
        if field is question.requested and field.slot.type == "date":
            yield from _bare_date(parse, field)
            for start, end, readings, *_ in misspelt_dates(parse.utterance, today, past):
                yield replace(of_readings(parse, start, end, field, readings, False), near=True, fit=-1.0)


def _ends_another(parse: Parse, start: int, field: Field) -> bool:
    """A stay "until Friday" does not begin then, though one that cannot begin until Friday does."""
    begins = field.first or not (field.side or parse.is_topical(field))
    return begins and parse.before(start, 1) == ["until"] and not parse.has("not")


def _date(
    parse: Parse, start: int, end: int, field: Field, readings: list[str], sure: bool
) -> Iterator[Mention]:
    today = parse.question.today
    days = [date.fromisoformat(day) for day in readings if read_date(day) == day]
    gone = bool(days) and days[0] < today and not looks_back(field, today)
    if field.weekdays:
        if values := [field.weekdays[day.weekday()] for day in days if day.weekday() in field.weekdays]:
            yield Mention(start, end, field, list(values), doubtful=gone or not sure)
        elif days and sure and not gone and field.goal == parse.question.goal:
            # A day with no rows must be answered, or the caller will think that they have it.
            yield Mention(start, end, field, [WEEKDAYS[days[0].weekday()]], fit=OUT_OF_RANGE)
    # A lone "yesterday" after a read-back is far likelier a misheard "yes" than a new date.
    elif not (gone and parse.question.kind == "confirm" and len(parse.words) == end - start):
        yield _bounded(parse, of_readings(parse, start, end, field, readings, sure and not gone))


def _is_day(parse: Parse, start: int) -> bool:
    """Whether "the third" is a day, as it is where there is no list to pick from."""
    picks = parse.question.kind in ("offer", "select", "menu", "which") and parse.before(start, 1) != ["on"]
    return parse.words[start] == "the" and not picks


def _bare_date(parse: Parse, field: Field) -> Iterator[Mention]:
    """An answer that is nothing but figures: "23", "eleven twenty seven fifty seven", "060766"."""
    today = parse.question.today
    for start, end, _ in find_digits(parse.utterance):
        if AROUND_FIGURES.issuperset(parse.words[:start] + parse.words[end:]):
            figures = " ".join("0" if word in ZEROS else word for word in parse.words[start:end])
            groups = re.findall(r"\d+", figures)
            if is_birth_date(field.slot) and len(groups) < 3 and len("".join(groups)) < 5:
                continue
            if days := from_digits(groups, today, looks_back(field, today)):
                yield of_readings(parse, start, end, field, [day.isoformat() for day in days], False)


def _times(parse: Parse, fields: list[Field]) -> Iterator[Mention]:
    question = parse.question
    for start, end, readings, sure in (
        *find_times(parse.utterance),
        *times_from_now(parse.utterance, question.context.now),
    ):
        if not sure and (_counts_another(parse, end, None) or _is_pronoun(parse, start, end)):
            continue
        if not sure and _in_string(parse, start, end):
            continue
        # "Seven thirty" is hardly anything but a time.
        likely = sure or (end - start > 1 and parse.words[end - 1][-1] in "05")
        for field in fields:
            offered = question.act.get("values", ()) if field is question.requested else ()
            mention = of_readings(
                parse, start, end, field, [t for t in readings if t in offered] or readings, likely
            )
            mention.values = _nearest(mention.values, str(question.spoken.get(field)))
            mention.fit -= 0 if likely else 0.5
            yield _bounded(parse, mention)
    yield from _parts_of_day(parse, fields)


def _parts_of_day(parse: Parse, fields: list[Field]) -> Iterator[Mention]:
    """A guess at "lunchtime". "The morning" is too long to guess at, unless it is only a limit."""
    for match in SPELL.finditer(parse.utterance.line):
        if any(time.sure or not _is_no_time(parse, *time[:2]) for time in find_times(parse.utterance)):
            return
        begins, ends = SPELLS[match[0]]
        for field in fields:
            first, last = max(begins, str(field.slot.min or "")), min(ends, str(field.slot.max or ends))
            if first < last and (field.slot.match != "equal" or not DAY_PART.fullmatch(match[0])):
                guess = last if field.slot.match == "at_most" else first
                for value in allowed(field, [guess], parse.question.today):
                    yield Mention(*parse.utterance.place(match), field, [value], near=True)


def _is_no_time(parse: Parse, start: int, end: int) -> bool:
    return (
        parse.before(start, 1) == ["for"]
        or _counts_another(parse, end, None)
        or _is_pronoun(parse, start, end)
    )


def _bounded(parse: Parse, mention: Mention) -> Mention:
    """A time to leave after is not given by "before ten", nor is a day by "after Friday"."""
    lead = " ".join(parse.before(mention.start, 4))
    slot = mention.field.slot
    if mention.field.counts:
        opposite = {"at_most": AT_LEAST, "at_least": AT_MOST}.get(slot.match)
        return replace(mention, near=True) if opposite and opposite.search(lead) else mention
    if limit := LIMIT.search(lead):
        upper = bool(limit["upper"]) != bool(limit["not"])
        if slot.match == ("at_least" if upper else "at_most"):
            return replace(mention, near=True, fit=mention.fit - 1.5)
        if slot.match == "equal" and slot.type == "date" and limit[0] in ("before", "after"):
            return replace(mention, near=True)
    return mention


def _nearest(times: list[Value], spoken: str) -> list[Value]:
    """A correction stays in the half of the day that the agent has just said."""
    if ":" not in spoken:
        return times
    return [min(times, key=lambda time: abs(int(str(time).split(":")[0]) - int(spoken.split(":")[0])))]


def _numbers(parse: Parse, fields: list[Field]) -> Iterator[Mention]:
    units = [field.measure.unit for field in fields if field.measure.unit and parse.is_topical(field)]
    quantities = [
        each
        for each in find_quantities(parse.utterance, units)
        if not _is_pronoun(parse, each.start, each.end) and not _in_string(parse, each.start, each.end)
    ]
    for field in fields:
        for quantity in quantities:
            amount = amount_for(parse, quantity, field)
            if amount and (mention := _number(parse, quantity, amount, field)):
                parse.named.update(range(quantity.end, quantity.last))  # a unit is no misspelt value
                yield _bounded(parse, replace(mention, near=amount.near))
        yield from _before_name(parse, field)
        if field.is_headcount:
            yield from _parties(parse, field)
        if field is parse.question.requested:
            yield from _only_when_asked(parse, field)


def _number(parse: Parse, quantity: Quantity, amount: Amount, field: Field) -> Mention | None:
    start, end = quantity.start, quantity.end
    if quantity.name and _is_beside_the_point(parse, quantity, field):
        return None
    if amount.suits and _goes_by_unit(parse, quantity, field):
        sure = field.measure.kind != "time" or _is_a_while(parse, quantity, field)
        mention = of_readings(parse, start, end, field, [amount.number], sure)
        if field not in parse.after_number.get(end, ()) and mention.fit > OUT_OF_RANGE:
            mention.fit += BY_UNIT
        return mention
    numeral = parse.words[start][0].isdigit()
    # "A couple" counts anything, and "just me" only people.
    idiom = not quantity.name and (field.is_headcount or parse.words[start] == "a")
    heard = numeral or field is parse.question.requested or (idiom and isinstance(amount.number, int))
    # In "two 12 inch pizzas" the bare number is the count.
    describes = quantity.name and amount.near and "".join(parse.before(start, 1)).isdigit()
    if not heard or describes or _counts_another(parse, end, field):
        return None
    rivals = field.goal not in parse.goals_in_play() or any(
        allowed(other, [amount.number], parse.question.today)
        for other in parse.lexicon.by_type["number"]
        if other is not field and other.goal == field.goal
    )
    sure = _is_count(parse, start, end, rivals) if numeral else _is_party(parse, start, end, field)
    return of_readings(parse, start, end, field, [amount.number], sure)


def _goes_by_unit(parse: Parse, quantity: Quantity, field: Field) -> bool:
    """A unit alone sends no value to another goal of a menu, nor past a slot that is named for it."""
    elsewhere = parse.question.goal is not None and field.goal not in parse.goals_in_play()
    if elsewhere and parse.lexicon.task.order == "menu":
        return False
    named = parse.after_number.get(quantity.end, set())
    rivals = [other for other in named if other.measure.kind == field.measure.kind]
    return field is parse.question.requested or field in named or not rivals


def _is_beside_the_point(parse: Parse, quantity: Quantity, field: Field) -> bool:
    """As "two days ago" and "ten weeks old" are, for the length of a stay."""
    after = parse.utterance.word(quantity.last)
    if after == "old":
        return not field.measure.is_age
    return after == "ago" and field is not parse.question.requested


def _is_a_while(parse: Parse, quantity: Quantity, field: Field) -> bool:
    """Days and hours are spoken of for many reasons: "twice a week", "ten minutes late"."""
    after = parse.utterance.word(quantity.last)
    if field.measure.is_age:
        return after == "old"
    lead = [word for word in parse.before(quantity.start, 2) if word not in ("about", "around", "just")][-1:]
    counted = parse.words[quantity.start][0].isdigit() and lead != ["in"]
    return (counted or lead in ([], ["for"])) and after not in NOT_A_WHILE


def _is_party(parse: Parse, start: int, end: int, field: Field) -> bool:
    return field.is_headcount and field.goal == parse.question.goal and end - start == len(parse.words)


def _parties(parse: Parse, field: Field) -> Iterator[Mention]:
    """Everyone counts, but for those who have a slot of their own, as children may."""
    if not may_list(parse.utterance):
        return
    own = {mark.start: mark.cue.weight for mark in reversed(parse.marks.get(field, ()))}
    others = {
        mark.start
        for mark in parse.names()
        if mark.cue.field.goal == field.goal and mark.cue.field is not field
        if mark.cue.field.counts or mark.end - mark.start > 1
        if mark.cue.weight > own.get(mark.start, 0)
    }
    for start, end, size in find_parties(parse.utterance, others):
        yield of_readings(parse, start, end, field, [size], parse.is_topical(field))


def _is_count(parse: Parse, start: int, end: int, rivals: bool) -> bool:
    """Whether a number with no cue is a value: "six of them", or "three pizzas" if only one slot counts."""
    if _before_noun(parse, end):
        return not (rivals or parse.is_house_number(start))
    # "One" is so often a pronoun that in mid-sentence it needs a cue.
    return start == 0 or parse.words[start - 1] in ("just", "only") or not _is_spelt_one(parse, start, end)


def _before_name(parse: Parse, field: Field) -> Iterator[Mention]:
    """As in "the second floor", "no children" and, to "How many?", "a suitcase"."""
    for mark in parse.marks.get(field, ()):
        for word in (
            parse.before(mark.start, 1) if mark.cue.kind == "name" and mark.cue.weight >= WORDING else ()
        ):
            one = word in ("a", "an") and field is parse.question.requested and not field.is_headcount
            number = 0 if word == "no" else 1 if one else ordinal(word)
            if number is not None and allowed(field, [number], parse.question.today):
                yield of_readings(parse, mark.start - 1, mark.end, field, [number], True)


def _only_when_asked(parse: Parse, field: Field) -> Iterator[Mention]:
    """As in "none", a misheard "for", and "twelve fifty", which is 12.50 or 1250."""
    names = [parse.words[mark.start : mark.end] for mark in parse.marks.get(field, ()) if mark.start == 1]
    if parse.words[0] in HOMOPHONES and parse.words[1:] in ([], ["please"], *names):
        yield Mention(0, 1, field, [int(HOMOPHONES[parse.words[0]])], near=True)
    if parse.words[0] in ("none", "nobody", "nil"):
        yield of_readings(parse, 0, 1, field, [0], True)
    for start, end, (digits, _) in find_digits(parse.utterance):
        words = parse.words[start:end]
        if (
            len(words) > 1
            and len(digits) < 10
            and words[1:-1] != ["to"]
            and words[0].isdigit()
            and parse.utterance.same_clause(start, end - 1)
        ):
            cents = [float(f"{words[0]}.{words[1]}")] if re.fullmatch(r"\d+ \d\d", " ".join(words)) else []
            # "Fifteen, one five" says one number twice.
            twice = len(words) > 2 and words[0] == "".join(words[1:])
            readings = [int(words[0])] if twice else [*cents, int(digits)]
            if values := allowed(field, readings, parse.question.today):
                yield Mention(start, end, field, values, fit=-0.5)


def _in_string(parse: Parse, start: int, end: int) -> bool:
    """Whether these words lie among four or more single digits, and do not say what they count."""
    around = "".join(
        "d" if (len(word) == 1 and word.isdigit()) or word == "oh" else " "
        for word in parse.words[max(0, start - 3) : end + 3]
    )
    return "dddd" in around and len(parse.words[start]) == 1 and end not in parse.after_number


def _before_noun(parse: Parse, end: int) -> bool:
    return parse.utterance.joined(end) and parse.words[end] not in FRAME and parse.words[end] != "please"


def _counts_another(parse: Parse, end: int, field: Field | None) -> bool:
    """Whether the next word is a unit, or a slot's name, that is not this slot's."""
    if not parse.utterance.joined(end):
        return False
    named = {other for other in parse.after_number.get(end, ()) if other.counts}
    if field and field is parse.question.requested and field.is_headcount and parse.words[end] in COMPANIONS:
        named = set(filter(parse.is_topical, named))
    if named or parse.keys[end] not in UNIT_KEYS:
        return bool(named) and field not in named
    has_unit = field is None or field.is_headcount or not UNIT_KEYS.isdisjoint(map(singular, field.words))
    return has_unit or field is not parse.question.requested


def _is_spelt_one(parse: Parse, start: int, end: int) -> bool:
    return parse.words[start:end] == ["1"] and parse.utterance.written(start, end) != "1"


def _is_pronoun(parse: Parse, start: int, end: int) -> bool:
    """As in "that one", "the second one" and "the small one"."""
    if not _is_spelt_one(parse, start, end) or end in parse.after_number:
        return False
    article, before = ["", "", *parse.before(start, 2)][-2:]
    described = before not in FRAME and (article in POINTERS or article in ("a", "an"))
    return parse.utterance.word(end) == "way" or before in POINTERS or bool(ordinal(before)) or described


def _digits(parse: Parse, fields: list[Field]) -> Iterator[Mention]:
    # The 9 of "... 3 3 and 9 people" is no digit.
    counts = {
        i
        for i, word in enumerate(parse.words)
        if len(word) < 3 and (_counts_another(parse, i + 1, None) or parse.utterance.word(i + 1) == "2nd")
    }
    runs = list(find_digits(parse.utterance, counts))
    for field in fields:
        asked = field is parse.question.requested
        so_far, whole = parse.question.context.digits if asked else "", ""
        for start, end, readings in runs:
            short = len(readings[0]) < 3
            if _is_pronoun(parse, start, end):
                continue
            if _is_spelt_one(parse, start, end) and parse.before(start, 1) not in (
                [],
                ["is"],
                ["and"],
                ["then"],
            ):
                continue
            afresh = not AFRESH.isdisjoint(parse.before(start, 4) + parse.words[:start][:2])
            if afresh and whole and len(readings[0]) <= len(whole) // 2:
                # "... one two four, no, three" mends the end of the string.
                yield Mention(start, end, field, [whole[: -len(readings[0])] + readings[0]], near=True, fit=1)
                continue
            mention = of_digits(start, end, field, readings, "" if afresh else so_far)
            whole = (
                str(mention.values[0]) if asked and len(str(mention.values[0])) == field.slot.length else ""
            )
            # A year or a time that the slot asked for could not take is no PIN.
            other = parse.question.requested
            mention.doubtful |= len(readings[0]) == 4 and bool(other and other.slot.type in ("date", "time"))
            if asked or not (short and mention.partial):
                yield mention
                so_far = str(mention.values[0]) if mention.partial else ""


def _codes(parse: Parse, fields: list[Field]) -> Iterator[Mention]:
    """Values on a list that are strings of digits, said one by one."""
    for start, end, readings in find_digits(parse.utterance):
        for field in fields if end - start > 1 else ():
            yield from (
                Mention(start, end, field, [code]) for code in readings[:1] if code in field.slot.spellings
            )


def of_digits(start: int, end: int, field: Field, readings: list[str], so_far: str) -> Mention:
    """Digits that fit alone replace those given so far. Others go on from them."""
    length = field.slot.length
    whole = [*readings, *(so_far + digits for digits in readings)]
    if fitting := [digits for digits in whole if len(digits) == length]:
        return Mention(start, end, field, [fitting[0]], doubtful=len(fitting[0]) < 4, fit=1.0)
    digits = so_far + readings[0]
    if length is None:
        return Mention(start, end, field, [digits], doubtful=len(digits) < 7, fit=-0.5)
    return Mention(start, end, field, [digits], doubtful=True, fit=-1.0, partial=len(digits) < length)
