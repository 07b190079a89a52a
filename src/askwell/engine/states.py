"""Gives each state that is met a row, so that learners' tables hold only the states that occur."""

from typing import Any

import numpy as np

from askwell.engine.chance import scramble
from askwell.engine.compiling import compiled, entry, inlined
from askwell.engine.memory import Bundle, new, record
from askwell.errors import AskwellError

MAX_PAIRS = 50_000_000

# Preconditions read only the view, so a state's options are worked out once and kept in its row.
ROW = record(key=int, node=int, allowed=int, advice=int)


class States(Bundle):
    """`rows[:use.count]`, and an index to them. Once `use.frozen`, threads may share it."""


def new_states(size: int, width: int, capacity: int | None = None) -> States:
    """Room for all `size` states, or for `capacity` of them if the rest may go unlearnt."""
    rows = max(1, size if capacity is None else min(size, capacity))
    if rows * width > MAX_PAIRS or size >= 2**63:
        raise AskwellError(
            f"the model has {size:,} states with up to {width} actions each: {size * width:,} pairs, "
            f"where a table holds {MAX_PAIRS:,}.",
            "Let the learner see fewer variables, or split the task into subtasks.",
        )
    return States(
        rows=np.zeros(rows, ROW),
        index=np.zeros(2 << rows.bit_length(), np.int32),
        use=new(record(count=int, frozen=bool, direct=bool), direct=rows == size),
    )


@inlined
def _place(states: States, key: int) -> int:
    """Where the key is in the index, or where it would go. The index holds rows counted from 1."""
    if states.use.direct:  # there is a place for every key
        return key & (len(states.index) - 1)
    last = len(states.index) - 1
    place = scramble(np.uint64(key)) & last
    while states.index[place] and states.rows[states.index[place] - 1].key != key:
        place = (place + 1) & last
    return place


@inlined
def find(states: States, key: int) -> int:
    """The key's row, or -1."""
    return int(states.index[_place(states, key)]) - 1 if states.use.count else -1


@compiled
def add(states: States, key: int, node: int, allowed: int, advice: int) -> int:
    """The new row, or -1 if the table takes no more."""
    number = states.use.count
    if states.use.frozen or number == len(states.rows):
        return -1
    row = states.rows[number]
    row.key, row.node, row.allowed, row.advice = key, node, allowed, advice
    states.use.count = states.index[_place(states, key)] = number + 1
    return number


@entry
def restore(states: States, rows: Any) -> None:
    """Fill an empty table with rows that were saved."""
    for row in rows:
        add(states, row.key, row.node, row.allowed, row.advice)
