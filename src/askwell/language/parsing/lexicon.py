"""The words of one task: its values, and the names and cues of its slots, details and goals."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from askwell.language.english import words as english
from askwell.language.english.dates import WEEKDAYS
from askwell.language.english.utterance import words_of
from askwell.language.english.words import EVERYDAY, FRAME, Side, singular, word_set
from askwell.language.parsing.index import Index, Neighbours
from askwell.language.parsing.rows import RowNames
from askwell.task.model import Goal, Slot, Task, Value
from askwell.task.units import UNITS, Measure, measure_of

# How strongly a word beside a value points to a slot.
NAME, NAME_WORD, WORDING, HINT, TIE_BREAK = 8.0, 5.0, 4.0, 1.5, 0.4
# A name may stand on either side of its value, a lead only before it, and a preposition just before.
CueKind = Literal["name", "lead", "preposition"]
FEW = 8  # so few values may be adjectives; more are names
TRUTHS = {"yes": True, "true": True, "no": False, "false": False}
# Words of a name that say nothing of what it names.
EMPTY = FRAME | {"number", "num", "count", "service", "offers", "allowed", "required", "wanted", "per"}
VERBS = {"complaint": "complain", "payment": "pay", "renewal": "renew", "enquiry": "enquire"}
VERBS |= {verb: noun for noun, verb in VERBS.items()}
PERSONAL = frozenset({"name", "surname", "firstname", "lastname", "who", "recipient", "contact"})
PLACES = word_set(
    "origin destination pickup dropoff pick up drop off address street town city place location"
)
CODES = word_set("postcode postal zip zipcode code reference ref registration plate id")
TALLIES = word_set("quantity qty count number num amount many")
INITIALS = re.compile(r"[A-Z]{2,4}")  # heard as "b m w"
PARTICIPLE = re.compile(r"\w{4,}(?=ed$)")
DETERMINERS = ("a", "an", "the", "my", "our", "some")


@dataclass(eq=False)
class Field:
    """A slot of a goal, with the kinds of words that can fill it."""

    goal: str
    slot: Slot
    words: list[str]  # of its name and label
    side: Side | None = None
    measure: Measure = field(default_factory=Measure)
    truths: dict[bool, Value] = field(default_factory=dict)
    # A choice whose values are numbers, times or weekdays is understood as those are.
    numbers: dict[float, str] = field(default_factory=dict)
    times: dict[str, str] = field(default_factory=dict)
    weekdays: dict[int, str] = field(default_factory=dict)

    @property
    def counts(self) -> bool:
        return self.slot.type == "number" or bool(self.numbers)

    @cached_property
    def is_headcount(self) -> bool:
        heads = {singular(words[0]) for words in _phrases(english.HEADCOUNT) if len(words) == 1}
        heads |= set(map(singular, english.HEADS))
        return self.counts and not heads.isdisjoint(map(singular, self.words))

    @cached_property
    def is_tally(self) -> bool:
        """Whether it counts things, as a mileage or a floor does not."""
        return self.is_headcount or any(english.is_plural(word) or word in TALLIES for word in self.words)

    @property
    def is_name(self) -> bool:
        return not PERSONAL.isdisjoint(self.words)

    @cached_property
    def is_place(self) -> bool:
        return self.slot.type == "text" and (
            PLACES.issuperset(self.words) or ("address" in self.words and not self.is_email)
        )

    @property
    def is_email(self) -> bool:
        return not {"email", "mail"}.isdisjoint(self.words)

    @property
    def is_code(self) -> bool:
        return not CODES.isdisjoint(self.words)

    @property
    def first(self) -> bool:
        return self.side is not None and self.side.first

    def act(self, act: str, **fields: object) -> dict:
        return {"act": act, "goal": self.goal, "slot": self.slot.name, **fields}


class Listed(NamedTuple):
    """A value, and every slot that has the same list."""

    fields: list[Field]
    value: str
    common: bool  # the words are ordinary English too


class Cue(NamedTuple):
    field: Field
    weight: float
    kind: CueKind


class Topic(NamedTuple):
    """A goal, or with `column` one of its details."""

    goal: str
    column: str | None
    weight: float


class Lexicon:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.goals = {goal.name: goal for goal in task.goals}
        self.order = {name: place for place, name in enumerate(self.goals)}
        self.goal_words = {goal.name: set(_name_words(goal.label)) - FRAME for goal in task.goals}
        self.row_names = {goal.name: RowNames(goal) for goal in task.goals}
        self.fields = {
            (goal.name, slot.name): _field(goal, slot) for goal in task.goals for slot in goal.slots
        }
        self.stays: list[tuple[Field, Field]] = []  # a goal's only date, and its number of nights
        for goal in task.goals:
            self._relate_dates([self.fields[goal.name, slot.name] for slot in goal.slots])
        self.by_type: dict[str, list[Field]] = defaultdict(list)
        self.values: Index[Listed] = Index()
        self.cues: Index[Cue] = Index()
        self.topics: Index[Topic] = Index()
        # Of columns that fit equally, "price" comes before "member price", and then the author's first.
        self.precedence: dict[tuple[str, str], tuple[int, int]] = {}
        self.by_word: dict[str, list[tuple[list[str], Listed]]] = defaultdict(list)  # values of several words
        self._known: set[str] = set()

        lists: dict[tuple, list[Field]] = defaultdict(list)
        for each in self.fields.values():
            slot = each.slot
            self.by_type[slot.type].append(each)
            codes = any(value.isdecimal() and len(value) > 2 for value in slot.values)
            also = {"number": each.numbers, "time": each.times, "date": each.weekdays, "code": codes}
            for kind in filter(also.get, also):
                self.by_type[kind].append(each)
            lists[slot.values, tuple(slot.synonyms.items()), bool(each.truths)].append(each)
        for fields in lists.values():
            self._add_values(fields)
        for each in self.fields.values():
            for words, weight, cue_kind in _cues(each, self.goals[each.goal]):
                self.cues.add(words, Cue(each, weight, cue_kind))
                self._known.update(words)
        self._add_topics()
        self.neighbours = Neighbours(list(self.values.entries))
        self.known = frozenset(self._known)

    def _relate_dates(self, fields: list[Field]) -> None:
        dates = [each for each in fields if each.slot.type == "date" and not english.is_birth_date(each.slot)]
        sides = [each.side for each in dates]
        if sides == [None, None] and all(each.slot.min == "today" for each in dates):
            dates[0].side, dates[1].side = english.EARLIER, english.LATER
        # No journey begins with its arrival, so this is a stay.
        if (
            sides in ([english.END], [english.END, english.BEGINNING])
            and "arriv" in dates[0].slot.name.lower()
        ):
            for each, side in zip(dates, (english.CHECK_IN, english.CHECK_OUT), strict=False):
                each.side = side
        if len(dates) == 1:
            self.stays += [(dates[0], each) for each in fields if each.counts and "nights" in each.words]

    def _add_values(self, fields: list[Field]) -> None:
        first = fields[0]
        if len(fields) == 2 and first.slot.values and fields[1].side is english.END:
            # The other account of a transfer is the one that it comes from.
            first.side = first.side or english.BEGINNING
        spellings = [(value, value) for value in first.slot.values if value not in first.truths.values()]
        spellings += [(value, other) for value, others in first.slot.synonyms.items() for other in others]
        numbers = set(first.numbers.values())
        for value, spelling in spellings:
            if spelling in numbers:
                continue
            words = words_of(spelling)
            self._known.update(words)
            initials = [list(words[0])] if INITIALS.fullmatch(spelling) and len(words) == 1 else []
            for form in (*_forms(words, first), *initials):
                common = all(word in english.ORDINARY or len(word) == 1 for word in form)
                self.values.add(form, Listed(fields, value, common and len(form) < 3))
            for word in set(words) - FRAME if len(words) > 1 else ():
                self.by_word[word].append((words, Listed(fields, value, False)))

    def _add_topics(self) -> None:
        names = {goal.name: _name_words(goal.label) for goal in self.task.goals}
        shared = Counter(word for words in names.values() for word in set(words))
        for goal in self.task.goals:
            words = names[goal.name]
            for phrase in (words, *_with_determiners(words), *map(words_of, goal.cues)):
                self.topics.add(phrase, Topic(goal.name, None, NAME))
                self._known.update(phrase)
            for word in set(words):
                verbs = next((verbs for verbs in english.GOAL_VERBS if word in verbs), None)
                for form in verbs or {word, VERBS.get(word, word)} - FRAME:
                    weight = HINT + TIE_BREAK * (form == word) if verbs else WORDING
                    self.topics.add([form], Topic(goal.name, None, weight / shared[word]))
            for phrase in _phrases(english.HIRING) if {"book", "reserve"}.intersection(words) else ():
                self.topics.add(phrase, Topic(goal.name, None, HINT))
            columns = [(column, column) for column in goal.details]
            columns += [
                (slot.name, name) for slot in goal.slots if slot.column for name in (slot.name, slot.label)
            ]
            for column, name in columns:
                words = _name_words(name)
                size = sum(word not in EMPTY and word not in UNITS for word in words)
                self.precedence.setdefault((goal.name, column), (max(size, 1), len(self.precedence)))
                for phrase, weight in _names(words, english.DETAIL_WORDINGS):
                    self.topics.add(phrase, Topic(goal.name, column, weight))
            for column, cues in goal.detail_cues.items():
                for cue in cues:
                    self.topics.add(words_of(cue), Topic(goal.name, column, NAME))


def _with_determiners(words: list[str]) -> Iterator[list[str]]:
    """The goal `cancel_order` is asked for as "cancel my order"."""
    if len(words) > 1:
        rest = words[1 + (words[1] in DETERMINERS) :]
        # In mid-call, "cancel the order" is about the one being made.
        yield from ([words[0], word, *rest] for word in DETERMINERS if (words[0], word) != ("cancel", "the"))


def _field(goal: Goal, slot: Slot) -> Field:
    result = Field(goal.name, slot, list(dict.fromkeys(_name_words(slot.label) + _name_words(slot.name))))
    result.side = _side([*result.words, *slot.cues])
    if slot.type in ("date", "time"):
        result.side = result.side or _side(_name_words(goal.name))
    values = {value.lower(): value for value in slot.values}
    truths: dict[bool, Value] = {truth: values[word] for word, truth in TRUTHS.items() if word in values}
    if slot.type == "yesno" or len(truths) == 2:
        result.truths = truths or {True: True, False: False}
    if all(re.fullmatch(r"(0|[1-9]\d*)(\.\d+)?", value) for value in values):
        result.numbers = {float(value): value for value in values}
    if result.counts and not result.is_headcount:
        result.measure = measure_of(goal, slot)
    if all(re.fullmatch(r"\d\d?:\d\d", value) for value in values):
        result.times = {value.zfill(5): value for value in values}
    if all(value in WEEKDAYS for value in values):
        result.weekdays = {WEEKDAYS.index(word): value for word, value in values.items()}
    return result


def _side(words: list[str]) -> Side | None:
    for word in (*map("".join, pairwise(words)), *words):
        for side in english.SIDES:
            if word in side.names:
                return side
    return None


def _name_words(name: str) -> list[str]:
    return words_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))


@cache
def _phrases(listed: str) -> list[list[str]]:
    return [words_of(phrase) for phrase in listed.split(",")]


def _names(words: list[str], known: dict[str, str] = english.WORDINGS) -> Iterator[tuple[list[str], float]]:
    """What callers call a slot or a column with this name."""
    if not FRAME.issuperset(words):
        yield words, NAME
    for word in words if len(words) > 1 else ():
        if word not in EMPTY:
            yield [word], NAME_WORD
    for names, wordings in known.items():
        if any(name in words for name in names.split()):
            yield from ((phrase, WORDING) for phrase in _phrases(wordings))


def _cues(field: Field, goal: Goal) -> Iterator[tuple[list[str], float, CueKind]]:
    slot = field.slot
    of_goal = {singular(word) for word in _name_words(goal.label)}
    # Naming a yes/no slot is answering it, so a part of its name will do only if it is the telling part.
    telling = [word for word in field.words if word.isalpha() and word not in EMPTY and word not in EVERYDAY][
        :1
    ]
    telling = [word for word in telling if word not in english.COMPANIONS]  # a child is no child seat
    partly = [words for words, _ in _names(telling)]
    for words, weight in (*_names(_name_words(slot.label)), *_names(_name_words(slot.name))):
        if field.truths and weight < NAME and field.words[1:] and words not in partly:
            continue
        if weight == NAME or singular(words[0]) not in of_goal:
            yield words, weight, "name"
        elif field.counts:
            yield words, WORDING, "name"
    for words in map(words_of, slot.cues):
        if FRAME.issuperset(words) and words != ["of", "us"]:
            yield words, NAME_WORD, "preposition"
        else:
            yield words, NAME, "lead" if words[-1] in english.PREPOSITIONS or _side(words) else "name"
    for words in _phrases(field.side.cues) if field.side else ():
        yield words, WORDING, "preposition" if words[-1] in english.PREPOSITIONS else "lead"
    for phrases, weight, kind in _cues_of_type(field):
        yield from ((words, weight, kind) for words in _phrases(phrases))


def _cues_of_type(field: Field) -> Iterator[tuple[str, float, CueKind]]:
    if field.is_headcount:
        yield english.HEADCOUNT, WORDING, "name"
        yield "table for, party of, group of, we are", WORDING, "preposition"
        yield "for", HINT, "preposition"
    if field.slot.type == "digits" and "number" in field.words:
        yield "number", WORDING, "name"
    if field.truths and len(field.words) == 1 and (stem := PARTICIPLE.match(field.words[0])):
        # Whether it is delivered is also "delivery" and "deliver it".
        yield f"{stem[0]}y" + f", {stem[0]}" * (stem[0] not in english.ORDINARY), WORDING, "name"
    if field.slot.type in ("date", "time") and field.words[:1] in (["collection"], ["delivery"]):
        yield field.words[0].removesuffix("ion").removesuffix("y"), WORDING, "lead"
    if field.slot.type == "time" or field.times:
        yield "at", WORDING, "preposition"
        yield "around, about, by, after, before, later than, earlier than", HINT, "preposition"
    if field.first and field.slot.type in ("date", "time"):
        # A trip "on Friday" begins then.
        yield "on, for, at", TIE_BREAK, "preposition"
    if field.side is english.END and field.slot.type == "choice":
        yield "for", TIE_BREAK, "preposition"


def _forms(words: list[str], field: Field) -> Iterator[list[str]]:
    """A value's words, and the other ways to say just the same."""
    yield words
    if len(words) > 1 and words[0] in ("the", "a", "an"):
        yield words[1:]
    if len(words) == 2 and words[0] == "not":
        yield ["not", "been", words[1]]
    if len(words) > 1 and words[0] in english.TITLES:
        yield [english.TITLES[words[0]], *words[1:]]
    if len(words) > 1 and singular(words[-1]) in map(singular, field.words):
        yield words[:-1]
    if len(words) == 1 and len(words[0]) > 4 and len(field.slot.values) <= FEW:
        yield [words[0] + "ly"]
        if words[0].endswith(("tion", "sion", "very")):
            verb = words[0].removesuffix("ion").removesuffix("y")
            yield from ([verb], [verb + "ed"])
        if words[0].endswith(("olen", "oken", "ozen")):
            yield [words[0][:-1]]  # "stole", "broke"
        # "Swim" for swimming, but not "check" for checking.
        stem = re.sub(r"(?:([^ls])\1)?ing$", lambda ending: ending[1] or "", words[0])
        if stem != words[0] and len(stem) > 3 and stem not in english.ORDINARY:
            yield [stem]
    respelt = [english.respell(word) for word in words]
    if respelt != words:
        yield respelt
