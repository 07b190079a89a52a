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

from askwell.task.loading import examples

UNCOMPILED_DIALOGUES = 200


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
        print(
            f"The first run ever, compiling included: {first['wall']:.0f} s, {first['megabytes']:.0f} MB.\n"
        )
        print(
            "| task | calls | learning | whole command | memory | decisions a second | in the learner | compiler off | ratio ",
            end="",
        )
        print("| cost above ten times the calls |\n" + "| --- " * 10 + "|")
        for task in examples():
            slow = askwell(cache, "train", task, "--dialogues", UNCOMPILED_DIALOGUES, NUMBA_DISABLE_JIT="1")
            fast, above = askwell(cache, "train", task), ""
            if not quick:
                usual = cost(task)
                askwell(cache, "train", task, "--dialogues", 10 * fast["dialogues"])
                above = f"{usual / cost(task) - 1:.1%}"
            rate, slow_rate = (run["decisions"] / run["seconds"] for run in (fast, slow))
            print(
                f"| {task} | {fast['dialogues']:,} | {fast['seconds']:.1f} s | {fast['wall']:.1f} s "
                f"| {fast['megabytes']:.0f} MB | {rate / 1e6:.2f} million | {fast['learner_rate'] / 1e6:.2f} million | {slow_rate:,.0f} "
                f"| {rate / slow_rate:,.0f} | {above} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
