"""Picking one of the things that the agent has just listed: rows, values, slots or goals."""

import re

from askwell.language.english.dates import MONTHS
from askwell.language.english.numerals import ordinal
from askwell.language.english.times import day_part, find_times, is_morning
from askwell.language.english.utterance import words_of
from askwell.language.english.words import EVERYDAY, FRAME
from askwell.language.parsing.index import Index, Neighbours
from askwell.language.parsing.parse import Parse, Question
from askwell.task.acts import Act

LISTS = {"offer": "rows", "select": "values", "which": "slots", "menu": "goals"}
AFTER_POSITION = FRAME | {
    "",
    "1",
    "option",
    "choice",
    "please",
    "sounds",
    "looks",
    "thanks",
    "thank",
    "works",
    "seems",
}
MAX_CELL = 80


def listed(question: Question) -> list:
    return question.act.get(LISTS.get(question.kind, ""), [])


def picked(question: Question, position: int) -> Act:
    """The act that picks the thing at this position, counting from 1."""
    if question.kind == "offer":
        return {"act": "choose", "value": position}
    item = listed(question)[position - 1]
    if question.kind == "menu":
        return {"act": "want", "goal": item}
    if question.kind == "select":
        return question.asked[0].act("inform", value=item)
    field = question.asked[position - 1]
    return field.act("inform", value=question.act["value"]) if "value" in question.act else field.act("deny")


def pick(parse: Parse) -> list[Act]:
    """The pick, if there is one, whose words are then taken."""
    question = parse.question
    if not listed(question):
        return []
    found = _by_position(parse)
    if question.kind == "offer":
        found = _by_time(parse) or found or _by_name(parse)
    elif question.kind == "select":
        found = found or _by_half_of_day(parse) or _by_month(parse)
    if not found:
        return []
    position, start, end = found
    parse.take(start, end + (parse.utterance.word(end) == "1"))
    if parse.negator(start) is None:
        return [picked(question, position)]
    if question.kind == "select":
        return [picked(question, position) | {"act": "deny"}]
    return [{"act": "deny"}] if question.kind == "offer" else []


def _by_position(parse: Parse) -> tuple[int, int, int] | None:
    question, word = parse.question, parse.utterance.word
    count = len(listed(question))
    kind = question.asked[0].slot.type if question.kind == "select" else ""
    numeric = kind in ("number", "time", "date", "digits") or (kind and question.asked[0].counts)
    places = {
        "last": count,
        "latter": count,
        "final": count,
        "former": 1,
        "top": 1,
        "middle": 2 * (count == 3),
    }
    if kind in ("time", "date"):
        order = sorted(range(1, count + 1), key=lambda position: listed(question)[position - 1])
        places |= {"earlier": order[0], "later": order[-1]}
    values = {index for start, end, each in parse.listed for index in range(start, end) if not each[0].common}
    found = []
    for index, said in enumerate(parse.words):
        if index in values or (parse.utterance.joined(index + 1) and word(index + 1) not in AFTER_POSITION):
            continue
        position = ordinal(said) or places.get(said)
        if position and (
            word(index - 1) in ("on", "a") or (word(index + 1) == "of" and word(index + 2) not in FRAME)
        ):
            continue
        if kind == "date" and word(index + 1) not in ("1", "option"):
            days = {
                int(str(day)[-2:]): place
                for place, day in enumerate(listed(question), 1)
                if str(day)[-2:].isdigit()
            }
            position = days.get(ordinal(said) or 0, position)
        if said.isdecimal() and len(said) == 1:
            bare = not numeric and {"please", "the", "ok", "yes"}.issuperset(
                parse.words[:index] + parse.words[index + 1 :]
            )
            position = int(said) if bare or word(index - 1) in ("number", "option", "choice") else None
            if said == "1" and word(index - 1) == "the":
                continue
        if position and position <= count and word(index + 2) != "all":
            start = index - (word(index - 1) in ("number", "option", "choice", "the"))
            found.append((parse.negator(start) is None, (position, start, index + 1)))
    return max(reversed(found), key=lambda each: each[0])[1] if found else None


def _by_half_of_day(parse: Parse) -> tuple[int, int, int] | None:
    part = day_part(parse.utterance)
    if not part or parse.question.asked[0].slot.type != "time" or any(find_times(parse.utterance)):
        return None
    fitting = [
        place for place, time in enumerate(listed(parse.question), 1) if (time < "12") == is_morning(part)
    ]
    start = parse.words.index(part.split()[0])
    return (fitting[0], start, start + 1) if len(fitting) == 1 else None


def _by_month(parse: Parse) -> tuple[int, int, int] | None:
    if parse.question.asked[0].slot.type != "date" or re.search(r"\d(?!\b)|[2-9]", parse.utterance.line):
        return None
    months = [MONTHS[int(day[5:7]) - 1] if day[5:7].isdecimal() else "" for day in listed(parse.question)]
    for index, word in enumerate(parse.words):
        if months.count(word) == 1:
            return months.index(word) + 1, index, index + 1
    return None


def _by_time(parse: Parse) -> tuple[int, int, int] | None:
    """ "The nine fifteen"."""
    for start, end, readings, sure in find_times(parse.utterance):
        if (sure or end - start > 1) and parse.utterance.word(start - 1) not in ("after", "before", "by"):
            rows = [
                position
                for position, row in enumerate(listed(parse.question), 1)
                if any(isinstance(cell, str) and cell.zfill(5) in readings for cell in row.values())
            ]
            if len(rows) == 1:
                return rows[0], start, end
    return None


def _by_name(parse: Parse) -> tuple[int, int, int] | None:
    """By a cell that only one of the rows has, or by a word of its name."""
    rows = listed(parse.question)
    cells = _cells(parse.question)
    preferences = [
        (start, end) for start, end, each in parse.listed if not any(f.is_name for f in each[0].fields)
    ]
    found = []
    for start, end, positions in cells.find(parse.words, parse.keys):
        # "Thai" is a new preference, and "the Thai one" a row.
        preference = any(first <= start and end <= last for first, last in preferences)
        points = len(rows) > 1 and "the" in parse.words[max(0, start - 3) : start] and "1" in parse.words
        if len(set(positions)) == 1 and (
            points if preference else not parse.named.issuperset(range(start, end))
        ):
            found.append((parse.negator(start) is None, end - start, (positions[0], start, end)))
    if found:
        return max(found)[2]
    neighbours = Neighbours(list(cells.entries))
    for index in parse.unexplained()[:6] if len(rows) > 1 and not parse.listed else ():
        if len(parse.words[index]) > 4 and parse.words[index] not in EVERYDAY:
            near = {
                position
                for key in neighbours.within(parse.keys[index], 1)
                for _, position in cells.entries[key]
            }
            if len(near) == 1:
                return near.pop(), index, index + 1
    return None


def _cells(question: Question) -> Index[int]:
    index: Index[int] = Index()
    for position, row in enumerate(listed(question), 1):
        texts = {
            column: cell for column, cell in row.items() if isinstance(cell, str) and len(cell) <= MAX_CELL
        }
        names = [column for column in texts if re.search("name|title", column.lower())] or list(texts)[:1]
        for column, cell in texts.items():
            words = words_of(cell)
            words = words[1:] if words[:1] == ["the"] else words
            if (
                any(len(word) > 2 and word not in FRAME | EVERYDAY | {"yes"} for word in words)
                or column in names
            ):
                index.add(words, position)
            for word in words if column in names else ():
                if len(word) > 2 and word not in FRAME and word not in EVERYDAY:
                    index.add([word], position)
    return index
