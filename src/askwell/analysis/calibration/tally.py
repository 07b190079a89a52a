"""Counts how often things happen, and how often they could have."""

from collections import defaultdict
from typing import NamedTuple

FEWEST = 30  # occasions from which a habit is fitted
FEWEST_FOR_ERRORS = 100  # errors are rarer


class Estimate(NamedTuple):
    value: float | bool | None  # None if there were too few occasions
    occasions: int


class Tally:
    def __init__(self) -> None:
        self._counts: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])

    def add(self, name: str, times: float, occasions: float = 1) -> None:
        counts = self._counts[name]
        counts[0] += times
        counts[1] += occasions

    def share(self, name: str, fewest: int = FEWEST) -> Estimate:
        """Half an event is added each way, since a share of exactly 0 or 1 would rule the other case out."""
        times, occasions = self._counts[name]
        value = min(max((times + 0.5) / (occasions + 1), 0.0), 1.0) if occasions >= fewest else None
        return Estimate(value, round(occasions))
