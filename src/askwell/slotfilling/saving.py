"""A live conversation's state between turns. It holds only the goals that the call has touched."""

import base64
import binascii
import io
import zlib
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Any

from msgspec import Struct

from askwell.engine.loop import Run
from askwell.errors import AskwellError
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.telling import Telling
from askwell.slotfilling.window import memory, progress_of, window_on
from askwell.task.model import Value

Saved = dict[str, Any]  # a State as JSON
VERSION = 1
_LAYOUT = zlib.crc32(repr([(part.names, part.itemsize) for part in (w.NOW, w.GOAL, w.SLOT, w.ACT)]).encode())


class State(Struct, frozen=True):
    task: str  # a digest of all that the numbers refer to
    texts: list[str]
    stack: list[int]
    now: bytes
    statements: bytes
    question: bytes
    goals: dict[int, tuple[bytes, bytes]]  # each one's own record, and those of its slots
    # Each goal's best guesses, so that the next turn decodes only the goals that it changes.
    values: dict[int, dict[str, Value]] = {}

    def as_json(self) -> Saved:
        counts = [len(acts) // w.ACT.itemsize for acts in (self.statements, self.question)]
        shape = [self.stack, list(self.goals), *counts]
        whole = b"".join([self.now, self.statements, self.question, *map(b"".join, self.goals.values())])
        return {
            "version": VERSION,
            "task": self.task,
            "texts": self.texts,
            "shape": shape,
            "memory": base64.b64encode(whole).decode(),
            "check": _check(shape, self.texts, whole),
        }


def _check(shape: list[Any], texts: Sequence[str], whole: bytes) -> int:
    return zlib.crc32(whole, zlib.crc32(f"{shape} {len(texts)}".encode()))


class Saver:
    """Copies conversations into and out of the one call that the kernel runs."""

    def __init__(self, encoded: Encoded, call: w.Call, run: Run, model: str) -> None:
        self.digest = f"{model} {_LAYOUT} {encoded.digest()}"
        self._window, self._progress, self._now = window_on(call), progress_of(run), memory(call.now)
        self._goals = [
            (memory(call.goals[number : number + 1]), memory(call.slots[first:end]))
            for number, (first, end) in enumerate(encoded.spans)
        ]

    def save(self, telling: Telling, before: State | None = None) -> State:
        """`before` is the same conversation's last state."""
        goals, values = {}, {}
        for goal in self._touched():
            own, slots = self._goals[goal]
            goals[goal] = own.tobytes(), slots.tobytes()
            if before and goal in before.values and before.goals[goal] == goals[goal]:
                values[goal] = before.values[goal]
            else:
                values[goal] = telling.goal_values(goal)
        return State(
            self.digest,
            telling.texts,
            self._progress.stack(),
            self._now.tobytes(),
            self._window.statements.save(),
            self._window.question.save(),
            goals,
            values,
        )

    def load(self, given: State | Saved) -> State:
        """Make the call what it was."""
        state = given if isinstance(given, State) else self._read(given)
        self._check_task(state.task)
        for goal in self._touched():
            if goal not in state.goals:
                for part in self._goals[goal]:
                    part[:] = bytes(len(part))
        for goal, content in state.goals.items():
            own, slots = self._goals[goal]
            own[:], slots[:] = content
        self._now[:] = state.now
        self._window.statements.load(state.statements)
        self._window.question.load(state.question)
        self._progress.restack(state.stack)
        return state

    def _touched(self) -> Iterator[int]:
        return compress(range(len(self._goals)), self._window.goals.touched.tolist())

    def _read(self, saved: Saved) -> State:
        try:
            if saved["version"] != VERSION:
                raise AskwellError("this conversation was saved by a later askwell.", "Upgrade askwell.")
            self._check_task(saved["task"])
            shape, texts, whole = saved["shape"], list(saved["texts"]), base64.b64decode(saved["memory"])
            if saved["check"] != _check(shape, texts, whole):
                raise ValueError
        except KeyError, TypeError, ValueError, binascii.Error:
            raise AskwellError("this saved conversation is damaged.", "Start a new one.") from None
        (stack, touched, *counts), take = shape, io.BytesIO(whole).read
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
