import pytest

from askwell.errors import AskwellError
from askwell.task.loading import load_task


@pytest.fixture
def write(tmp_path):
    """Saves a task file, and tables given as name_extension=content."""

    def save(text, **tables):
        for name, content in tables.items():
            data = content if isinstance(content, bytes) else content.encode()
            (tmp_path / name.replace("_", ".")).write_bytes(data)
        (tmp_path / "task.yaml").write_text(text)
        return tmp_path / "task.yaml"

    return save


@pytest.fixture
def load(write):
    return lambda text, **tables: load_task(write(text, **tables))


@pytest.fixture
def refusal(load):
    def attempt(text, **tables):
        with pytest.raises(AskwellError) as caught:
            load(text, **tables)
        return caught.value

    return attempt
