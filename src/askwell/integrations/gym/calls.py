"""A batch of simulated calls, each stopped at the agent's next choice until a move comes from outside."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askwell.engine import loop
from askwell.engine.compiling import bulk_entry, compiled
from askwell.engine.hooks import invoke
from askwell.engine.memory import Bundle, Record, copies, new, opaque, prefetch, record
from askwell.engine.running import Learner
from askwell.errors import AskwellError
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.kernel import moves
from askwell.slotfilling.kernel.bands import BANDS, fill_bands
from askwell.slotfilling.kernel.world import SCORE
from askwell.slotfilling.noise import Noise, load_noise
from askwell.slotfilling.shelf import find_strategy
from askwell.slotfilling.simulation import Simulator
from askwell.task.loading import load_task
from askwell.task.model import Task

type Name = str | os.PathLike[str]

MOST_CALLS = 16_384
_FEWEST_A_THREAD = 256  # calls; with fewer, handing them over takes as long as playing them
_MOST_SKIPPED = 10_000  # calls in a row that end before the agent has a choice

# The parts of the world that each call has to itself. The rest never change, count over all calls, or are
# worked out before they are read.
_AGENTS = ("now", "goals", "slots", "statements", "question", "facts")
_OWN = (*_AGENTS, "caller", "aims", "wishes", "meant", "score", "shares")

_VIEW = record(goal=int, advice=int, **dict.fromkeys(BANDS, int))
_SEAT = record(  # one place in the batch
    seed=int,
    number=int,  # of the next call
    paid=float,  # the part of the call's cost that rewards have covered
    reward=float,
    terminated=bool,
    truncated=bool,
    replaced=bool,
    outcome=int,
)


class _Batch(Bundle):
    """For each seat its run and call, what it shows, and its last score."""


def _pause(nothing: Record, run: loop.Run, step: int) -> int:
    return loop.PAUSE


@compiled
def _fetch(batch: _Batch, i: int) -> None:
    """A batch is larger than the processor's nearest caches, so each call is fetched while another plays."""
    call, goal = batch.calls[i], batch.views[i].goal
    for acts in (call.statements, call.question, call.meant):
        prefetch(acts)
    prefetch(call.goals[goal])
    prefetch(call.aims[goal])
    for slot in range(call.task.goals[goal].slots.first, call.task.goals[goal].slots.end):
        prefetch(call.slots[slot])
        prefetch(call.wishes[slot])
    prefetch(call.facts)
    prefetch(call.now)
    prefetch(call.caller)
    prefetch(call.score)
    prefetch(batch.runs[i].now)
    prefetch(batch.runs[i].frames[0])


@compiled
def _show(batch: _Batch, i: int, status: int) -> None:
    seat, run, call = batch.seats[i], batch.runs[i], batch.calls[i]
    seat.terminated, seat.truncated = status == loop.OVER, status == loop.CUT
    if status == loop.PAUSED:
        step, view = run.steps[run.now.steps], batch.views[i]
        allowed, view.goal, view.advice = step.allowed, call.now.focus, step.advice
        fill_bands(call, view)
        for move in range(moves.MOVES):
            batch.masks[i, move] = allowed >> move & 1
    else:
        invoke(run.chart.finish, run.world, 0)
        batch.scores[i] = call.score
    seat.outcome = call.now.outcome


@compiled
def _begin(batch: _Batch, i: int, tries: int) -> bool:
    seat, run = batch.seats[i], batch.runs[i]
    seat.paid, seat.reward, seat.replaced = 0.0, 0.0, False
    for _ in range(tries):
        run.now.seed = seat.seed
        loop.begin(run, seat.number)
        seat.number += 1
        _show(batch, i, loop.play(run))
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
def _first_wrong(chosen: Any) -> int:
    for i in range(len(chosen)):
        if not 0 <= chosen[i] < moves.MOVES:
            return i
    return loop.NONE


@bulk_entry
def _step(batch: _Batch, chosen: Any, tries: int) -> None:
    for i in range(len(chosen)):
        _fetch(batch, min(i + 1, len(chosen) - 1))
        seat = batch.seats[i]
        if seat.terminated or seat.truncated:
            _begin(batch, i, tries)
            continue
        seat.replaced = not batch.masks[i, chosen[i]]
        _show(batch, i, loop.resume(batch.runs[i], batch.views[i].advice if seat.replaced else chosen[i]))
        cost = batch.calls[i].score.cost
        seat.reward, seat.paid = seat.paid - cost, cost


def _new_batch(simulator: Simulator, **rows: NDArray[Any]) -> _Batch:
    def repeated(part: Any) -> NDArray[Any]:
        return np.repeat(np.asarray(part)[None], len(rows["seats"]), axis=0)

    # The kernel notes in each rule which slots it holds for, so threads cannot share the rules.
    task = simulator.call.task
    tasks = copies(task, rules=[task.rules.copy()]) * len(rows["seats"])
    own = {name: repeated(getattr(simulator.call, name)) for name in _OWN}
    calls = copies(simulator.call, task=tasks, **own)
    run = simulator.runner.run(Learner(new(record(nothing=int)), _pause))
    # The runs share their steps, since none is kept.
    runs = copies(run, world=[*map(opaque, calls)], now=repeated(run.now), frames=repeated(run.frames))
    return _Batch(runs=runs, calls=calls, **rows)


class PausedCalls:
    """`observations`, `masks`, `seats` and `scores` have a row for each call, and change in place."""

    def __init__(self, size: int, task: Task | Name, noise: Noise | Name | None, advice: Name) -> None:
        if not 1 <= size <= MOST_CALLS:
            raise AskwellError(f"a batch holds from 1 to {MOST_CALLS:,} calls, not {size:,}.")
        self.task = task if isinstance(task, Task) else load_task(_text(task))
        self.noise = noise if isinstance(noise, Noise) else load_noise(_text(noise or self.task.noise))
        strategy = find_strategy(self.task, self.noise, _text(advice)).thresholds_only("advice")

        self.sizes = {"goal": len(self.task.goals), "advice": moves.MOVES, **BANDS}
        self.seats, self.scores, views = np.zeros(size, _SEAT), np.zeros(size, SCORE), np.zeros(size, _VIEW)
        self.observations = views.view(np.int64).reshape(size, -1)
        self.masks = np.zeros((size, moves.MOVES), np.int8)
        rows = {"seats": self.seats, "views": views, "masks": self.masks, "scores": self.scores}

        encoded, threads = Encoded(self.task), min(os.process_cpu_count() or 1, size // _FEWEST_A_THREAD or 1)
        self._shares = [slice(size * n // threads, size * (n + 1) // threads) for n in range(threads)]
        self._batches = [
            _new_batch(Simulator(encoded, strategy, self.noise), **{name: rows[name][share] for name in rows})
            for share in self._shares
        ]
        self._pool = ThreadPoolExecutor(threads)

    def begin(self, skip: bool) -> None:
        """Start each seat's next call. With `skip`, pass over those in which the agent has no choice."""
        begun = sum(_begin_all(batch, _MOST_SKIPPED if skip else 1) for batch in self._batches)
        if skip and begun < len(self.seats):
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
        numbers, tries = np.ascontiguousarray(chosen, np.int64), _MOST_SKIPPED if restart else 0
        if (wrong := _first_wrong(numbers)) != loop.NONE:
            raise AskwellError(f"there is no action {chosen[wrong]}.", f"Use 0 to {moves.MOVES - 1}.")
        own, *others = [
            (batch, numbers[share], tries) for batch, share in zip(self._batches, self._shares, strict=True)
        ]
        started = [self._pool.submit(_step, *work) for work in others]
        _step(*own)
        for work in started:
            work.result()


def _text(name: Name) -> str:
    return name if isinstance(name, str) else str(Path(name))
