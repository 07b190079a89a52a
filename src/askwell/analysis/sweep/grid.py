"""The grid of a sweep, checked and laid out as runs before any is made."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from itertools import product
from typing import Any, NamedTuple

from pydantic import ValidationError

from askwell.analysis.sweep.runs import Run, code
from askwell.errors import AskwellError, suggest
from askwell.learning.methods import ALGORITHMS, Method, StepSize
from askwell.slotfilling.noise import first_fault, load_noise
from askwell.slotfilling.shelf import NAMES
from askwell.task.definitions import CostsDefinition
from askwell.task.loading import load_task
from askwell.task.model import Costs
from askwell.task.snapshots import to_json

MOST_RUNS = 100_000
_METHOD_SETTINGS = {
    field.name: field.type for field in (*fields(Method), *fields(StepSize)) if field.type in (int, float)
}


@dataclass(frozen=True)
class Grid:
    tasks: Sequence[str]
    noises: Sequence[str] = ()  # none: each task's own
    costs: Sequence[str] = ()  # each as "wrong=50,turn=2", changing the task's own
    learners: Sequence[str] = NAMES  # a yardstick, `learnt`, or an algorithm such as "sarsa:epsilon=0.1"
    seeds: Sequence[int] = (0, 1, 2)
    dialogues: int | None = None  # none: as many as `askwell train` takes
    calls: int = 20_000


class Point(NamedTuple):
    """A row of the results: its labels, and the run that fills it."""

    task: str
    noise: str
    learner: str
    run: Run


def lay_out(grid: Grid) -> list[Point]:
    size = math.prod(
        len(axis) or 1 for axis in (grid.tasks, grid.noises, grid.costs, grid.learners, grid.seeds)
    )
    if size > MOST_RUNS:
        raise AskwellError(f"the grid has {size:,} runs, and the limit is {MOST_RUNS:,}.", "Split it.")
    if not (grid.tasks and grid.learners and grid.seeds):
        raise AskwellError("the grid is empty.", "Give at least one task, learner and seed.")
    learners = {name: _learner(name) for name in grid.learners}
    changes = [_costs(text) for text in grid.costs or [""]]
    points = []
    for name in dict.fromkeys(grid.tasks):
        task = load_task(name)
        snapshot = to_json(task)
        noises = {each: load_noise(each) for each in grid.noises or [task.noise]}
        costs = dict.fromkeys(replace(task.costs, **change) for change in changes)
        for noise, cost, learner, seed in product(noises, costs, learners, dict.fromkeys(grid.seeds)):
            run = Run(
                snapshot, cost, noises[noise], learners[learner], seed, grid.dialogues, grid.calls, code()
            )
            points.append(Point(name, noise, learner, run))
    return points


def _settings(text: str, known: Iterable[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for part in re.findall(r"[^,;\s]+", re.sub(r"\s*[=:]\s*", "=", text.lower())):
        name, _, value = part.partition("=")
        if not value or name in found:
            raise AskwellError(
                f"cannot read {part!r} in {text!r}.",
                "Write each setting once, as name=number, as in turn=0.5.",
            )
        if name not in known:
            raise AskwellError(f"there is no setting {name!r} in {text!r}.", suggest(name, known))
        found[name] = value
    return found


def _costs(text: str) -> dict[str, float]:
    try:
        costs = CostsDefinition.model_validate(_settings(text, vars(Costs())))
    except ValidationError as error:
        raise AskwellError(f"cannot use the costs {text!r}: {first_fault(error)}.") from None
    return costs.model_dump(exclude_unset=True)


def _learner(text: str) -> str | Method:
    name, _, rest = (part.strip() for part in text.lower().partition(":"))
    if name not in (*NAMES, *ALGORITHMS):
        raise AskwellError(f"there is no learner {name!r}.", suggest(name, (*NAMES, *ALGORITHMS)))
    if name in NAMES:
        if rest:
            raise AskwellError(f"{name} has no settings.", f"These have: {', '.join(ALGORITHMS)}.")
        return "learnt" if name == "tuned" else name
    settings: dict[str, Any] = {}
    for setting, value in _settings(rest, _METHOD_SETTINGS).items():
        kind: Any = _METHOD_SETTINGS[setting]
        try:
            settings[setting] = kind(value)
            usable = abs(settings[setting]) < 1e12
        except ValueError:
            usable = False
        if not usable:
            raise AskwellError(
                f"{setting} must be a {'whole ' * (kind is int)}number below 1e12, not {value!r}."
            )
    step_size = {part: settings.pop(part) for part in vars(StepSize()) if part in settings}
    return Method(name, StepSize(**step_size), **settings)
