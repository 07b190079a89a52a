"""Where a free text begins and ends among a turn's words."""

import re

from askwell.language.english.phrases import Sense
from askwell.language.english.spelling import spelt
from askwell.language.english.words import FRAME, STREETS, word_set
from askwell.language.parsing.lexicon import TIE_BREAK, WORDING, Field
from askwell.language.parsing.parse import Mark, Parse
from askwell.language.parsing.segmenting import Stretch
from askwell.language.parsing.writing import NAME_PARTS, letters_from

MESSAGES = word_set("""
    note notes comment comments message description reason feedback request requests question details issue
    problem instructions complaint remarks text other inscription engraving greeting
""")
PERSONS = word_set("name customer full first last your guest caller contact surname")
# A short answer may come in a sentence that opens with one of these, and goes on in words of no substance.
LEAD_OPENERS = word_set(
    "i it he she my we that this in to for at from under lets can could you put call how what and"
)
LEAD_WORDS = FRAME | word_set(
    "call called down book live stay staying spelt spelled watch visit fly travel name mood fancy eat"
    " add surname come send deliver actually"
)
NAMES_TOO = word_set("will may an love")
SECOND_THOUGHT = re.compile(
    r"(?<= )(?:no sorry|sorry no|no wait|no actually|i mean|i meant|make that"
    r"|sorry(?! (?:about|for|to|i)\b)) (?=\w)"
)
AFTER_NAME = re.compile(
    r" (?:speaking|here|will do|(?:all )?[12] words?|spel(?:t|led) the \w+ way"
    r"|with (?:an?|(?P<twice>2|a double)) (?P<letters>[a-z](?: [a-z])?)s?(?: (?:on|at|in) the \w+)?"
    r"|(?<=\w\w )(?:(?:as in|as in the|like the) \w+|[a-z] for \w+)"
    r"|(?<=\b(?P<one>[a-z])(?P<two>[a-z]) )(?P=one) (?P=two))$"
)
RELATIVE = re.compile(r"my (?:son|daughter|wife|husband|partner|mum|mother|dad|father|friend)s? (?=\w)")
BEFORE_ADDRESS = re.compile(
    r"(?:it is )?(?:going )?(?:to |from )?(?P<own>(?:my|our|his|her|their|home|i|we|s?he|they) )?"
    r"(?:(?!to |from )\w+ ){0,3}?(?:(?P<lives>lives? (?:at|in|on))|is(?: at)?|(?(own)at|(?!))) (?=\w)"
)
DWELLINGS = word_set("flat unit number apartment")
# After a name or a place, these begin a remark.
REMARK = re.compile(
    r"(?:please|thanks|because|at the moment|(?:i|we|s?he) (?:am|are|is|have|has|will|need|think))\b"
)
OFFER_TO_SPELL = re.compile(
    r"(?:shall i|should i|i can|i will|(?:do you (?:want|need)|would you like) me to) spell"
)
NAME_GOES_ON = {("last", "name"), ("family", "name"), ("2nd", "name"), ("name", "is"), ("surname", "is")}
ARTICLES = word_set("the my our")
STAYING = word_set(
    "speak talk speaking talking listen calling ringing phoning next close thanks apart subject"
)
MOVING = word_set("go going get travel head heading ride lift me us taxi cab")

type Span = tuple[int, int]


def is_short(field: Field) -> bool:
    return MESSAGES.isdisjoint(field.words)


def meant_span(parse: Parse, field: Field, start: int, end: int) -> Span:
    """Without a false start ("Jon, no sorry, John"), or what is said after a name ("John speaking")."""
    if not is_short(field):
        return start, end
    if match := SECOND_THOUGHT.search(" ".join(parse.words[start:end])):
        again = start + match.string.count(" ", 0, match.end())
        return meant_span(parse, field, after_lead_in(parse, again, end), end)
    remark = AFTER_NAME.search(" ".join(parse.words[start:end])) if field.is_name else None
    if field.side and parse.utterance.word(start - 1) in ARTICLES:
        start -= 1
    return start, end - (remark[0].count(" ") if remark else 0)


def is_spelt_otherwise(parse: Parse, field: Field, start: int, end: int) -> bool:
    """Whether a name lacks the letters that it is said to have: "Clark with an E"."""
    remark = AFTER_NAME.search(line := " ".join(parse.words[start:end])) if field.is_name else None
    if not remark or not remark["letters"]:
        return False
    return remark["letters"].replace(" ", "") * (2 if remark["twice"] else 1) not in line[: remark.start()]


def after_stutter(parse: Parse, field: Field, start: int, end: int) -> int:
    """Where a name begins again: "John John McBride", "Bond, James Bond". Said as a correction, it stands."""
    words = parse.words[start:end]
    if not (field.is_name or field.is_place) or len(words) < 3 or field in parse.question.spoken:
        return start
    if len(words[0]) == 1 or not words[0].isalpha():
        return start
    if field.is_name and words[0] == words[2] and len(words) == 3:
        # With capitals and no comma, it is written as one name.
        return start + (not (is_capital(parse, start + 2) and parse.utterance.joined(start + 1)))
    for count in range(1, len(words) // 2 + 1):
        hyphened = "-" in parse.utterance.written(start + count - 1, start + count + 1)
        if words[:count] == words[count : 2 * count] and not hyphened:
            return start + count
    return start


def after_whose(parse: Parse, field: Field, start: int) -> int | None:
    """Where the address begins in "my house at six Elm Close" and "she lives in Leeds"."""
    start -= parse.utterance.word(start - 1) in ARTICLES
    lead = BEFORE_ADDRESS.match(" ".join(parse.words[start:])) if field.is_place else None
    if not lead:
        return None
    start += lead[0].count(" ")
    return start if lead["lives"] or parse.words[start] in DWELLINGS or parse.is_house_number(start) else None


def value_start(parse: Parse, field: Field, start: int, limit: int) -> int:
    """Where a short answer begins. An address and a code show that themselves."""
    if address := after_whose(parse, field, start):
        return address if address < limit else start
    if field.is_code:
        start = next((i + 1 for i in range(start, limit - 1) if parse.words[i] == "is"), start)
        if spelt(parse.words[start:limit], figures=True):
            return start
    return after_lead_in(parse, start, limit)


def after_lead_in(parse: Parse, start: int, limit: int) -> int:
    """Where the value begins in "I'd like it to be in Porto"."""
    first = parse.utterance.word(start)
    capitals = [index for index in range(start + 1, limit) if is_capital(parse, index)]
    title = capitals[:1] == [start + 1] and first not in LEAD_OPENERS
    if first not in LEAD_WORDS or title or (first in NAMES_TOO | {"the"} and start + 1 not in parse.named):
        return start
    if capitals and not parse.is_value(capitals[0]):
        index = capitals[0]
        # "I live at 221B Baker Street".
        numbered = any(word.isdigit() for word in parse.words[start:index])
        while numbered and parse.words[index - 1] not in LEAD_WORDS:
            index -= 1
        return index
    substance = (
        i
        for i in range(start + 1, limit)
        if parse.words[i] not in LEAD_WORDS and i not in parse.named
        if not RELATIVE.match(" ".join(parse.words[i - 1 : limit]))
    )
    return next(substance, limit - (parse.words[limit - 1] in NAMES_TOO))


def is_capital(parse: Parse, index: int) -> bool:
    """Whether the caller wrote this word as a name."""
    utterance = parse.utterance
    first_part = index == 0 or utterance.tokens[index].start != utterance.tokens[index - 1].start
    capital = utterance.written(index, index + 1)[0].isupper() and not utterance.text.isupper()
    return capital and first_part and parse.words[index] != "i"


def is_cued(stretch: Stretch) -> bool:
    return any(each.evidence >= WORDING or (each.evidence and each.field.counts) for each in stretch.mentions)


def is_direction(parse: Parse, mark: Mark) -> bool:
    """Not the "to" of "speak to the driver", nor of an answer such as "the entrance to the park"."""
    before = parse.before(mark.start, 1)
    if mark.start > 2 and parse.is_house_number(mark.start - 3):
        return True
    if parse.negator(mark.start) is not None or not STAYING.isdisjoint(before):
        return False
    if parse.before(mark.start, 2) == ["you", "come"]:
        return False
    inside = mark.start - 1 in parse.unexplained() and MOVING.isdisjoint(before) and not parse.has("from")
    return not (inside and mark.cue.field is parse.question.requested and "the" in parse.words[: mark.start])


def end_of_clause(parse: Parse, field: Field, start: int, stretches: list[Stretch]) -> int:
    """Where a value stops: at a new sentence, or at the words that lead to something else."""
    values = {each.start: each for each in stretches}
    for index in range(start + 1, len(parse.words)):
        if index in values and _is_apart(parse, field, values[index]):
            while index > start + 1 and (parse.words[index - 1] in FRAME or index - 1 in parse.named):
                index -= 1
            return index
        if _starts_afresh(parse, field, start, index):
            while field.side and index > start + 1 and parse.words[index - 1] in ("going", "and", "then"):
                index -= 1
            return index
    return len(parse.words)


def _is_apart(parse: Parse, field: Field, stretch: Stretch) -> bool:
    """Whether this is another slot's value, and not the "May" of "Anna May"."""
    tokens, start = parse.utterance.tokens, stretch.start
    led = parse.words[start - 1] in FRAME or parse.words[start] in ("the", "next", "today", "tomorrow")
    led = led or (field.is_name and not parse.utterance.joined(start))
    dated = not PERSONS.issuperset(field.words) and any(each.slot.type == "date" for each in stretch.fields)
    dated = dated and not parse.words[start].endswith("days")
    return tokens[start - 1].end < tokens[start].start and (led or dated or is_cued(stretch))


def _starts_afresh(parse: Parse, field: Field, start: int, index: int) -> bool:
    word = parse.words[index]
    if not parse.utterance.joined(index):
        # Among letters, "I" and "N" are letters too.
        spells = any(_is_spelt(parse, first, first + 3) for first in range(index - 2, index + 1))
        spells = spells and not REMARK.match(" ".join(parse.words[index:]))
        opens = word in FRAME or any(phrase.start == index for phrase in parse.phrases)
        return (opens and not spells) or not is_short(field)
    if word in ("and", "but") and parse.utterance.word(index + 1) in FRAME - {"the"}:
        return not (field.is_name and NAME_PARTS.match(" " + " ".join(parse.words[index:])))
    if not is_short(field) or is_capital(parse, index):
        return False
    if any(phrase.start == index for phrase in parse.said(Sense.SOONEST)):
        return True
    if (field.is_name or field.is_place) and REMARK.match(" ".join(parse.words[index:])):
        return True
    if field.is_name and OFFER_TO_SPELL.match(" ".join(parse.words[index:])):
        return True
    if field.is_name and word == "for" and len(parse.words[index - 1]) > 1:
        return True
    if word == "that" and parse.utterance.word(index + 1) == "is":
        return letters_from(parse, index, len(parse.words)) is None
    if word == "is" and parse.words[index - 2 : index] == ["sorry", "it"]:
        return False
    spelling = word == "is" and _is_spelt(parse, index + 1, len(parse.words))
    if spelling or (field.is_name and (parse.words[index - 1], word) in NAME_GOES_ON):
        return False
    others = (other for other in parse.marks if other.side and field.side)
    ends = (mark for other in others for mark in parse.marks[other] if mark.cue.weight > TIE_BREAK)
    cues = (mark for mark in ends if mark.start == index and is_direction(parse, mark))
    labels = (mark for mark in parse.marks.get(field, ()) if mark.cue.kind == "name" and word not in STREETS)
    lower_again = start > 0 and is_capital(parse, start) and word in FRAME - {"of", "and", "the"}
    return lower_again or word in ("would", "is", "sounds") or any(m.start == index for m in (*cues, *labels))


def before_thanks(parse: Parse, end: int) -> int:
    for phrase in reversed(parse.said(Sense.FILLER, Sense.FINISHED, Sense.REPAIR)):
        if phrase.end == end and parse.words[phrase.start] not in ("well", "oh", "actually", "make"):
            end = phrase.start
    return end


def _is_spelt(parse: Parse, start: int, end: int) -> bool:
    return start >= 0 and letters_from(parse, start, min(end, len(parse.words))) == start
