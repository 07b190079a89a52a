"""Mentions of the numbers that slots count or measure."""

import re
from collections.abc import Iterator
from dataclasses import replace

from askwell.language.english.numerals import HOMOPHONES, find_digits, ordinal
from askwell.language.english.parties import Member, find_parties, may_list
from askwell.language.english.quantities import Quantity, find_quantities
from askwell.language.english.words import is_birth_date, is_plural, word_set
from askwell.language.parsing.converting import Amount, amount_for
from askwell.language.parsing.lexicon import WORDING, Field
from askwell.language.parsing.mentions import OUT_OF_RANGE, Mention, allowed, of_readings
from askwell.language.parsing.parse import Parse
from askwell.language.parsing.surroundings import (
    among_figures,
    before_noun,
    bounded,
    counts_another,
    is_age,
    is_pronoun,
    is_spelt_one,
)

NOT_A_WHILE = word_set("later earlier before after away late early")
CHILDREN = re.compile(r"(?:number of |num )?(?:children|kids|child count)", re.IGNORECASE)
NO_THINGS = word_set("thanks cheers tops sounds seems works suits yes")
TWICE = re.compile(r"(?<!\S)([1-9])(\d) \1 (?:\2|(?<=0 . )oh)(?!\S)")
SIZED = r"(\d\d?|an?) (?:big|large|medium|small|little)"
BY_SIZE = re.compile(
    rf"(?<!\S){SIZED}(?: \w+)?? (?:and )?{SIZED}(?: 1| ones)?(?!\S)"
)  # "two big and a small"
NUMBERED = word_set("room seat flat invoice platform gate")  # "room twelve"
LETTER = re.compile(r"[b-hj-np-tvwyz]s?")  # "with two Rs"
BROKEN_DOWN = re.compile(r"(?:of us|altogether|in total|in all) \d+ adults?\b")
BY_UNIT = 4.5  # a unit of the right kind counts for nearly as much as one that is the slot's own cue


def number_mentions(parse: Parse, fields: list[Field]) -> Iterator[Mention]:
    units = [field.measure.unit for field in fields if field.measure.unit and parse.is_topical(field)]
    found = find_quantities(parse.utterance, units)
    quantities = [each for each in found if not is_pronoun(parse, each.start, each.end)]
    strung = [each for each in quantities if not each.name and among_figures(parse, each.start, each.end)]
    for field in fields:
        for quantity in quantities:
            if quantity in strung and not parse.evidence(field, quantity.start, quantity.end):
                continue
            amount = amount_for(parse, quantity, field)
            if amount and (mention := _number(parse, quantity, amount, field)):
                parse.named.update(range(quantity.end, quantity.last))  # a unit is no misspelt value
                yield bounded(parse, replace(mention, near=amount.near or mention.near))
        yield from _before_name(parse, field)
        if field.is_headcount:
            yield from _parties(parse, field)
        if field is parse.question.requested:
            yield from _only_when_asked(parse, field)
        if len(quantities) > 1 and field in parse.question.asked:
            yield from _said_twice(parse, field)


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
    if not heard or describes or counts_another(parse, end, field):
        return None
    if numeral and not quantity.name and _is_another_figure(parse, start, end, field):
        return None
    rivals = not field.is_tally or field.goal not in parse.goals_in_play()
    rivals = rivals or any(
        allowed(other, [amount.number], parse.question.today)
        for other in parse.lexicon.by_type["number"]
        if other is not field and other.goal == field.goal
    )
    if numeral and not quantity.name and _counts_things(parse, quantity, field):
        return replace(of_readings(parse, start, end, field, [amount.number], False), near=True)
    sure = _is_count(parse, start, end, rivals) if numeral else _is_party(parse, start, end, field)
    sure = sure or (field.slot.label == "house number" and parse.is_house_number(start))
    # A stray number does not undo an answer given for another goal.
    settled = field in parse.question.held and not parse.is_topical(field)
    return of_readings(parse, start, end, field, [amount.number], sure and not settled)


def _is_another_figure(parse: Parse, start: int, end: int, field: Field) -> bool:
    """Somebody's age, a house number, an hour, part of a code, or the total of a list that follows."""
    before, asked = "".join(parse.before(start, 1)), field is parse.question.requested
    labelled = before in NUMBERED and (field.is_tally or not asked)
    timed = before == "at" and field.is_tally and not asked
    lettered = parse.utterance.joined(end) and _is_letters(parse, end)
    if (lettered or ((labelled or timed) and not before_noun(parse, end))) and not parse.evidence(
        field, start, end
    ):
        return True
    if "adults" in field.words and BROKEN_DOWN.match(" ".join(parse.words[end:])):
        return True
    if is_age(parse, start, end):
        answers = asked and start == 2 and parse.words[1] == "is"
        return not (field.measure.is_age or answers)
    is_label = field.slot.label.endswith(" number")
    return field in parse.question.confirmed and not is_label and parse.is_house_number(start)


def _is_letters(parse: Parse, index: int) -> bool:
    """After a figure, as in "two Rs" and "4DP"."""
    tokens, word = parse.utterance.tokens, parse.words[index]
    touches = tokens[index - 1].end == tokens[index].start
    return bool(LETTER.fullmatch(word)) or (touches and len(word) == 2 and word not in ("pp", "pc"))


def _counts_things(parse: Parse, quantity: Quantity, field: Field) -> bool:
    """As "ten tablets" and "two a day" are no number of days, and "two bins" no house number."""
    kind, end, is_label = field.measure.kind, quantity.end, field.slot.label.endswith(" number")
    if quantity.per:
        return is_label or (kind == "time" and not field.measure.per)
    if not (kind or is_label) or not before_noun(parse, end):
        return False
    own = field in parse.after_number.get(end, ()) or parse.is_house_number(quantity.start)
    return is_plural(parse.words[end]) and parse.words[end] not in NO_THINGS and not own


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
    siblings = (each for each in parse.lexicon.by_type["number"] if each.goal == field.goal)
    young = next((each for each in siblings if CHILDREN.fullmatch(each.slot.label)), None)
    own = {mark.start: mark.cue.weight for mark in reversed(parse.marks.get(field, ()))}
    others = {
        mark.start
        for mark in parse.names()
        if mark.cue.field.goal == field.goal and mark.cue.field not in (field, young)
        if mark.cue.field.counts or mark.end - mark.start > 1
        if mark.cue.weight > own.get(mark.start, 0)
    }
    for members in find_parties(parse.utterance, others):
        children = [each for each in members if each.young and young]
        adults = [each for each in members if each not in children]
        span = members[0].start, members[-1].end
        theirs = _head_count(parse, *span, young, children) if young and children else None
        if adults:
            yield replace(_head_count(parse, *span, field, adults), others=theirs)
        elif theirs:
            yield theirs


def _head_count(parse: Parse, start: int, end: int, field: Field, members: list[Member]) -> Mention:
    size = sum(each.size for each in members)
    mention = of_readings(parse, start, end, field, [size], parse.is_topical(field))
    return replace(mention, near=not all(each.exact for each in members))


def _is_count(parse: Parse, start: int, end: int, rivals: bool) -> bool:
    """Whether a number with no cue is a value: "six of them", or "three pizzas" if only one slot counts."""
    # What is left over from a date or a string of digits counts nothing, and "until three" is a time.
    asked = parse.question.requested
    figures = asked is not None and (asked.slot.type == "digits" or is_birth_date(asked.slot))
    after = parse.utterance.word(end)
    timed = parse.before(start, 1) in (["until"], ["since"], ["at"])
    if timed or (figures and after != "of" and not is_plural(after)):
        return False
    if before_noun(parse, end):
        return not (rivals or parse.is_house_number(start))
    if parse.words[start : end + 2] in (["1", "of", "my"], ["1", "of", "our"]):
        return False
    # "One" is so often a pronoun that in mid-sentence it needs a cue.
    return start == 0 or parse.words[start - 1] in ("just", "only") or not is_spelt_one(parse, start, end)


def _before_name(parse: Parse, field: Field) -> Iterator[Mention]:
    """As in "the second floor", "no children", "and a dog" and, to "How many?", "a suitcase"."""
    for mark in parse.marks.get(field, ()):
        for word in (
            parse.before(mark.start, 1) if mark.cue.kind == "name" and mark.cue.weight >= WORDING else ()
        ):
            counted = field is parse.question.requested or (
                parse.utterance.word(mark.start - 2) in ("and", "with") and is_plural(field.slot.label)
            )
            one = word in ("a", "an") and counted and not field.is_headcount
            none = word == "no" and not (field.slot.any and field.measure.kind == "money")  # "no budget"
            number = 0 if none else 1 if one else None if field.is_tally else ordinal(word)
            if number is not None and allowed(field, [number], parse.question.today):
                yield of_readings(parse, mark.start - 1, mark.end, field, [number], True)


def _only_when_asked(parse: Parse, field: Field) -> Iterator[Mention]:
    """As in "none", a misheard "for", "the third" floor, and "twelve fifty", which is 12.50 or 1250."""
    names = [parse.words[mark.start : mark.end] for mark in parse.marks.get(field, ()) if mark.start == 1]
    if parse.words[0] in HOMOPHONES and parse.words[1:] in ([], ["please"], *names):
        yield Mention(0, 1, field, [int(HOMOPHONES[parse.words[0]])], near=True)
    if parse.words[0] in ("none", "nobody", "nil"):
        yield of_readings(parse, 0, 1, field, [0], True)
    for index, word in enumerate(parse.words if not field.is_tally and not field.measure.kind else ()):
        if (nth := 0 if word == "ground" else ordinal(word)) is not None:
            yield of_readings(
                parse, index - (parse.before(index, 1) == ["the"]), index + 1, field, [nth], True
            )
    for start, end, (digits, _) in find_digits(parse.utterance) if not field.is_headcount else ():
        words = parse.words[start:end]
        if (
            len(words) > 1
            and len(digits) < 10
            and words[1:-1] not in (["to"], ["and"])
            and words[0].isdigit()
            and parse.utterance.same_clause(start, end - 1)
        ):
            cents = [float(f"{words[0]}.{words[1]}")] if re.fullmatch(r"\d+ \d\d", " ".join(words)) else []
            values = allowed(field, [*cents, int(digits)], parse.question.today)
            if values and not TWICE.fullmatch(" ".join(words)):
                yield Mention(start, end, field, values, fit=-0.5)
    if not parse.listed and not field.measure.kind and (match := BY_SIZE.search(parse.utterance.line)):
        total = sum(int(word) if word.isdigit() else 1 for word in match.groups())
        yield of_readings(parse, *parse.utterance.place(match), field, [total], True)


def _said_twice(parse: Parse, field: Field) -> Iterator[Mention]:
    """As in "fifteen, one five"."""
    for match in TWICE.finditer(parse.utterance.line):
        start, end = parse.utterance.place(match)
        if not (parse.utterance.word(start - 1).isdigit() or parse.utterance.word(end).isdigit()):
            yield of_readings(parse, start, end, field, [int(match[1] + match[2])], False)
