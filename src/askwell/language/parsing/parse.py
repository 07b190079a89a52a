"""One utterance, seen against the task's words and the question just asked."""

import re
from collections import defaultdict
from itertools import takewhile
from typing import NamedTuple

from askwell.language.context import Context
from askwell.language.english.dates import PERIOD
from askwell.language.english.phrases import Phrase, Sense, find_phrases
from askwell.language.english.utterance import Utterance
from askwell.language.english.words import (
    CHANGING,
    FRAME,
    NEGATION_REACH,
    NEGATORS,
    STREET_ENDS,
    UNITS,
    word_set,
)
from askwell.language.parsing.index import key_of
from askwell.language.parsing.lexicon import Cue, Field, Lexicon
from askwell.task.acts import GOAL_ENDS, Act
from askwell.task.model import Value

LISTS = {"offer": "rows", "select": "values", "which": "slots", "menu": "goals"}
LEAD_REACH, NAME_REACH = 6, 3  # in words
LINKS = word_set("is as the my our for will be")  # between a value and its slot's name
DETERMINERS = word_set("the my our his her their about around")  # between a preposition and its value
EVERYTHING = word_set("any anything anywhere anytime anyone all everything")
NO_STREETS = UNITS | word_set("am pm oclock tomorrow today tonight outside near opposite")
DENYING_PAIRS = {"other than", "rather than", "instead of", "apart from", "away from", "hold the"}
ENGAGED = re.compile(r"\b(?:am|are|be) (?:busy|unavailable|away|working|at work)$|^(?:i am|we are) out$")
UNABLE = re.compile(rf"{ENGAGED.pattern}|\bcan not(?: do| make| come)?$")
REJECTION = re.compile(
    r"(?:is|are|was|were|would be) (?:(?:a bit |far |much |way )?too|a bit (?:early|late|tight)|bad|difficult"
    r"|impossible|rubbish|useless|terrible|awful|no use)\b"
    r"|(?:(?:is|are) out|(?:i|we) (?:can not(?: do| make| make it)?|(?:am|are) (?:busy|away|working)))"
    r"(?:$| (?:so|but|sorry)\b)"
)
QUESTION = re.compile(
    r"^(?:.*\b(?:and|also|but) |ok |so |yes )?"
    r"(?:is|are|does|do|did|has|was|will) (?:it|they|that|this|the|these|those|s?he)\b"
    r"(?! (?:be )?(?:possible|available to|ok|fine))"
    r"|\b(?:know|me|wondering|wonder|check|see|ask|find out) (?:if|whether) (?:it|they|that|this|the)\b"
    r"|\bhow$|\bcan they\b"
)
CORRECTION = re.compile(r"^(?:oh |sorry )?no\b|\b(?:meant|i mean|make (?:it|that)|instead|correction)\b")
EXISTENCE = re.compile(r"\b(?:(?:is|are|will) there|(?:if|whether) there|(?:do|does) you)\b")
PRYING = re.compile(r"^(?:how (?!about)|what is an?\b|do (?:i|we) need|is\b(?! there| it))")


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
        self.held: dict[Field, Value] = {
            lexicon.fields[act["goal"], act["slot"]]: act["value"] for act in context.given
        }
        self.listed: list = self.act.get(LISTS.get(self.kind, ""), [])
        self.today = context.now.date()
        # The slot that the question asks a value for.
        self.requested = self.asked[0] if self.asked and self.kind in ("request", "select") else None
        self.offers = self._offers(lexicon) if self.kind in ("offer", "confirm") else []

    def _offers(self, lexicon: Lexicon) -> list[Act]:
        """Those of the search that the question is about, oldest first. The last is the one that stands.

        A goal with no table, later in a sequence, reads back the row that was chosen before it.
        """
        own = lexicon.goals.get(self.goal or "")
        follows = own is not None and not own.table and lexicon.task.order == "sequence"
        offers: list[Act] = []
        for acts in (*(turn["agent"] for turn in self.context.turns), self.context.said):
            for act in acts:
                if act.get("rows") and "goal" in act and (follows or act["goal"] == self.goal):
                    if not offers or offers[-1]["goal"] != act["goal"]:
                        offers = [act]
                    elif offers[-1]["rows"] != act["rows"]:
                        offers.append(act)
                elif act["act"] in GOAL_ENDS and act.get("goal") == self.goal:
                    offers = []
        return offers

    def beginning(self, end: Field) -> Value | None:
        """For the day or time at which something ends, the one at which it is known to begin."""
        if end.side is None or end.first:
            return None
        known = (self.held | self.spoken).items()
        firsts = (
            value
            for field, value in known
            if field.first and field.slot.type == end.slot.type and field.goal == end.goal
        )
        return next(firsts, None)


class Mark(NamedTuple):
    """A cue, where it was said."""

    start: int
    end: int
    cue: Cue


class Parse:
    def __init__(self, lexicon: Lexicon, question: Question, utterance: Utterance) -> None:
        self.lexicon, self.question, self.utterance = lexicon, question, utterance
        self.words = utterance.words
        self._said = frozenset(self.words)
        self.keys = [key_of([word]) for word in self.words]
        self.listed = list(lexicon.values.find(self.words, self.keys))
        self.topics = list(lexicon.topics.find(self.words, self.keys))
        self.marks: dict[Field, list[Mark]] = defaultdict(list)
        self.named = {index for start, end, _ in self.topics for index in range(start, end)}
        # For each word that follows a number, the slots that it names.
        self.after_number: dict[int, set[Field]] = defaultdict(set)
        for start, end, cues in lexicon.cues.find(self.words, self.keys):
            self.named.update(range(start, end))
            for cue in cues:
                self.marks[cue.field].append(Mark(start, end, cue))
                if cue.kind == "name" and utterance.word(start - 1)[:1].isdigit() and utterance.joined(start):
                    self.after_number[start].add(cue.field)
        # A cue does not reach across another value.
        self._values = {index for index, word in enumerate(self.words) if word[0].isdigit()}
        self._values.update(end - 1 for _, end, listed in self.listed if not listed[0].common)
        self.corrects = bool(CORRECTION.search(utterance.line))
        self.phrases: list[Phrase] = []
        self.taken: set[int] = set()  # the words of values and stock phrases
        self.wanted: list[str] = []  # the goals that the caller asks for
        self.parts: dict[int, str] = {}  # the goals named, by where the words about each begin
        self.cancelled: list[str | None] = []  # None is the goal in focus
        self.set_aside: set[int] = set()  # words about what is cancelled, or about a second order

    def is_free(self, start: int, end: int) -> bool:
        return self.taken.isdisjoint(range(start, end))

    def take(self, start: int, end: int) -> None:
        self.taken.update(range(start, end))

    def before(self, index: int, count: int) -> list[str]:
        """At most `count` words that lead up to this one, within its clause."""
        return self.words[max(index - count, self.utterance.openings[index]) : index]

    def has(self, *words: str) -> bool:
        return not self._said.isdisjoint(words)

    def is_value(self, index: int) -> bool:
        return index in self.taken and not any(each.start <= index < each.end for each in self.phrases)

    def is_topical(self, field: Field) -> bool:
        return field.goal == self.question.goal or field.goal in self.wanted

    def goal_at(self, index: int) -> str | None:
        """The goal that this part of the turn asks for."""
        goal = next((goal for start, goal in reversed(self.parts.items()) if start <= index), None)
        return goal if goal in self.wanted else None

    def is_earlier(self, goal: str) -> bool:
        """Whether a sequence has gone past this goal."""
        order = self.lexicon.order
        return self.lexicon.task.order == "sequence" and order[goal] < order.get(self.question.goal or "", 0)

    def goals_in_play(self) -> set[str | None]:
        """The goal in focus, and those that the turn names, or names a value of."""
        goals = {field.goal for _, _, listed in self.listed for each in listed for field in each.fields}
        goals |= {topic.goal for _, _, topics in self.topics for topic in topics if not topic.column}
        return {self.question.goal, *goals}

    def is_house_number(self, index: int) -> bool:
        """As in "5 High Street"."""
        if not self.words[index].isdigit() or index + 1 in self.after_number:
            return False
        name = list(
            takewhile(lambda word: word not in FRAME and word.isalpha(), self.words[index + 1 : index + 4])
        )
        return not STREET_ENDS.isdisjoint(name[1:]) and name[0].removesuffix("s") not in NO_STREETS

    def is_in_code(self, index: int) -> bool:
        """Whether these figures are written on to a letter, as in "F29". "x2" is a count."""
        start = self.utterance.tokens[index].start
        return self.utterance.text[start - 1 : start].isalpha() and self.utterance.word(index - 1) != "x"

    def forget(self, phrases: list[Phrase]) -> None:
        self.phrases = [phrase for phrase in self.phrases if phrase not in phrases]

    def is_refused(self, phrase: Phrase) -> bool:
        """Whether a "not" that belongs to no other phrase comes before this one: "don't cancel"."""
        negator = self.negator(phrase.start)
        return negator is not None and all(
            p.alone or p.sense is Sense.NO for p in self.phrases if p.start <= negator < p.end
        )

    def said(self, *senses: Sense) -> list[Phrase]:
        return [phrase for phrase in self.phrases if phrase.sense in senses] if self.phrases else []

    def unexplained(self) -> list[int]:
        """The words of substance that nothing accounts for."""
        return [
            index
            for index, word in enumerate(self.words)
            if word not in FRAME and index not in self.taken and index not in self.named
        ]

    def has_period(self) -> bool:
        """Whether the turn names a run of days that is part of no value: "in February", "next week"."""
        return any(self.is_free(*self.utterance.place(each)) for each in PERIOD.finditer(self.utterance.line))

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
            changes_to = self.words[mark.start] == "to" and CHANGING.intersection(self.before(mark.start, 4))
            beside = DETERMINERS.issuperset(self.words[mark.end : start])
            return mark.cue.weight if beside and not changes_to else 0.0
        if mark.start in self.after_number and mark.cue.field.counts:
            return 0.0
        if gap and not self.utterance.same_clause(mark.start, start):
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
        """Where the word is that denies what begins here: "not", "too", "anything but", "instead of"."""
        word = self.utterance.word
        for index in range(start - 1, start - 1 - len(self.before(start, LEAD_REACH)), -1):
            if word(index) in ("too", "less", "non") and index == start - 1 and word(index - 1) != "not":
                return index
            if word(index) in NEGATORS:
                tag = word(index - 1) in ("is", "was") and word(index + 1) == "it"  # "isn't it"
                # To "This or that?", "neither" is an answer of its own.
                tag = tag or (word(index) == "neither" and not self.has("nor", "or"))
                return None if tag or word(index - 1) in ("why", "if", "not") else index
            if f"{word(index - 1)} {word(index)}" in DENYING_PAIRS:
                return index - 1
            if word(index) == "far" and word(index + 1) == "from":
                return None if {"not", "nowhere", "how"}.intersection(self.before(index, 6)) else index
            if word(index) == "but" and EVERYTHING.intersection(self.words[max(0, index - 2) : index]):
                return index
            if ENGAGED.search(" ".join(self.before(index, 2) + self.words[index : index + 1])):
                return index
            # "I can't, so Tuesday" has drawn its conclusion.
            concludes = word(index) == "so" and UNABLE.search(" ".join(self.before(index, 3)))
            if concludes or word(index) not in NEGATION_REACH:
                break
        return None

    def is_rejected(self, end: int) -> bool:
        """Whether the words after a value turn it down: "Friday is wrong", "large is too big"."""
        if not self.utterance.joined(end):
            return False
        after = end + (self.words[end] in ("is", "was"))
        phrases = self.phrases or find_phrases(self.utterance)
        wrong = any(phrase.start == after and phrase.sense is Sense.WRONG for phrase in phrases)
        rest = " ".join(self.words[end:])
        # "Monday's out" has lost its apostrophe.
        elided = self.words[end - 1].endswith("days") and REJECTION.match(f"is {rest}")
        return wrong or bool(elided or REJECTION.match(rest))

    def is_pried_into(self, start: int) -> bool:
        """Whether the caller only wants to know more of this: "how big is the large", "what is a cot"."""
        return bool(PRYING.match(" ".join(self.before(start, 6))))

    def is_asking(self, start: int, existence: bool = False) -> bool:
        """Whether these words are in a question about a thing: "is it cheap", "do they have parking".

        With `existence`, "is there parking" is one too. "Is there a cheap one" is a wish.
        """
        lead = " ".join(self.before(start, 9))
        return bool(QUESTION.search(lead) or (existence and EXISTENCE.search(lead)))
