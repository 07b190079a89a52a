"""Rows that the question does not list: earlier ones, any other by name, and those behind a read-back."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from askwell.language.english.phrases import Sense, find_phrases
from askwell.language.english.words import CHANGING, FRAME, ORDINARY, word_set
from askwell.language.parsing.index import Index
from askwell.language.parsing.parse import Parse
from askwell.language.parsing.picking import Pick, by_position, is_turned_down
from askwell.language.parsing.rows import cell_words, name_columns, texts_of
from askwell.task.acts import Act
from askwell.task.model import Row
from askwell.task.values import InvalidValue, coerce

PRONOUNS = word_set("1 option choice")
BACKWARD = re.compile(
    r"\b(?:(?:previous|earlier|(?P<first>original)) (?P<noun>\w+)|the previous$"
    r"|the (?:\w+ )?(?:before(?: that| this)?(?: 1)?$|you (?:said|mentioned|offered) (?:before|earlier|1st)))"
)
GOING_BACK = re.compile(r"\b(?:back to|originally|earlier)\b")
REPLACING = word_set("wrong different another other") | CHANGING


class Reference(NamedTuple):
    start: int
    end: int
    row: Row


def recall(parse: Parse) -> list[Act]:
    """The acts for such a row, if the turn asks for one. Its words are taken.

    No act chooses a row that has left the offer, so the most that can be done is to search for it again.
    """
    if not (offers := parse.question.offers):
        return []
    goal, current = offers[-1]["goal"], offers[-1]["rows"]
    references = _by_name(parse, offers) or _by_order(parse, offers)
    if parse.question.kind == "offer":
        references = [each for each in references if each.row not in current]
    for each in references:
        parse.take(each.start, each.end + (parse.utterance.word(each.end) == "1"))
    wanted = [each.row for each in references if not _is_passed_over(parse, each)]
    read_back = parse.question.kind != "offer"
    where = {"goal": goal} if goal != parse.question.goal else {}
    if wanted and wanted[-1] not in current:
        return _search_for(parse, goal, wanted[-1]) or [{"act": "more", **where}]
    if wanted and not _is_chosen(parse, wanted[-1], current):
        return [{"act": "choose", "value": current.index(wanted[-1]) + 1, **where}]
    refused = not wanted and any(_is_chosen(parse, each.row, current) for each in references)
    return [{"act": "more", **where}] if read_back and (refused or _wants_another(parse, goal)) else []


def _is_passed_over(parse: Parse, reference: Reference) -> bool:
    start = reference.start - (parse.utterance.word(reference.start - 1) == "the")
    return parse.utterance.word(start - 1) == "than" or is_turned_down(parse, Pick(0, start, reference.end))


def _is_chosen(parse: Parse, row: Row, current: list[Row]) -> bool:
    prompt = parse.question.context.prompt
    return current == [row] or any(re.search(rf"\b{re.escape(name)}(?!\w)", prompt) for name in _names(row))


def _names(row: Row) -> tuple[str, ...]:
    texts = texts_of(row)
    return tuple(texts[column] for column in name_columns(*texts) if texts[column])


@lru_cache(maxsize=256)
def _name_index(rows: tuple[tuple[str, ...], ...]) -> Index[tuple[int, bool]]:
    """The names of these rows, and their telling words, each with its row and whether it is the whole."""
    index: Index[tuple[int, bool]] = Index()
    for number, names in enumerate(rows):
        for words in map(cell_words, names):
            index.add(words[words[:1] == ["the"] :], (number, True))
            for word in words:
                if len(word) > 2 and word not in ORDINARY:
                    index.add([word], (number, False))
    return index


def _distinct(offers: list[Act]) -> list[Row]:
    rows: list[Row] = []
    for offer in offers:
        rows += [row for row in offer["rows"] if row not in rows]
    return rows


def _by_name(parse: Parse, offers: list[Act]) -> list[Reference]:
    """Each name goes to the row that it fits most fully."""
    current = offers[-1]["rows"]
    found: dict[tuple[int, int], list[Row]] = defaultdict(list)
    # At a first offer, the rows' own names are for `picking`.
    offered = _distinct(offers) if len(offers) > 1 or parse.question.kind != "offer" else []
    index = _name_index(tuple(map(_names, offered)))
    for start, end, items in index.find(parse.words, parse.keys) if offered else ():
        if rows := [offered[number] for number, whole in items if whole or parse.before(start, 1) == ["the"]]:
            found[start, end] = rows
    for start, end, row in parse.lexicon.row_names[offers[-1]["goal"]].find(parse.words):
        # Two rows may have one name.
        found.setdefault((start, end), [each for each in current if _names(each) == _names(row)] or [row])
    references = []
    for (start, end), rows in sorted(found.items(), key=lambda item: item[0]):
        within = any(first <= start and end <= last and last - first > end - start for first, last in found)
        rows = [row for row in current if row in rows] or rows[-1:]
        if len(rows) == 1 and not within and _is_a_name(parse, start, end):
            references.append(Reference(start, end, rows[0]))
    return references


def _is_a_name(parse: Parse, start: int, end: int) -> bool:
    """Whether the words have no other use: as a value, a slot's name, or plain English ("a 2" is not A2)."""
    if parse.named.issuperset(range(start, end)) or any(s <= start and end <= e for s, e, _ in parse.listed):
        return False
    if any(parse.evidence(field, start, end) for field in parse.lexicon.by_type.get("text", ())):
        return False
    words = parse.words[start:end]
    if all(word in FRAME or word[0].isdigit() for word in words):
        return parse.is_in_code(end - 1)
    return len(words) > 1 or words[0] not in ORDINARY


def _by_order(parse: Parse, offers: list[Act]) -> list[Reference]:
    """As in "the previous one". A lone row has no number, so "the first" counts all those offered."""
    current, word = offers[-1]["rows"], parse.utterance.word
    nouns = PRONOUNS | parse.lexicon.row_names[offers[-1]["goal"]].nouns
    earlier = [offer for offer in offers[:-1] if any(row not in current for row in offer["rows"])]
    read_back = parse.question.kind != "offer"
    if not (earlier or read_back):
        return []
    if earlier and (match := BACKWARD.search(parse.utterance.line)):
        # Of several on offer, "the earlier one" is a matter of time, and so is "an earlier one".
        start, end = parse.utterance.place(match)
        timed = word(start) == "earlier" and (len(current) > 1 or word(start - 1) != "the")
        if not timed and match["noun"] in (None, "place", *nouns):
            gone = [row for row in _distinct(earlier) if row not in current]
            return [Reference(start, end, gone[0 if match["first"] else -1])]
    rows = current
    if earlier and (len(current) == 1 or GOING_BACK.search(parse.utterance.line)):
        lists = [offer["rows"] for offer in earlier if len(offer["rows"]) > 1]
        rows = lists[-1] if lists else _distinct(offers)
    if not (parse.has(*nouns) if read_back else rows is not current):
        return []
    references = []
    for position, start, end in by_position(parse, rows, nouns):
        bare = end - start == 1 and word(start).isdecimal()
        # At a read-back, "the second" may be a day.
        if not bare and (not read_back or not nouns.isdisjoint((word(start), word(end)))):
            # "The last one" is as often the one before this.
            before = word(end - 1) == "last" and rows is not current and rows[-1] in current
            references.append(Reference(start, end, rows[position - 1 - before]))
    return references


def _wants_another(parse: Parse, goal: str) -> bool:
    """As in "wrong restaurant" and "a different boat". After a yes, "another" is one more."""
    nouns = parse.lexicon.row_names[goal].nouns | {"place"}
    for index in (index for index, word in enumerate(parse.words) if word in nouns):
        lead = [word for word in parse.before(index, 2) if word not in ("the", "my")][-1:]
        if not (REPLACING.intersection(lead) or parse.is_rejected(index + 1)):
            continue
        if any(parse.negator(start) is not None for start in range(max(0, index - 2), index)):
            continue
        if any(mark.start <= index < mark.end or mark.start == index + 1 for mark in parse.names()):
            continue
        agrees = any(each.sense in (Sense.YES, Sense.OKAY) for each in find_phrases(parse.utterance))
        if not (lead == ["another"] and (agrees or parse.has("and", "also")) and not parse.has("but")):
            parse.take(index - len(parse.before(index, 2)) * bool(lead), index + 1)
            return True
    return False


def _search_for(parse: Parse, goal: str, row: Row) -> list[Act]:
    """The row's own values, where they are not yet those of the search."""
    acts = []
    for slot in parse.lexicon.goals[goal].slots:
        field, cell = parse.lexicon.fields[goal, slot.name], row.get(slot.column or "")
        try:
            value = None if cell is None else coerce(slot, cell, parse.question.today)
        except InvalidValue:
            continue
        if value not in (None, parse.question.held.get(field)):
            acts.append(field.act("inform", value=value))
    return acts
