import json

import numpy as np
import pytest

from askwell.runtime import plain


@pytest.mark.parametrize("value", ["café 🙂", "\ud83d", "\x00", 10**30, 0.1, np.float64(0.5), None])
def test_whatever_a_turn_may_hold_comes_back_the_same(value):
    data = {"turns": [{"value": value}]}
    text, copy = plain.dump(data), plain.copied(data)
    assert text.isascii() and plain.load(text) == json.loads(text) == copy == data
    copy["turns"][0].clear()
    assert data == {"turns": [{"value": value}]}
