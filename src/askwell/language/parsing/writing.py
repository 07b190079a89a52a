"""The words of a free text, written out as the slot's value."""

import re

from rapidfuzz.distance import Indel

from askwell.language.english.spelling import spelt
from askwell.language.english.words import word_set
from askwell.language.parsing.lexicon import Field
from askwell.language.parsing.parse import Parse

MIN_LETTERS = 3  # fewer are initials
UNSPELT = 3  # a spelling that stops this many letters short of its word was broken off
ALIKE = 0.5  # a word and the letters that spell it otherwise
EMAIL = re.compile(r"(?<![\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)+")
SIGNS = {"at": "@", "dot": ".", "dash": "-", "hyphen": "-", "underscore": "_"}
HOW_WRITTEN = re.compile(
    r",? (?:that'?s )?(?:all )?(?:one word|(?:in )?lower ?case|(?:with )?no spaces?|u[hm]+|erm?),? "
)
BEFORE_LETTERS = word_set("that is it which spelt spelled spell")
NAME_PARTS = re.compile(
    r",? (?:and )?(?:my )?(?:(?:last|second|family) name|surname)(?: is|'s)?\b", re.IGNORECASE
)


def value_of(parse: Parse, field: Field, start: int, end: int) -> str:
    if field.is_email:
        return _email(parse, start, end)
    if field.is_code and parse.utterance.written(start, end).count(" ") > 1:
        return spelt(parse.words[start:end], figures=True).upper() or written(parse, start, end)
    words = (field.is_name and spelt_out(parse, start, end)) or written(parse, start, end)
    # To say a value again is not to correct it.
    spoken = str(parse.question.spoken.get(field, ""))
    if spoken.lower().removeprefix("the ") == words.lower().removeprefix("the "):
        return spoken
    return NAME_PARTS.sub("", words) if field.is_name else words


def letters_from(parse: Parse, start: int, end: int) -> int | None:
    """Where the spelling begins that these words end with."""
    return next((i for i in range(start, end) if len(spelt(parse.words[i:end])) >= MIN_LETTERS), None)


def written(parse: Parse, start: int, end: int) -> str:
    """As the caller wrote it, signs included, but without hesitations and with spelt letters joined."""
    if (first := letters_from(parse, start, end)) is not None:
        return _with_letters(parse, start, first, spelt(parse.words[first:end]))
    text = parse.utterance.text
    first, last = parse.utterance.span(start, end)
    first = len(text[:first].rstrip("<{[(=+@#"))
    last = len(text) - len(text[last:].lstrip(">}])+#%"))
    return " ".join(re.sub(r"(?i),? \b(?:u[hm]+|erm?)\b,?(?= )", "", text[first:last]).split())


def _with_letters(parse: Parse, start: int, end: int, letters: str) -> str:
    """In "Ada Biron, that's B Y R O N" the letters replace the word that they are like."""
    while end > start and parse.words[end - 1] in BEFORE_LETTERS:
        end -= 1
    words = parse.utterance.written(start, end).split() if end > start else []
    if letters == "".join(filter(str.isalpha, "".join(words).lower())):
        return " ".join(words)
    return " ".join(_respelt(words, letters) or [*words, letters.title()])


def _respelt(words: list[str], letters: str) -> list[str] | None:
    """The words, with the letters in place of those that they are like; None if they are like none."""
    size = letters.count(" ") + 1
    runs = [" ".join(words[index : index + size]).lower() for index in range(len(words))]
    if any(run.startswith(letters) and len(run) - len(letters) >= UNSPELT for run in runs):
        return words
    likeness = [Indel.normalized_similarity(run, letters) for run in runs]
    if max(likeness, default=0) < ALIKE:
        return None
    place = likeness.index(max(likeness))
    return [*words[:place], letters.title(), *words[place + size :]]


def spelt_out(parse: Parse, start: int, end: int) -> str:
    """A name that goes on after a spelling: "Ann, A N N, Lee" and "L E E, Lee". "" for any other."""
    if end - start <= MIN_LETTERS:
        return ""
    last = letters_from(parse, start, end)
    for cut in range((end if last is None else last) - 1, start, -1):
        if (first := letters_from(parse, start, cut)) is not None:
            before = parse.utterance.written(start, first).split() if first > start else []
            words = [*before, *written(parse, cut, end).split()]
            return " ".join(_respelt(words, spelt(parse.words[first:cut])) or ())
    return ""


def _email(parse: Parse, start: int, end: int) -> str:
    """An address is kept whole, whatever words it is made of, and one that is spoken is written out."""
    if typed := EMAIL.findall(parse.utterance.text):
        return typed[-1]
    text = parse.utterance.written(start, end).lower()
    text = HOW_WRITTEN.sub(" ", text)
    for index in range(start, end):
        if parse.words[index].isdigit():
            said = re.escape(parse.utterance.written(index, index + 1).lower())
            text = re.sub(rf"\b{said}\b", parse.words[index], text, count=1)
    # Whatever follows the last "dot com" is a remark.
    text = re.sub(r"(.* at .* dot \w{2,}) .*", r"\1", text) if not re.search(r" dot \w+$", text) else text
    joined = "".join(SIGNS.get(word, word) for word in text.split())
    return joined if EMAIL.fullmatch(joined) else written(parse, start, end)
