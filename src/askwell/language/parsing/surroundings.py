"""What the words around a figure say of it: that it is a limit, a pronoun, or a count of something else."""

import re
from dataclasses import replace

from askwell.language.english.numerals import REPEATS, ZEROS, ordinal
from askwell.language.english.words import COMPANIONS, FRAME, UNITS, singular, word_set
from askwell.language.parsing.lexicon import Field
from askwell.language.parsing.mentions import Mention
from askwell.language.parsing.parse import Parse

POINTERS = word_set("the that this which another any other no either each good")  # before the pronoun "one"
LIMIT = re.compile(r"\b(?P<not>not? )?(?:(?P<upper>before|by|earlier than)|after|later than)$")
AT_LEAST = re.compile(r"\b(?:at least|minimum(?: of)?|no less than)$")
AT_MOST = re.compile(r"\b(?:at most|maximum(?: of)?|no more than)$")
NOT_EXACTLY = re.compile(r"\b(?:(?:less|fewer|more|longer) than|under|over)$")
# A number in a sum is not its result: "half of eighty", "fifty less than last time".
PART_OF = re.compile(r"\b(?:half|quarter|3rd|percent) of(?: the| my| that)?$")
DIFFERENCE = re.compile(r"(?:\w+ )?(?:(?:less|more) than|off$)")
AGED = re.compile(
    r"(?:\b(?:(?:he|she|who|son|daughter|youngest|eldest) is(?: turning)?|aged|ages)"
    r"|(?:\d|kids|children) (?:they are|who are|ones))"
    r"(?: only| just| both| nearly)?(?: \d+| and| ones)*$"
)
UNIT_KEYS = frozenset(map(singular, UNITS))


def bounded(parse: Parse, mention: Mention) -> Mention:
    """A time to leave after is not given by "before ten", nor is a day by "after Friday"."""
    lead = " ".join(parse.before(mention.start, 4))
    slot = mention.field.slot
    if mention.field.counts:
        opposite = {"at_most": AT_LEAST, "at_least": AT_MOST}.get(slot.match, NOT_EXACTLY)
        return replace(mention, near=True) if opposite.search(lead) or _is_in_sum(parse, mention) else mention
    if limit := LIMIT.search(lead):
        upper = bool(limit["upper"]) != bool(limit["not"])
        if slot.match == ("at_least" if upper else "at_most"):
            return replace(mention, near=True, fit=mention.fit - 1.5)
        if slot.match == "equal" and slot.type == "date" and limit[0] in ("before", "after"):
            return replace(mention, near=True)
    return mention


def _is_in_sum(parse: Parse, mention: Mention) -> bool:
    if not parse.has("half", "quarter", "3rd", "percent", "than", "off"):
        return False
    before, after = " ".join(parse.before(mention.start, 3)), " ".join(parse.words[mention.end :])
    shared = mention.field.measure.kind == "money" and re.search(r"^percent|(?<!and a )\bhalf$", after)
    return bool(shared or PART_OF.search(before) or DIFFERENCE.match(after))


def among_figures(parse: Parse, start: int, end: int) -> bool:
    """Whether this number is one of three or more in a row, as in a date of birth or a telephone number."""
    first, last = start, end
    while _runs_on(parse, first) and _is_figure(parse, first - 1):
        first -= 1
    while _runs_on(parse, last) and _is_figure(parse, last):
        last += 1
    return _is_figure(parse, start) and last - first > 2 * (end - start)


def _runs_on(parse: Parse, index: int) -> bool:
    """Commas part numbers, but not single digits."""
    word = parse.utterance.word
    return parse.utterance.joined(index) or len(word(index - 1)) == len(word(index)) == 1


def _is_figure(parse: Parse, index: int) -> bool:
    word = parse.words[index]
    return (word.isdigit() or word in ZEROS or word in REPEATS) and index + 1 not in parse.after_number


def is_age(parse: Parse, start: int, end: int) -> bool:
    """As in "she's five" and "two, they're six and nine"."""
    if not parse.has("is", "are", "aged", "ages", "ones") or end in parse.after_number:
        return False
    return bool(AGED.search(" ".join(parse.words[max(0, start - 7) : start])))


def before_noun(parse: Parse, end: int) -> bool:
    return parse.utterance.joined(end) and parse.words[end] not in FRAME and parse.words[end] != "please"


def counts_another(parse: Parse, end: int, field: Field | None) -> bool:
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


def is_spelt_one(parse: Parse, start: int, end: int) -> bool:
    return parse.words[start:end] == ["1"] and parse.utterance.written(start, end) != "1"


def is_pronoun(parse: Parse, start: int, end: int) -> bool:
    """As in "that one", "the second one" and "the small one"."""
    if not is_spelt_one(parse, start, end) or end in parse.after_number:
        return False
    article, before = ["", "", *parse.before(start, 2)][-2:]
    described = before not in FRAME and (article in POINTERS or article in ("a", "an"))
    return parse.utterance.word(end) == "way" or before in POINTERS or bool(ordinal(before)) or described
