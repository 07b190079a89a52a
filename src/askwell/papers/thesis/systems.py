"""The flight and travel systems: their hierarchies (tables 5.1 and 5.2), their noise, and their worlds."""

import functools
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from askwell.engine.model import Call, Effect, Model, Subtask
from askwell.errors import AskwellError, suggest
from askwell.papers.thesis import actions, caller, machines, views
from askwell.papers.thesis.frames import complete, frame
from askwell.papers.thesis.machines import MACHINES, Design
from askwell.papers.thesis.understanding import understand
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.kernel import world
from askwell.slotfilling.noise import Noise, load_noise
from askwell.slotfilling.strategy import Thresholds, as_array
from askwell.task.loading import load_task
from askwell.task.model import Task

SYSTEMS = ("flat", "flight", "travel")  # the first is the flight system without its hierarchy
DISTRIBUTIONS = {"d1": (1 / 4, 1 / 4, 1 / 2), "d2": (1 / 3, 1 / 3, 1 / 3), "d3": (1 / 2, 1 / 4, 1 / 4)}
LIMIT = 1000

# Each travel goal's mandatory slots, its optional one, and its yes-or-no slots. One before the mandatory
# slots is the initial slot.
_TRAVEL_GOALS: dict[str, tuple[range, list[int], list[int]]] = {
    "outbound": (range(6), [6], []),
    "inbound": (range(2), [], []),
    "hotel": (range(1, 4), [], [0]),
    "car": (range(1, 6), [6], [0]),
    "summary": (range(1), [], [0, 1]),
}


class _Hierarchy:
    def __init__(self, machine: str) -> None:
        self.kind = machine

    def subtask(
        self,
        name: str,
        design: Design,
        sees: Mapping[str, Any],
        hooks: tuple[Callable[..., None], Callable[..., bool]],
        argument: int,
        **children: tuple[Subtask, Effect],
    ) -> Subtask:
        calls = {key: Call(key, (), (), cost, child.argument) for key, (child, cost) in children.items()}
        below = {key: child for key, (child, _) in children.items()}
        return Subtask(name, design.machine(self.kind, calls), sees, *hooks, below, argument)

    def slots(self, name: str, count: int, argument: int) -> Subtask:
        sees = {"needs": [5] * count} | ({"focus": count} if count > 1 else {})
        design = machines.SLOTS if count > 1 else machines.LONE_SLOT
        return self.subtask(name, design, sees, (views.see_frame, complete), argument)

    def flat(self) -> Subtask:
        sees = {"needs": [5] * 6, "focus": 6, "tuples": 3}
        hooks = views.see_everything, views.booking_ended
        return self.subtask("booking", machines.FLAT, sees, hooks, frame(0, range(6), [4]))

    def flight(self) -> Subtask:
        mandatory, optional, terminal = (frame(0, slots, [4]) for slots in (range(4), [4], [5]))
        hooks = views.see_frame, views.choice_ended
        children = {
            "mandatory": self.slots("mandatory", 4, mandatory),
            "optional": self.slots("optional", 1, optional),
            "terminal": self.subtask("terminal", machines.CHOICE, {"needs": [5]}, hooks, terminal),
        }
        sees = dict.fromkeys([*children, "tuples"], 3)
        calls = {name: (child, actions.call_plainly) for name, child in children.items()}
        return self.subtask(
            "booking", machines.BOOKING, sees, (views.see_booking, views.booking_ended), mandatory, **calls
        )

    def goal(self, name: str) -> tuple[Subtask, Effect]:
        mandatory, optional, polar = _TRAVEL_GOALS[name]
        part = functools.partial(frame, list(_TRAVEL_GOALS).index(name), optional=optional, polar=polar)
        parts = {"initial": range(mandatory.start), "mandatory": mandatory, "optional": optional}
        children = {
            key: self.slots(f"{name} {key}", len(slots), part(slots)) for key, slots in parts.items() if slots
        }
        sees = {"needs": [5], "presented": 2, "acknowledged": 2, "end": 2}
        last, hooks = part([mandatory.stop + len(optional)]), (views.see_frame, views.offer_ended)
        children["terminal"] = self.subtask(f"{name} terminal", machines.OFFER, sees, hooks, last)
        sees = {"tuples": 4, "end": 2} | dict.fromkeys(children, 3)
        design = machines.goal_design("initial" in children, "optional" in children)
        calls = {key: (child, actions.call_frame) for key, child in children.items()}
        goal = self.subtask(name, design, sees, (views.see_goal, views.goal_ended), part(mandatory), **calls)
        return goal, actions.call_goal

    def travel(self) -> Subtask:
        goals = {name: self.goal(name) for name in _TRAVEL_GOALS}
        legs = {name: goals.pop(name) for name in ("outbound", "inbound")}
        hooks = views.see_flights, views.flights_ended
        flights = self.subtask("flights", machines.FLIGHTS, {"goal": 6, "goals": [3] * 2}, hooks, 0, **legs)
        sees, hooks = {"goal": 6, "salutation": 3, "goals": [3] * 4}, (views.see_trip, views.trip_ended)
        return self.subtask(
            "trip", machines.TRIP, sees, hooks, 0, flights=(flights, actions.call_flights), **goals
        )


def _check(what: str, name: str, names: Collection[str]) -> None:
    if name not in names:
        raise AskwellError(f"the thesis has no {what} {name!r}.", suggest(name, names))


@functools.cache
def model(system: str, machine: str) -> Model:
    """One of SYSTEMS under one of MACHINES: hand-crafted, fully learnt, or semi-learnt in two degrees."""
    _check("system", system, SYSTEMS)
    _check("machine", machine, MACHINES)
    root = getattr(_Hierarchy(machine), system)()
    return Model(root, views.VIEW, caller.begin, caller.take_turn, understand, limit=LIMIT)


def noise(distribution: str = "d2") -> Noise:
    """Tables B.1 and B.2, with one of the DISTRIBUTIONS of low, medium and high confidence."""
    _check("distribution", distribution, DISTRIBUTIONS)
    levels = DISTRIBUTIONS[distribution]
    # The database is simulated, so callers draw each value by itself and always have a preference.
    habits = {"indifferent": 0, "unsatisfiable": 1}
    return load_noise("thesis").but(confidence={"right": levels, "wrong": levels}, habits=habits)


@functools.cache
def task(system: str) -> Task:
    _check("system", system, SYSTEMS)
    return load_task(Path(__file__).with_name("travel.yaml" if system == "travel" else "flight.yaml"))


def new_world(system: str, line: Noise) -> world.Call:
    encoded = Encoded(task(system))
    odds, unused = encoded.odds(line), as_array([Thresholds()])
    return encoded.new_call(odds, odds, unused, beliefs=False, live=False)
