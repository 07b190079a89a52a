"""Picking one of the things that the agent has just listed: rows, values, slots or goals."""

import re
from collections.abc import Collection
from typing import NamedTuple

from askwell.language.english.dates import MONTHS, WEEKDAYS, month_of
from askwell.language.english.numerals import ordinal
from askwell.language.english.times import SPELLS, day_part, find_times, is_morning
from askwell.language.english.words import FRAME, ORDINARY, QUESTION_WORDS, TITLES, word_set
from askwell.language.parsing.comparing import CLOCK, comparison, extreme_row
from askwell.language.parsing.index import Index, Neighbours
from askwell.language.parsing.parse import Parse, Question
from askwell.language.parsing.rows import cell_words, name_columns, texts_of
from askwell.task.acts import Act
from askwell.task.model import Row

AFTER_POSITION = FRAME | word_set("1 ones option choice please sounds looks seems works thanks thank")
BEFORE_POSITION = word_set("number option choice")
BEFORE_DAY = frozenset({"on", *WEEKDAYS, *MONTHS})
AROUND_NUMBER = word_set("please ok yes i will take")
CURRENCIES = word_set("pounds dollars euros")
TITLED = [[title] for title in TITLES]
IN_SPELL = re.compile(rf"\bthe (?:1 (?:in the|at) )?({'|'.join(SPELLS)})\b")
NEXT_TO = re.compile(r"\b(?:the 1 (?P<way>after|before)(?: the)? \S+|(?:2nd|next)(?: to| from)? last)$")
MONTH_OR_FIGURE = "|".join([*MONTHS, r"\d{3,}"])
DESCRIBED = re.compile(
    rf"\bthe (?:(?P<before>{MONTH_OR_FIGURE}) 1"
    rf"|1 (?:in|from) (?P<after>{MONTH_OR_FIGURE})(?! (?:the )?\d))(?!\S)"
)
FORMERLY = re.compile(r"last (?:time|year)|before(?:$| and| but)")
TRIED = re.compile(r"\b(?:have|already) (?:seen|saw|tried|been to)(?: the)?$")


class Pick(NamedTuple):
    position: int  # from 1
    start: int
    end: int


def picked(question: Question, position: int) -> Act:
    """The act that picks the thing at this position."""
    if question.kind == "offer":
        return {"act": "choose", "value": position}
    item = question.listed[position - 1]
    if question.kind == "menu":
        return {"act": "want", "goal": item}
    if question.kind == "select":
        return question.asked[0].act("inform", value=item)
    field = question.asked[position - 1]
    return field.act("inform", value=question.act["value"]) if "value" in question.act else field.act("deny")


def pick(parse: Parse) -> list[Act]:
    """The act of the pick, if there is one. Its words are taken."""
    question = parse.question
    if not question.listed:
        return []
    names = parse.lexicon.row_names.get(question.goal or "") if question.kind == "offer" else None
    picks = by_position(parse, question.listed, names.nouns if names else ())
    if question.kind == "offer":
        picks = (
            _by_time(parse) or picks or _by_name(parse) or _by_month_or_figure(parse) or _by_comparison(parse)
        )
    elif question.kind == "select":
        picks = picks or _by_half_of_day(parse) or _by_month(parse)
    picks = [_neighbour(parse, each) for each in picks if parse.is_free(each.start, each.end)]
    for _, start, end in picks:
        parse.take(start, end + (parse.utterance.word(end) == "1"))
    if wanted := [each for each in picks if not is_turned_down(parse, each)]:
        position = wanted[-1].position
        return [picked(question, position)] if 1 <= position <= len(question.listed) else []
    if picks and question.kind == "select" and 1 <= picks[-1].position <= len(question.listed):
        return [picked(question, picks[-1].position) | {"act": "deny"}]
    return [{"act": "deny"}] if picks and question.kind == "offer" and len(question.listed) == 1 else []


def _neighbour(parse: Parse, pick: Pick) -> Pick:
    """As in "the one after the nine fifteen" and "second to last". It may lie beyond the list."""
    match = NEXT_TO.search(" ".join(parse.words[: pick.start + 1]))
    if not match:
        return pick
    return Pick(
        pick.position + (1 if match["way"] == "after" else -1), pick.start - match[0].count(" "), pick.end
    )


def is_turned_down(parse: Parse, pick: Pick) -> bool:
    end = pick.end + (parse.utterance.word(pick.end) in ("1", "ones"))
    tried = TRIED.search(" ".join(parse.before(pick.start, 5))) and not parse.utterance.joined(end)
    former = FORMERLY.match(" ".join(parse.words[end:]))
    return bool(tried or former) or parse.negator(pick.start) is not None or parse.is_rejected(end)


def _by_comparison(parse: Parse) -> list[Pick]:
    """As in "the cheapest" and "the morning one"."""
    rows, wish = parse.question.listed, comparison(parse)
    if len(rows) > 1 and wish and wish.among and (position := extreme_row(parse, wish)):
        return [Pick(position, wish.start, wish.end)]
    if len(rows) == 1 or not (match := IN_SPELL.search(parse.utterance.line)):
        return []
    begins, ends = SPELLS[match[1]]
    times = (
        next((str(cell).zfill(5) for cell in row.values() if CLOCK.fullmatch(str(cell))), "") for row in rows
    )
    return _only([begins <= time < ends for time in times], *parse.utterance.place(match))


def by_position(parse: Parse, listed: list, nouns: Collection[str]) -> list[Pick]:
    """`nouns` are what the listed things are called: "the second boat"."""
    values = {index for start, end, each in parse.listed if not each[0].common for index in range(start, end)}
    picks = []
    for index in range(len(parse.words)):
        ends = not parse.utterance.joined(index + 1) or parse.words[index + 1] in AFTER_POSITION
        ends = ends or (parse.words[index + 1] in nouns and parse.utterance.word(index - 1) == "the")
        position = _position(parse, listed, index) if ends and index not in values else None
        if position and position <= len(listed):
            led = parse.utterance.word(index - 1) in BEFORE_POSITION | {"the"}
            picks.append(Pick(position, index - led, index + 1))
    return picks


def _position(parse: Parse, listed: list, index: int) -> int | None:
    """The place in the list that this word stands for."""
    field = parse.question.requested
    before, word, after, next_after = (parse.utterance.word(index + step) for step in range(-1, 3))
    kind = field.slot.type if field else ""
    if word.isdecimal() and after != "2nd":
        # Between two numbers, "two" is a value.
        figures = kind in ("time", "date", "digits") or (field and field.counts)
        bare = not figures and AROUND_NUMBER.issuperset(parse.words[:index] + parse.words[index + 1 :])
        return int(word) if len(word) <= 2 and (bare or before in BEFORE_POSITION) else None
    dated = after != "1" and kind != "date" and not BEFORE_DAY.isdisjoint(parse.before(index, 2))
    dated = dated and not _is_asked_about(parse, index)
    if (
        dated
        or before == "a"
        or (before, word) == ("1", "2nd")
        or (after == "1" and next_after in ("after", "before"))
        or (after == "of" and next_after not in ("them", "those", "these", "the"))
    ):
        return None
    if nth := ordinal(word):
        days = [str(day)[-2:] for day in listed] if kind == "date" and after not in ("1", "option") else []
        return days.index(f"{nth:02}") + 1 if f"{nth:02}" in days else nth
    if word in ("earlier", "early", "later", "late") and kind in ("time", "date") and before != "too":
        return listed.index(min(listed) if word.startswith("earl") else max(listed)) + 1
    if word in ("last", "latter", "final"):
        return len(listed)
    return {"former": 1, "top": 1, "middle": 2 if len(listed) == 3 else None}.get(word)


def _is_asked_about(parse: Parse, index: int) -> bool:
    """Whether this is one of several rows, as in "what's the price on the second?", and so no day."""
    question = parse.question
    if question.kind != "offer" or len(question.listed) < 2 or parse.before(index, 2) != ["on", "the"]:
        return False
    if parse.utterance.word(index + 1) in MONTHS:
        return False
    asks = parse.is_asking(index, existence=True) or not QUESTION_WORDS.isdisjoint(parse.before(index, 9))
    return any(
        topic.column
        and topic.goal == question.goal
        and (topic.goal, topic.column) not in parse.lexicon.fields
        for start, end, topics in parse.topics
        if end < index
        and parse.utterance.same_clause(start, index)
        and (asks or parse.words[:start] in ([], ["the"]))
        for topic in topics
    )


def _only(fits: list[bool], start: int, end: int) -> list[Pick]:
    return [Pick(fits.index(True) + 1, start, end)] if sum(fits) == 1 else []


def _by_half_of_day(parse: Parse) -> list[Pick]:
    part = day_part(parse.utterance)
    if (
        not part
        or parse.question.asked[0].slot.type != "time"
        or any(t.sure for t in find_times(parse.utterance))
    ):
        return []
    start = parse.words.index(part.split()[0])
    return _only([(time < "12") == is_morning(part) for time in parse.question.listed], start, start + 1)


def _by_month(parse: Parse) -> list[Pick]:
    months = [index for index, word in enumerate(parse.words) if word in MONTHS]
    days = any(word[0].isdigit() and word != "1" for word in parse.words)
    if parse.question.asked[0].slot.type != "date" or days or not months:
        return []
    number = f"-{MONTHS.index(parse.words[months[-1]]) + 1:02}-"
    return _only([number in day for day in parse.question.listed], months[-1], months[-1] + 1)


def _by_month_or_figure(parse: Parse) -> list[Pick]:
    """As in "the February one" and "the one from 2016"."""
    rows, picks = parse.question.listed, []
    for match in DESCRIBED.finditer(parse.utterance.line):
        word = match["before"] or match["after"]
        if word in MONTHS or len(rows) > 1:
            fits = [any(word in _known_by(cell) for cell in row.values()) for row in rows]
            picks += _only(fits, *parse.utterance.place(match))
    return picks


def _known_by(cell: object) -> tuple[str, ...]:
    month = month_of(cell)
    return (month, str(cell)[:4]) if month else (str(cell).removesuffix(".0"),)


def _by_time(parse: Parse) -> list[Pick]:
    """As in "the nine fifteen"."""
    picks = []
    for start, end, readings, sure in find_times(parse.utterance):
        hour = parse.words[start].isdigit() and int(parse.words[start]) > len(parse.question.listed)
        bare = (
            hour and (start == 0 or parse.words[start - 1] in ("the", "at")) and end not in parse.after_number
        )
        if (sure or end - start > 1 or bare) and not {"after", "before", "by"}.intersection(
            parse.before(start, 1)
        ):
            rows = parse.question.listed
            picks += _only(
                [any(str(cell).zfill(5) in readings for cell in row.values()) for row in rows], start, end
            )
    return picks


def _by_name(parse: Parse) -> list[Pick]:
    """By a cell that only one of the rows has, or by a word of its name."""
    rows = parse.question.listed
    cells = _cells(rows)
    wishes = [(start, end) for start, end, each in parse.listed if not any(f.is_name for f in each[0].fields)]
    picks = []
    for start, end, positions in cells.find(parse.words, parse.keys):
        # "Thai" is a new wish, and "the Thai one" a row.
        if any(first <= start and end <= last for first, last in wishes):
            points = (
                len(rows) > 1
                and "the" in parse.before(start, 3)
                and not {"1", "ones"}.isdisjoint(parse.words[end : end + 2])
            )
            points = points or (len(rows) > 1 and parse.before(start, 4)[:2] == ["the", "1"])
        else:
            points = not parse.named.issuperset(range(start, end))
        if points and len(set(positions)) == 1:
            picks.append(Pick(positions[0], start, end))
    if picks or len(rows) == 1 or parse.listed:
        return [each for each in picks if not any(_is_within(each, other) for other in picks)]
    return _by_near_name(parse, cells)


def _is_within(inner: Pick, outer: Pick) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end and inner[1:] != outer[1:]


def _by_near_name(parse: Parse, cells: Index[int]) -> list[Pick]:
    indices = [
        i for i in parse.unexplained()[:6] if len(parse.words[i]) > 4 and parse.words[i] not in ORDINARY
    ]
    neighbours = Neighbours(list(cells.entries) if indices else [])
    for index in indices:
        near = {
            position for key in neighbours.within(parse.keys[index], 1) for _, position in cells.entries[key]
        }
        if len(near) == 1:
            return [Pick(near.pop(), index, index + 1)]
    return []


def _cells(rows: list[Row]) -> Index[int]:
    index: Index[int] = Index()
    for position, row in enumerate(rows, 1):
        texts = texts_of(row)
        names = name_columns(*texts)
        for column in texts if len(rows) > 1 else names:
            words = cell_words(texts[column])
            telling = [word for word in words if len(word) > 2 and word not in ORDINARY and word != "yes"]
            if telling or column in names:
                index.add(words[1:] if words[:1] == ["the"] else words, position)
            if len(words) == 2 and words[0] in CURRENCIES:
                index.add(words[::-1], position)  # "the six pound one"
            for word in telling if (column in names or words[:1] in TITLED) and len(rows) > 1 else ():
                index.add([word], position)
    return index
