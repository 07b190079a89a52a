"""A live conversation's state as plain data. It holds only the goals that the call has touched."""

import base64
import binascii
import zlib
from typing import Any

import numpy as np

from askwell.engine.loop import NONE, Run
from askwell.errors import AskwellError
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.kernel import world as w

State = dict[str, Any]
VERSION = 1
_LAYOUT = zlib.crc32(repr([(part.names, part.itemsize) for part in (w.NOW, w.GOAL, w.SLOT, w.ACT)]).encode())


def _bytes(array: Any) -> Any:
    return np.asarray(array).reshape(-1).view(np.uint8)


class Saver:
    def __init__(self, encoded: Encoded, call: w.Call, run: Run, model: str) -> None:
        self._call, self._run = call, run
        self._digest = f"{model} {_LAYOUT} {encoded.digest()}"
        self._now, self._goals, self._slots = _bytes(call.now), _bytes(call.goals), _bytes(call.slots)
        self._statements, self._question = _bytes(call.statements["acts"]), _bytes(call.question["acts"])
        self._touched, self._nodes = call.goals["touched"], run.frames["node"]
        goal, slot = w.GOAL.itemsize, w.SLOT.itemsize
        self._parts_of = [
            (self._goals[number * goal : (number + 1) * goal], self._slots[first * slot : end * slot])
            for number, (first, end) in enumerate(encoded.spans)
        ]

    def _parts(self, goals: list[int], statements: int, question: int) -> list[Any]:
        acts = [self._statements[: statements * w.ACT.itemsize], self._question[: question * w.ACT.itemsize]]
        return [self._now, *acts, *(part for goal in goals for part in self._parts_of[goal])]

    def _check(self, shape: list[Any], texts: list[str], memory: bytes) -> int:
        return zlib.crc32(memory, zlib.crc32(f"{shape} {len(texts)}".encode()))

    def save(self, texts: list[str]) -> State:
        counts = int(self._call.statements["count"]), int(self._call.question["count"])
        goals, stack = self._touched.nonzero()[0].tolist(), self._nodes[: self._run.now["depth"]].tolist()
        shape, memory = [stack, goals, *counts], b"".join(self._parts(goals, *counts))
        return {
            "version": VERSION,
            "task": self._digest,
            "texts": texts,
            "shape": shape,
            "memory": base64.b64encode(memory).decode(),
            "check": self._check(shape, texts, memory),
        }

    def load(self, state: State) -> list[str]:
        """Make the call what it was, and return a copy of its texts."""
        try:
            if state["version"] != VERSION:
                raise AskwellError("this conversation was saved by a later askwell.", "Upgrade askwell.")
            if state["task"] != self._digest:
                raise AskwellError(
                    "this conversation began with other slots, values or rows than the task has now.",
                    "Resume it with the task and table that it began with.",
                )
            shape, texts, memory = state["shape"], list(state["texts"]), base64.b64decode(state["memory"])
            if state["check"] != self._check(shape, texts, memory):
                raise ValueError
        except (KeyError, TypeError, ValueError, binascii.Error):
            raise AskwellError("this saved conversation is damaged.", "Start a new one.") from None
        self.clear()
        stack, goals, self._call.statements["count"], self._call.question["count"] = shape
        content, place = np.frombuffer(memory, np.uint8), 0
        for part in self._parts(goals, *shape[2:]):
            part[:] = content[place : place + len(part)]
            place += len(part)
        self._run.now["depth"] = len(stack)
        self._run.frames[: len(stack)] = [(node, NONE) for node in stack]
        return texts

    def clear(self) -> None:
        for goal in self._touched.nonzero()[0].tolist():
            for part in self._parts_of[goal]:
                part[:] = 0
