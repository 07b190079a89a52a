"""Turns a noise model into arrays over a task's values and rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from askwell.engine.memory import Record, new, record
from askwell.slotfilling.codes import Codes
from askwell.slotfilling.kernel.odds import Odds
from askwell.slotfilling.kernel.world import UNSCORED
from askwell.slotfilling.noise import Noise
from askwell.task.model import Slot
from askwell.task.values import InvalidValue, coerce

type Numbers = NDArray[np.float64]

_CONFUSION = record(value=float, share=float)
_SUREST = 1000.0  # no confidence is taken as stronger evidence than this
_KINDS_OF_CALLER = 32
_CONFIDENCES = 1020  # equally likely ones, which divide exactly into thirds and quarters


@dataclass(frozen=True, eq=False)
class Domain:
    """The codes of the values that callers may want for a slot, in order, and of the slot's column."""

    goal: int
    name: str  # "goal.slot"
    slot: Slot
    values: Numbers
    cells: Numbers | None


def join(parts: list[Any], dtype: Any) -> NDArray[Any]:
    return np.concatenate([np.zeros(0, dtype), *parts]).astype(dtype, copy=False)


def encode_noise(noise: Noise, domains: list[Domain], rows: list[int], codes: Codes, today: date) -> Odds:
    def counted(domain: Domain, counts: Mapping[str, float]) -> Numbers:
        """Counts by value's name, as counts by its place. Names that the slot lacks are left out."""
        weights = np.zeros(len(domain.values))
        for spelling, count in counts.items():
            try:
                weights[
                    domain.values == codes.encode(domain.slot, coerce(domain.slot, spelling, today), [])
                ] += count
            except InvalidValue:
                continue
        return weights

    shares, confusions, row_weights = [], [], [np.ones(count) for count in rows]
    for domain in domains:
        usual, places = _shares_of_rows(domain)
        weights = usual + counted(domain, noise.popularity.get(domain.name, {}))
        shares.append(weights / weights.sum())
        if places is not None:
            row_weights[domain.goal] *= (shares[-1] / usual)[places]
        # For each value: the one that it is most often taken for, and that one's share of its confusions.
        confusions.append(np.zeros(len(domain.values), _CONFUSION))
        for spelling, heard in noise.confusions.get(domain.name, {}).items():
            taken = counted(domain, heard)
            likeliest = domain.values[taken.argmax()], taken.max() / (taken.sum() + 1)
            confusions[-1][counted(domain, {spelling: 1}) > 0] = likeliest

    edges = np.array(noise.confidence.edges, np.float64)
    wrong, right = (np.array(band) / sum(band) for band in (noise.confidence.wrong, noise.confidence.right))
    ratios = ((right + 1e-9) / (wrong + 1e-9)).clip(1 / _SUREST, _SUREST)
    draws = np.array(
        [np.interp(_middles(_CONFIDENCES), [0, *b.cumsum()], [0, *edges]) for b in (wrong, right)]
    )
    return Odds(
        line=_as_record(noise.line),
        habits=_as_record(noise.habits),
        tracking=_as_record(noise.tracking),
        edges=edges,
        confidences=draws if noise.line.scored else np.full_like(draws, UNSCORED),
        ratios=ratios if noise.line.scored else np.ones(len(ratios)),
        traits=np.array([_factors(noise.line.spread), _factors(noise.habits.spread)]),
        shares=join(shares, np.float64),
        totals=join([each.cumsum() for each in shares], np.float64),
        confusions=join(confusions, _CONFUSION),
        row_totals=join([each.cumsum() / each.sum() for each in row_weights if len(each)], np.float64),
    )


def _shares_of_rows(domain: Domain) -> tuple[Numbers, NDArray[Any] | None]:
    """By default a value is as popular as it is common. Also gives the place of each row's value."""
    counts, places = np.full(len(domain.values), 0.5), None
    if domain.cells is not None and domain.slot.match == "equal":
        places = np.searchsorted(domain.values, domain.cells).clip(max=len(counts) - 1)
        counts += np.bincount(places[domain.values[places] == domain.cells], minlength=len(counts))
    return counts / counts.sum(), places


def _as_record(settings: BaseModel) -> Record:
    layout = {
        name: bool if field.annotation is bool else float
        for name, field in type(settings).model_fields.items()
    }
    return new(record(**layout), **settings.model_dump())


def _middles(count: int) -> Numbers:
    return (np.arange(count) + 0.5) / count


def _factors(spread: float) -> Numbers:
    """Equally likely factors with a log-normal spread, whose mean is 1."""
    factors = np.exp(spread * np.array([NormalDist().inv_cdf(place) for place in _middles(_KINDS_OF_CALLER)]))
    return factors / factors.mean()
