"""The errors that users are meant to read."""

import difflib
import importlib
import logging
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

_NO_BUILD_AFTER_3_14 = ("speech", "pipecat")  # of onnxruntime


class AskwellError(Exception):
    """Something that the user can put right: where it is, its cause, and the fix."""

    def __init__(
        self, cause: str, fix: str = "", file: str | Path | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause, fix, file, line)
        self.cause, self.fix, self.file, self.line = cause, fix, file, line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        return (f"{place}: " if place else "") + self.cause + (f"\n{self.fix}" if self.fix else "")


def suggest(word: str, choices: Iterable[str]) -> str:
    """A fix for a name that does not exist: the nearest real one, or else some of them."""
    names = list(choices)
    if nearest := difflib.get_close_matches(word, names, n=1):
        return f"Did you mean {nearest[0]}?"
    return f"Use one of: {', '.join(names[:12])}{', ...' if len(names) > 12 else ''}." if names else ""


def warn(doubts: Iterable[AskwellError]) -> None:
    for doubt in doubts:
        logging.getLogger("askwell").warning("%s", doubt)


def require(module: str, extra: str) -> ModuleType:
    """Import a library that comes with an extra, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        python = " That extra needs Python 3.14." if extra in _NO_BUILD_AFTER_3_14 else ""
        raise AskwellError(
            f"this needs the {extra} extra, and {error.name} is not installed.{python}",
            f'In your copy of askwell, run: pip install ".[{extra}]"',
        ) from error
