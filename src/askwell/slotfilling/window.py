"""The kernel's records as plain Python numbers. Through NumPy, reading them takes longer than deciding."""

import struct
from collections.abc import Sequence
from itertools import takewhile
from types import SimpleNamespace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from askwell.engine import loop
from askwell.engine.memory import Record
from askwell.slotfilling.kernel import world as w


def memory(records: Any) -> memoryview:
    """The bytes of a record, or of an array of them, to read or overwrite."""
    return np.asarray(records).reshape(-1).view(np.uint8).data


def columns(records: Any) -> Any:
    """For each field of numbers, a sequence over the records, to read or assign."""
    array = np.asarray(records).reshape(-1)
    names = [name for name in array.dtype.names or () if not array.dtype[name].base.names]
    return SimpleNamespace({name: array[name].data for name in names})


def packing(layout: np.dtype[Any], *names: str) -> struct.Struct:
    """Packs and unpacks the numbers of a record, or those of its named fields, in the layout's order."""
    return struct.Struct("=" + _format(layout, names))


def _format(layout: np.dtype[Any], names: Sequence[str] = ()) -> str:
    if layout.subdtype:
        return _format(layout.base) * layout.shape[0]
    if not layout.fields:
        return "q" if layout == np.int64 else layout.char
    parts, end = [], 0
    for name, (kind, start, *_) in layout.fields.items():
        if name in names or not names:
            parts.append(f"{start - end}x{_format(kind)}")
            end = start + kind.itemsize
    return f"{''.join(parts)}{layout.itemsize - end}x"


_ACT = packing(w.ACT)
_CHOICE = packing(loop.STEP, "row", "node", "allowed", "advice", "option")


class Acts:
    """A record of ACTS. Each act is a tuple of the fields of ACT."""

    def __init__(self, acts: Record) -> None:
        self._count, self._memory = columns(acts).count, memory(acts["acts"])

    def __len__(self) -> int:
        return self._count[0]

    def read(self) -> list[tuple[Any, ...]]:
        return list(_ACT.iter_unpack(self.save()))

    def write(self, acts: Sequence[Sequence[Any]]) -> None:
        self.load(b"".join([_ACT.pack(*act) for act in acts]))

    def save(self) -> bytes:
        return self._memory[: self._count[0] * _ACT.size].tobytes()

    def load(self, saved: bytes) -> None:
        self._memory[: len(saved)] = saved
        self._count[0] = len(saved) // _ACT.size


class Window:
    """Onto one call. A lone record has columns of one number: `window.now.today[0]`."""

    def __init__(self, call: w.Call) -> None:
        self.now, self.turn = columns(call.now), columns(call.turn)
        self.goals, self.slots = columns(call.goals), columns(call.slots)
        self.statements, self.question = Acts(call.statements), Acts(call.question)
        self.heard = Acts(call.heard)
        self._slots, self._refused = memory(call.slots), call.refused.data

    def refused(self) -> list[int]:
        return list(takewhile(bool, self._refused))

    def refuse(self, rows: Sequence[int]) -> None:
        for place, row in enumerate((*rows, 0)[: w.MOST_REFUSED]):
            self._refused[place] = row

    def slots_of(self, first: int, end: int) -> bytes:
        return self._slots[first * w.SLOT.itemsize : end * w.SLOT.itemsize].tobytes()


class Progress:
    """Where a run has got to."""

    def __init__(self, run: loop.Run) -> None:
        self.now, self._frames, self._steps = columns(run.now), columns(run.frames), memory(run.steps)

    def stack(self) -> list[int]:
        """The node of each subtask that is running."""
        return self._frames.node[: self.now.depth[0]].tolist()

    def restack(self, nodes: Sequence[int]) -> None:
        self.now.depth[0] = len(nodes)
        for depth, node in enumerate(nodes):
            self._frames.node[depth], self._frames.step[depth] = node, loop.NONE

    def choice(self) -> tuple[int, ...]:
        """The last one: its row, node, allowed options, advice and option."""
        return _CHOICE.unpack_from(self._steps, (self.now.steps[0] - 1) * _CHOICE.size)


# Each is made once, and lasts as long as what it shows.
_windows: WeakKeyDictionary[w.Call, Window] = WeakKeyDictionary()
_progresses: WeakKeyDictionary[loop.Run, Progress] = WeakKeyDictionary()


def window_on(call: w.Call) -> Window:
    return _windows.get(call) or _windows.setdefault(call, Window(call))


def progress_of(run: loop.Run) -> Progress:
    return _progresses.get(run) or _progresses.setdefault(run, Progress(run))
