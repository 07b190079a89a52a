"""The compiler's switches, and the cache of compiled code."""

import os
import shutil
import time

import numpy as np
import pytest

from askwell.engine import compiling
from askwell.engine.sets import size
from askwell.engine.states import ROW, new_states, restore

pytestmark = pytest.mark.skipif(not compiling.ENABLED, reason="nothing is compiled")


def age(folder, days):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "code.nbc").touch()
    os.utime(folder, (time.time() - days * 24 * 3600,) * 2)
    return folder


@pytest.fixture
def compiled(tmp_path, monkeypatch):
    monkeypatch.setenv("ASKWELL_CACHE", str(tmp_path))
    return tmp_path / "compiled"


def test_compiling_removes_only_code_that_has_long_been_unused(compiled):
    stale, other_version = age(compiled / "stale", 31), age(compiled / "other", 29)
    assert compiling.entry(size)(0b1011) == 3
    assert not stale.exists()
    assert (other_version / "code.nbc").exists()


def test_old_code_that_is_still_loaded_is_kept(compiled):
    compiling.entry(size)(1)
    (own,) = compiled.iterdir()
    age(own, 400)
    loaded = compiling.entry(size)
    assert loaded(0b11) == 2 and loaded.stats.cache_hits
    compiling.remove_unused(compiled)
    assert own.exists()


def test_code_that_another_process_removed_is_compiled_again(compiled):
    compiling.entry(size)(1)
    waiting = compiling.entry(size)
    shutil.rmtree(compiled)
    assert waiting(0b111) == 3
    assert any(compiled.iterdir())


def test_users_functions_keep_their_negative_indices():
    restore(new_states(4, 1), np.zeros(0, ROW))  # one of askwell's own, which has none
    assert compiling.entry(lambda numbers, place: numbers[place])(np.arange(5), -2) == 3
