"""Where askwell keeps things, and how it writes them."""

import os
import uuid
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """The home of compiled code, learnt strategies and speech models."""
    return Path(os.environ.get("ASKWELL_CACHE") or platformdirs.user_cache_dir("askwell"))


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that an interruption leaves the earlier one as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        with draft.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
