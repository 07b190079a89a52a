"""Builds the indexes that `kernel.rows` searches."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from askwell.slotfilling.kernel.rows import mark_of
from askwell.slotfilling.kernel.world import EQUAL, NONE
from askwell.slotfilling.priors import Numbers, join

_MARK_BITS, _ENOUGH_BITS = 63, 20


def index_rows(
    goals: NDArray[Any], slots: NDArray[Any], cells: list[Numbers | None]
) -> dict[str, NDArray[Any]]:
    """From each slot's column, if it has one. Also fills in what the goals and slots say of the indexes."""
    columns = {slot: column for slot, column in enumerate(cells) if column is not None}
    orders = {slot: np.argsort(column, kind="stable") for slot, column in columns.items()}
    marks = {slots["goal"][slot]: np.zeros(len(column), np.int64) for slot, column in columns.items()}
    keys, starts, end = [], [], 0
    for slot, column in columns.items():
        spec, goal = slots[slot], goals[slots["goal"][slot]]
        different, places, counts = np.unique(column, return_inverse=True, return_counts=True)
        keys.append([*different, np.inf])
        starts.append(spec["column"] + np.cumsum([0, *counts]))
        spec["keys"] = end, (end := end + len(keys[-1]))
        spec["spread"] = -(counts / len(column) * np.log(counts / len(column))).sum()
        if spec["match"] == EQUAL:
            equal = (slots["goal"] == spec["goal"]) & (slots["match"] == EQUAL) & (slots["column"] != NONE)
            width = min(_MARK_BITS // int(equal.sum()), _ENOUGH_BITS)
            spec["mark_bits"] = bits = (1 << width) - 1 << int(equal[:slot].sum()) * width
            marks[spec["goal"]] |= mark_of(places, bits)
            goal["marked"] |= (len(different) <= 1 << width) << slot - int(goal["slots"]["first"])
    return {
        "cells": join([*columns.values()], np.float64),
        "order": join([*orders.values()], np.int64),  # each column's rows, by their cells
        "marks": join([marks[slots["goal"][slot]][order] for slot, order in orders.items()], np.int64),
        "keys": join(keys, np.float64),
        "starts": join(starts, np.int64),  # of each key's rows, in `order`
    }
