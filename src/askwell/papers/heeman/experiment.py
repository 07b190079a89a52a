"""Heeman's table 1 and figure 5: what each group of preconditions does for Monte Carlo learning."""

import itertools
from typing import NamedTuple

import numpy as np

from askwell.models import Method, StepSize, Trainer
from askwell.papers.findings import BEATEN, Curve, Figure, Findings, Panel, Plan, mean_of
from askwell.papers.heeman.flights import flight_task

METHOD = Method("monte-carlo", StepSize(scale=1, power=0.5), epsilon=0.15, explore_others=True, epoch=100)
POLICIES, QUICK_POLICIES, TEST_DIALOGUES = 30, 4, 2500
EPOCHS = {"none": 30_000, "sa": 20_000, "app": 3_000, "partial": 1_000}
TESTED_AFTER = [
    1,
    2,
    3,
    4,
    5,
    7,
    *(n * 10**power for power in range(4) for n in (10, 15, 20, 30, 40, 50, 70)),
]


class Result(NamedTuple):
    cost: float
    states: float
    policies: float  # log 10
    epochs: float


PAPER_BASELINE = 17.17
PAPER = {
    "none": Result(16.65, 18_206, 7931, 3700),
    "sa": Result(16.95, 5_261, 2008, 1000),
    "app": Result(15.24, 4_080, 1380, 40),
    "partial": Result(15.68, 275, 58.7, 10),
}


def tested_after(group: str) -> list[int]:
    return [epochs for epochs in TESTED_AFTER if epochs <= EPOCHS.get(group, 1)]


def learn(group: str, seed: int, method: Method = METHOD) -> tuple[list[float], int, float]:
    """One policy's cost at each test, and in the end its states and the logarithm of its policies."""
    task = flight_task(group)
    trainer, costs = Trainer(task.model, task.new_world(), method, seed), []
    for before, after in itertools.pairwise([0, *tested_after(group)]):
        trainer.train((after - before) * METHOD.epoch)
        costs.append(trainer.test(TEST_DIALOGUES).cost)
    return costs, trainer.states, trainer.log_policies


def run(plan: Plan) -> Findings:
    for group in (*EPOCHS, "baseline"):
        flight_task(group)  # before the threads start, so that they share one copy of the compiled rules
    runs = plan.repeat(learn, [*EPOCHS, "baseline"], QUICK_POLICIES if plan.quick else POLICIES)
    baselines = [costs[-1] for costs, _, _ in runs.pop("baseline")]
    baseline = float(np.mean(baselines))
    curves = {
        group: Curve(np.array(tested_after(group)), np.array([r[0] for r in runs[group]])) for group in runs
    }
    figures: list[Figure] = [mean_of("heeman.baseline.cost", PAPER_BASELINE, baselines)]
    for group, curve in curves.items():
        cost = mean_of(f"heeman.{group}.cost", PAPER[group].cost, curve.values[:, -1])
        figures.append(cost.must("below the baseline", curve.values[:, -1].mean() < baseline))
    states = {group: [each[1] for each in runs[group]] for group in runs}
    falls = (np.diff([np.mean(each) for each in states.values()]) < 0).all()
    for group in runs:
        figures.append(
            mean_of(f"heeman.{group}.states", PAPER[group].states, states[group]).must("falls", falls)
        )
    for group in runs:
        figures.append(
            mean_of(f"heeman.{group}.policies", PAPER[group].policies, [r[2] for r in runs[group]])
        )
    epochs = {
        group: curve.first_below(f"heeman.{group}.epochs", PAPER[group].epochs, BEATEN * baseline)
        for group, curve in curves.items()
    }
    unaided = curves["none"].soonest(epochs["none"])
    for group, figure in epochs.items():
        sooner = figure.ours is not None and figure.ours * 10 <= unaided
        figures.append(
            figure.must("10 times sooner than none", sooner) if group in ("app", "partial") else figure
        )
    return Findings(figures, [Panel("Heeman's flight task", "epochs", "cost in tests", curves, baseline)])
