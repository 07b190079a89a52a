"""Gathers the figures, curves and sample calls of a report."""

from collections.abc import Iterator
from datetime import datetime, time

from askwell.analysis.caller_words import CallerWords
from askwell.analysis.comparison import compare, line_for
from askwell.analysis.explain.departures import saving
from askwell.analysis.explain.gathering import Json, explain, usual_calls
from askwell.runtime.agent import Agent
from askwell.runtime.watching import simulated_call
from askwell.slotfilling.codes import simulated_today
from askwell.slotfilling.noise import Noise, load_noise
from askwell.slotfilling.shelf import NAMES, find_strategy
from askwell.slotfilling.simulation import evaluate
from askwell.slotfilling.strategy import Strategy
from askwell.slotfilling.training import Progress
from askwell.task.model import Task

_RATES = ("lost", "swapped", "rivals", "inserted", "missed", "flipped")
_FACTORS = (0.0, 0.5, 1.0, 1.5, 2.0, 3.0)
_WORST = 0.7  # the most of any error rate, and of lost and swapped together
_SAMPLED = 30  # calls, from which three are shown


def results(
    task: Task, noise: Noise, seed: int = 0, rule_costs: bool = True, progress: Progress | None = None
) -> Json:
    """Everything that the page shows."""
    calls = usual_calls(task)
    evaluations = compare(task, noise, NAMES, calls, seed, progress)
    strategies = {name: find_strategy(task, noise, name, seed) for name in NAMES}
    costs = {name: evaluation.scores["cost"] for name, evaluation in evaluations.items()}
    return {
        "task": task.name,
        "seed": seed,
        "calls": calls,
        "strategies": {name: evaluation.figures for name, evaluation in evaluations.items()},
        "savings": {name: saving(costs[name], costs["learnt"]) for name in ("handcrafted", "tuned")},
        "curves": {name: strategies[name].curve for name in ("learnt", "oracle")},
        "against_noise": list(_against_noise(task, noise, strategies, calls // 2, seed)),
        "explanation": explain(task, noise, "learnt", seed, rule_costs, progress),
        "samples": _samples(Agent(task, noise, strategies["learnt"]), seed),
    }


def _against_noise(
    task: Task, noise: Noise, strategies: dict[str, Strategy], calls: int, seed: int
) -> Iterator[Json]:
    """The strategies as they are, on better and worse lines. A line with no errors gets the telephone's."""
    own = noise.line.lost + noise.line.swapped > 0
    rates = (noise if own else load_noise("telephone")).line
    share = rates.lost + rates.swapped
    for factor in (factor for factor in _FACTORS if factor <= 1 or factor * share <= _WORST):
        scaled = {rate: getattr(rates, rate) for rate in _RATES}
        line = noise.but(line={rate: min(factor * r, max(r, _WORST)) for rate, r in scaled.items()})
        figures = {
            name: evaluate(task, strategy, line_for(name, line), calls, seed).figures
            for name, strategy in strategies.items()
        }
        yield {"errors": factor * share, "learnt_here": factor == float(own), "strategies": figures}


def _samples(agent: Agent, seed: int) -> list[Json]:
    """A quarter, half and nine tenths of the way up, by length, so that none is picked for looking good."""
    words, now = CallerWords(agent.task), datetime.combine(simulated_today(agent.task), time())
    calls = [list(simulated_call(agent, words, seed + each, now)) for each in range(_SAMPLED)]
    calls.sort(key=lambda call: sum(part == "caller" for part, _ in call))
    return [
        {"kind": kind, "lines": calls[place][:-1], "outcome": calls[place][-1][1]}
        for kind, share in (("short", 0.25), ("typical", 0.5), ("long", 0.9))
        for place in [int(share * _SAMPLED)]
    ]
