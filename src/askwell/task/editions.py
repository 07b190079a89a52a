"""The ways in which releases have read tables.

A saved conversation refers to rows and values by number, so it needs its table as it was read then.
A change that gives other rows or values for a table that used to load goes under `since`, with the edition
of the next release.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import IntEnum


class Edition(IntEnum):
    V0_1 = 1
    V0_2 = 2
    V0_3 = 3
    V0_4 = 4
    V0_5 = 5


LATEST = max(Edition)
EARLIER = sorted(Edition, reverse=True)[1:]

_in_use = ContextVar("edition", default=LATEST)


def since(edition: Edition) -> bool:
    return _in_use.get() >= edition


@contextmanager
def reading_as(edition: Edition) -> Iterator[None]:
    with _in_use.set(edition):
        yield
