"""Random tasks, strategies and callers, each from a seed."""

import operator
from dataclasses import replace

import numpy as np

from askwell.learning.network import blank_weights
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.noise import load_noise
from askwell.slotfilling.simulation import Simulator
from askwell.slotfilling.strategy import Strategy, Thresholds, network_parts
from askwell.slotfilling.tuning import GRID
from askwell.task.model import Cells, Comparison, Constant, Goal, Rule, Slot, SlotValue, Table, Task, Variable

WORDS = ("red", "green", "blue", "black")
ACTIONS = ("open", "request", "echo", "confirm", "select", "accept", "offer", "relax", "handoff")
OPERATORS = {"==": operator.eq, ">=": operator.ge, "<": operator.lt}


def values_of(slot):
    return {"choice": WORDS, "number": (1, 2, 3, 4), "yesno": (False, True)}[slot.type]


def random_slot(random, name, earlier, has_table):
    kind = random.choice(["choice", "choice", "number", "yesno"])
    filters = has_table and random.random() < 0.8
    when = None
    if earlier and random.random() < 0.2:
        other = random.choice(earlier)
        when = Comparison("!=", SlotValue(None, other.name), Constant(values_of(other)[0]))
    return Slot(
        name,
        name,
        kind,
        WORDS if kind == "choice" else (),
        any=random.random() < 0.5,
        relax=filters and random.random() < 0.5,
        min=1 if kind == "number" else None,
        max=4 if kind == "number" else None,
        always_confirm=random.random() < 0.1,
        when=when,
        column=name if filters else None,
        match=random.choice(["equal", "at_least", "at_most"]) if kind == "number" else "equal",
    )


def random_table(random, slots):
    count, columns = random.choice([0, 1, 5, 40]), [slot for slot in slots if slot.column]
    codes = {s.name: [random.randrange(-1, len(values_of(s))) for _ in range(count)] for s in columns}
    cells = {s.name: Cells(values_of(s), np.array(codes[s.name], np.int32)) for s in columns}
    rows = [
        {"id": i} | {s.name: [*values_of(s), None][codes[s.name][i]] for s in columns} for i in range(count)
    ]
    return Table(("id", *codes), rows, cells)


def random_goal(random, name):
    has_table, slots = random.random() < 0.6, []
    for letter in "abcde"[: random.randint(0, 5)]:
        slots.append(random_slot(random, letter, slots, has_table))
    table = random_table(random, slots) if has_table else None
    extras = {"optional": random.random() < 0.3, "commit": random.random() < 0.5}
    return Goal(name, name, tuple(slots), table, details=("id",) if table else (), **extras)


def random_rule(random):
    when = random.choice(
        [
            None,
            Comparison("==", Variable("slot"), Constant(random.choice("abc"))),
            Comparison(">=", Variable("attempts"), Constant(random.randint(1, 4))),
            Comparison("<", Variable("belief"), Constant(random.choice([0.6, 0.95]))),
            Comparison("==", Variable("goal"), Constant("first")),
        ]
    )
    return Rule(random.choice(["never", "always"]), random.choice(ACTIONS), when)


def random_task(random):
    goals = tuple(random_goal(random, name) for name in ("first", "second", "third")[: random.randint(1, 3)])
    rules = tuple(random_rule(random) for _ in range(random.choice([0, 0, 1, 2, 4])))
    return Task("random", goals, random.choice(["sequence", "menu"]), rules)


def random_strategy(random, task):
    """Random thresholds, weights, and trusted moves in every state that some simulated calls reach."""
    thresholds = [
        Thresholds(**{name: random.choice(grid) for name, grid in GRID.items()}) for _ in task.goals
    ]
    strategy = Strategy.of("random", task, load_noise("harsh"), thresholds, beliefs=random.random() < 0.8)
    shape = blank_weights(network_parts(len(task.goals))).shape
    weights = np.random.default_rng(random.getrandbits(32)).standard_normal(shape, np.float32)
    simulator = Simulator(Encoded(task), strategy := replace(strategy, weights=weights), room=3000)
    states, trusted = simulator.runner.states, []
    for _ in range(3):
        simulator.play(60)
        for allowed in states.rows["allowed"][len(trusted) : states.use.count].tolist():
            options = [1 << i for i in range(allowed.bit_length()) if allowed >> i & 1]
            trusted.append(sum(set(random.choices(options, k=random.choice([1, 1, 3])))))
        simulator.policy.trusted[: len(trusted)] = trusted
    return replace(strategy, states=states.rows[: len(trusted)].copy(), trusted=np.array(trusted))


def random_turn(random, task, question, sense):
    """An answer to the question with probability `sense`, and otherwise anything at all."""
    goal = next((goal for goal in task.goals if goal.name == question.get("goal")), None)
    if random.random() < sense:
        if question["act"] in ("request", "select", "which") and goal.slots:
            slot = next((s for s in goal.slots if s.name == question.get("slot")), random.choice(goal.slots))
            return [_inform(random, goal, slot)]
        if question["act"] == "menu":
            return [
                {"act": "want", "goal": random.choice(task.goals).name}
                if random.random() < 0.6
                else {"act": "bye"}
            ]
        return [{"act": "choose", "value": 1} if question["act"] == "offer" else {"act": "affirm"}]
    return [act for _ in range(random.randint(0, 3)) if (act := _any_act(random, random.choice(task.goals)))]


def _inform(random, goal, slot):
    value = random.choice([*values_of(slot) * 3, "any", 99])
    return {
        "act": "inform",
        "goal": goal.name,
        "slot": slot.name,
        "value": value,
        "confidence": random.random(),
    }


def _any_act(random, goal):
    common = ["inform"] * 12 + ["affirm", "deny", "object", "more", "choose", "request", "unsure"] * 4
    kind = random.choice([*common, "want", "repeat", "help", "restart", "cancel"])
    if kind in ("inform", "object", "unsure"):
        if not goal.slots:
            return None
        act = _inform(random, goal, random.choice(goal.slots))
        if kind == "unsure":
            return act | random.choice(
                [{"near": True}, {"slots": [s.name for s in goal.slots]}, {"values": WORDS}]
            )
        return (
            act if kind == "inform" else act | {"act": "deny", "value": random.choice([None, act["value"]])}
        )
    extras = {
        "choose": {"value": random.randint(1, 4)},
        "request": {"slot": "id"},
        "want": {"goal": goal.name},
    }
    return {"act": kind} | extras.get(kind, {})
