"""Invented flights and travellers for Heeman's task, since the paper describes neither."""

import itertools
from dataclasses import dataclass

import numpy as np

from askwell.models import compiled

PARAMETERS = ("origin", "destination", "departure", "airline", "stops")
ORIGIN, DESTINATION, DEPARTURE, AIRLINE, STOPS = range(5)
_SEED = 2007


@dataclass(frozen=True)
class Database:
    flights: int = 14_000
    cities: int = 12  # the nth is as popular as 1 / sqrt(n)
    hours: int = 16  # of departure, all as popular
    airlines: int = 8  # the nth is as popular as 1 / n
    stops: tuple[float, ...] = (0.5, 0.35, 0.15)
    flexible: tuple[float, ...] = (0.05, 0.05, 0.5, 0.7, 0.7)  # the share of users, for each parameter

    def arrays(self) -> dict[str, np.ndarray]:
        """The model's data. Values count from 1, and `counts` has the flights for each query, 0 being any."""
        cities = 1 / np.sqrt(np.arange(1, self.cities + 1))
        weights = [
            cities,
            cities,
            np.ones(self.hours),
            1 / np.arange(1, self.airlines + 1),
            np.array(self.stops),
        ]
        shares = [each / each.sum() for each in weights]
        joint = np.einsum("a,b,c,d,e,ab->abcde", *shares, 1 - np.eye(self.cities))
        drawn = np.random.default_rng(_SEED).multinomial(self.flights, joint.ravel() / joint.sum())
        counts = drawn.reshape(joint.shape)
        for axis in range(len(PARAMETERS)):
            counts = np.concatenate([counts.sum(axis, keepdims=True), counts], axis)
        return {
            "counts": counts.astype(np.int32),
            "totals": np.concatenate([np.cumsum(each) for each in shares]),
            "starts": np.array([0, *itertools.accumulate(map(len, shares))]),
            "flexible": np.array(self.flexible),
        }


@compiled
def count(counts: np.ndarray, values: np.ndarray, query: int) -> int:
    """How many flights have these values, on the parameters that have a bit in `query`."""
    return counts[
        values[ORIGIN] * (query >> ORIGIN & 1),
        values[DESTINATION] * (query >> DESTINATION & 1),
        values[DEPARTURE] * (query >> DEPARTURE & 1),
        values[AIRLINE] * (query >> AIRLINE & 1),
        values[STOPS] * (query >> STOPS & 1),
    ]
