"""Builds the indexes that `kernel.rows` searches."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from askwell.slotfilling.kernel.rows import mark_of
from askwell.slotfilling.kernel.world import EQUAL
from askwell.slotfilling.priors import Numbers, join

_MARK_BITS, _ENOUGH_BITS = 63, 20


def index_rows(slots: NDArray[Any], cells: list[Numbers | None]) -> dict[str, NDArray[Any]]:
    """From each slot's column, if it has one. Also gives each slot its `mark_bits`."""
    columns = {slot: column for slot, column in enumerate(cells) if column is not None}
    orders = {slot: np.argsort(column, kind="stable") for slot, column in columns.items()}
    ordered = {slot: column[orders[slot]] for slot, column in columns.items()}
    marks = {slots["goal"][slot]: np.zeros(len(column), np.int64) for slot, column in columns.items()}
    for goal in marks:
        equal = [slot for slot in columns if slots["goal"][slot] == goal and slots["match"][slot] == EQUAL]
        for place, slot in enumerate(equal):
            width = min(_MARK_BITS // len(equal), _ENOUGH_BITS)
            slots["mark_bits"][slot] = bits = (1 << width) - 1 << place * width
            firsts = slots["column"][slot] + np.searchsorted(ordered[slot], ordered[slot])
            marks[goal][orders[slot]] |= mark_of(firsts, bits)
    return {
        "cells": join([*columns.values()], np.float64),
        "order": join([*orders.values()], np.int64),  # each column's rows, by their cells
        "ordered": join([*ordered.values()], np.float64),
        "marks": join([marks[slots["goal"][slot]][order] for slot, order in orders.items()], np.int64),
    }
