"""Estimates each option's excess cost from few samples, by sharing them among like states.

Within a group of states, an option's excess is the sum of a common part, a part for each variable's value,
and a part of the state's own. Each is shrunk as its samples get fewer (ridge regression, by backfitting),
and the common part toward a guess that to leave the advice is a mistake.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from askwell.engine.compiling import compiled, entry, inlined
from askwell.engine.loop import NONE
from askwell.engine.memory import Record, new, record
from askwell.engine.running import Runner
from askwell.engine.states import States
from askwell.learning.improving import Evidence

_PART = record(value=float, count=float, residual=float)
_PRIORS = {
    "guess": 0.3,  # of an option's excess, in turns
    "common": 200.0,  # this and the next two: how many samples each kind of prior is worth
    "variable": 4000.0,
    "own": 6000.0,
    "margin": 0.08,  # the least gain for which to leave the advice, in turns
    "hopeless": 0.55,  # the excess beyond which an option is no longer explored, in turns
    "visits": 20.0,  # a state that was seen less follows the advice
    "memory": 0.95,  # the weight left to a round's samples after the next
}
_SAMPLE = record(row=int, option=int, weight=float, residual=float)
_PASSES = 3


@inlined
def _shared(parts: Any, features: Any, row: int, option: int) -> float:
    total = 0.0
    for i in range(features.shape[1]):
        total += parts[features[row, i], option].value
    return total


@compiled
def _fit(samples: Any, features: Any, parts: Any, priors: Record) -> None:
    for _ in range(_PASSES):
        for i in range(features.shape[1]):
            prior = priors.variable if i else priors.common
            for sample in samples:
                part = parts[features[sample.row, i], sample.option]
                sample.residual += part.value
                part.count += sample.weight
                part.residual += sample.weight * sample.residual
            for sample in samples:
                part = parts[features[sample.row, i], sample.option]
                if part.count:
                    part.value, part.count, part.residual = part.residual / (part.count + prior), 0.0, 0.0
                sample.residual -= part.value


@entry
def _revise(
    evidence: Evidence, states: States, features: Any, parts: Any, samples: Any, priors: Record
) -> None:
    """End a round. `features[row]` indexes `parts`, the common one first; `samples` is room to work in."""
    count = 0
    for row in range(len(features)):
        for option in range(parts.shape[1]):
            pair = evidence.pairs[row, option]
            if pair.count:
                sample, count = samples[count], count + 1
                sample.row, sample.option = row, option
                sample.weight = pair.count * priors.own / (pair.count + priors.own)
                sample.residual = (
                    pair.total / pair.count - priors.guess - _shared(parts, features, row, option)
                )
    _fit(samples[:count], features, parts, priors)

    for row in range(len(features)):
        state, known = evidence.states[row], states.rows[row]
        if known.advice == NONE:
            continue
        best, lowest = known.advice, -priors.margin
        state.promising = 1 << known.advice
        for option in range(parts.shape[1]):
            if known.allowed >> option & 1 and option != known.advice:
                pair = evidence.pairs[row, option]
                shared = priors.guess + _shared(parts, features, row, option)
                pair.excess = (pair.total + priors.own * shared) / (pair.count + priors.own)
                pair.count, pair.total = pair.count * priors.memory, pair.total * priors.memory
                state.promising |= (pair.excess < priors.hopeless) << option
                if pair.excess < lowest:
                    best, lowest = option, pair.excess
        evidence.table.chosen[row] = best + 1 if state.visits >= priors.visits else 0


class Pool:
    """For the states of one choice. Those alike in `groups` share evidence through the `shared` variables."""

    def __init__(
        self,
        runner: Runner,
        evidence: Evidence,
        node: int,
        groups: Sequence[str],
        shared: Sequence[str],
        turn: float,
    ) -> None:
        """`turn` is the cost of an ordinary step, which sets the scale of the priors."""
        self._runner, self._evidence, self._node = runner, evidence, node
        self._groups, self._shared = groups, shared
        self._sizes = runner.layout.sees[runner.layout.nodes[node][0]]
        self._offsets = np.cumsum([1, *(self._sizes[name] for name in shared)])
        count = np.prod([self._sizes[name] for name in groups]) * self._offsets[-1]
        self._parts = np.zeros((count, runner.layout.width), _PART)
        scaled = {name: _PRIORS[name] * turn for name in ("guess", "margin", "hopeless")}
        self._priors = new(record(**dict.fromkeys(_PRIORS, float)), **_PRIORS | scaled)

    def view(self, rows: Any) -> dict[str, Any]:
        """Each variable's values in these states, and zero for the states of other nodes."""
        keys = np.where(
            rows["node"] == self._node, rows["key"] - self._runner.layout.first_keys[self._node], 0
        )
        return dict(zip(self._sizes, np.unravel_index(keys, tuple(self._sizes.values())), strict=True))

    def revise(self) -> None:
        """End a round: estimate each excess afresh, and choose again in every state."""
        states = self._runner.states
        rows = states.rows[: states.use.count]
        view = self.view(rows)
        group = np.ravel_multi_index(
            [view[name] for name in self._groups], [self._sizes[n] for n in self._groups]
        )
        within = [
            0 * group,
            *(view[name] + first for name, first in zip(self._shared, self._offsets, strict=False)),
        ]
        features = np.stack(within, axis=1) + group[:, None] * self._offsets[-1]
        samples = np.zeros(np.bitwise_count(rows["allowed"]).sum(), _SAMPLE)
        _revise(self._evidence, states, features, self._parts, samples, self._priors)
