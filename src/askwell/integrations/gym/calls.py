"""A batch of simulated calls, each stopped at the agent's next choice until a move comes from outside."""

import os
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askwell.engine import loop
from askwell.engine.compiling import bulk_entry, compiled, inlined
from askwell.engine.hooks import invoke
from askwell.engine.memory import Bundle, Record, copies, new, opaque, prefetch, record
from askwell.engine.running import Learner
from askwell.engine.sets import members
from askwell.errors import AskwellError
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.kernel import moves
from askwell.slotfilling.kernel.bands import BANDS, fill_bands
from askwell.slotfilling.kernel.scoring import succeeded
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
    status=int,  # why the loop stopped
)

# The columns of `numbers` and `flags`. COST and SUCCESS are zero until the call has ended.
REWARD, COST = range(2)
TERMINATED, TRUNCATED, ENDED, SUCCESS, MOVED, REPLACED = range(6)


class _Batch(Bundle):
    """One thread's seats: the run and call of each, and its rows of the arrays of `PausedCalls`."""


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
def _stop(batch: _Batch, i: int, status: int) -> None:
    seat, run, call = batch.seats[i], batch.runs[i], batch.calls[i]
    seat.status = status
    if status == loop.PAUSED:
        step, view = run.steps[run.now.steps], batch.views[i]
        view.goal, view.advice, mask = call.now.focus, step.advice, batch.masks[i]
        fill_bands(call, view)
        for move in range(moves.MOVES):
            mask[move] = 0
        for move in members(step.allowed):
            mask[move] = 1
    else:
        invoke(run.chart.finish, run.world, 0)
        batch.scores[i] = call.score


@compiled
def _begin(batch: _Batch, i: int, tries: int) -> None:
    seat, run = batch.seats[i], batch.runs[i]
    for _ in range(tries):
        run.now.seed, seat.paid = seat.seed, 0.0
        loop.begin(run, seat.number)
        seat.number += 1
        _stop(batch, i, loop.play(run))
        if seat.status == loop.PAUSED:
            return


@inlined
def _move(batch: _Batch, i: int) -> None:
    seat, score, move = batch.seats[i], batch.calls[i].score, batch.chosen[i]
    batch.flags[i, REPLACED] = replaced = not batch.masks[i, move]
    _stop(batch, i, loop.resume(batch.runs[i], batch.views[i].advice if replaced else move))
    batch.numbers[i, REWARD], seat.paid = seat.paid - score.cost, score.cost


@inlined
def _show(batch: _Batch, i: int) -> None:
    seat, call, flags = batch.seats[i], batch.calls[i], batch.flags[i]
    ended = seat.status != loop.PAUSED
    flags[TERMINATED], flags[TRUNCATED] = seat.status == loop.OVER, seat.status == loop.CUT
    flags[ENDED], flags[SUCCESS] = ended, ended & succeeded(call.score)
    batch.outcomes[i], batch.numbers[i, COST] = call.now.outcome, call.score.cost * ended


@bulk_entry
def _step(batch: _Batch, tries: int, afresh: bool) -> None:
    for i in range(len(batch.seats)):
        _fetch(batch, min(i + 1, len(batch.seats) - 1))
        batch.flags[i, MOVED] = moves_on = not afresh and batch.seats[i].status == loop.PAUSED
        if moves_on:
            _move(batch, i)
        else:
            batch.flags[i, REPLACED], batch.numbers[i, REWARD] = False, 0.0
            _begin(batch, i, tries)
        _show(batch, i)


@bulk_entry
def _first_wrong(chosen: Any) -> int:
    for i in range(len(chosen)):
        if not 0 <= chosen[i] < moves.MOVES:
            return i
    return loop.NONE


def _new_batch(simulator: Simulator, first: int, end: int, rows: dict[str, NDArray[Any]]) -> _Batch:
    def repeated(part: Any) -> NDArray[Any]:
        return np.repeat(np.asarray(part)[None], end - first, axis=0)

    calls = copies(simulator.call, **{name: repeated(getattr(simulator.call, name)) for name in _OWN})
    run = simulator.runner.run(Learner(new(record(nothing=int)), _pause))
    # The runs share their steps, since none is kept.
    runs = copies(run, world=[*map(opaque, calls)], now=repeated(run.now), frames=repeated(run.frames))
    own = {name: every[first:end] for name, every in rows.items()}
    return _Batch(runs=runs, calls=calls, **own)


class PausedCalls:
    """Each array has a row for each call, and changes in place. The next moves go in `chosen`."""

    def __init__(self, size: int, task: Task | Name, noise: Noise | Name | None, advice: Name) -> None:
        if not 1 <= size <= MOST_CALLS:
            raise AskwellError(f"a batch holds from 1 to {MOST_CALLS:,} calls, not {size:,}.")
        self.task = task if isinstance(task, Task) else load_task(_text(task))
        self.noise = noise if isinstance(noise, Noise) else load_noise(_text(noise or self.task.noise))
        strategy = find_strategy(self.task, self.noise, _text(advice)).thresholds_only("advice")

        self.sizes = {"goal": len(self.task.goals), "advice": moves.MOVES, **BANDS}
        self.seats, self.scores = np.zeros(size, _SEAT), np.zeros(size, SCORE)
        self.chosen, self.outcomes = np.zeros(size, np.int64), np.zeros(size, np.int64)
        self.numbers, self.flags = np.zeros((size, 2)), np.zeros((size, 6), np.bool_)
        self.masks, views = np.zeros((size, moves.MOVES), np.int8), np.zeros(size, _VIEW)
        self.observations = views.view(np.int64).reshape(size, -1)
        shared = ("seats", "scores", "chosen", "outcomes", "numbers", "flags", "masks")
        rows = {"views": views, **{name: getattr(self, name) for name in shared}}

        encoded, threads = Encoded(self.task), min(os.process_cpu_count() or 1, size // _FEWEST_A_THREAD or 1)
        self._own, *self._others = [
            _new_batch(Simulator(encoded, strategy, self.noise), first, end, rows)
            for first, end in pairwise(size * n // threads for n in range(threads + 1))
        ]
        self._pool = ThreadPoolExecutor(threads)

    def begin(self, skip: bool) -> None:
        """Start each seat's next call. With `skip`, pass over those in which the agent has no choice."""
        self._play(_MOST_SKIPPED if skip else 1, afresh=True)
        if skip and np.count_nonzero(self.flags[:, ENDED]):
            raise AskwellError(
                "no caller wants any of this task's goals, so the agent never has a choice.",
                "Make a goal that is not optional, or raise habits.wants in the noise file.",
            )

    def choose(self, chosen: NDArray[Any]) -> None:
        """Fill `chosen` with moves that have yet to be checked."""
        if chosen.shape != self.seats.shape or chosen.dtype.kind not in "iu":
            raise AskwellError(
                f"expected one whole number for each of {len(self.seats):,} calls, "
                f"and got {chosen.dtype} with shape {chosen.shape}."
            )
        self.chosen[:] = chosen
        if (wrong := _first_wrong(self.chosen)) != loop.NONE:
            raise AskwellError(f"there is no action {chosen[wrong]}.", f"Use 0 to {moves.MOVES - 1}.")

    def step(self, restart: bool) -> None:
        """Make the chosen moves. A call that has ended stays so or, with `restart`, gives way to the next."""
        self._play(_MOST_SKIPPED if restart else 0, afresh=False)

    def cut_short(self, which: NDArray[np.bool_]) -> None:
        self.seats["status"][which] = loop.CUT

    def _play(self, tries: int, afresh: bool) -> None:
        started = [self._pool.submit(_step, batch, tries, afresh) for batch in self._others]
        _step(self._own, tries, afresh)
        for work in started:
            work.result()


def _text(name: Name) -> str:
    return name if isinstance(name, str) else str(Path(name))
