"""Finds strategies by name, and keeps learnt ones in the user's cache."""

import hashlib
import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from askwell.errors import AskwellError, suggest
from askwell.files import cache_folder
from askwell.slotfilling.fingerprint import fingerprint
from askwell.slotfilling.noise import Noise
from askwell.slotfilling.strategy import Strategy, handcrafted, read_strategy
from askwell.slotfilling.training import Progress, train
from askwell.task.model import Task

NAMES = ("handcrafted", "tuned", "learnt", "oracle")


def shelf_path(task: Task, noise: Noise) -> Path:
    """Where the latest strategy that was learnt for this task and noise is kept."""
    key = json.dumps([fingerprint(task), noise.model_dump()], sort_keys=True)
    return cache_folder() / "strategies" / f"{hashlib.sha256(key.encode()).hexdigest()[:20]}.json"


def find_strategy(
    task: Task, noise: Noise, name: str | Path = "learnt", seed: int = 0, progress: Progress | None = None
) -> Strategy:
    """One of NAMES, or a file. `oracle` assumes a perfect confidence, so evaluate it under its own noise."""
    if name == "handcrafted":
        return handcrafted(task, noise)
    if name == "tuned":
        return find_strategy(task, noise, "learnt", seed, progress).thresholds_only("tuned")
    if name == "oracle":
        return replace(
            find_strategy(task, noise.with_perfect_confidence(), "learnt", seed, progress), name=name
        )
    if name != "learnt":
        if not Path(name).is_file():
            raise AskwellError(f"there is no strategy or file called {name}.", suggest(str(name), NAMES))
        return read_strategy(Path(name), task)
    path = shelf_path(task, noise)
    try:
        return read_strategy(path, task)
    except OSError, AskwellError:
        strategy = train(task, noise, seed, progress=progress).strategy
        with suppress(OSError):  # with a full or read-only cache, it is learnt again next time
            strategy.save(path)
        return strategy
