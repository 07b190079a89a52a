"""Dialogue acts. They are plain JSON objects, so that they cross every interface unchanged."""

from typing import Any, NamedTuple

Act = dict[str, Any]

QUESTIONS = frozenset({"request", "confirm", "select", "which", "relax", "propose", "menu", "offer"})


class Reading(NamedTuple):
    """One way to understand a turn. A turn is a list of these, best first.

    `confidence` is a probability; None, 0 and 1 in a lone reading all mean "no information". An act
    may have a `confidence` of its own, which multiplies the reading's.

    Besides `slot` and `value`, an `inform` may say that it is unsure:
    - `"near": true`: a fuzzy match, which is confirmed before it is used;
    - `slots` in place of `slot`: the value fits each of them, and the agent asks which;
    - `values` in place of `value`: two readings of the words, and the agent asks which;
    - `partial` in place of `value`: the first digits of a longer string.
    """

    acts: list[Act]
    confidence: float | None = None
