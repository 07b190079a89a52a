"""Random streams (SplitMix64). A stream is a record, so it is saved and copied with the state it is in."""

from typing import Any

import numpy as np

from askwell.engine.compiling import compiled, inlined
from askwell.engine.memory import Record, record

STREAM = record(position=np.uint64)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inlined
def scramble(bits: np.uint64) -> int:
    """63 bits that look random."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(1)))


@compiled
def derive(seed: int, branch: int) -> int:
    """A new seed. Neighbouring seeds and branches give unrelated ones."""
    return scramble(np.uint64(scramble(np.uint64(seed) + _GOLDEN)) + np.uint64(branch))


@compiled
def reseed(stream: Record, seed: int, branch: int) -> None:
    stream.position = np.uint64(derive(seed, branch))


@inlined
def uniform(stream: Record) -> float:
    stream.position += _GOLDEN
    return (scramble(stream.position) >> 10) * 2.0**-53


@inlined
def chance(stream: Record, probability: float) -> bool:
    return uniform(stream) < probability


@inlined
def below(stream: Record, limit: int) -> int:
    return int(uniform(stream) * limit)


@inlined
def weighted(stream: Record, totals: Any, first: int, count: int) -> int:
    """Draw from 0 to count - 1, where `totals[first:first + count]` are running sums that end at 1."""
    draw = uniform(stream)
    low, high = 0, count - 1
    while low < high:
        middle = (low + high) >> 1
        if totals[first + middle] > draw:
            high = middle
        else:
            low = middle + 1
    return low
