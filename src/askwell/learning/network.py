"""Costs that are shared among like states: two small networks, each with one hidden layer.

They read a model's *sight*, a record with up to 63 `numbers`, `tags` (which number things that have no order)
and `secrets` (which only a simulation knows). One gives each option's *excess*, by which options are
compared. The other gives the state's *value*, which never picks an option. A cost is the sum of the two.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from askwell.engine.compiling import inlined
from askwell.engine.lanes import Lanes, gated, load, new_rows, nonzero, store, total
from askwell.engine.memory import Bundle, Record
from askwell.engine.sets import members

type Weights = NDArray[np.float32]

_DOUBT = 0.2  # the excess of an option other than the advised one, before anything is learnt


class Network(Bundle):
    """Parts of one array of weights, or of their gradients."""


def sizes_of_parts(sight: np.dtype[Any], tags: int, options: int) -> dict[str, int]:
    """The rows of each part. The last of `values` is for the value without the secrets."""
    inputs = sight["numbers"].shape[0] + tags
    return {
        "for_excess": inputs,
        "for_value": inputs,
        "excesses": options,
        "values": sight["secrets"].shape[0] + 1,
    }


def parts_of(network: Network) -> dict[str, int]:
    return {name: len(rows) for name, rows in vars(network).items() if not name.startswith("_")}


def blank_weights(parts: dict[str, int]) -> Weights:
    return new_rows(sum(parts.values()))


def as_network(weights: Weights, parts: dict[str, int]) -> Network:
    return Network(**dict(zip(parts, np.split(weights, np.cumsum([*parts.values()])[:-1]), strict=True)))


@inlined
def hidden(rows: Weights, sight: Record) -> Lanes:
    """About half of the numbers are zero, and are passed over."""
    count = len(sight.numbers)
    layer = load(rows, count + sight.tags[0]) + load(rows, count + sight.tags[1])
    for i in members(nonzero(sight.numbers)):
        layer = layer + load(rows, i) * sight.numbers[i]
    return gated(layer, layer)


@inlined
def nudge(rows: Weights, number: int, by: Lanes) -> None:
    store(rows, number, load(rows, number) + by)


@inlined
def blame(rows: Weights, sight: Record, gradient: Lanes) -> None:
    """Pass the gradient of a hidden layer on to those of its weights."""
    for i in members(nonzero(sight.numbers)):
        nudge(rows, i, gradient * sight.numbers[i])
    for tag in sight.tags:
        nudge(rows, len(sight.numbers) + tag, gradient)


@inlined
def excess(network: Network, layer: Lanes, option: int, advice: int) -> float:
    return total(layer * load(network.excesses, option)) + _DOUBT * (option != advice)


@inlined
def plain_value(network: Network, layer: Lanes) -> float:
    return total(layer * load(network.values, len(network.values) - 1))
