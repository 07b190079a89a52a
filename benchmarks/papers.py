"""Training speed on the papers' tasks, beside the same code with the compiler off.

python benchmarks/papers.py [--quick] [--reproduce]
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time

from askwell.cli.output import print_table
from askwell.models import Trainer
from askwell.papers.heeman.experiment import METHOD
from askwell.papers.heeman.flights import flight_task
from askwell.papers.thesis import flight, travel


def trainers():
    for group in ("none", "app"):
        task = flight_task(group)
        yield f"Heeman, {group}", Trainer(task.model, task.new_world(), METHOD)
    for name in ("flat", "hier", "ham"):
        yield f"flight, {name}", flight.LEARNERS[name].trainer(0)
    for name in ("learnt", "semi"):
        yield f"travel, {name}", travel.STRATEGIES[name].trainer(0)


def speeds(dialogues):
    """Decisions in a second of CPU time, over a run from an empty table."""
    found = {}
    for name, trainer in trainers():
        trainer.test(1)
        start = time.process_time()
        decisions = sum(trainer.train(dialogues).uses.values()) * dialogues
        found[name] = decisions / (time.process_time() - start)
    return found


def reproduce(*options):
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        command = [sys.executable, "-m", "askwell", "reproduce", "--out", folder, *options]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"reproduce {' '.join(options)}: {time.perf_counter() - start:.0f} s, {peak:.0f} MB at the peak")


def main():
    if os.environ.get("NUMBA_DISABLE_JIT"):
        print(json.dumps(speeds(5)))
        return
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a fifth of the dialogues")
    parser.add_argument("--reproduce", action="store_true", help="also time askwell reproduce")
    options = parser.parse_args()
    compiled = speeds(20_000 if options.quick else 100_000)
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    plain = json.loads(subprocess.check_output([sys.executable, __file__], env=environment))
    rows = [
        (name, f"{n:,.0f}", f"{plain[name]:,.0f}", f"{n / plain[name]:,.0f}") for name, n in compiled.items()
    ]
    print_table(("Task", "Decisions a second", "Compiler off", "Ratio"), rows)
    if options.reproduce:
        reproduce(*["--quick"] * options.quick)


if __name__ == "__main__":
    main()
