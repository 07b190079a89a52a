"""A strategy, and its file: thresholds for each goal, and what was learnt beyond them."""

import json
import zlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from askwell.engine.chart import MAX_OPTIONS
from askwell.engine.lanes import LANES
from askwell.engine.model import Model
from askwell.engine.states import ROW
from askwell.errors import AskwellError
from askwell.files import write_whole
from askwell.learning.network import Weights, blank_weights, sizes_of_parts
from askwell.slotfilling.fingerprint import Fingerprint, difference, fingerprint, sizes
from askwell.slotfilling.hierarchy import MODELS
from askwell.slotfilling.kernel.advice import ALL, DOUBTFUL, ONE, THRESHOLDS
from askwell.slotfilling.kernel.moves import MOVES
from askwell.slotfilling.kernel.observing import GOAL_SEES
from askwell.slotfilling.kernel.preconditions import MOST_ATTEMPTS, MOST_MISSES
from askwell.slotfilling.kernel.sight import SEEN, SIGHT
from askwell.slotfilling.noise import Noise, first_fault
from askwell.task.loading import earlier_readings
from askwell.task.model import Task

VERSION = 1
_RETRAIN = "Learn it again with askwell train."

Whole = Annotated[int, Field(ge=0, lt=2**63)]
Advice = Annotated[int, Field(ge=-1, lt=MAX_OPTIONS)]
Grouping = Annotated[int, Field(ge=ONE, le=ALL)]
Switch = Literal[0, 1]


class Thresholds(BaseModel):
    """One goal's settings, as `kernel.advice.THRESHOLDS` describes them. The defaults are `handcrafted`.

    That is equation 4.1 of the thesis: ask again at low confidence, confirm at medium, echo at high.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    again: float = 1 / 3
    confirm: float = 2 / 3
    echo: float = 1.0
    echo_again: float = 0.0
    accept: float = 1.0
    nomatch: float = 1.0
    select: float = 2.0
    grouping: Grouping = DOUBTFUL
    last_grouping: Grouping = DOUBTFUL
    open_from: Whole = 2
    opens: Whole = 1
    narrow: Switch = 0
    early: Whole = 0
    offer_first: Switch = 1
    rows: Literal[1, 2, 3] = 3
    relax_useful: Switch = 1
    which: Switch = 1
    misses: Whole = MOST_MISSES
    attempts: Whole = MOST_ATTEMPTS


# Ask openly, trust everything, read it all back once.
SIMPLEST = Thresholds(
    again=0, confirm=0, echo=0, nomatch=0, last_grouping=ALL, opens=3, offer_first=0, rows=1
)


def as_array(thresholds: list[Thresholds]) -> NDArray[Any]:
    return np.array(
        [tuple(getattr(goal, name) for name in THRESHOLDS.names or ()) for goal in thresholds], THRESHOLDS
    )


def from_array(thresholds: NDArray[Any]) -> list[Thresholds]:
    return [
        Thresholds(**dict(zip(THRESHOLDS.names or (), goal, strict=True))) for goal in thresholds.tolist()
    ]


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    format: Literal["askwell strategy"]
    version: Literal[1]
    name: str
    model: str
    learnt_for: Fingerprint
    sizes: dict[str, int]
    noise: Noise
    beliefs: bool
    thresholds: list[Thresholds]
    curve: list[tuple[int, float]]
    check: int
    unit: float = Field(gt=0)
    weights: list[Annotated[list[float], Field(min_length=LANES, max_length=LANES)]]
    # Each: key, node, allowed options, advice, trusted options, and a table's costs for the allowed ones.
    states: list[tuple[Whole, Whole, Whole, Advice, Whole, list[float | None]]]


@dataclass(frozen=True, eq=False)
class Strategy:
    name: str
    noise: Noise  # what its beliefs assume
    thresholds: list[Thresholds]
    learnt_for: Fingerprint
    sizes: dict[str, int]
    beliefs: bool = True
    states: NDArray[Any] = field(default_factory=lambda: np.zeros(0, ROW))
    trusted: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))  # a set for each state
    # Networks compare the trusted options, at costs in units. A table trusts only one, and keeps its `costs`.
    weights: Weights = field(default_factory=lambda: blank_weights({}))
    unit: float = 1.0
    costs: list[list[float | None]] = field(default_factory=list)  # of each state's allowed options
    curve: list[tuple[int, float]] = field(default_factory=list)  # dialogues so far, and their mean cost
    model_name: str = "default"

    @classmethod
    def of(cls, name: str, task: Task, noise: Noise, thresholds: list[Thresholds], **more: Any) -> Strategy:
        return cls(name, noise, thresholds, fingerprint(task), sizes(task), **more)

    @property
    def model(self) -> Model:
        return MODELS[self.model_name]

    def thresholds_only(self, name: str) -> Strategy:
        return Strategy(name, self.noise, self.thresholds, self.learnt_for, self.sizes, self.beliefs)

    def in_bands(self) -> Strategy:
        """Its thresholds, as the advice for a learner that sees the call in bands."""
        return replace(self.thresholds_only("advice"), model_name="banded")

    def outdated_by(self, task: Task) -> str | None:
        return difference(self.learnt_for, self.sizes, task)

    def to_bytes(self) -> bytes:
        costs = self.costs or [[]] * len(self.states)
        states = zip(self.states.tolist(), self.trusted.tolist(), costs, strict=True)
        content = {
            "format": "askwell strategy",
            "version": VERSION,
            "name": self.name,
            "model": self.model_name,
            "learnt_for": self.learnt_for,
            "sizes": self.sizes,
            "noise": self.noise.model_dump(),
            "beliefs": self.beliefs,
            "thresholds": [goal.model_dump() for goal in self.thresholds],
            "curve": self.curve,
            "check": _check(self.states, self.trusted, self.weights),
            "unit": self.unit,
        }
        # One part, row or state to a line, so that a message about a damaged file can point at it.
        parts = [f"{json.dumps(key)}: {json.dumps(part)}" for key, part in content.items()]
        weights = self.weights.astype(str).astype(float).tolist()  # each in its fewest digits
        for key, rows in ("weights", weights), ("states", [[*state, *rest] for state, *rest in states]):
            lines = ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows)
            parts.append(f'"{key}": [\n{lines}\n]')
        return f"{{\n{',\n'.join(parts)}\n}}\n".encode()

    @classmethod
    def from_bytes(cls, content: bytes, path: Path | None = None) -> Strategy:
        file = _parse(content, path)
        states = np.array([state[:4] for state in file.states], ROW)
        trusted = np.array([state[4] for state in file.states], np.int64)
        weights = np.array(file.weights).clip(-1e9, 1e9).astype(np.float32).reshape(-1, LANES)
        costs = [state[5] for state in file.states if state[5]]
        sound = (
            file.check == _check(states, trusted, weights)
            and len(weights) in (0, sum(network_parts(len(file.thresholds)).values()))
            and (not costs or all(state[2].bit_count() == len(state[5]) for state in file.states))
        )
        goals = file.learnt_for.get("the goals")
        if (
            not sound
            or file.model not in MODELS
            or not isinstance(goals, list)
            or len(goals) != len(file.thresholds)
        ):
            raise AskwellError(
                "this strategy is damaged, or is from another askwell: its parts do not agree.",
                _RETRAIN,
                path,
                1,
            )
        return cls(
            file.name,
            file.noise,
            file.thresholds,
            file.learnt_for,
            file.sizes,
            file.beliefs,
            states,
            trusted,
            weights,
            file.unit,
            costs,
            file.curve,
            file.model,
        )

    def save(self, path: Path) -> None:
        write_whole(path, self.to_bytes())


def network_parts(goals: int) -> dict[str, int]:
    return sizes_of_parts(SIGHT, MOVES + goals, MOVES)


def _check(states: NDArray[Any], trusted: NDArray[Any], weights: Weights) -> int:
    """A saved state brings its allowed moves with it, so one that is misread could skip a read-back."""
    return zlib.crc32(
        repr((GOAL_SEES, SEEN.names, states.tolist(), trusted.tolist(), weights.tolist())).encode()
    )


def _parse(content: bytes, path: Path | None) -> _File:
    try:
        document = json.loads(content)
        version = document.get("version") if isinstance(document, dict) else None
        if isinstance(version, int) and version > VERSION:
            cause = f"this strategy has format version {version}, and this askwell reads up to {VERSION}."
            raise AskwellError(cause, "Upgrade askwell, or learn it again with askwell train.", path, 1)
        return _File.model_validate(document)
    except json.JSONDecodeError as error:
        raise AskwellError(
            f"this is not a whole strategy file: {error.msg}.", _RETRAIN, path, error.lineno
        ) from None
    except (ValueError, RecursionError) as error:
        raise AskwellError(f"this is not a strategy file: {first_fault(error)}.", _RETRAIN, path, 1) from None


def handcrafted(task: Task, noise: Noise) -> Strategy:
    return Strategy.of("handcrafted", task, noise, [Thresholds()] * len(task.goals), beliefs=False)


def read_strategy(path: Path, task: Task) -> Strategy:
    strategy = Strategy.from_bytes(path.read_bytes(), path)
    changed = strategy.outdated_by(task)
    if changed and all(map(strategy.outdated_by, earlier_readings(task).values())):
        raise AskwellError(
            f"this strategy was learnt for another task: {changed} changed.", _RETRAIN, path, 1
        )
    return strategy
