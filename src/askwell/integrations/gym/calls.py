"""A batch of simulated calls, each stopped at the agent's next choice until a move comes from outside.

The calls take turns in one world, and wait as rows of one array. A world for each would be scattered over
far more memory than the processor's caches hold, and would halve the speed.
"""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askwell.engine import loop
from askwell.engine.compiling import bulk_entry, compiled, inlined
from askwell.engine.hooks import invoke
from askwell.engine.memory import Bundle, Record, new, record
from askwell.engine.running import Learner
from askwell.errors import AskwellError
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.hierarchy import BANDED_GOAL
from askwell.slotfilling.kernel import moves
from askwell.slotfilling.kernel.world import ACT, ACTS, MAX_ACTS, SCORE
from askwell.slotfilling.noise import Noise, load_noise
from askwell.slotfilling.shelf import find_strategy
from askwell.slotfilling.simulation import Simulator
from askwell.task.loading import load_task
from askwell.task.model import Task

type Name = str | PathLike[str]

MOST_CALLS = 16_384
_MOST_SKIPPED = 10_000  # calls in a row that end before the agent has a choice
_ROOM = 50_000  # states whose options are remembered

# The parts of the world that never change, count over all calls, or are worked out before they are read.
_SHARED = (
    "thresholds",
    "options",
    "blank",
    "scores",
    "ledger",
    "risks",
    "turn",
    "search",
    "stretches",
    "heard",
    "facts",
    "sight",
    "seen",
)

_NOW = record(seat=int, move=int, width=int)
_SEAT = record(  # one place in the batch
    seed=int,
    number=int,  # of the next call
    advice=int,
    paid=float,  # the part of the call's cost that rewards have covered
    reward=float,
    terminated=bool,
    truncated=bool,
    replaced=bool,
    outcome=int,
)


class _Batch(Bundle):
    """The run and its world, and for each seat its waiting call, what it shows, and its last score."""


def _choose(now: Record, run: loop.Run, step: int) -> int:
    move, now.move = now.move, loop.PAUSE
    return move


@inlined
def _copy(source: Any, start: int, target: Any, place: int, count: int) -> None:
    for i in range(count):
        target[np.uint64(place + i)] = source[np.uint64(start + i)]


@compiled
def _bring(batch: _Batch, i: int) -> None:
    """Put the call that is in the world back in its row, and bring in that of seat `i`."""
    if i == batch.now.seat:
        return
    leaving, coming = batch.now.seat * batch.now.width, i * batch.now.width
    for part in batch.parts:
        _copy(part.words, 0, batch.waiting, leaving, len(part.words))
        _copy(batch.waiting, coming, part.words, 0, len(part.words))
        leaving, coming = leaving + len(part.words), coming + len(part.words)
    for number in range(len(batch.lists)):
        held = batch.lists[number].held
        batch.counts[batch.now.seat, number] = held.count
        for place in range(held.count):
            batch.acts[place, batch.now.seat, number] = held.acts[place]
        held.count = batch.counts[i, number]
        for place in range(held.count):
            held.acts[place] = batch.acts[place, i, number]
    batch.now.seat = i


@compiled
def _play(batch: _Batch, i: int) -> None:
    seat, run, call = batch.seats[i], batch.run, batch.call
    status = loop.play(run)
    seat.terminated, seat.truncated = status == loop.OVER, status == loop.CUT
    if status == loop.PAUSED:
        allowed, seat.advice = run.steps[run.now.steps].allowed, run.steps[run.now.steps].advice
        for move in range(batch.masks.shape[1]):
            batch.masks[i, move] = allowed >> move & 1
        for place in range(len(batch.shown)):
            batch.observations[i, place] = run.variables[batch.shown[place]]
    else:
        invoke(run.chart.finish, run.world, 0)
        batch.scores[i] = call.score
    seat.outcome = call.now.outcome


@compiled
def _begin(batch: _Batch, i: int, tries: int) -> bool:
    seat = batch.seats[i]
    seat.paid, seat.reward, seat.replaced = 0.0, 0.0, False
    for _ in range(tries):
        _bring(batch, i)
        batch.run.now.seed, batch.now.move = seat.seed, loop.PAUSE
        loop.begin(batch.run, seat.number)
        seat.number += 1
        _play(batch, i)
        if not (seat.terminated or seat.truncated):
            return True
    return False


@bulk_entry
def _begin_all(batch: _Batch, tries: int) -> int:
    begun = 0
    for i in range(len(batch.seats)):
        begun += _begin(batch, i, tries)
    return begun


@bulk_entry
def _step(batch: _Batch, chosen: Any, tries: int) -> int:
    """Returns the first seat whose number is no move, having changed nothing, or NONE."""
    for i in range(len(chosen)):
        if not 0 <= chosen[i] < batch.masks.shape[1]:
            return i
    for i in range(len(chosen)):
        seat = batch.seats[i]
        if seat.terminated or seat.truncated:
            _begin(batch, i, tries)
            continue
        seat.replaced = not batch.masks[i, chosen[i]]
        batch.now.move = seat.advice if seat.replaced else chosen[i]
        _bring(batch, i)
        _play(batch, i)
        cost = batch.call.score.cost
        seat.reward, seat.paid = seat.paid - cost, cost
    return loop.NONE


class PausedCalls:
    """`observations`, `masks`, `seats` and `scores` have a row for each call, and change in place."""

    def __init__(self, size: int, task: Task | Name, noise: Noise | Name | None, advice: Name) -> None:
        if not 1 <= size <= MOST_CALLS:
            raise AskwellError(f"a batch holds from 1 to {MOST_CALLS:,} calls, not {size:,}.")
        self.task = task if isinstance(task, Task) else load_task(_text(task))
        self.noise = noise if isinstance(noise, Noise) else load_noise(_text(noise or self.task.noise))
        strategy = find_strategy(self.task, self.noise, _text(advice)).in_bands()
        simulator = Simulator(Encoded(self.task), strategy, self.noise, room=_ROOM)
        runner, call = simulator.runner, simulator.call

        # The set of allowed moves is shown as the mask instead.
        self.sizes = {
            name: size for name, size in runner.layout.sees[BANDED_GOAL].items() if name != "allowed"
        }
        self.sizes["goal"] = len(self.task.goals)
        self.seats, self.scores = np.zeros(size, _SEAT), np.zeros(size, SCORE)
        self.observations = np.zeros((size, len(self.sizes)), np.int64)
        self.masks = np.zeros((size, len(moves.NAMES)), np.int8)
        now = new(_NOW)
        run = runner.run(Learner(now, _choose))
        own = [
            np.asarray(part)
            for name, part in vars(call).items()
            if isinstance(part, np.ndarray | np.void) and name not in _SHARED and not name.startswith("_")
        ]
        # The run's steps stay behind, since only a learner reads them.
        own += [np.asarray(run.now), run.frames[: len(runner.layout.subtasks)]]
        parts = [_words(part) for part in own if part.dtype != ACTS]
        lists = [Bundle(held=part[()]) for part in own if part.dtype == ACTS]
        blank = np.concatenate([part.words for part in parts])
        now["width"] = len(blank)
        self._batch = _Batch(
            now=now,
            run=run,
            call=call,
            parts=parts,
            waiting=np.tile(blank, size),
            lists=lists,
            counts=np.zeros((size, len(lists)), np.int64),
            # By place first: lists are nearly empty, so what is in use lies together.
            acts=np.zeros((MAX_ACTS, size, len(lists)), ACT),
            seats=self.seats,
            shown=np.array([runner.layout.variables.index(name) for name in self.sizes]),
            observations=self.observations,
            masks=self.masks,
            scores=self.scores,
        )

    def begin(self, skip: bool) -> None:
        """Start each seat's next call. With `skip`, pass over those in which the agent has no choice."""
        if _begin_all(self._batch, _MOST_SKIPPED if skip else 1) < len(self.seats) and skip:
            raise AskwellError(
                "no caller wants any of this task's goals, so the agent never has a choice.",
                "Make a goal that is not optional, or raise habits.wants in the noise file.",
            )

    def step(self, chosen: NDArray[Any], restart: bool) -> None:
        """Make a move in each call. One that has ended stays so or, with `restart`, gives way to the next."""
        if chosen.shape != self.seats.shape or chosen.dtype.kind not in "iu":
            raise AskwellError(
                f"expected one whole number for each of {len(self.seats):,} calls, "
                f"and got {chosen.dtype} with shape {chosen.shape}."
            )
        wrong = _step(self._batch, np.ascontiguousarray(chosen, np.int64), _MOST_SKIPPED if restart else 0)
        if wrong != loop.NONE:
            raise AskwellError(f"there is no action {chosen[wrong]}.", f"Use 0 to {len(moves.NAMES) - 1}.")


def _words(part: NDArray[Any]) -> Bundle:
    return Bundle(words=part.reshape(-1).view(np.int64))


def _text(name: Name) -> str:
    return name if isinstance(name, str) else str(Path(name))
