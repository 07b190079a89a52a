"""Where askwell keeps things, and how it writes them."""

import os
import shutil
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path

import platformdirs

from askwell.errors import AskwellError

_MOVE_CACHE = "Set ASKWELL_CACHE to a folder that you can write."
_UNUSED_DAYS = 30


def cache_folder() -> Path:
    """The home of compiled code, learnt strategies and speech models."""
    folder = Path(os.environ.get("ASKWELL_CACHE") or platformdirs.user_cache_dir("askwell"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise AskwellError(
            f"the cache folder cannot be made: {error.strerror}.", _MOVE_CACHE, folder
        ) from None
    return folder


def mark_used(folder: Path) -> None:
    """Keep a folder of the cache from `remove_unused`."""
    with suppress(OSError):
        os.utime(folder)


def remove_unused(parent: Path) -> None:
    """Remove the folders that nothing has used lately. Age decides, as other versions may share the cache."""
    oldest = time.time() - _UNUSED_DAYS * 24 * 3600
    for folder in parent.iterdir():
        with suppress(OSError):  # another process may be removing it too
            if folder.stat().st_mtime < oldest:
                shutil.rmtree(folder)


def check_writable(path: Path) -> None:
    """Fail now, rather than after long work, if `write_whole` could not write here."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        fix = _MOVE_CACHE if path.is_relative_to(cache_folder()) else "Choose another folder."
        raise AskwellError(f"this cannot be written: {error.strerror}.", fix, path) from None


def check_not_input(out: Path, *inputs: str | Path | None) -> None:
    """Refuse to write over a file that the same command reads. Names that are no file are passed over."""
    if out.exists() and any(each and Path(each).is_file() and out.samefile(each) for each in inputs):
        raise AskwellError("this would replace a file that is being read.", "Choose another name.", out)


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
