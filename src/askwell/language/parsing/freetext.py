"""Slots that take any words. Most want a few, such as a name or a town; some want a whole message."""

import re

from rapidfuzz.distance import Indel

from askwell.language.english.dates import MONTHS
from askwell.language.english.numerals import ZEROS
from askwell.language.english.phrases import Phrase, Sense
from askwell.language.english.quantities import find_quantities
from askwell.language.english.spelling import spelt
from askwell.language.english.utterance import words_of
from askwell.language.english.words import CHANGING, EVERYDAY, FRAME, word_set
from askwell.language.parsing.commands import AROUND
from askwell.language.parsing.edges import (
    ARTICLES,
    MOVING,
    NAMES_TOO,
    OFFER_TO_SPELL,
    PERSONS,
    Span,
    after_stutter,
    after_whose,
    before_thanks,
    end_of_clause,
    is_capital,
    is_cued,
    is_direction,
    is_short,
    is_spelt_otherwise,
    meant_span,
    value_start,
)
from askwell.language.parsing.lexicon import NAME_WORD, WORDING, Field
from askwell.language.parsing.parse import Mark, Parse
from askwell.language.parsing.segmenting import Stretch, take_for_text
from askwell.language.parsing.writing import ALIKE, NAME_PARTS, letters_from, spelt_out, value_of, written
from askwell.task.acts import Act

MAX_SHORT_WORDS = 12
COPULA = re.compile(
    r"(?:is (?:wrong|incorrect|not right) it (?:is|should be)|is|will be|would be|should be|was|to|of|as) "
)
POSTCODES = word_set("postcode zip zipcode postal")
OPENERS = (Sense.FILLER, Sense.YES, Sense.OKAY, Sense.NO, Sense.REPAIR, Sense.WRONG, Sense.WAIT)
INTERRUPTIONS = (Sense.UNSURE, Sense.HUMAN, Sense.REPEAT, Sense.CANCEL, Sense.RESTART, Sense.HELP, Sense.WAIT)
BEFORE_VERB = word_set("like want need have how able wish love prefer trying hoping looking")
NO_NAME = word_set("what why how which where who you not i want need is are")
BEFORE_MONEY = FRAME | word_set("anything below less max pounds dollars euros")
PARTICLES = word_set("de del della la le van von der den da di du bin al el and of y")
PLEASANT = (Sense.FILLER, Sense.YES, Sense.OKAY)
# Words that make a clause on their own and name nobody.
CHATTER = re.compile(
    r"\w{2,}(?:fully|[ai]bly|ously|[ai]tely|ively|[ae]ntly|[ceinmru]ally|stly|rably|wise|ways)"
    r"|sadly|frankly|luckily|mainly|roughly|amazing|terrific|fab|fabulous|marvellous|splendid|superb|sweet"
    r"|neat|beautiful|gotcha|understood|noted|sorted|righto|wow|gosh|blimey|damn|phew|ooh|whoops|yay|ta|hiya"
    r"|howdy|greetings|evening|afternoon|apologies|regards|sir|madam|dear|listen|however|though|urgent"
    r"|emergency|easy|simple|weekend|weekdays?|sometime|lunch|dinner|merry"
)
INTRODUCTION = re.compile(r"(?:(?:hi|hello) )?(?:it is|this is|i am) ")
DICTATING = re.compile(
    r"(?:(?:(?:can|could) you|just|please) )*(?:(?:put|write)(?! (?:it|them|the|your|in|on|to|soon)\b)"
    r"|(?:(?:can|could) it|it should|(?:i would like|i want) it to) (?:just )?say) (?=\w)"
)
QUESTION = re.compile(
    r"(?:(?:what|how) (?!about)|(?:where|who|why|when|which) )(?:\w+ )?"
    r"(?:is|are|was|do|does|did|can|will|would) |(?:are|do|did|have) you "
    r"|is (?:it|that|this|there) |do i |(?:can|could|shall|should) i (?:give|spell) "
)


def free_text(parse: Parse, stretches: list[Stretch]) -> list[Act]:
    """Informs for text slots. Their words are taken, and whatever else was seen in them is forgotten."""
    question = parse.question
    spans: dict[Field, Span] = {}
    fields = parse.lexicon.by_type.get("text", ())
    for field in sorted(fields, key=lambda field: (field not in question.asked, field.goal != question.goal)):
        span = _introduced(parse, field, stretches)
        if span and all(end <= span[0] or span[1] <= start for start, end in spans.values()):
            spans[field] = span
    asked = question.asked[0] if len(question.asked) == 1 and question.asked[0] in fields else None
    corrected = question.kind == "confirm" and bool(parse.said(Sense.NO, Sense.REPAIR) or _letters(parse))
    if corrected and not (asked or spans or stretches):
        asked = _resembled(parse)
    if asked and asked not in spans and (corrected or question.kind == "request"):
        limit = min((start for start, _ in spans.values()), default=len(parse.words))
        if span := _answer(parse, asked, stretches, limit):
            spans[asked] = span
    for start, end in spans.values():
        take_for_text(parse, stretches, start, end)
        parse.forget([each for each in parse.phrases if each.start < end and start < each.end])
    return [_inform(parse, field, span) for field, span in sorted(spans.items(), key=lambda pair: pair[1])]


def _inform(parse: Parse, field: Field, span: Span) -> Act:
    first, end = meant_span(parse, field, *span)
    start = after_stutter(parse, field, first, end)
    act = field.act("inform", value=value_of(parse, field, start, end), span=parse.utterance.span(start, end))
    # Some people are called Ling Ling Wu.
    return act | ({"near": True} if start > first or is_spelt_otherwise(parse, field, *span) else {})


def _resembled(parse: Parse) -> Field | None:
    """After a whole read-back, "no, it's Jean Pike" is about the one text that shares a word with it."""
    said = {parse.words[index] for index in parse.unexplained()}
    texts = {
        field: set(words_of(str(value)))
        for field, value in parse.question.confirmed.items()
        if field.slot.type == "text" and is_short(field)
    }
    alike = [field for field, words in texts.items() if said & words and 0 < len(said - words) < len(words)]
    if letters := _letters(parse):
        wholes = {field: "".join(words_of(str(parse.question.confirmed[field]))) for field in texts}
        alike = alike or [f for f in texts if Indel.normalized_similarity(wholes[f], letters) >= ALIKE]
    return alike[0] if len(alike) == 1 and not (parse.said(Sense.WRONG) or parse.has("not")) else None


def _letters(parse: Parse) -> str:
    """The spelling that the turn ends with."""
    spells = parse.lexicon.by_type.get("text") and sum(len(word) == 1 for word in parse.words) > 1
    start = letters_from(parse, 0, len(parse.words)) if spells else None
    return "" if start is None else spelt(parse.words[start:])


def unasked(parse: Parse) -> list[Act]:
    """A bare word or two to the open question is perhaps the first thing that it named."""
    question = parse.question
    if question.kind != "request" or question.asked or question.goal is None:
        return []
    fields = (
        parse.lexicon.fields[question.goal, slot.name] for slot in parse.lexicon.goals[question.goal].slots
    )
    first = next((field for field in fields if field not in question.held), None)
    introduction = INTRODUCTION.match(parse.utterance.line)
    start, end = introduction[0].count(" ") if introduction else 0, before_thanks(parse, len(parse.words))
    if not first or first.slot.type != "text" or first.slot.when or not is_short(first):
        return []
    words = parse.words[start:end]
    plain = all(word.isalpha() and word not in EVERYDAY for word in words)
    plain = plain or (first.is_place and bool(words) and parse.is_house_number(start))
    if not (plain and 0 < len(words) <= 3 and parse.unexplained() == list(range(start, end))):
        return []
    return [
        first.act(
            "inform", value=written(parse, start, end), near=True, span=parse.utterance.span(start, end)
        )
    ]


def left_over(parse: Parse, acts: list[Act]) -> list[Act]:
    """The name in "Amy Wu, 07700 900456", said to an open question that asked for one."""
    question = parse.question
    if question.kind != "request" or question.asked or not parse.lexicon.by_type.get("text"):
        return []
    if not acts or any(act["act"] != "inform" or act["goal"] != question.goal for act in acts):
        return []
    if not (span := _written_as_name(parse)):
        return []
    given = {slot for act in acts for slot in act.get("slots", [act.get("slot")])}
    fields = (
        parse.lexicon.fields[acts[0]["goal"], each.name]
        for each in parse.lexicon.goals[acts[0]["goal"]].slots
    )
    empty = [field for field in fields if field not in question.held]
    # Unknown words could as well be a choice that is on no list.
    takers = [
        field
        for field in empty
        if field.slot.name not in given and not field.truths
        if field.slot.type == "choice" or (field.slot.type == "text" and is_short(field))
    ]
    if len(takers) != 1:
        return []
    [field], (start, end) = takers, span
    if field.slot.type != "text" or field.slot.when or field.is_code or field.is_email:
        return []
    prompt = question.context.prompt
    if prompt and (set(field.words) - FRAME).isdisjoint(words_of(prompt)):
        return []
    # Any word has a capital at the head of a sentence, so a lone one must answer what was asked first.
    lead = parse.utterance.text[: parse.utterance.tokens[start].start].rstrip()
    if end - start == 1 and not lead.endswith(",") and (start > 0 or field is not empty[0]):
        return []
    parse.take(start, end)
    return [_inform(parse, field, span) | {"near": True}]


def _written_as_name(parse: Parse) -> Span | None:
    """All that is unexplained, if it is a few words with capitals that stand apart from the rest."""
    unexplained, word, joined = parse.unexplained(), parse.utterance.word, parse.utterance.joined
    if not unexplained or any(phrase.sense not in PLEASANT for phrase in parse.phrases):
        return None
    start, end = unexplained[0], unexplained[-1] + 1
    start -= joined(start) and word(start - 1) in NAMES_TOO
    words = parse.words[start:end]
    apart = not joined(end) or (len(words) > 1 and (word(end) == "and" or word(end).isdigit()))
    if joined(start) or not apart or len(words) > 3 or not all(map(joined, range(start + 1, end))):
        return None
    # "Thanks, Alexa" is said to the agent.
    if any(phrase.end == start for phrase in parse.said(Sense.FILLER)) and len(words) == 1:
        return None
    capitals = all(is_capital(parse, index) and word(index).isalpha() for index in range(start, end))
    chat = words[0] in EVERYDAY or words[0] in MONTHS or any(map(CHATTER.fullmatch, words))
    return (start, end) if capitals and not chat and parse.is_free(start, end) else None


def _introduced(parse: Parse, field: Field, stretches: list[Stretch]) -> Span | None:
    """The words after "my name is", or after a cue."""
    marks = sorted(parse.marks.get(field, ()), key=lambda mark: (-mark.cue.weight, -mark.end))
    marks.sort(key=lambda mark: parse.before(mark.start, 1) != ["1st"])  # a last name may follow
    starts = [start for mark in marks if (start := _after_cue(parse, mark, stretches))]
    starts = [after_whose(parse, field, start) or start for start in starts]
    if parse.has("under") and PERSONS.issuperset(field.words) and field is not parse.question.requested:
        unders = (index for index in parse.unexplained() if parse.utterance.word(index - 1) == "under")
        starts += [index for index in unders if not parse.words[index][0].isdigit()]
    if field.is_place and "address" in field.words and field.goal in parse.goals_in_play():
        houses = filter(parse.is_house_number, range(len(parse.words)))
        starts += [start for start in houses if _welcomes_address(parse, field)]
    for start in starts:
        whole = field is parse.question.requested and not is_short(field)
        end = len(parse.words) if whole else end_of_clause(parse, field, start, stretches)
        end = before_thanks(parse, end)
        stock = any(phrase.start <= start and end <= phrase.end for phrase in parse.phrases)
        stock = stock or (is_short(field) and any(each.start == start for each in parse.said(Sense.WRONG)))
        if not stock and _is_plausible(parse, field, start, end):
            return start, end
    return None


def _welcomes_address(parse: Parse, field: Field) -> bool:
    """One with no cue answers the open question, or replaces the one read back that it is like."""
    asked = parse.question.asked
    places = [each for each in parse.question.confirmed if each.is_place]
    return not asked or (len(asked) > 1 and (places == [field] or _resembled(parse) is field))


def _after_cue(parse: Parse, mark: Mark, stretches: list[Stretch]) -> int | None:
    cue, word = mark.cue, parse.utterance.word(mark.end)
    if not word or {"what", "which"}.intersection(parse.before(mark.start, 3)):
        return None
    copula = COPULA.match(" ".join(parse.words[mark.end : mark.end + 7]))
    if copula and cue.kind == "name" and cue.weight >= NAME_WORD:
        return mark.end + copula[0].count(" ")
    if cue.kind == "preposition" and not is_direction(parse, mark):
        return None
    if cue.kind != "name" and cue.weight >= WORDING and (place := _place_after(parse, mark, stretches)):
        return place
    if any(each.start == mark.end for each in stretches) or word in FRAME or word.isdigit():
        return None
    said = " ".join(parse.words[mark.start : mark.end])
    authors = said in map(str.lower, cue.field.slot.cues)
    if cue.kind != "name" and cue.weight >= WORDING:
        # "To" is followed by a verb as often as by a town.
        asked = any(field.slot.type == "text" for field in parse.question.asked)
        verb = (
            word in EVERYDAY
            or parse.utterance.word(mark.end + 1) in ("me", "us", "a", "the")
            or mark.end in parse.named
            or BEFORE_VERB.intersection(parse.before(mark.start, 1))
        )
        moving = parse.utterance.word(mark.start - 1) in MOVING | parse.lexicon.goal_words[cue.field.goal]
        plain = (authors or asked or parse.has("from") or moving) and not verb
        return mark.end if plain or is_capital(parse, mark.end) else None
    names = said in ("called", "named", "titled") or (
        said == "name" and not {"under", "1st"}.isdisjoint(parse.before(mark.start, 2))
    )
    return mark.end if authors or names else None


def _place_after(parse: Parse, mark: Mark, stretches: list[Stretch]) -> int | None:
    """Where an end of a journey begins, in "to the station" and "pick me up at 5 Mill Lane"."""
    word = parse.utterance.word
    start = mark.end + (mark.cue.kind == "lead" and word(mark.end) in ("at", "from", "outside"))
    if not mark.cue.field.side or not word(start) or CHANGING.intersection(parse.before(mark.start, 4)):
        return None
    if parse.is_house_number(start):
        return start
    led = start > mark.end or (word(start) in ARTICLES and mark.cue.kind == "preposition")
    start += word(start) in ARTICLES
    taken = any(each.start <= start < each.end for each in stretches)
    return start if led and word(start).isalpha() and word(start) not in FRAME and not taken else None


def _answer(parse: Parse, field: Field, stretches: list[Stretch], limit: int) -> Span | None:
    """The answer to a question for this slot, without what is said around it."""
    objects = parse.said(Sense.REPAIR, Sense.WRONG, Sense.NO)
    otherwise = any(phrase.sense not in OPENERS or phrase.sense is Sense.WRONG for phrase in parse.phrases)
    otherwise = otherwise or any(objects or is_cued(each) for each in stretches)
    # A sentence may be all small words: "I can't make it".
    sentence = not is_short(field) and len(parse.words) > 3
    sentence = sentence and all(_is_in_sentence(parse, phrase) for phrase in parse.phrases)
    if otherwise and not parse.unexplained() and (stretches or not sentence):
        return None
    if is_short(field) and (_is_interrupted(parse) or _asks_for_goal(parse)):
        return None
    if _opens_with_command(parse) or _declines(parse, field):
        return None
    start = 0
    for phrase in parse.said(*OPENERS):
        if phrase.start == start and not _opens_answer(parse, phrase):
            start = phrase.end
    if is_short(field):
        if QUESTION.match(" ".join(parse.words[start:])):
            return None
        start = value_start(parse, field, start, limit)
        # "And a cola" is one more wish, where "and Cola" might be a name.
        counted = parse.utterance.word(start - 1) in ("a", "an", "some")
        cued = any(
            each.start == start and (counted or is_cued(each)) and each.end not in parse.unexplained()
            for each in stretches
        )
        if cued or start >= limit or parse.negator(start) is not None:
            return None
        limit = min(limit, end_of_clause(parse, field, start, stretches))
    elif dictated := DICTATING.match(" ".join(parse.words[start:limit])):
        start += dictated[0].count(" ")
    end = before_thanks(parse, limit)
    if any(each.start <= start and end <= each.end and _is_another_answer(field, each) for each in stretches):
        return None
    meant = meant_span(parse, field, start, end) if field.is_name else (start, end)
    return (start, end) if _is_plausible(parse, field, *meant) else None


def _declines(parse: Parse, field: Field) -> bool:
    """As in "no message, thanks"."""
    named = any(mark.start == 1 for mark in parse.marks.get(field, ()))
    return parse.words[0] == "no" and named and parse.utterance.joined(1) and not parse.unexplained()


def _is_another_answer(field: Field, stretch: Stretch) -> bool:
    """A date of birth that comes one question early is nobody's name, and "tomorrow" is no place."""
    kinds = {each.field.slot.type for each in stretch.mentions if not each.doubtful}
    if PERSONS.issuperset(field.words):
        return stretch.end - stretch.start > 2 and not kinds.isdisjoint(("date", "time", "digits"))
    return field.is_place and not kinds.isdisjoint(("date", "time"))


def _is_in_sentence(parse: Parse, phrase: Phrase) -> bool:
    """As in "I can't make it" and "I need help with my back"."""
    unable = parse.words[phrase.start : phrase.start + 2] == ["can", "not"] and phrase.sense is Sense.NO
    runs_on = parse.utterance.word(phrase.end) in ("with", "for") or phrase.sense is Sense.ALL
    return unable or runs_on or phrase.sense is Sense.REPAIR


def _opens_with_command(parse: Parse) -> bool:
    """Even a message is none if it begins "can you say that again"."""
    return any(
        phrase.end - phrase.start > 2 and AROUND.issuperset(parse.words[: phrase.start])
        for phrase in parse.said(Sense.REPEAT, Sense.HUMAN, Sense.RESTART)
        if parse.utterance.word(phrase.end) != "about"
    )


def _is_interrupted(parse: Parse) -> bool:
    return any(not phrase.alone for phrase in parse.said(*INTERRUPTIONS))


def _asks_for_goal(parse: Parse) -> bool:
    """Whether the turn is no more than another goal's name of several words: "leave a message"."""
    return not parse.unexplained() and any(
        end - start > 1 and not topics[0].column and topics[0].goal != parse.question.goal
        for start, end, topics in parse.topics
    )


def _opens_answer(parse: Parse, phrase: Phrase) -> bool:
    """Whether the phrase is part of the value, as in "no onions" and "Good Times"."""
    if not parse.utterance.joined(phrase.end) or phrase.alone:
        return parse.utterance.joined(phrase.end)
    if parse.words[phrase.end] == "for" and parse.words[phrase.start] in ("sorry", "thank", "thanks"):
        return not (parse.question.requested and is_short(parse.question.requested))
    mild = phrase.sense in (Sense.OKAY, Sense.NO, Sense.WRONG) and parse.words[phrase.start] != "ok"
    return mild and parse.question.kind != "confirm" and parse.words[phrase.end] not in FRAME


def _is_money(parse: Parse, start: int, end: int) -> bool:
    """Whether these words open with an amount of money, or with a limit such as "under £50"."""
    if not any(word[0].isdigit() for word in parse.words[start:end]):
        return False
    sums = (each for each in find_quantities(parse.utterance) if each.measured("money"))
    return any(
        start <= each.start < end and BEFORE_MONEY.issuperset(parse.words[start : each.start])
        for each in sums
    )


def _is_plausible(parse: Parse, field: Field, start: int, end: int) -> bool:
    words = parse.words[start:end]
    if not words or letters_from(parse, start, end) is not None:
        return bool(words)
    if field.is_name and spelt_out(parse, start, end):
        return True
    asks = parse.utterance.text.rstrip().endswith("?") and not (start > 0 and is_capital(parse, start))
    asks = asks and not OFFER_TO_SPELL.match(" ".join(parse.words[end:]))
    if is_short(field) and (len(words) > MAX_SHORT_WORDS or (asks and len(parse.words) > 2)):
        return False
    if "name" in field.words and all(map(str.isdigit, words)) and len("".join(words)) > 4:
        return False
    if field.is_name and _is_money(parse, start, end):
        return False
    if not POSTCODES.isdisjoint(field.words) and not any(map(str.isdigit, "".join(words))):
        return False
    if PERSONS.issuperset(field.words):
        lower = [word for index, word in enumerate(words, start) if not is_capital(parse, index)]
        lower = NAME_PARTS.sub("", " ".join(lower)).split()
        # A sentence, in whatever language, has one capital and then none.
        sentence = len(set(lower) - PARTICLES) > (1 if is_capital(parse, start) else 4)
        # A bare `name` may be a pub's, but no person's begins with "the".
        sentence = sentence or (words[0] == "the" and len(words) > 2 and field.words != ["name"])
        if sentence or not NO_NAME.isdisjoint(lower) or not any(map(str.isalpha, set(words) - ZEROS)):
            return False
    if not is_short(field) and len(words) > 3:
        return True
    return not FRAME.issuperset(words) or (len(words) == 1 and words[0] in NAMES_TOO)
