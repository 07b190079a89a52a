"""What learning gains: every task under every noise, on default settings, against the yardsticks.

ASKWELL_CORPORA=... python benchmarks/strategies.py [--quick]
"""

import argparse
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
from _measuring import print_markdown
from joblib import Parallel, delayed
from real_tasks import real_tasks

from askwell.slotfilling.noise import load_noise
from askwell.slotfilling.simulation import evaluate, standard_error
from askwell.slotfilling.strategy import handcrafted
from askwell.slotfilling.training import train
from askwell.task.loading import examples, load_task

NOISES = ("clean", "telephone", "harsh", "unscored")
CALLS = 20_000
HABITS = {
    "terse": {"volunteers": 0.0, "elaborates": 0.1, "runs_dry": 0.7, "bare_no": 0.8},
    "chatty": {"volunteers": 0.5, "elaborates": 0.9, "changes": 0.2, "curious": 0.8},
    "attentive": {"overlooks": 0.05, "careless": 0.005},
    "inattentive": {"overlooks": 0.7, "careless": 0.1},
    "impatient": {"patience": 1.5, "picky": 0.5},
}


def cell(source, noise_name, seed):
    """Scores on the same callers, by strategy. The first seed adds the oracle and the other conditions."""
    task, noise = load_task(source), load_noise(noise_name)
    learnt, fixed = train(task, noise, seed).strategy, handcrafted(task, noise)
    strategies = {"handcrafted": fixed, "tuned": learnt.thresholds_only("tuned"), "learnt": learnt}
    results = {name: evaluate(task, strategy, noise, CALLS, seed) for name, strategy in strategies.items()}
    elsewhere = {}
    if seed == 0 and noise_name != "clean":
        perfect = noise.with_perfect_confidence()
        results["oracle"] = evaluate(task, train(task, perfect, seed).strategy, perfect, CALLS, seed)
    if seed == 0 and noise_name == "telephone":
        others = {name: load_noise(name) for name in ("clean", "harsh", "unscored", "thesis")}
        for name, other in (
            others | {name: noise.but(habits=habits) for name, habits in HABITS.items()}
        ).items():
            costs = [evaluate(task, each, other, CALLS, seed).figures["cost"] for each in (learnt, fixed)]
            elsewhere[name] = 1 - costs[0] / costs[1]
    return results, elsewhere


def worse(runs, yardstick):
    """Over these runs: by more than two standard errors of the paired costs, or a point of success."""
    gap = np.concatenate([run["learnt"].scores["cost"] - run[yardstick].scores["cost"] for run in runs])
    success = np.mean([run["learnt"].figures["success"] - run[yardstick].figures["success"] for run in runs])
    return gap.mean() > 2 * standard_error(gap) or success < -0.01


def report(cells):
    rows, gains, closed, failures, commits = [], [], [], [], {}
    unlucky = 0
    for (task, noise), runs in cells.items():
        results = [each for each, _ in runs]
        cost, success = (
            {
                name: np.mean([each[name].figures[figure] for each in results if name in each])
                for name in results[0]
            }
            for figure in ("cost", "success")
        )
        gain = [1 - cost["learnt"] / cost[name] for name in ("handcrafted", "tuned")]
        if noise != "clean":
            gains.append(gain)
            first = {name: each.figures["cost"] for name, each in results[0].items()}
            closed.append((cost["tuned"] - cost["learnt"]) / (first["tuned"] - first["oracle"]))
        for name in ("handcrafted", "tuned"):
            failures += [f"{task} {noise} against {name}"] * bool(worse(results, name))
            unlucky += sum(worse([run], name) for run in results)
        scores = np.concatenate([each["learnt"].scores for each in results])
        if noise == "telephone" and scores["commits"].any():
            commits[task] = scores["wrong_commits"].sum() / scores["commits"].sum()
        costs = [
            f"{cost[name]:.2f}" if name in cost else ""
            for name in ("handcrafted", "tuned", "learnt", "oracle")
        ]
        successes = f"{success['handcrafted']:.1%} → {success['learnt']:.1%}"
        fallback = np.mean([each["learnt"].fallback for each in results])
        rows.append([task, noise, *costs, *(f"{each:.1%}" for each in gain), successes, f"{fallback:.0%}"])
    header = ["task", "noise", "handcrafted", "tuned", "learnt", "oracle", "below handcrafted", "below tuned"]
    print_markdown([*header, "success", "fell back"], rows)

    transfers = {task: runs[0][1] for (task, noise), runs in cells.items() if noise == "telephone"}
    print("Learnt under telephone, and its cost below handcrafted elsewhere:\n")
    rows = [[task, *(f"{gain:.0%}" for gain in found.values())] for task, found in transfers.items()]
    print_markdown(["task", *next(iter(transfers.values()))], rows)
    print(
        "Over the noisy cells: {:.1%} below handcrafted, {:.1%} below tuned.".format(*np.mean(gains, axis=0))
    )
    print(f"Share of the distance from tuned to oracle that is closed: {np.mean(closed):.0%}.")
    print(
        "Wrong commits under telephone:", ", ".join(f"{task} {share:.2%}" for task, share in commits.items())
    )
    print("Cells in which learnt is worse:", "; ".join(failures) or "none")
    print(f"Single runs in which it is: {unlucky} of {sum(map(len, cells.values()))}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one training seed in place of five")
    parser.add_argument("--jobs", type=int, default=-1)
    arguments = parser.parse_args()
    seeds = range(1 if arguments.quick else 5)
    with tempfile.TemporaryDirectory() as folder:
        tasks = {name: name for name in examples()} | real_tasks(Path(folder))
        names = list(product(tasks, NOISES))
        jobs = (delayed(cell)(tasks[task], noise, seed) for task, noise in names for seed in seeds)
        results = iter(Parallel(arguments.jobs)(jobs))
    report({name: [next(results) for _ in seeds] for name in names})


if __name__ == "__main__":
    main()
