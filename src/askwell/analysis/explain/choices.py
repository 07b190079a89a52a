"""Notes each choice that a strategy makes in simulated calls, with the bands of its state."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from askwell.engine.loop import Run
from askwell.engine.memory import Bundle, new, record
from askwell.engine.running import Learner
from askwell.engine.sets import several
from askwell.learning.following import follow
from askwell.slotfilling.kernel.bands import BANDS, fill_bands
from askwell.slotfilling.simulation import CHECKING, Simulator

_CHOICE = record(goal=int, row=int, advice=int, option=int, gain=float, **dict.fromkeys(BANDS, int))
_MOST_CHOICES = 500_000
_WATCHED = CHECKING + 2**36  # not the calls that measure what the choices save


class _Notes(Bundle):
    """`choices[:use.count]`, made by the `policy` in the `call`."""


def _follow_and_note(notes: _Notes, run: Run, number: int) -> int:
    step, option = run.steps[number], follow(notes.policy, run, number)
    if several(step.allowed) and notes.use.count < len(notes.choices):
        choice, excesses = notes.choices[notes.use.count], notes.policy.excesses
        notes.use.count += 1
        choice.goal, choice.row, choice.advice, choice.option = (
            notes.call.now.focus,
            step.row,
            step.advice,
            option,
        )
        choice.gain = excesses[step.advice] - excesses[option]
        fill_bands(notes.call, choice)
    return option


def watch(simulator: Simulator, calls: int) -> NDArray[Any]:
    """A record for each choice among several moves. `gain` is what leaving the advice is expected to save."""
    choices, use = np.zeros(_MOST_CHOICES, _CHOICE), new(record(count=int))
    notes = _Notes(policy=simulator.policy, call=simulator.call, choices=choices, use=use)
    run = simulator.runner.run(Learner(notes, _follow_and_note), int(simulator.run.now["seed"]))
    simulator.runner.simulate(run, calls, _WATCHED)
    return choices[: use["count"]]
