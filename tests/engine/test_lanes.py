import numpy as np
import pytest

from askwell.engine.compiling import entry
from askwell.engine.lanes import LANES, gated, load, root, store, total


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
