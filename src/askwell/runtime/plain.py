"""Plain data: copied, and to and from JSON. msgspec is several times quicker than the standard library,
which takes over for what msgspec refuses, such as half of a surrogate pair in a caller's text."""

import copy
import json
from typing import Any

import msgspec


def copied[Data](data: Data) -> Data:
    try:
        return msgspec.to_builtins(data)
    except TypeError:
        return copy.deepcopy(data)


def dump(data: object) -> str:
    """In ASCII, which any file or database can hold."""
    try:
        return msgspec.json.encode(data).decode("ascii")
    except TypeError, UnicodeError:
        return json.dumps(copied(data), separators=(",", ":"))


def load(text: str | bytes) -> Any:
    try:
        return msgspec.json.decode(text)
    except ValueError:
        return json.loads(text)
