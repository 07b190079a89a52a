"""Times all that users call, on a small task and on large ones, and prints Markdown. This is `make bench`.

Each figure comes from a process of its own, start-up included. This one imports nothing heavy, because a
child's peak memory counts from its parent's.
"""

import argparse
import compileall
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from _measuring import print_markdown

import askwell
from askwell.files import cache_folder

HERE = Path(__file__).resolve().parent
SMALL = {"slots": 6, "goals": 1, "rows": 1000, "values": 50, "calls": 160}
# The first change is the direction of growth. A column of 5,000 values needs the rows to hold them.
SIZES = {
    "small": {},
    "slots": {"slots": 60},
    "goals": {"goals": 30},
    "rows": {"rows": 100_000},
    "values": {"values": 5000, "rows": 5000},
    "calls": {"calls": 16_000},
}
COMMANDS = {
    "init": "table.csv --out draft.yaml",
    "check": "task.yaml",
    "schema": "task.yaml",
    "parse": "task.yaml",
    "train": "task.yaml --json",
    "chat": "task.yaml --json",
    "test": "task.yaml script.yaml",
    "eval": "task.yaml --strategy handcrafted --strategy learnt --calls 5000",
    "explain": "task.yaml",
    "report": "task.yaml",
    "sweep": "task.yaml --learner learnt --seeds 1 --dialogues 2000 --calls 2000 --jobs 1",
    "study": "task.yaml --simulate 2 --port 0",
    "import rasa": "rasa --out from-rasa",
    "import sgd": "schema.json --service Generated_1 --out from-sgd",
    "import dstc2": "dstc2.jsonl --ontology ontology.json --out from-dstc2",
    "replay": "task.yaml calls.jsonl --json",
    "calibrate": "task.yaml calls.jsonl --out noise.json",
    "measure": "task.yaml calls.jsonl",
}
ON_LOGS = ("import dstc2", "replay", "calibrate", "measure")
INTERFACES = ("Python", "HTTP", "Pipecat", "LiveKit")
NEED_A_STRATEGY = {"chat", "test", "eval", "explain", "report", "study", *INTERFACES}
# The first is train, eval and explain over again, and the others only pass text along.
ON_SMALL_ONLY = ("report", "Pipecat", "LiveKit")
OTHERS = ("papers.py --quick", "serving.py --quick", "research.py --quick", "speech.py delay --quick")
FIRST_PROMPT = "import askwell, os; print(askwell.load('task.yaml').start().opening.text); os._exit(0)"


class Failed(Exception):
    pass


class Bench:
    def __init__(self, folder, seed, cpu):
        self.root, self.seed, self.cpu = folder, seed, cpu
        self.figures, self.rates, self.failures = {}, {}, []
        # Compiled code is shared with the user's cache, and strategies for throwaway tasks are not.
        (compiled := cache_folder() / "compiled").mkdir(parents=True, exist_ok=True)
        (folder / "compiled").symlink_to(compiled.resolve())
        self.environment = os.environ | {"ASKWELL_CACHE": str(folder)}

    def python(self, size, *arguments, stdin=os.devnull):
        """A process's figures, and what it printed."""
        folder, start = self.root / size, time.perf_counter()
        with (
            (folder / stdin).open() as given,
            tempfile.TemporaryFile("w+") as out,
            tempfile.TemporaryFile("w+") as errors,
        ):
            streams = {"stdin": given, "stdout": out, "stderr": errors}
            process = subprocess.Popen(
                [sys.executable, *arguments], cwd=folder, env=self.environment, **streams
            )
            _, process.returncode, usage = os.wait4(process.pid, 0)
            seconds = usage.ru_utime + usage.ru_stime if self.cpu else time.perf_counter() - start
            out.seek(0), errors.seek(0)
            if process.returncode:
                raise Failed((errors.read() or out.read()).strip()[-300:])
            megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
            return {"seconds": seconds, "megabytes": megabytes}, out.read(100_000)

    def command(self, size, name, arguments):
        stdin = "turns.jsonl" if name == "parse" else os.devnull
        return self.python(size, "-m", "askwell", *name.split(), *arguments.split(), stdin=stdin)

    def prepare(self, size):
        (self.root / size).mkdir()
        self.python(size, HERE / "_inputs.py", ".", json.dumps(SMALL | SIZES[size] | {"seed": self.seed}))

    def compile(self, size):
        compileall.compile_dir(Path(askwell.__file__).parent, quiet=1)  # as installing it does
        self.command(size, "train", "restaurant --dialogues 200")
        self.command(size, "chat", "restaurant --json")
        (self.root / size / "one.jsonl").write_text(
            self.command(size, "chat", "restaurant --simulate --json")[1]
        )
        self.command(size, "measure", "restaurant one.jsonl")

    def measure(self, size, part):
        if part in INTERFACES:
            whole, printed = self.python(size, HERE / "_interfaces.py", part, "task.yaml")
            found = json.loads(printed)
            if part != "HTTP":  # which gives the server's memory, not the client's
                next(iter(found.values()))["megabytes"] = whole["megabytes"]
            if part == "HTTP":
                found["export"] = self.command(size, "export", "--db calls.db")[0]
            if part == "Python":
                found["Python: first prompt"] = self.python(size, "-c", FIRST_PROMPT)[0]
            return found
        figures, printed = self.command(size, part, COMMANDS[part])
        if part == "train":
            training = json.loads(printed)
            self.rates[size] = training["decisions"] / (figures if self.cpu else training)["seconds"]
        return {part: figures}

    def run(self, size, parts):
        for part in parts:
            if (size == "calls" and part not in ON_LOGS) or (size != "small" and part in ON_SMALL_ONLY):
                continue
            try:
                for name, figures in self.measure(size, part).items():
                    self.figures.setdefault(name, {})[size] = figures
                    print(f"{heading(size)}: {name}: {duration(figures['seconds'])}", file=sys.stderr)
            except Failed as error:
                self.failures.append(f"{part}, {heading(size)}: {error}")


def heading(size):
    return f"{SIZES[size][size]:,} {size}" if SIZES[size] else size


def factor(size):
    return SIZES[size][size] / SMALL[size]


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{1000 * seconds:.2f} ms"


def growth(figures, sizes, key, word):
    """Each figure, with its ratio to the small task's. One that outgrows the task is bold."""

    def cell(size, by_size):
        if (figure := by_size.get(size, {}).get(key)) is None:
            return ""
        if size == "small" or "small" not in by_size:
            return word(figure)
        ratio = figure / by_size["small"][key]
        return ("**{}**" if ratio > factor(size) else "{}").format(f"{word(figure)} ({ratio:.1f}x)")

    header = ["", *(size if size == "small" else f"{heading(size)} ({factor(size):g}x)" for size in sizes)]
    rows = [[name, *(cell(size, by_size) for size in sizes)] for name, by_size in figures.items()]
    print_markdown(header, [row for row in rows if any(row[1:])])


def targets(bench, helping):
    def by_time(what, most, by_size):
        times = {size: figures["seconds"] for size, figures in by_size.items()}
        return what, duration(most), times, duration, lambda seconds: seconds <= most

    millions = "{:.1f} million".format
    rates = {size: rate / 1e6 for size, rate in bench.rates.items()}
    for what, target, figures, word, met in (
        by_time("`askwell --help`", 0.3, helping),
        by_time("A learnt agent's first prompt", 1.5, bench.figures.get("Python: first prompt", {})),
        by_time("A turn from acts", 0.0002, bench.figures.get("Python: a turn from acts", {})),
        ("Decisions a second in training", millions(2), rates, millions, lambda rate: rate >= 2),
    ):
        if figures:
            missed = [f"{heading(size)}: {word(each)}" for size, each in figures.items() if not met(each)]
            yield (
                what,
                target,
                word(figures["small"]) if "small" in figures else "",
                "; ".join(missed) or "none",
            )


def report(bench, sizes):
    seconds = median(bench.command(sizes[0], "--help", "")[0]["seconds"] for _ in range(5))
    print(f"Seed {bench.seed}, {os.cpu_count()} cores, {'processor' if bench.cpu else 'wall-clock'} time.\n")
    print("### Targets\n")
    print_markdown(["", "target", "small", "missed"], targets(bench, {"small": {"seconds": seconds}}))
    print("### Time\n")
    growth(bench.figures, sizes, "seconds", duration)
    print("### Peak memory\n")
    growth(bench.figures, sizes, "megabytes", "{:.0f} MB".format)


def run_other(line):
    script, *arguments = line.split()
    print(f"### {line}\n\n```text", flush=True)
    status = subprocess.run([sys.executable, HERE / script, *arguments]).returncode
    print("```\n", flush=True)
    return status


def main():
    parts = [*COMMANDS, *INTERFACES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument(
        "--only", nargs="+", choices=parts, default=parts, metavar="PART", help=", ".join(parts)
    )
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="default: a fresh one")
    parser.add_argument("--cpu", action="store_true", help="processor time, for a busy machine")
    options = parser.parse_args()
    wanted = {*options.only, *(["train"] if NEED_A_STRATEGY & set(options.only) else [])}
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.seed, options.cpu)
        for size in (sizes := [size for size in SIZES if size in options.sizes]):
            bench.prepare(size)
            if size == sizes[0]:
                bench.compile(size)
            bench.run(size, [part for part in parts if part in wanted])
        report(bench, sizes)
    if options.only == parts and sizes == list(SIZES):
        bench.failures += [line for line in OTHERS if run_other(line)]
    if bench.failures:
        sys.exit("Failed:\n" + "\n".join(bench.failures))


if __name__ == "__main__":
    main()
