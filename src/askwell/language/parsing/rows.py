"""What the rows of a table are called."""

import re
from collections.abc import Iterator
from functools import lru_cache

from askwell.language.english.utterance import words_of
from askwell.task.model import Goal, Row
from askwell.task.spelling import fold

MAX_CELL = 80  # characters; nobody picks a row by a longer one
MAX_ROWS = 20_000  # of a longer table, only the rows that were offered are known by name
MAX_NAME = 6  # words
NAMING = re.compile("name|title", re.IGNORECASE)
UNSPOKEN = re.compile(r"^the |\W")

# The same few rows come up turn after turn.
cell_words = lru_cache(maxsize=4096)(words_of)


def texts_of(row: Row) -> dict[str, str]:
    return {column: cell for column, cell in row.items() if isinstance(cell, str) and len(cell) <= MAX_CELL}


@lru_cache(maxsize=256)
def name_columns(*columns: str) -> tuple[str, ...]:
    return tuple(filter(NAMING.search, columns)) or columns[:1]


class RowNames:
    """The full names in a goal's table, and the nouns for one of its rows: "restaurant", "boat"."""

    def __init__(self, goal: Goal) -> None:
        self._rows = goal.table.rows if goal.table else ()
        named = name_columns(*texts_of(self._rows[0])) if self._rows else ()
        # A slot's value is a wish, and names no one row.
        columns = [each for each in named if all(slot.column != each for slot in goal.slots)]
        self.nouns = {word for name in (goal.label, *columns) for word in words_of(name)}
        self.nouns -= {word for slot in goal.slots for word in words_of(slot.label)} | {"name", "number"}
        self._numbers: dict[str, int] = {}
        for number, row in enumerate(self._rows if len(self._rows) <= MAX_ROWS else ()):
            for column in columns:
                self._numbers.setdefault(UNSPOKEN.sub("", fold(str(row[column] or ""))), number)

    def find(self, words: list[str]) -> Iterator[tuple[int, int, Row]]:
        for start in range(len(words)):
            key = ""
            for end, word in enumerate(words[start : start + MAX_NAME], start + 1):
                key += word
                if key in self._numbers:
                    yield start, end, self._rows[self._numbers[key]]
