"""How long a live turn takes, and a learnt agent's first prompt: `python benchmarks/turns.py [--quick]`.

Turns are timed through `call.reply`, from the first turn of a freshly loaded agent on. The baseline of
each ratio is the turn from acts on the bundled restaurant line, in the same run.
"""

import compileall
import itertools
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from generated import generated_task

import askwell
from askwell.cli.output import print_table

QUICK = "--quick" in sys.argv
CALLS = 30 if QUICK else 300
SPOKEN = {"date": "next Friday", "time": "half past six in the evening", "number": "two", "yesno": "no"}
GIVEN = {"date": "2027-03-12", "time": "18:30", "number": 2, "yesno": False}


def answer(reply, goals, rows, chance):
    """A cooperative caller's next turn, as words and as acts."""
    question = reply.acts[-1]
    if question["act"] == "offer":
        return "the first one", [{"act": "choose", "value": 1}]
    if question["act"] not in ("request", "select"):
        return "yes that's right", [{"act": "affirm"}]
    goal, known = goals[question["goal"]], reply.values.get(question["goal"], {})
    asked = [slot for slot in goal.slots if slot.name == question.get("slot")]
    slot = (asked or [slot for slot in goal.slots if slot.name not in known] or goal.slots)[0]
    if slot.type == "choice":
        value = words = rows[goal.name][slot.column] if slot.column else chance.choice(slot.values)
    elif slot.type == "digits":
        value = words = "7" * slot.length
    else:
        value, words = GIVEN[slot.type], SPOKEN[slot.type]
    return f"um I think {words} please", [{"act": "inform", "slot": slot.name, "value": value}]


def time_turns(task, strategy, kind):
    """Milliseconds of processor time for each turn."""
    agent, chance, times = askwell.load(task, strategy=strategy), random.Random(0), []
    goals = {goal.name: goal for goal in agent.task.goals}
    while len(times) < 10 * CALLS:
        call = agent.start(now="2027-03-10")
        rows = {name: chance.choice(goal.table.rows) for name, goal in goals.items() if goal.table}
        reply = call.opening
        while not reply.outcome:
            words, acts = answer(reply, goals, rows, chance)
            turn = {"acts": acts} if kind == "acts" else {"text": words}
            confidence, start = chance.uniform(0.5, 0.99), time.thread_time()
            reply = call.reply(**turn, confidence=confidence)
            times.append(1000 * (time.thread_time() - start))
    return times


def first_prompt():
    """Seconds from starting Python to the opening of an agent that has been learnt before."""
    code = (
        "import askwell, os; print(askwell.load('restaurant').start().opening.text, flush=True); os._exit(0)"
    )
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
    return time.perf_counter() - start


def main(folder):
    tasks = [
        ("restaurant", "restaurant", "learnt"),
        ("10,000 rows", generated_task(folder, rows=10_000, values=200), "learnt"),
    ]
    if not QUICK:
        tasks += [
            ("travel", "travel", "learnt"),
            ("100,000 rows, 5,000 values", generated_task(folder, rows=100_000, values=5000), "handcrafted"),
            ("60 slots", generated_task(folder, slots=60, rows=0), "handcrafted"),
            ("30 goals", generated_task(folder, goals=30, rows=0), "handcrafted"),
        ]
    rows, baseline = [], None
    for (name, task, strategy), kind in itertools.product(tasks, ("acts", "text")):
        times = sorted(time_turns(task, strategy, kind))
        median = statistics.median(times)
        baseline = baseline or median
        figures = (median, times[len(times) * 99 // 100], times[-1])
        rows.append([name, kind, *(f"{each:.3f}" for each in figures), f"{median / baseline:.1f}"])
    print_table(["Task", "From", "Median ms", "99% ms", "Worst ms", "Ratio"], rows)
    compileall.compile_dir(Path(askwell.__file__).parent, quiet=1)  # as installing it does
    print(f"First prompt: {statistics.median(first_prompt() for _ in range(3)):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
