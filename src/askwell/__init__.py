"""A dialogue manager that learns when to trust, echo, confirm, ask again or hand over."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from askwell.errors import AskwellError
    from askwell.runtime.agent import Agent, load
    from askwell.runtime.conversation import Conversation
    from askwell.runtime.reply import Reply

__all__ = ["Agent", "AskwellError", "Conversation", "Reply", "load"]

# Imported on first use, so that `askwell --help` does not wait for Numba.
_HOMES = {
    "Agent": "askwell.runtime.agent",
    "AskwellError": "askwell.errors",
    "Conversation": "askwell.runtime.conversation",
    "Reply": "askwell.runtime.reply",
    "load": "askwell.runtime.agent",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'askwell' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
