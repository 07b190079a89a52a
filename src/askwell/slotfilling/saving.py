"""A live conversation's state between turns. It holds only the goals that the call has touched."""

import base64
import io
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import compress
from typing import Any

from msgspec import Struct

from askwell.engine.loop import Run
from askwell.errors import AskwellError
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.telling import Telling
from askwell.slotfilling.window import memory, packing, progress_of, window_on
from askwell.task.model import Task, Value

Saved = dict[str, Any]  # a State as JSON
VERSION = 1
_AS_BEGUN = "Resume it with the task and table that it began with."
_LAYOUT = zlib.crc32(repr([(part.names, part.itemsize) for part in (w.NOW, w.GOAL, w.SLOT, w.ACT)]).encode())
_OFFERED = packing(w.GOAL, "offered", "offers")


class State(Struct, frozen=True):
    task: str  # a digest of all that the numbers refer to
    texts: list[str]
    stack: list[int]
    now: bytes
    statements: bytes
    question: bytes
    goals: dict[int, tuple[bytes, bytes]]  # each one's own record, and those of its slots
    refused: list[int]
    mark: Callable[[int, int], int]  # of a goal's row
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
            "offered": [
                (goal, row, self.mark(goal, row))
                for goal, (own, _) in self.goals.items()
                for *rows, count in [_OFFERED.unpack(own)]
                for row in rows[:count]
            ],
            **({"refused": self.refused} if self.refused else {}),
            "memory": base64.b64encode(whole).decode(),
            "check": _check(shape, self.texts, whole),
        }


def _check(shape: list[Any], texts: Sequence[str], whole: bytes) -> int:
    return zlib.crc32(whole, zlib.crc32(f"{shape} {len(texts)}".encode()))


@contextmanager
def _undamaged() -> Iterator[None]:
    try:
        yield
    except LookupError, TypeError, ValueError:
        raise AskwellError("this saved conversation is damaged.", "Start a new one.") from None


def _mark(task: Task, goal: int, row: int) -> int:
    """Of the cells alone, since a column is spelt as the prompts spell it."""
    table = task.goals[goal].table
    return zlib.crc32(ascii(table and [*table.rows[row].values()]).encode())


class Saver:
    """Copies conversations into and out of the one call that the kernel runs."""

    def __init__(self, encoded: Encoded, call: w.Call, run: Run, model: str) -> None:
        self.digest = f"{model} {_LAYOUT} {encoded.digest()}"
        self._window, self._progress, self._now = window_on(call), progress_of(run), memory(call.now)
        self._mark = lru_cache(4096)(partial(_mark, encoded.task))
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
            self._window.refused(),
            self._mark,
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
        self._window.refuse(state.refused)
        self._progress.restack(state.stack)
        return state

    def check(self, saved: Saved) -> None:
        """The digest covers the cells that slots match. Rows that the caller has heard must agree in all."""
        with _undamaged():
            if saved["version"] != VERSION:
                raise AskwellError("this conversation was saved by a later askwell.", "Upgrade askwell.")
            self._check_task(saved["task"])
            if any(self._mark(goal, row) != mark for goal, row, mark in saved.get("offered", ())):
                raise AskwellError("a row that this conversation offered has changed or moved.", _AS_BEGUN)

    def _touched(self) -> Iterator[int]:
        return compress(range(len(self._goals)), self._window.goals.touched.tolist())

    def _read(self, saved: Saved) -> State:
        self.check(saved)
        with _undamaged():
            shape, texts, whole = saved["shape"], list(saved["texts"]), base64.b64decode(saved["memory"])
            if saved["check"] != _check(shape, texts, whole):
                raise ValueError
            refused = [int(row) for row in saved.get("refused", ())]
        (stack, touched, *counts), take = shape, io.BytesIO(whole).read
        now = take(len(self._now))
        statements, question = (take(count * w.ACT.itemsize) for count in counts)
        goals = {goal: (take(w.GOAL.itemsize), take(len(self._goals[goal][1]))) for goal in touched}
        return State(self.digest, texts, stack, now, statements, question, goals, refused, self._mark)

    def _check_task(self, digest: str) -> None:
        if digest != self.digest:
            cause = "this conversation began with other slots, values or rows than the task has now."
            raise AskwellError(cause, _AS_BEGUN)
