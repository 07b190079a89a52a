"""Random streams (SplitMix64). A stream is a record, so it is saved and copied with the state it is in."""

from typing import Any

import numpy as np

from askwell.engine.compiling import compiled, inlined
from askwell.engine.memory import Record, record
from askwell.engine.sets import lowest, size

STREAM = record(position=np.uint64)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inlined
def _mix(bits: np.uint64) -> np.uint64:
    """The high bits look random."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    return (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)


@inlined
def scramble(bits: np.uint64) -> int:
    """63 bits that look random."""
    bits = _mix(bits)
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
    return int(np.int64(_mix(stream.position) >> np.uint64(11))) * 2.0**-53


@inlined
def chance(stream: Record, probability: float) -> bool:
    return uniform(stream) < probability


@inlined
def below(stream: Record, limit: int) -> int:
    return int(uniform(stream) * limit)


@inlined
def count_up_to(ordered: Any, first: int, count: int, limit: float, inclusive: bool) -> int:
    """How many of `ordered[first:first + count]` are below the limit, without unpredictable branches."""
    found = 0
    while count:
        half = (count + 1) >> 1
        item = ordered[first + found + half - 1]
        found += half & -int(item <= limit if inclusive else item < limit)
        count -= half
    return found


@inlined
def weighted(stream: Record, totals: Any, first: int, count: int) -> int:
    """Draw from 0 to count - 1, where `totals[first:first + count]` are running sums that end at 1."""
    return count_up_to(totals, first, count - 1, uniform(stream), True)


@inlined
def any_bit(stream: Record, bits: int) -> int:
    """The place of one of the bits that are set."""
    for _ in range(below(stream, size(bits))):
        bits &= bits - 1
    return lowest(bits)
