"""What several benchmarks measure with."""

import time
import zlib
from collections.abc import Callable


def cpu_seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def is_held_out(caller: str) -> bool:
    """Whether a DSTC2 caller is among the third that nothing was written against or fitted to."""
    return zlib.crc32(caller.encode()) % 3 == 0
