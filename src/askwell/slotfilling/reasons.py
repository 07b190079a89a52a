"""Why the agent said what it did: its beliefs, and the moves open to it, with their learnt costs."""

from collections.abc import Buffer, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

from msgspec import Struct

from askwell.learning.following import estimate
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.simulation import Simulator
from askwell.slotfilling.window import packing

_VISIBLE = 0.001
_BELIEFS = packing(w.SLOT, "candidates", "count", "said")


class Reasons(Struct, frozen=True):
    """What a turn leaves behind to explain itself. It is cheap to keep, and worded only when asked for."""

    simulator: Simulator
    goal: int
    slots: bytes  # the goal's
    estimates: list[float]  # the networks' cost of each option of the last choice, in units
    texts: list[str]
    stack: list[int]
    choice: tuple[int, ...] | None  # the last one: its row, node, allowed options, advice and option

    def worded(self) -> dict[str, Any]:
        layout, encoded = self.simulator.runner.layout, self.simulator.encoded
        stack = [layout.nodes[node][0].name for node in self.stack] or [layout.model.root.name]
        beliefs = {}
        if self.goal != w.NONE:
            stack = [encoded.task.goals[self.goal].name if name == "goal" else name for name in stack]
            beliefs = beliefs_of(encoded, self.goal, self.slots, self.texts)
        return {"subtask": stack[-1], "stack": stack, "beliefs": beliefs, **self._choice()}

    def _choice(self) -> dict[str, Any]:
        if self.choice is None:
            return {"actions": [], "source": "machine"}
        (row, node, allowed, _, chosen), strategy = self.choice, self.simulator.strategy
        names = self.simulator.runner.layout.options(node)
        options, learnt = _members(allowed), 0 <= row < len(strategy.trusted)
        costs: Sequence[float | None] = [None] * len(options)
        if learnt and strategy.costs:
            costs = strategy.costs[row]
        elif learnt and self.estimates and len(options) > 1:
            costs = [round(max(self.estimates[each], 0.0) * strategy.unit * 100) / 100 for each in options]
        source = "learnt" if learnt else "tuned" if strategy.beliefs else "handcrafted"
        actions = [
            {"action": names[option], "cost": cost, "chosen": option == chosen}
            for option, cost in zip(options, costs, strict=True)
        ]
        return {"actions": actions, "source": source if len(options) > 1 else "machine"}


def estimates_of(simulator: Simulator, choice: tuple[int, ...] | None) -> list[float]:
    """For a choice that has just been made, while the call's sight is still that choice's."""
    if choice is None or not len(simulator.strategy.weights):
        return []
    estimate(simulator.policy, choice[3])
    return simulator.policy.costs.tolist()


@lru_cache(1024)
def _members(options: int) -> list[int]:
    return [option for option in range(options.bit_length()) if options >> option & 1]


def beliefs_of(encoded: Encoded, goal: int, slots: Buffer, texts: list[str]) -> dict[str, Any]:
    """For each slot, its likely values, best first. None is "not said"; what is left is "something else"."""
    decode, found = encoded.codes.decode, {}
    for slot, state in zip(encoded.task.goals[goal].slots, _BELIEFS.iter_unpack(slots), strict=True):
        count, said = state[-2:]  # after each candidate's value, weight and denial
        likely = [(state[at + 1], decode(slot, state[at], texts)) for at in range(0, 3 * count, 3)]
        ranked = sorted([*likely, (1 - said, None)], key=itemgetter(0), reverse=True)
        found[slot.name] = [{"value": v, "probability": round(p, 4)} for p, v in ranked if p >= _VISIBLE]
    return found
