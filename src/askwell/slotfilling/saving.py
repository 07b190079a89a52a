"""A live conversation's state between turns. It holds only the goals that the call has touched."""

import base64
import binascii
import io
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from askwell.engine.loop import NONE, Run
from askwell.errors import AskwellError
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.telling import Telling
from askwell.task.model import Value

Saved = dict[str, Any]  # a State as JSON
VERSION = 1
_LAYOUT = zlib.crc32(repr([(part.names, part.itemsize) for part in (w.NOW, w.GOAL, w.SLOT, w.ACT)]).encode())


@dataclass(frozen=True)
class State:
    task: str  # a digest of all that the numbers refer to
    texts: list[str]
    stack: list[int]
    now: bytes
    statements: bytes
    question: bytes
    goals: dict[int, tuple[bytes, bytes]]  # each one's own record, and those of its slots
    # Each goal's best guesses, so that the next turn decodes only the goals that it changes.
    values: dict[int, dict[str, Value]] = field(default_factory=dict, compare=False)

    def as_json(self) -> Saved:
        counts = [len(acts) // w.ACT.itemsize for acts in (self.statements, self.question)]
        shape = [self.stack, list(self.goals), *counts]
        memory = b"".join([self.now, self.statements, self.question, *map(b"".join, self.goals.values())])
        return {
            "version": VERSION,
            "task": self.task,
            "texts": self.texts,
            "shape": shape,
            "memory": base64.b64encode(memory).decode(),
            "check": _check(shape, self.texts, memory),
        }


def _check(shape: list[Any], texts: Sequence[str], memory: bytes) -> int:
    return zlib.crc32(memory, zlib.crc32(f"{shape} {len(texts)}".encode()))


def _bytes(array: Any) -> memoryview:
    return np.asarray(array).reshape(-1).view(np.uint8).data


class Saver:
    """Copies conversations into and out of the one call that the kernel runs."""

    def __init__(self, encoded: Encoded, call: w.Call, run: Run, model: str) -> None:
        self._encoded, self._call, self._run = encoded, call, run
        self.digest = f"{model} {_LAYOUT} {encoded.digest()}"
        self._now = _bytes(call.now)
        self._statements, self._question = _bytes(call.statements["acts"]), _bytes(call.question["acts"])
        self._touched, self._nodes = call.goals["touched"], run.frames["node"]
        self._goals = [
            (_bytes(call.goals[number : number + 1]), _bytes(call.slots[first:end]))
            for number, (first, end) in enumerate(encoded.spans)
        ]

    def save(self, texts: list[str], before: State | None = None) -> State:
        """`before` is the same conversation's last state."""
        call, goals, values = self._call, {}, {}
        telling = Telling(self._encoded, call, texts)
        for goal in self._touched.nonzero()[0].tolist():
            own, slots = self._goals[goal]
            goals[goal] = own.tobytes(), slots.tobytes()
            if before and goal in before.values and before.goals[goal] == goals[goal]:
                values[goal] = before.values[goal]
            else:
                values[goal] = telling.goal_values(goal)
        return State(
            self.digest,
            texts,
            self._nodes[: self._run.now["depth"]].tolist(),
            self._now.tobytes(),
            self._statements[: call.statements["count"] * w.ACT.itemsize].tobytes(),
            self._question[: call.question["count"] * w.ACT.itemsize].tobytes(),
            goals,
            values,
        )

    def load(self, given: State | Saved) -> State:
        """Make the call what it was."""
        state = given if isinstance(given, State) else self._read(given)
        self._check_task(state.task)
        for goal in self._touched.nonzero()[0].tolist():
            if goal not in state.goals:
                for part in self._goals[goal]:
                    part[:] = bytes(len(part))
        for goal, content in state.goals.items():
            own, slots = self._goals[goal]
            own[:], slots[:] = content
        self._now[:] = state.now
        self._statements[: len(state.statements)] = state.statements
        self._question[: len(state.question)] = state.question
        self._call.statements["count"] = len(state.statements) // w.ACT.itemsize
        self._call.question["count"] = len(state.question) // w.ACT.itemsize
        self._run.now["depth"] = len(state.stack)
        self._run.frames[: len(state.stack)] = [(node, NONE) for node in state.stack]
        return state

    def _read(self, saved: Saved) -> State:
        try:
            if saved["version"] != VERSION:
                raise AskwellError("this conversation was saved by a later askwell.", "Upgrade askwell.")
            self._check_task(saved["task"])
            shape, texts, memory = saved["shape"], list(saved["texts"]), base64.b64decode(saved["memory"])
            if saved["check"] != _check(shape, texts, memory):
                raise ValueError
        except KeyError, TypeError, ValueError, binascii.Error:
            raise AskwellError("this saved conversation is damaged.", "Start a new one.") from None
        (stack, touched, *counts), take = shape, io.BytesIO(memory).read
        now = take(len(self._now))
        statements, question = (take(count * w.ACT.itemsize) for count in counts)
        goals = {goal: (take(w.GOAL.itemsize), take(len(self._goals[goal][1]))) for goal in touched}
        return State(self.digest, texts, stack, now, statements, question, goals)

    def _check_task(self, digest: str) -> None:
        if digest != self.digest:
            raise AskwellError(
                "this conversation began with other slots, values or rows than the task has now.",
                "Resume it with the task and table that it began with.",
            )
