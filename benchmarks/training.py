"""How fast a strategy is learnt, on one core, beside the same code with the compiler off.

python benchmarks/training.py [--quick]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time

from _measuring import print_markdown

from askwell.slotfilling.noise import load_noise
from askwell.slotfilling.training import train
from askwell.task.loading import examples, load_task

UNCOMPILED_DIALOGUES = 200
HEADER = ["task", "calls", "learning", "whole command", "memory", "decisions a second", "in the learner"]
HEADER += ["compiler off", "ratio", "cost above ten times the calls"]


def askwell(cache, *arguments, **environment):
    """The command's JSON, with its wall time and peak memory."""
    command, began = [sys.executable, "-m", "askwell", *map(str, arguments), "--json"], time.perf_counter()
    environment = os.environ | {"ASKWELL_CACHE": cache} | environment
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        printed = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    return printed | {"wall": time.perf_counter() - began, "megabytes": usage.ru_maxrss / 1024}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--quick", action="store_true", help="leave out the runs with ten times the dialogues"
    )
    quick = parser.parse_args().quick
    with tempfile.TemporaryDirectory() as cache:

        def cost(task):
            return askwell(cache, "eval", task, "--strategy", "learnt", "--calls", 400_000)["learnt"]["cost"]

        first = askwell(cache, "train", "restaurant")
        print(f"The first run ever, compiling included: {first['wall']:.0f} s, {first['megabytes']:.0f} MB.")
        rows = []
        for task in examples():
            slow = askwell(cache, "train", task, "--dialogues", UNCOMPILED_DIALOGUES, NUMBA_DISABLE_JIT="1")
            fast, above = askwell(cache, "train", task), ""
            if not quick:
                usual = cost(task)
                askwell(cache, "train", task, "--dialogues", 10 * fast["dialogues"])
                above = f"{usual / cost(task) - 1:.1%}"
            rate, slow_rate = (run["decisions"] / run["seconds"] for run in (fast, slow))
            learner_rate = train(load_task(task), load_noise("telephone")).learner_rate
            times = [f"{fast['seconds']:.1f} s", f"{fast['wall']:.1f} s", f"{fast['megabytes']:.0f} MB"]
            rates = [f"{rate / 1e6:.2f} M", f"{learner_rate / 1e6:.2f} M", f"{slow_rate:,.0f}"]
            rows.append([task, f"{fast['dialogues']:,}", *times, *rates, f"{rate / slow_rate:,.0f}", above])
    print()
    print_markdown(HEADER, rows)


if __name__ == "__main__":
    main()
