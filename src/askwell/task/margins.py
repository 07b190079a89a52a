"""Tells a sheet's own rows from the rules, totals and notes among and under them."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import Any

from askwell.task.columns import BadCell, read_column
from askwell.task.editions import Edition, since
from askwell.task.model import Slot
from askwell.task.spelling import fold_name
from askwell.task.values import as_text

LONGEST_FOOT = 200  # rows
MOST_NAMESAKES = 10  # rows with Total in their name, past which it is just a name in this table
LONGEST_GROUP = 500  # rows that are added up to tell a full row named Total from a sum

_RULE_MARKS = "-=_+:|*~ \u2013\u2014\u2500"
_RULE = re.compile(f"[{re.escape(_RULE_MARKS)}]+")
_SUMMARY = re.compile(r"(grand |sub[- ]?)totals?:?|totals:?|(total|sum|average)(:| ?\(.*\):?)", re.I)
_TOTAL = re.compile(r"\btotals?\b|^(sum|average)$", re.I)  # which may also be a row's name
_SURE_TOTAL = re.compile(r"\bsub[- ]?totals?\b|^grand totals?$|^totals$|\btotals?:$", re.I)
_NOTE = re.compile(
    r"(notes?|n\.?b\.?|sources?|key|legend|updated) ?:|\(\d+ rows?( affected)?\)|©"
    r"|(last updated|(prepared|generated|exported|printed) (by|on))\b",
    re.I,
)
_MARKED = re.compile(r"[*†‡].*|# .*|.*:|\(.*\)")

# A doubt's cause, to follow the row's first cell, and its fix.
type Doubt = tuple[str, str]
_TAKEN_FOR_NOTE = (
    "is left out as a note.",
    'If it is a row, fill its other cells, with - where nothing is known. If not, start it with "Note:".',
)
_TAKEN_FOR_TOTAL = (
    "is left out as a summary of the rows above.",
    "If it is a row, move it up. If not, put a colon after this word.",
)
_TAKEN_FOR_SUM = (
    "is left out as a sum of the rows above.",
    'If it is a row, move it to the top. If not, write "Total:" in its first cell.',
)
_MAYBE_SUM = (
    "is read as a row, but may be a sum of the rows above.",
    'If it is a row, move it to the top. If not, write "Total:" in its first cell.',
)
_TAKEN_FOR_ROW = (
    "is read as a row, but may be a heading or a note.",
    "If it is a row, fill its other cells, with - where nothing is known. If not, remove it.",
)


class Sheet:
    """`filled` are the places of the rows that are not empty, from the header on."""

    def __init__(self, rows: Sequence[Sequence[Any]], filled: Sequence[int]) -> None:
        self.rows, self.header = rows, rows[filled[0]]
        self.width = len(self.texts(filled[0]))
        self._first = next((place for place, cell in enumerate(self.header) if as_text(cell)), 0)
        odd = self._odd_rows(filled[1:]) if since(Edition.V0_5) else set()
        names = list(map(fold_name, self.texts(filled[0])))
        repeats = {at for at in odd if self._repeats(at, names)}
        self.body = [at for at in filled[1:] if rows[at] != self.header and at not in repeats]
        self.kept: list[int] = []
        self.doubts: dict[int, Doubt] = {}
        self._namesakes = 0
        self._group = 0  # where in `kept` the rows start that a subtotal would add up

        end = len(self.body)
        while end > max(1, len(self.body) - LONGEST_FOOT) and self._may_end(self.body[end - 1]):
            end -= 1
        for at in self.body[:end]:
            # Counting spares the full rows of a large table a closer look.
            stays = (self.kept and len(rows[at]) - rows[at].count("") >= self.width) or self._is_inner_row(at)
            if stays and (at not in odd or self._stays(at, last=at == self.body[end - 1])):
                self.kept.append(at)
        spacing = usual_spacing(filled)
        apart = False
        for above, at in pairwise(self.body[end - 1 :]):
            apart = apart or at - above > spacing
            if self._is_last_row(at, apart) and (at not in odd or self._stays(at, last=True)):
                self.kept.append(at)

    def texts(self, at: int) -> list[str]:
        return texts_in(self.rows[at])

    def _repeats(self, at: int, names: list[str]) -> bool:
        start = str(self.rows[at][self._first]).lower()
        return ("total" in start) == ("total" in "".join(names[:1])) and names == list(
            map(fold_name, self.texts(at))
        )

    def _odd_rows(self, places: Sequence[int]) -> set[int]:
        """Those that start as a total, a rule or the header does, and so need a look even when full."""
        rows, first = self.rows, self._first
        starts = ("", str(self.header[first]).lower().strip(_RULE_MARKS))
        return {
            at
            for at in places
            if len(row := rows[at]) > first
            and (text := str(row[first]).lower())
            and ("total" in text or text.strip(_RULE_MARKS) in starts)
        }

    def _stays(self, at: int, last: bool) -> bool:
        label = self._cell(at, self._first)
        if self._namesakes > MOST_NAMESAKES and not (last or _SURE_TOTAL.search(label) or _is_rule([label])):
            return True
        texts = self.texts(at)
        if len(texts) < 2:
            return True
        if self._is_total(at, texts, last):
            self._group = len(self.kept)
            return False
        return not _is_rule(texts)

    def _is_total(self, at: int, texts: Sequence[str], last: bool) -> bool:
        """For a row that is full or has words. Total may be a name, so its figures must bear it out."""
        sure = _SURE_TOTAL.search(texts[0])
        if not sure and not _TOTAL.search(texts[0]):
            return False
        worded = not _is_labelled(texts, bool)
        if sure and (not worded or texts[0].endswith(":")):
            return True
        group = self.kept[self._group :] if len(self.kept) - self._group <= LONGEST_GROUP else []
        sums = self._sums(at, group)
        if last and not any(sums):
            group, sums = self.kept, self._sums(at, self.kept)
        if sure and any(sums):
            return True
        if sums and all(sums) and (not worded or self._has_gap(at, group)):
            if worded or len(sums) == 1 or not _TOTAL.fullmatch(texts[0]):
                self.doubts[at] = _TAKEN_FOR_SUM
            return True
        if sure or any(sums):
            self.doubts[at] = _MAYBE_SUM
        self._namesakes += 1
        return False

    def _has_gap(self, at: int, group: Sequence[int]) -> bool:
        """Whether the row leaves a cell empty that all of the group fill."""
        empty = (place for place in range(len(self.header)) if not self._cell(at, place))
        return any(all(self._cell(row, place) for row in group) for place in empty)

    def _is_inner_row(self, at: int) -> bool:
        texts = self.texts(at)
        if _is_rule(texts):
            return False
        if _is_labelled(texts, _SUMMARY.fullmatch) and "total" in texts[0].lower():
            self._group = len(self.kept)
            return False
        if _is_labelled(texts, _TOTAL.search):
            group, self._group = self.kept[self._group :], len(self.kept)
            return not any(self._sums(at, group))
        if len(texts) == 1 and self.width > 2:
            self.doubts[at] = _TAKEN_FOR_ROW
        return True

    def _may_end(self, at: int) -> bool:
        texts = self.texts(at)
        return (
            _is_rule(texts)
            or _is_labelled(texts, _SUMMARY.fullmatch)
            or _is_labelled(texts, _TOTAL.search)
            or self._is_unnamed_figures(at)
            or self._starts(at, _NOTE.match)
            or self._is_thin(at)
        )

    def _is_last_row(self, at: int, apart: bool) -> bool:
        """One sign of a note leaves a row out with a warning. It takes two to do so without."""
        texts = self.texts(at)
        if _is_rule(texts) or _is_labelled(texts, _SUMMARY.fullmatch) or self._starts(at, _NOTE.match):
            return False
        if _is_labelled(texts, _TOTAL.search) or self._is_unnamed_figures(at):
            for group in (self.kept[self._group :], self.kept):
                if any(sums := self._sums(at, group)):
                    like_a_row = not self._has_gap(at, group)
                    if like_a_row and (self._is_unnamed_figures(at) or not all(sums)):
                        self.doubts[at] = _TAKEN_FOR_SUM
                    return False
            if _TOTAL.fullmatch(texts[0]):
                counts = str(len(self.kept)) in texts
                if len(texts) >= self.width or not (counts or texts[0].lower() == "average"):
                    self.doubts[at] = _TAKEN_FOR_TOTAL
                return False
        if not self._is_thin(at):
            return True
        signs = apart + self._starts(at, _MARKED.fullmatch) + self._is_sentence(texts[0]) - (len(texts) > 1)
        if signs < 2:
            self.doubts[at] = _TAKEN_FOR_NOTE if signs == 1 else _TAKEN_FOR_ROW
        return signs < 1

    def _starts(self, at: int, match: Callable[[str], object]) -> bool:
        """A start that the top row has too is the table's own style."""
        row, top = (bool(match("".join(self.texts(each)[:1]))) for each in (at, self.body[0]))
        return row and not top

    def _is_thin(self, at: int) -> bool:
        count = len(self.texts(at))
        return count < self.width and (count == 1 or self._starts(at, _MARKED.fullmatch))

    def _is_unnamed_figures(self, at: int) -> bool:
        return not self._cell(at, self._first) and all(map(_has_digit, self.texts(at)))

    def _is_sentence(self, text: str) -> bool:
        return len(text.split()) > self._most_words and bool(re.search(r" [a-z]{4}|\.$", text))

    @cached_property
    def _most_words(self) -> int:
        return max([2, *(len(text.split()) for at in self.kept[:1000] for text in self.texts(at)[:1])])

    def _cell(self, at: int, place: int) -> str:
        return as_text(self.rows[at][place]) if place < len(self.rows[at]) else ""

    def _sums(self, at: int, group: Sequence[int]) -> list[bool]:
        """Whether each figure in the row is the sum of its column. "North Total" may stand under one row."""
        if len(group) < 2 and not self.texts(at)[0].lower().endswith(" total"):
            return []
        figures = (place for place in range(len(self.rows[at])) if _has_digit(self._cell(at, place)))
        return [_is_sum([self._cell(row, place) for row in (at, *group)]) for place in figures]


def _is_sum(texts: Sequence[str]) -> bool:
    """Whether the first is the sum of the others."""
    with suppress(BadCell):
        read = read_column(Slot("", "", "number"), list(set(texts)))
        total, *parts = (float(read[text] or 0) for text in texts)
        return bool(total) and math.isclose(total, sum(parts))
    return False


def usual_spacing(filled: Sequence[int]) -> int:
    """Some files have an empty row after each of their own."""
    return min((b - a for a, b in pairwise(filled[:4])), default=1)


def rows_before_0_3(rows: Sequence[Sequence[Any]], filled: Sequence[int]) -> list[int]:
    """Those releases left out only a closing total or rule, and lone cells after an empty row."""
    end = len(filled)
    for place in range(len(filled) - 1, 1, -1):
        texts = texts_in(rows[filled[place]])
        worded = sum(any(map(str.isalpha, text)) for text in texts)
        total = worded == 1 and re.fullmatch(r"(grand )?totals?:?", texts[0], re.I)
        if total or not any(map(str.isalnum, "".join(texts))):
            end = place
        elif len(texts) > 1 or len(texts_in(rows[filled[0]])) == 1:
            break
        elif filled[place] - filled[place - 1] > 1:
            end = place
    return [at for at in filled[1:end] if rows[at] != rows[filled[0]]]


def texts_in(row: Sequence[Any]) -> list[str]:
    return [text for cell in row if cell != "" and (text := as_text(cell))]


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_rule(texts: Sequence[str]) -> bool:
    return all(map(_RULE.fullmatch, texts)) or (texts == ["```"] and since(Edition.V0_4))


def _is_labelled(texts: Sequence[str], label: Callable[[str], object]) -> bool:
    """Whether the row is this label and then only figures."""
    return bool(label(texts[0])) and all(_has_digit(text) or _RULE.fullmatch(text) for text in texts[1:])
