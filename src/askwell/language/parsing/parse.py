"""One utterance, seen against the task's words and the question just asked."""

from collections import defaultdict
from typing import NamedTuple

from askwell.language.context import Context
from askwell.language.english.phrases import Phrase, Sense
from askwell.language.english.utterance import Utterance
from askwell.language.english.words import AUXILIARIES, FRAME, NEGATION_REACH, NEGATORS
from askwell.language.parsing.index import key_of
from askwell.language.parsing.lexicon import Cue, Field, Lexicon
from askwell.task.model import Value

LEAD_REACH, NAME_REACH = 6, 3
CHANGING = frozenset({"change", "switch", "move", "set", "correct", "update", "changed"})
LINKS = frozenset({"is", "as", "the", "my", "our", "for", "will", "be"})


class Question:
    """The agent's last acts, in the task's terms."""

    def __init__(self, lexicon: Lexicon, context: Context) -> None:
        self.context = context
        self.act = context.question
        self.kind: str = self.act.get("act", "")
        self.goal: str | None = None if self.kind == "menu" else self.act.get("goal") or context.goal
        self.asked: list[Field] = []
        self.confirmed: dict[Field, Value] = {}
        self.echoed: dict[Field, Value] = {}
        for act in context.said:
            for name in act.get("slots") or [act.get("slot")]:
                field = lexicon.fields.get((act.get("goal") or self.goal or "", name))
                if field and act["act"] == "echo":
                    self.echoed[field] = act["value"]
                elif field and act["act"] == self.kind:
                    self.asked.append(field)
                    if self.kind == "confirm":
                        self.confirmed[field] = act["value"]
        self.spoken = self.echoed | self.confirmed
        # The slot that the question asks a value for.
        self.requested = self.asked[0] if self.asked and self.kind in ("request", "select") else None


class Mark(NamedTuple):
    """A cue, where it was said."""

    start: int
    end: int
    cue: Cue


class Parse:
    def __init__(self, lexicon: Lexicon, question: Question, utterance: Utterance) -> None:
        self.lexicon, self.question, self.utterance = lexicon, question, utterance
        self.words = utterance.words
        self.keys = [key_of([word]) for word in self.words]
        self.listed = list(lexicon.values.find(self.words, self.keys))
        self.topics = list(lexicon.topics.find(self.words, self.keys))
        self.marks: dict[Field, list[Mark]] = defaultdict(list)
        self.named = {index for start, end, _ in self.topics for index in range(start, end)}
        self.after_number: dict[int, set[Field]] = defaultdict(
            set
        )  # the slots named by the word that follows
        for start, end, cues in lexicon.cues.find(self.words, self.keys):
            self.named.update(range(start, end))
            for cue in cues:
                self.marks[cue.field].append(Mark(start, end, cue))
                if cue.kind == "name" and utterance.word(start - 1)[:1].isdigit() and utterance.joined(start):
                    self.after_number[start].add(cue.field)
        # A cue does not reach across another value.
        self._values = {index for index, word in enumerate(self.words) if word[0].isdigit()}
        self._values.update(end - 1 for _, end, listed in self.listed if not listed[0].common)
        self.phrases: list[Phrase] = []
        self.taken: set[int] = set()  # the words of values and stock phrases
        self.wanted: str | None = None  # another goal that the caller names

    def is_free(self, start: int, end: int) -> bool:
        return self.taken.isdisjoint(range(start, end))

    def take(self, start: int, end: int) -> None:
        self.taken.update(range(start, end))

    def said(self, *senses: Sense) -> list[Phrase]:
        return [phrase for phrase in self.phrases if phrase.sense in senses]

    def unexplained(self) -> list[int]:
        """The words of substance that nothing accounts for."""
        return [
            index
            for index, word in enumerate(self.words)
            if word not in FRAME and index not in self.taken and index not in self.named
        ]

    def names(self) -> list[Mark]:
        """The names of slots that are not part of a value or a stock phrase."""
        marks = (mark for marks in self.marks.values() for mark in marks)
        return [mark for mark in marks if mark.cue.kind == "name" and self.is_free(mark.start, mark.end)]

    def evidence(self, field: Field, start: int, end: int) -> float:
        """How strongly the words around these point to this slot."""
        weights: dict[int, float] = {}
        for mark in self.marks.get(field, ()):
            if mark.end <= start:
                weight = self._from_before(mark, start)
            else:
                weight = self._from_after(mark, end) if mark.end > end else 0.0
            weights[mark.end] = max(weight, weights.get(mark.end, 0.0))
        return sum(weights.values())

    def _from_before(self, mark: Mark, start: int) -> float:
        gap = start - mark.end
        if gap > LEAD_REACH or not self._values.isdisjoint(range(mark.end - 1, start)):
            return 0.0
        if mark.cue.kind == "preposition":
            changes_to = self.words[mark.start] == "to" and not CHANGING.isdisjoint(
                self.words[: mark.start][-4:]
            )
            beside = {"the", "about", "around"}.issuperset(self.words[mark.end : start])
            return mark.cue.weight if beside and not changes_to else 0.0
        if mark.start in self.after_number and mark.cue.field.counts:
            return 0.0
        if gap and self.utterance.tokens[mark.start].clause != self.utterance.tokens[start].clause:
            return 0.0
        return mark.cue.weight / (1 + gap / 4)

    def _from_after(self, mark: Mark, end: int) -> float:
        gap = max(0, mark.start - end)
        if (
            mark.cue.kind != "name"
            or gap > NAME_REACH
            or (mark.start >= end and not self.utterance.joined(end))
        ):
            return 0.0
        between = self.words[end : mark.start]
        adjective = gap == 1 and between[0] not in FRAME and between[0].isalpha() and mark.cue.field.counts
        return mark.cue.weight * 1.25 / (1 + gap / 2) if adjective or LINKS.issuperset(between) else 0.0

    def negator(self, start: int) -> int | None:
        """Where the word is that denies what begins here: "not", "anything but", "instead of"."""
        word = self.utterance.word
        for index in range(start - 1, max(start - 7, -1), -1):
            if not self.utterance.joined(index + 1):
                break
            if word(index) in NEGATORS:
                return None if word(index - 1) in ("why", "if") else index
            if (word(index - 1), word(index)) in DENYING_PAIRS:
                return index - 1
            if word(index) == "but" and {
                "any",
                "anything",
                "anywhere",
                "anytime",
                "anyone",
                "all",
                "everything",
            } & set(self.words[max(0, index - 2) : index]):
                return index
            if word(index) not in NEGATION_REACH:
                break
        return None

    def is_asking(self, start: int) -> bool:
        """Whether these words are in a question about a thing: "is it cheap", "do they have parking"."""
        for index in range(start - 1, max(start - 7, -1), -1):
            if not self.utterance.joined(index + 1):
                break
            opens = not self.utterance.joined(index) or self.words[index - 1] not in (
                "that",
                "it",
                "which",
                "what",
            )
            about = self.utterance.word(index + 1) in (
                "it",
                "they",
                "that",
                "this",
                "the",
                "these",
                "those",
                "he",
                "she",
            )
            if self.words[index] in AUXILIARIES - {"have"} and about and opens:
                return not self.utterance.joined(index) or self.words[index - 1] in (
                    "and",
                    "also",
                    "ok",
                    "but",
                    "so",
                )
        return False


DENYING_PAIRS = {
    ("other", "than"),
    ("rather", "than"),
    ("instead", "of"),
    ("apart", "from"),
    ("away", "from"),
}
