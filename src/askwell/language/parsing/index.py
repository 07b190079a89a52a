"""Finding an author's phrases in an utterance: exactly, or nearly."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from askwell.language.english.spelling import find_codes
from askwell.language.english.words import FRAME, singular

SOUNDS = {"ph": "f", "ck": "k", "qu": "k", "x": "ks", "th": "t", "wh": "w", "gh": "g", "kn": "n", "wr": "r"}
SOUNDS |= {"ce": "sa", "ci": "sa", "cy": "sa", "ch": "C", "sh": "C", "c": "k", "q": "k", "z": "s"}
SOUNDS |= dict.fromkeys("aeiy", "a") | dict.fromkeys("ou", "o")
SOUND = re.compile("|".join(sorted(SOUNDS, key=len, reverse=True)))
CODE = re.compile(r"[a-z]{1,4} \d+(?: [a-z]{1,2})?|\d{3,}")  # its figures may be said in any groups
SILENT = re.compile(r"(.)(?=\1)|(?<=o)a")


def key_of(words: Sequence[str]) -> str:
    """The same whatever the spacing ("sea food") and number, but numerals stay apart."""
    return "".join(word + " " if word.isdigit() else singular(word) for word in words)


def sound_of(key: str) -> str:
    return SILENT.sub("", SOUND.sub(lambda match: SOUNDS[match[0]], key))


class Index[T]:
    def __init__(self) -> None:
        self.entries: dict[str, list[tuple[Sequence[str], T]]] = {}
        self._longest: dict[str, int] = {}  # in words, by the opening letters
        self._codes: dict[str, list[T]] = {}  # with no items for what only begins a code

    def add(self, words: Sequence[str], item: T) -> None:
        if key := key_of(words):
            self.entries.setdefault(key, []).append((words, item))
            for opening in (key[:1], key[:2], key[:3]):
                if self._longest.get(opening, 0) < len(words):
                    self._longest[opening] = len(words)
        if " " in key and CODE.fullmatch(" ".join(words)):
            signs = "".join(words)
            for end in range(1, len(signs)):
                self._codes.setdefault(signs[:end], [])
            self._codes.setdefault(signs, []).append(item)

    def find(self, words: list[str], keys: list[str]) -> Iterator[tuple[int, int, list[T]]]:
        """Every phrase in `words`, whose own keys are `keys`."""
        for start, first in enumerate(keys):
            key = ""
            for end in range(start + 1, min(start + self._longest.get(first[:3], -1) + 1, len(keys)) + 1):
                key += keys[end - 1]
                if key in self.entries and (items := self._written_as(words[start:end], key)):
                    yield start, end, items
        for start, end, signs in find_codes(words, self._codes) if self._codes else ():
            whole = not any(word.isdigit() for word in words[end : end + 1])
            if whole and self._codes[signs] and "".join(keys[start:end]) not in self.entries:
                yield start, end, self._codes[signs]

    def _written_as(self, words: list[str], key: str) -> list[T]:
        entries = self.entries[key]
        if FRAME.issuperset(words):
            # "to go" is not Togo.
            return [item for known, item in entries if known == words]
        return [item for _, item in entries]


class Neighbours:
    """The keys that lie a few typing or hearing errors from another."""

    def __init__(self, keys: Sequence[str]) -> None:
        # A near miss nearly always keeps one of its ends, which spares a search of every key.
        self._by_end: dict[str, list[str]] = defaultdict(list)
        self._by_sound: dict[str, list[str]] = defaultdict(list)
        # The hypotheses of one turn share most of their words.
        self.within = lru_cache(maxsize=2048)(self._within)
        for key in keys:
            self._by_end[f"{key[0]}-"].append(key)
            self._by_end[f"-{key[-1]}"].append(key)
            self._by_sound[sound_of(key)].append(key)

    def _within(self, key: str, errors: int) -> Mapping[str, float]:
        """Each with its distance. A sound-alike counts as an error and a half."""
        found: dict[str, float] = dict.fromkeys(self._by_sound.get(sound_of(key), ()), 1.5)
        for end in (f"{key[0]}-", f"-{key[-1]}") if errors else ():
            keys = self._by_end.get(end, ())
            for near, distance, _ in process.extract(key, keys, scorer=OSA.distance, score_cutoff=errors):
                found[near] = min(distance, found.get(near, distance))
        return found
