"""The speed of the Gymnasium environments beside the plain loop, and what more cores do for a sweep."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import gymnasium
from generated import generated_task

from askwell.analysis.comparison import compare
from askwell.cli.output import print_table
from askwell.slotfilling.noise import load_noise
from askwell.task.loading import load_task

ID = "askwell.integrations.gym:askwell/Dialogue-v0"
BATCH = 1024


def plain(task: str, advice: str, seconds: float) -> float:
    """Turns a second with no pauses, as `askwell eval` plays them."""
    loaded = load_task(task)
    noise = load_noise(loaded.noise)
    turns = compare(loaded, noise, [advice], 100)[advice].figures["turns"]
    start = time.process_time()
    scores = compare(loaded, noise, [advice], int(seconds * 1e6 / turns))[advice].scores
    return scores["turns"].sum() / (time.process_time() - start)


def singly(task: str, advice: str, seconds: float) -> float:
    env = gymnasium.make(ID, task=task, advice=advice)
    advised = env.unwrapped.variables.index("advice")
    env.step(env.reset(seed=0)[0][advised])
    steps, start = 0, time.process_time()
    while time.process_time() - start < seconds:
        (seen, _), over = env.reset(), False
        while not over:
            seen, _, terminated, truncated, _ = env.step(seen[advised])
            steps, over = steps + 1, terminated or truncated
    return steps / (time.process_time() - start)


def batched(task: str, advice: str, seconds: float) -> float:
    """By the wall clock. Steps that only start the next call are not counted."""
    env = gymnasium.make_vec(ID, BATCH, task=task, advice=advice)
    advised = env.variables.index("advice")
    seen = env.step(env.reset(seed=0)[0][:, advised])[0]
    steps, start = 0, time.perf_counter()
    while time.perf_counter() - start < seconds:
        seen, _, _, _, info = env.step(seen[:, advised])
        steps += info["_replaced"].sum()
    return steps / (time.perf_counter() - start)


def on_one_core(task: str, advice: str, seconds: float) -> float:
    with patch("os.process_cpu_count", return_value=1):
        return batched(task, advice, seconds)


def sweep_seconds(jobs: int, arguments: list[str]) -> float:
    """By the wall clock, start-up and plot included, so the machine must be quiet."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "askwell", "sweep", *arguments, "--jobs", str(jobs), "--out", folder]
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="shorter timings, and no sweep")
    quick = parser.parse_args().quick
    with tempfile.TemporaryDirectory() as folder:
        tasks = {name: (name, "tuned") for name in ("flights", "restaurant", "travel")}
        for name, size in {"60 slots": {"slots": 60}, "30 goals": {"goals": 30}}.items():
            tasks[name] = str(generated_task(Path(folder), **size)), "handcrafted"
        rows = []
        for name, task in tasks.items():
            measures = (plain, singly, on_one_core, batched)
            # In turn, so that all meet the same load on a shared machine.
            rounds = [[measure(*task, 0.5) for measure in measures] for _ in range(1 if quick else 5)]
            speeds = [statistics.median(each) for each in zip(*rounds, strict=True)]
            rows.append([name, *(f"{speed:,.0f}" for speed in speeds), f"{speeds[3] / speeds[0]:.2f}"])
    header = ("task", "plain loop", "singly", "batch, one core", f"batch of {BATCH:,}", "batch / plain")
    print_table(header, rows, "Steps in a second, following the advice")
    if quick:
        return
    grid = ["restaurant", "flights", "--learner", "learnt", "--seeds", "4"]
    sweep_seconds(1, [*grid, "--dialogues", "10"])
    times = {jobs: sweep_seconds(jobs, grid) for jobs in sorted({1, 2, os.cpu_count() or 1})}
    lines = [(jobs, f"{seconds:.1f}", f"{times[1] / seconds:.2f}") for jobs, seconds in times.items()]
    print_table(("jobs", "seconds", "times one job"), lines, "askwell sweep " + " ".join(grid))


if __name__ == "__main__":
    main()
