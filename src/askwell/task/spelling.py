"""What counts as the same word."""

import re
import unicodedata

# The accents of Latin, Greek and Cyrillic letters. In other scripts a combining mark makes another word.
_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_PLAIN = _ACCENTS | str.maketrans("øłđħı\u2018\u2019\u2010\u2011\u2013", "oldhi''---")
_MARKS = {".": "", "'": "", "-": " ", " & ": " and "}
_MARK = re.compile(r"(?<=[a-z])(?:\.(?=[a-z ])|['-](?=[a-z])| & )")
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAYS = {day[:3]: day for day in WEEKDAYS}
_WEEKDAYS |= {"tues": "tuesday", "weds": "wednesday", "thur": "thursday", "thurs": "thursday"}
_STREETS = {"st": "street", "rd": "road", "ave": "avenue", "ln": "lane", "sq": "square", "blvd": "boulevard"}
_UNSEEN = re.compile(
    r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff]"
)


def tidy(text: str) -> str:
    """The text in one Unicode form, with single spaces, and without what cannot be seen or stored."""
    if not text.isprintable():
        text = _UNSEEN.sub("", text)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def fold(text: str) -> str:
    """The text without differences of case, accents, Unicode form or spacing."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)
    return " ".join(text.lower().split())


def has_words(text: str, words: str) -> bool:
    """Whether the text has these words, and not only as part of longer ones."""
    edge = r"(?!(?<=\w)\w)"
    return bool(re.search(edge + re.escape(fold(words)) + edge, fold(text)))


def fold_marks(text: str) -> str:
    """The same for "St. Ann's" and "St Anns", "stir-fry" and "stir fry", or "Mill Rd" and "Mill Road"."""
    text = fold(text)
    if not text.replace(" ", "").isalnum():
        text = _MARK.sub(lambda mark: _MARKS[mark[0]], text)
    return in_full(text) or text


def in_full(folded: str) -> str | None:
    """A weekday or a street that is written short, as it is said."""
    start, space, last = folded.removesuffix(".").rpartition(" ")
    word = (_STREETS if space else _WEEKDAYS).get(last)
    return word and start + space + word


def fold_name(name: str) -> str:
    """The same for "Price range", "price_range" and "pricerange"."""
    return re.sub(r"[\s_-]", "", fold(name))


def is_duration(heading: str) -> bool:
    """Whether 2:30 under this heading is a length of time."""
    return bool(re.search(r"\b(duration|(journey|travel|running) time)\b", spoken(heading)))


def whole_words(pattern: str) -> re.Pattern[str]:
    """Finds these words in a spoken name, but not inside others: "fee" is not in "feet"."""
    return re.compile(rf"(?<![a-z])(?:{pattern})(?![a-z])")


def spoken(name: str) -> str:
    """A name as words: "pickup_time" and "pickupTime" are "pickup time"."""
    return tidy(re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", name)).lower()
