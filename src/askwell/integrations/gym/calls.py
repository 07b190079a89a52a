"""A batch of simulated calls, each stopped at the agent's next choice until a move comes from outside."""

import os
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from askwell.engine import loop
from askwell.engine.chart import SPAN
from askwell.engine.compiling import bulk_entry, compiled, inlined
from askwell.engine.hooks import invoke
from askwell.engine.memory import Bundle, Record, copies, new, opaque, prefetch, record, words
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
    allowed=int,
    status=int,  # why the loop stopped
)


REWARD, COST = range(2)
TERMINATED, TRUNCATED, ENDED, SUCCESS, MOVED, REPLACED = range(6)


class Shown(NamedTuple):
    """What a step gives. Each thread fills its part, which is quicker than to gather it with NumPy."""

    observations: NDArray[np.int64]  # these three have a row for each call,
    masks: NDArray[np.int8]
    outcomes: NDArray[np.int64]
    numbers: NDArray[np.float64]  # and these a column, with the rows named above
    flags: NDArray[np.bool_]


class _Batch(Bundle):
    """For each seat its run and call, its view, its last score, and the move chosen for it."""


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
        seat.allowed, view.goal, view.advice = step.allowed, call.now.focus, step.advice
        fill_bands(call, view)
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
def _show(batch: _Batch, i: int, observations: Any, masks: Any) -> None:
    view, place = words(batch.views[i]), batch.share.first + i
    for variable in range(len(view)):
        observations[place, variable] = view[variable]
    for move in members(batch.seats[i].allowed):
        masks[place, move] = 1


@bulk_entry
def _step(
    batch: _Batch, tries: int, afresh: bool, seen: Any, masks: Any, outcomes: Any, numbers: Any, flags: Any
) -> None:
    """The last five are a `Shown` of zeros, for the calls of all threads."""
    for i in range(len(batch.seats)):
        _fetch(batch, min(i + 1, len(batch.seats) - 1))
        seat, call, place = batch.seats[i], batch.calls[i], batch.share.first + i
        if afresh or seat.status != loop.PAUSED:
            _begin(batch, i, tries)
        else:
            move = batch.chosen[i]
            replaced = not seat.allowed >> move & 1
            _stop(batch, i, loop.resume(batch.runs[i], batch.views[i].advice if replaced else move))
            numbers[REWARD, place], seat.paid = seat.paid - call.score.cost, call.score.cost
            flags[MOVED, place], flags[REPLACED, place] = True, replaced
        _show(batch, i, seen, masks)
        if seat.status != loop.PAUSED:
            flags[TERMINATED if seat.status == loop.OVER else TRUNCATED, place] = True
            flags[ENDED, place], flags[SUCCESS, place] = True, succeeded(call.score)
            outcomes[place], numbers[COST, place] = call.now.outcome, call.score.cost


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
    return _Batch(runs=runs, calls=calls, share=new(SPAN, first=first, end=end), **own)


class PausedCalls:
    """`seats` and `scores` have a row for each call, and change in place."""

    def __init__(self, size: int, task: Task | Name, noise: Noise | Name | None, advice: Name) -> None:
        if not 1 <= size <= MOST_CALLS:
            raise AskwellError(f"a batch holds from 1 to {MOST_CALLS:,} calls, not {size:,}.")
        self.task = task if isinstance(task, Task) else load_task(_text(task))
        self.noise = noise if isinstance(noise, Noise) else load_noise(_text(noise or self.task.noise))
        strategy = find_strategy(self.task, self.noise, _text(advice)).thresholds_only("advice")

        self.sizes = {"goal": len(self.task.goals), "advice": moves.MOVES, **BANDS}
        self.seats, self.scores = np.zeros(size, _SEAT), np.zeros(size, SCORE)
        self._chosen, views = np.zeros(size, np.int64), np.zeros(size, _VIEW)
        rows = {"seats": self.seats, "scores": self.scores, "chosen": self._chosen, "views": views}

        encoded, threads = Encoded(self.task), min(os.process_cpu_count() or 1, size // _FEWEST_A_THREAD or 1)
        self._own, *self._others = [
            _new_batch(Simulator(encoded, strategy, self.noise), first, end, rows)
            for first, end in pairwise(size * n // threads for n in range(threads + 1))
        ]
        self._pool = ThreadPoolExecutor(threads)

    def begin(self, skip: bool) -> Shown:
        """Start each seat's next call. With `skip`, pass over those in which the agent has no choice."""
        shown = self._play(_MOST_SKIPPED if skip else 1, afresh=True)
        if skip and np.count_nonzero(shown.flags[ENDED]):
            raise AskwellError(
                "no caller wants any of this task's goals, so the agent never has a choice.",
                "Make a goal that is not optional, or raise habits.wants in the noise file.",
            )
        return shown

    def step(self, chosen: NDArray[Any], restart: bool) -> Shown:
        """Make a move in each call. One that has ended stays so or, with `restart`, gives way to the next."""
        if chosen.shape != self.seats.shape or chosen.dtype.kind not in "iu":
            raise AskwellError(
                f"expected one whole number for each of {len(self.seats):,} calls, "
                f"and got {chosen.dtype} with shape {chosen.shape}."
            )
        self._chosen[:] = chosen
        if (wrong := _first_wrong(self._chosen)) != loop.NONE:
            raise AskwellError(f"there is no action {chosen[wrong]}.", f"Use 0 to {moves.MOVES - 1}.")
        return self._play(_MOST_SKIPPED if restart else 0)

    def _play(self, tries: int, afresh: bool = False) -> Shown:
        size = len(self.seats)
        shown = Shown(
            np.empty((size, len(self.sizes)), np.int64),
            np.zeros((size, moves.MOVES), np.int8),
            np.zeros(size, np.int64),
            np.zeros((2, size)),
            np.zeros((6, size), np.bool_),
        )
        started = [self._pool.submit(_step, batch, tries, afresh, *shown) for batch in self._others]
        _step(self._own, tries, afresh, *shown)
        for work in started:
            work.result()
        return shown


def _text(name: Name) -> str:
    return name if isinstance(name, str) else str(Path(name))
