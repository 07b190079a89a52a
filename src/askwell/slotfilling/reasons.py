"""Why the agent said what it did: its beliefs, and the moves open to it, with their learnt costs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askwell.learning.following import estimate
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.kernel.sight import SIGHT
from askwell.slotfilling.simulation import Simulator

_VISIBLE = 0.001


@dataclass(frozen=True)
class Reasons:
    """What a turn leaves behind to explain itself. It is cheap to keep, and worded only when asked for."""

    simulator: Simulator
    goal: int
    slots: bytes  # the goal's; copying them as records takes twenty times as long
    sight: bytes
    texts: list[str]
    stack: list[int]
    choice: tuple[int, ...] | None  # the last one: its row, node, allowed options, advice and option

    def worded(self) -> dict[str, Any]:
        layout, goals = self.simulator.runner.layout, self.simulator.encoded.task.goals
        names = [layout.nodes[node][0].name for node in self.stack] or [layout.model.root.name]
        stack = [goals[self.goal].name if name == "goal" and self.goal != w.NONE else name for name in names]
        beliefs = (
            {}
            if self.goal == w.NONE
            else beliefs_of(self.simulator.encoded, self.goal, np.frombuffer(self.slots, w.SLOT), self.texts)
        )
        return {"subtask": stack[-1], "stack": stack, "beliefs": beliefs, **self._choice()}

    def _choice(self) -> dict[str, Any]:
        if self.choice is None:
            return {"actions": [], "source": "machine"}
        (row, node, allowed, advice, chosen), strategy = self.choice, self.simulator.strategy
        names = self.simulator.runner.layout.options(node)
        options = [option for option in range(len(names)) if allowed >> option & 1]
        learnt, costs = 0 <= row < len(strategy.trusted), list[float | None]([None] * len(options))
        if learnt and strategy.costs:
            costs = strategy.costs[row]
        elif learnt and len(strategy.weights) and len(options) > 1:
            units, sight = np.zeros(len(names)), np.frombuffer(bytearray(self.sight), SIGHT)[0]
            estimate(self.simulator.policy.network, sight, advice, units)
            costs = (units[options] * strategy.unit).clip(0).round(2).tolist()
        source = "learnt" if learnt else "tuned" if strategy.beliefs else "handcrafted"
        actions = [
            {"action": names[option], "cost": cost, "chosen": option == chosen}
            for option, cost in zip(options, costs, strict=True)
        ]
        return {"actions": actions, "source": source if len(options) > 1 else "machine"}


def beliefs_of(encoded: Encoded, goal: int, slots: NDArray[Any], texts: list[str]) -> dict[str, Any]:
    """For each slot, its likely values, best first. None is "not said"; what is left is "something else"."""
    codes, found = encoded.codes, {}
    for slot, state in zip(encoded.task.goals[goal].slots, slots.tolist(), strict=True):
        candidates, count, _, said = state[:4]
        likely = [
            (weight, codes.decode(slot, code, texts)) for code, weight, _ in candidates.tolist()[:count]
        ]
        ranked = sorted([*likely, (1 - said, None)], key=lambda each: -each[0])
        found[slot.name] = [{"value": v, "probability": round(p, 4)} for p, v in ranked if p >= _VISIBLE]
    return found
