"""Strategies compared on real recognition errors: simulated callers speak through a noisy line."""

import json
from collections.abc import Sequence
from datetime import datetime, time
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from askwell.analysis.caller_words import CallerWords
from askwell.analysis.comparison import REAL
from askwell.errors import AskwellError
from askwell.files import write_whole
from askwell.language.context import Context
from askwell.language.understanding import Parser
from askwell.runtime.hearing import by_age
from askwell.slotfilling.callers import SimulatedCalls
from askwell.slotfilling.noise import Noise
from askwell.slotfilling.shelf import find_strategy
from askwell.slotfilling.simulation import Evaluation
from askwell.slotfilling.strategy import Strategy
from askwell.slotfilling.training import Progress
from askwell.speech import scoring
from askwell.speech.noisy_line import NoisyLine
from askwell.task.acts import LOG_VERSION, Reading
from askwell.task.model import Task

CALLS = 20
SNR = 10.0


class SpokenCalls:
    """Call `number` has the same caller under every strategy, and their same words get the same noise."""

    def __init__(self, task: Task, noise: Noise, seed: int = 0, snr: float = SNR) -> None:
        if not -20 <= snr <= 100:
            raise AskwellError(f"a signal-to-noise ratio of {snr} dB is out of range.", "Try 20, 10 or 5.")
        self._task, self._noise, self._seed = task, noise, seed
        self._line, self._parser, self._words = NoisyLine(task, snr), Parser(task), CallerWords(task)

    def play(
        self, strategy: Strategy, calls: int, progress: Progress | None = None
    ) -> tuple[Evaluation, list[dict[str, Any]]]:
        """The scores of the calls, and their labelled logs."""
        simulated = SimulatedCalls(self._task, strategy, self._noise, self._seed)
        scores, logs = [], []
        for number in range(calls):
            heading = {"version": LOG_VERSION, "id": f"{strategy.name}-{number}"}
            logs.append(heading | self._call(simulated, number))
            scores.append(simulated.score)
            if progress:
                progress(f"Calling {strategy.name}", (number + 1) / calls)
        return Evaluation(np.array(scores)), logs

    def _call(self, simulated: SimulatedCalls, number: int) -> dict[str, Any]:
        now = datetime.combine(simulated.today, time(9))
        step = simulated.start(number)
        turns: list[dict[str, Any]] = []
        while step.outcome is None:
            given = by_age([], {}, step.values)
            context, said = Context(step.goal, step.acts, now, given=given), simulated.speak()
            repeats = sum(turn["said"] == said for turn in turns)
            chance = Random(json.dumps([self._seed, number, said, repeats]))
            spoken = self._words(said, context, chance)
            hearings = self._line.hear(spoken, context, chance.getrandbits(32)) if spoken else []
            readings = _whole(scoring.readings(self._parser, hearings, context))
            nbest = [{"acts": acts, "confidence": confidence} for acts, confidence in readings]
            heard = {"nbest": nbest} if nbest else {"acts": []}
            heard_words = {"words": hearings[0].text if hearings else ""}
            labels = {"said": said, "truth": simulated.truth, "transcript": spoken}
            turns.append({"agent": step.acts, "caller": heard | heard_words, **labels})
            step = simulated.hear(readings)
        return {"today": now.date().isoformat(), "turns": turns, "outcome": step.outcome}


def _whole(readings: list[Reading]) -> list[Reading]:
    """Simulated callers give their digits all at once, so a part of them is a value lost."""
    kept = (Reading([act for act in acts if "partial" not in act], score) for acts, score in readings)
    return [reading for reading in kept if reading.acts]


def evaluate_spoken(
    task: Task,
    noise: Noise,
    strategies: Sequence[str] | None = None,
    calls: int = CALLS,
    seed: int = 0,
    snr: float = SNR,
    log: Path | None = None,
    progress: Progress | None = None,
) -> dict[str, dict[str, float]]:
    """The figures of `eval` for each strategy. `noise` gives the callers' habits and what was learnt for."""
    if "oracle" in (names := strategies or REAL):
        raise AskwellError(
            "oracle needs a confidence that is never wrong, which no real recogniser has.",
            "Leave out --strategy oracle, or --spoken.",
        )
    spoken = SpokenCalls(task, noise, seed, snr)
    found = {name: find_strategy(task, noise, name, seed, progress) for name in names}
    figures, lines = {}, ""
    for name, strategy in found.items():
        evaluation, logs = spoken.play(strategy, calls, progress)
        figures[name] = evaluation.figures
        if log:
            lines += "".join(json.dumps(call) + "\n" for call in logs)
            write_whole(Path(log), lines)
    return figures
