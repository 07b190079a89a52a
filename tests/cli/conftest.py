import os

import pytest

from askwell.files import cache_folder


@pytest.fixture
def empty_shelf(tmp_path):
    """An environment with no learnt strategies, which still shares the compiled code."""
    (compiled := cache_folder() / "compiled").mkdir(parents=True, exist_ok=True)
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / "compiled").symlink_to(compiled)
    return os.environ | {"ASKWELL_CACHE": str(tmp_path / "cache")}
