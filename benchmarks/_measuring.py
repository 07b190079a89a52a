"""What several benchmarks measure and print with. It imports nothing heavy: see everything.py."""

import collections
import time
import zlib
from collections.abc import Callable, Iterable, Sequence


def cpu_seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def is_held_out(caller: str) -> bool:
    """Whether a DSTC2 caller is among the third that nothing was written against or fitted to."""
    return zlib.crc32(caller.encode()) % 3 == 0


def calibration_error(pairs: Sequence[tuple[float, bool]]) -> float:
    """The expected calibration error, in ten bins, of probabilities paired with whether each was right."""
    gaps: dict[int, float] = collections.defaultdict(float)
    for probability, right in pairs:
        gaps[min(int(probability * 10), 9)] += probability - right
    return sum(map(abs, gaps.values())) / len(pairs)


def print_markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [header, ["---"] * len(header), *rows]
    print(*(f"| {' | '.join(line)} |" for line in lines), "", sep="\n", flush=True)
