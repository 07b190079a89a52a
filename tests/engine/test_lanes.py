import numpy as np
import pytest

from askwell.engine.compiling import entry
from askwell.engine.lanes import LANES, gated, load, nonzero, root, store, total
from askwell.engine.memory import new, record
from askwell.engine.sets import members


def sums(rows, factor):
    first, second = load(rows, 0), load(rows, 1)
    store(rows, 2, gated(first * factor + second, second) / (root(first * first) + 1))
    return total(first * second)


@pytest.mark.parametrize("seed", range(5))
def test_compiled_rows_reckon_as_numpy_does(seed):
    rows = np.random.default_rng(seed).standard_normal((4, LANES), np.float32)
    expected = rows.copy()
    assert entry(sums)(rows, 0.3) == pytest.approx(sums(expected, 0.3), abs=1e-5)
    assert rows == pytest.approx(expected, abs=1e-6)
    assert 0 < np.count_nonzero(rows[2]) < LANES


def visit(holder, order):
    for turn, place in enumerate(members(nonzero(holder.numbers))):
        order[turn] = place


@pytest.mark.parametrize("length", [2, 32, 63])
def test_compiled_code_visits_the_numbers_that_are_not_zero_in_order(length):
    compiled, random = entry(visit), np.random.default_rng(length)
    for share in (0, 0.5, 1):
        numbers = random.standard_normal(length) * (random.random(length) < share)
        holder = new(record(numbers=(np.float32, length), after=np.float32), numbers=numbers, after=1)
        for run in (visit, compiled):
            run(holder, order := np.full(length, -1))
            assert order[order >= 0].tolist() == np.flatnonzero(numbers).tolist()
