"""Beliefs on real calls, against the challenge's focus tracker; and the fit of `telephone` to those calls.

ASKWELL_CORPORA=FOLDER python benchmarks/tracking.py [--development | --fit | --line | --recovery | --speed]

DSTC2 callers whose id has a CRC-32 divisible by 3 are held out, and measured on by default. --development
measures on the others, and --fit writes telephone.json from them. --line sets the simulated line beside the
real one. --recovery and --speed use simulated calls, and need no corpus; --quick shortens --speed.
"""

import argparse
import json
import os
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from _measuring import calibration_error, is_held_out

from askwell.analysis.calibration.fitting import DEFAULT, calibrate
from askwell.analysis.logs import LoggedCall, read_calls
from askwell.analysis.measures.report import measure
from askwell.analysis.replay import Listener, replay
from askwell.cli.output import print_table
from askwell.files import write_whole
from askwell.integrations.dstc2 import GOAL, import_dstc2
from askwell.slotfilling import noise as profiles
from askwell.slotfilling.callers import SimulatedCalls
from askwell.slotfilling.noise import Noise, load_noise
from askwell.slotfilling.strategy import handcrafted
from askwell.slotfilling.tracking import Tracker
from askwell.task.acts import Reading
from askwell.task.loading import load_task
from askwell.task.model import Task

# The other habits come from the callers' task cards, or that system gave no occasion for them.
TAKEN = {
    "habits": {"answers", "volunteers", "elaborates"},
    "tracking": {"asked", "invited", "unasked", "restates"},
}


def imported(folder: Path, acts: bool, held_out: bool) -> tuple[Task, list[LoggedCall]]:
    corpus = Path(os.environ["ASKWELL_CORPORA"], "dstc2")
    import_dstc2(corpus / "train.jsonl.gz", corpus / "ontology.json", folder, acts)
    task, log = load_task(folder / "task.yaml"), folder / "calls.jsonl"
    callers = [json.loads(line)["caller"] for line in log.read_text().splitlines()]
    calls = zip(callers, read_calls(task, log), strict=True)
    return task, [call for caller, call in calls if is_held_out(caller) == held_out]


def focus(call: LoggedCall, heard: list[list[Reading]]) -> Iterator[dict[str, Any]]:
    """New belief = this turn's score + the unclaimed share of the old. A yes scores the value read back."""
    beliefs: dict[str, Counter] = defaultdict(Counter)
    for turn, readings in zip(call.turns, heard, strict=True):
        scores: dict[str, Counter] = defaultdict(Counter)
        for acts, confidence in readings:
            affirmed = turn.agent if any(act["act"] == "affirm" for act in acts) else []
            given = [a for a in affirmed if a["act"] == "confirm"] + [a for a in acts if a["act"] == "inform"]
            for slot, value in {
                a["slot"]: a["value"] for a in given if {"slot", "value"} <= a.keys()
            }.items():
                scores[slot][value] += confidence or 1.0
        for slot, claimed in scores.items():
            rest = max(1 - claimed.total(), 0)
            beliefs[slot] = claimed + Counter({value: rest * old for value, old in beliefs[slot].items()})
        tops = {slot: held.most_common(1)[0] for slot, held in beliefs.items()}
        yield {slot: value for slot, (value, belief) in tops.items() if belief > 1 - beliefs[slot].total()}


def measured(task: Task, calls: list[LoggedCall]) -> tuple[np.ndarray, np.ndarray, dict[str, float]]:
    """Each call's right turns by `replay` and by focus, and each slot's expected calibration error."""
    noise, listener = load_noise(task.noise), Listener(task)
    tracker, tops, ours, theirs = Tracker(task, noise), defaultdict(list), [], []
    for call, replayed in zip(calls, replay(task, noise, calls), strict=True):
        truths, heard = [turn.truth.get(GOAL, {}) for turn in call.turns], listener.readings(call)
        ours.append(sum(v.get(GOAL, {}) == truth for v, truth in zip(replayed["turns"], truths, strict=True)))
        theirs.append(sum(v == truth for v, truth in zip(focus(call, heard), truths, strict=True)))
        tracker.start()
        for turn, readings, truth in zip(call.turns, heard, truths, strict=True):
            tracker.turn(turn.agent, readings)
            for slot, likely in tracker.beliefs()[GOAL].items():
                top = likely[0] if likely else {"probability": 0.0, "value": ...}
                tops[slot].append((top["probability"], top["value"] == truth.get(slot)))
    return np.array(ours), np.array(theirs), {slot: calibration_error(each) for slot, each in tops.items()}


def accuracy(folder: Path, held_out: bool) -> None:
    rows, on_parses = [], None
    for name, acts in (("the corpus's parses", True), ("the recogniser's words", False)):
        task, calls = imported(folder, acts, held_out)
        turns = np.array([len(call.turns) for call in calls])
        ours, theirs, errors = measured(task, calls)
        on_parses = theirs if acts else on_parses
        shares = (f"{100 * each.sum() / turns.sum():.1f}" for each in (ours, theirs))
        gains = (_gain(ours - other, turns) for other in (theirs, on_parses))
        rows.append([name, *shares, *gains, *(f"{error:.3f}" for error in errors.values())])
    header = [
        "input",
        "askwell",
        "focus",
        "gain",
        "over focus on parses",
        *(f"ECE {slot}" for slot in errors),
    ]
    print_table(header, rows, f"Joint goal accuracy, %: {len(calls)} calls, {turns.sum():,} turns")


def _gain(more: np.ndarray, turns: np.ndarray) -> str:
    """With one standard error, taking calls as independent."""
    gain = more.sum() / turns.sum()
    return f"{100 * gain:+.1f} ± {100 * np.linalg.norm(more - gain * turns) / turns.sum():.1f}"


def fit(folder: Path) -> None:
    task, calls = imported(folder, acts=False, held_out=False)
    fitted = calibrate(task, Noise(), calls).noise
    kept = fitted.model_dump(include={"version": True, "line": True, "confidence": True, **TAKEN})
    write_whole(Path(profiles.__file__).with_name("telephone.json"), json.dumps(kept, indent=1) + "\n")
    print(json.dumps({part: kept[part] for part in ("line", *TAKEN)}, indent=1))


def simulated(task: Task, noise: Noise, count: int, path: Path, labels: bool = True) -> Path:
    calls = SimulatedCalls(task, handcrafted(task, noise), noise)
    with path.open("w") as file:
        for number in range(count):
            log = calls.log(number)
            for turn in () if labels else log["turns"]:
                del turn["said"], turn["truth"]
            print(json.dumps(log), file=file)
    return path


def plain_rates(task: Task, calls: list[LoggedCall]) -> dict[str, float]:
    """Counted afresh from the best reading alone, so as not to lean on calibration's own counting."""
    listener, counts, scores = Listener(task), Counter(), {True: [], False: []}
    for call in calls:
        for turn, readings in zip(call.turns, listener.readings(call), strict=True):
            said, heard = (_informs(acts) for acts in (turn.said, readings[0].acts if readings else []))
            counts.update(turns=1, said=len(said), lost=len(said.keys() - heard.keys()))
            counts.update(
                swapped=sum(heard[slot]["value"] != said[slot]["value"] for slot in said.keys() & heard)
            )
            counts.update(inserted=len(heard.keys() - said.keys()))
            for slot, act in heard.items():
                holders = [r for r in readings if _informs(r.acts).get(slot, {}).get("value") == act["value"]]
                score = sum(reading.confidence or 1 for reading in holders) * act.get("confidence", 1)
                scores[said.get(slot, {}).get("value") == act["value"]].append(score)
    right, wrong = np.array(scores[True])[:, None], np.array(scores[False])
    return {
        "lost, of values said": counts["lost"] / counts["said"],
        "swapped, of values said": counts["swapped"] / counts["said"],
        "inserted, per turn": counts["inserted"] / counts["turns"],
        "AUC of confidence": float(((right > wrong).mean() + (right >= wrong).mean()) / 2),
    }


def _informs(acts: list[dict]) -> dict[str, dict]:
    return {act["slot"]: act for act in acts if act["act"] == "inform" and {"slot", "value"} <= act.keys()}


def line(folder: Path) -> None:
    columns = [plain_rates(*imported(folder, False, held_out)) for held_out in (False, True)]
    task = load_task("restaurant")
    log = simulated(task, load_noise("telephone"), 3000, folder / "simulated.jsonl")
    columns.append(plain_rates(task, list(read_calls(task, log))))
    rows = [[name, *(f"{column[name]:.3f}" for column in columns)] for name in columns[0]]
    print_table(["", "fitting callers", "held-out callers", "simulated"], rows, "The telephone line")


def recovery(folder: Path) -> None:
    task, truth = load_task("restaurant"), load_noise("telephone")
    results = [
        calibrate(task, truth, read_calls(task, simulated(task, truth, 8000, folder / "log.jsonl", labels)))
        for labels in (True, False)
    ]
    rows = [
        [f"{part}.{name}", value, *("-" if each.source == DEFAULT else each.value for each in settings)]
        for part in ("line", "habits")
        for name, value in getattr(truth, part)
        for settings in [[result.settings[f"{part}.{name}"] for result in results]]
    ]
    rows.append(["AUC", "", *(f"{result.auc:.3f}" for result in results)])
    print_table(["setting", "true", "labelled", "unlabelled"], rows, "Calibration on 8,000 simulated calls")


def speed(folder: Path, count: int = 1600) -> None:
    task, noise, rows = load_task("restaurant"), load_noise("telephone"), []
    small = simulated(task, noise, count, folder / "small.jsonl")
    large = folder / "large.jsonl"
    large.write_text(small.read_text() * 10)
    for name, work in {
        "read the JSON (baseline)": lambda log: [len(json.loads(text)) for text in log.open()],
        "replay": lambda log: [len(each) for each in replay(task, noise, read_calls(task, log))],
        "calibrate": lambda log: calibrate(task, noise, read_calls(task, log)),
        "measure": lambda log: measure(task, noise, read_calls(task, log)),
    }.items():
        seconds = []
        for log in (small, small, large):  # the first run loads the compiled code
            start = time.process_time()
            work(log)
            seconds.append(time.process_time() - start)
        rows.append([name, f"{seconds[1]:.2f}", f"{seconds[2]:.2f}", f"{seconds[2] / seconds[1]:.1f}"])
    print_table(["", f"{count:,} calls", f"{10 * count:,} calls", "growth"], rows, "CPU seconds")


def main() -> None:
    parts = {"development": lambda folder: accuracy(folder, held_out=False)}
    parts |= {part.__name__: part for part in (fit, line, recovery, speed)}
    options = argparse.ArgumentParser(description=__doc__)
    for name in (*parts, "quick"):
        options.add_argument(f"--{name}", action="store_true")
    given = vars(options.parse_args())
    if given["quick"]:
        parts["speed"] = lambda folder: speed(folder, 100)
    chosen = [name for name in parts if given[name]]
    if not os.environ.get("ASKWELL_CORPORA") and not {"recovery", "speed"}.issuperset(chosen or ["default"]):
        return print("Set ASKWELL_CORPORA to the folder of public corpora.")
    with tempfile.TemporaryDirectory() as folder:
        for name in chosen:
            parts[name](Path(folder))
        if not chosen:
            accuracy(Path(folder), held_out=True)


if __name__ == "__main__":
    main()
