"""Lays a model out as the arrays that the loop reads, and checks it on the way."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from askwell.engine.hooks import hook, names_read
from askwell.engine.memory import Bundle, new, record
from askwell.engine.model import Act, Call, Choice, Model, Precondition, Rule, Start, State, Stop, Subtask
from askwell.errors import AskwellError, suggest

START, ACT, CALL, CHOICE, STOP = range(5)
_KINDS = {Start: START, Act: ACT, Call: CALL, Choice: CHOICE, Stop: STOP}
MAX_OPTIONS = 62
MAX_DEPTH = 32

SPAN = record(first=int, end=int)
NODE = record(  # one state of one subtask's machine
    kind=int,
    subtask=int,
    target=int,  # the rule to apply, or the subtask to call
    effect=int,
    argument=int,
    keep_turn=bool,
    then=SPAN,  # in `edges`
    when=SPAN,  # in `guards`
    guarded=bool,  # some node that follows has a precondition, or some option an adviser
    next=int,  # the node that always follows, or -1 if that depends on the view
    first_key=int,
    allowed=int,
    advice=int,
    advisers=SPAN,
)
ADVISER = record(option=int, guard=int)
SUBTASK = record(start=int, sees=SPAN, argument=int, can_end=bool)
SEEN = record(variable=int, values=int)


class Chart(Bundle):
    """The model as arrays and hooks."""


def _always(view: Any) -> bool:
    return True


def _never(world: Any, argument: int) -> bool:
    return False


def _no_effect(world: Any, argument: int) -> float:
    return 0.0


def _no_turn(world: Any) -> float:
    return 0.0


def _following(state: State) -> list[str]:
    then = () if isinstance(state, Stop) else state.then
    return [then] if isinstance(then, str) else list(then)


def _preconditions(state: State) -> list[Precondition]:
    own = () if isinstance(state, Start) else state.when
    return [*own, *(state.rule.when if isinstance(state, Act) else ())]


def _fault(state: object) -> str:
    if type(state) not in _KINDS:
        return "is no Start(), Act(), Call(), Choice() or Stop()"
    if isinstance(state, Act) and not isinstance(state.rule, Rule):
        return "needs a Rule(name, effect)"
    whens = (getattr(part, "when", ()) for part in (state, getattr(state, "rule", None)))
    return "needs a list of functions as its `when`" if any(map(callable, whens)) else ""


def _advice(state: State) -> Mapping[str, Precondition]:
    return state.advice if isinstance(state, Choice) and isinstance(state.advice, Mapping) else {}


def _elements(sees: Mapping[str, int | Sequence[int]]) -> dict[str, int]:
    """The number of values of each variable, with an array's elements listed one by one."""
    found: dict[str, int] = {}
    for name, values in sees.items():
        if isinstance(values, Sequence):
            found |= {f"{name}[{i}]": each for i, each in enumerate(values)}
        else:
            found[name] = values
    return found


def _descend(subtask: Subtask, depth: int = 1) -> list[Subtask]:
    if depth > MAX_DEPTH:
        raise AskwellError(f"subtasks are nested more than {MAX_DEPTH} deep at {subtask.name}.")
    below = [found for child in subtask.children.values() for found in _descend(child, depth + 1)]
    return list(dict.fromkeys([subtask, *below]))


class Layout:
    """The numbering of a model's subtasks, rules, nodes and states. Nothing is compiled for it."""

    def __init__(self, model: Model) -> None:
        self.model = model
        for name in model.view.names or ():
            if model.view[name].base != np.int64:
                raise AskwellError(f"the view's {name} is no int.", "Make it one: a truth is 0 or 1.")
        shapes = {name: model.view[name].shape for name in model.view.names or ()}
        self.variables = list(_elements({name: [0] * n[0] if n else 0 for name, n in shapes.items()}))
        self.subtasks = _descend(model.root)
        self.sees = {subtask: _elements(subtask.sees) for subtask in self.subtasks}
        self.nodes = [(subtask, name) for subtask in self.subtasks for name in subtask.machine]
        self.states = [subtask.machine[name] for subtask, name in self.nodes]
        self.rules: list[Rule] = []
        for (subtask, name), state in zip(self.nodes, self.states, strict=True):
            if fault := _fault(state):
                raise AskwellError(f"state {name} of {subtask.name} {fault}.")
            if isinstance(state, Act) and state.rule not in self.rules:
                self.rules.append(state.rule)
        for subtask in self.subtasks:
            self._check(subtask)
        self.numbers = {node: number for number, node in enumerate(self.nodes)}
        self.first_keys = [0]
        for number, (subtask, _) in enumerate(self.nodes):
            states = math.prod(self.sees[subtask].values()) if self._looks(number) else 0
            self.first_keys.append(self.first_keys[-1] + states)

    @property
    def size(self) -> int:
        """How many states the model could be in where it has to look at the view."""
        return self.first_keys[-1]

    @property
    def width(self) -> int:
        return max((len(state.then) for state in self.states if isinstance(state, Choice)), default=1)

    def options(self, node: int) -> list[str]:
        return _following(self.states[node])

    def decode(self, key: int) -> tuple[int, dict[str, int]]:
        """The node and the variables that a state's key stands for."""
        node = int(np.searchsorted(self.first_keys, key, side="right")) - 1
        rest, view = key - self.first_keys[node], {}
        for name, values in reversed(list(self.sees[self.nodes[node][0]].items())):
            rest, view[name] = divmod(rest, values)
        return node, dict(reversed(view.items()))

    def _looks(self, node: int) -> bool:
        machine, following = self.nodes[node][0].machine, self.options(node)
        guarded = bool(following and _preconditions(machine[following[0]]))
        return guarded or isinstance(self.states[node], Choice)

    def _check(self, subtask: Subtask) -> None:
        def known(name: str, names: Any, what: str) -> None:
            if name not in names:
                raise AskwellError(f"subtask {subtask.name} has no {what} {name!r}.", suggest(name, names))

        if sum(isinstance(state, Start) for state in subtask.machine.values()) != 1:
            raise AskwellError(f"the machine of subtask {subtask.name} needs exactly one Start state.")
        for name in self.sees[subtask]:
            known(name, self.variables, "variable")
        unseen = set(self.model.view.names or ()) - set(subtask.sees)
        for name, state in subtask.machine.items():
            if len(_following(state)) > MAX_OPTIONS:
                raise AskwellError(f"state {name} of {subtask.name} has more than {MAX_OPTIONS} options.")
            for following in _following(state):
                known(following, subtask.machine, "machine state")
            if isinstance(state, Call):
                known(state.child, subtask.children, "child")
            if isinstance(state, Choice):
                for variable in (state.allowed, state.advice):
                    if isinstance(variable, str):
                        known(variable, subtask.sees, "variable")
            for option in _advice(state):
                known(option, _following(state), f"option of {name} called")
            for test in [*_preconditions(state), *_advice(state).values()]:
                if hidden := names_read(test) & unseen:
                    raise AskwellError(
                        f"the precondition {test.__name__} reads {min(hidden)}, "
                        f"which the learner does not see in subtask {subtask.name}.",
                        "Add the variable to what the subtask sees, or leave it out of the precondition.",
                    )

    def chart(self, world: Any) -> Chart:
        """Compile the model's functions for worlds like this one."""
        model, view = self.model, new(self.model.view)
        nodes, subtasks = np.zeros(len(self.nodes), NODE), np.zeros(len(self.subtasks), SUBTASK)
        edges: list[int] = []
        advisers: list[tuple[int, int]] = []
        guards: list[Precondition] = [_always]
        effects: list[Callable[..., float]] = [_no_effect]
        seen: list[tuple[int, int]] = []

        def extend(items: list[Any], more: list[Any]) -> tuple[int, int]:
            items += more
            return len(items) - len(more), len(items)

        for number, subtask in enumerate(self.subtasks):
            start = next(name for name, state in subtask.machine.items() if isinstance(state, Start))
            sees = extend(seen, [(self.variables.index(name), n) for name, n in self.sees[subtask].items()])
            subtasks[number] = (self.numbers[subtask, start], sees, subtask.argument, bool(subtask.ended))
        for number, ((subtask, _), state) in enumerate(zip(self.nodes, self.states, strict=True)):
            node, following = nodes[number], [self.numbers[subtask, name] for name in self.options(number)]
            node["kind"], node["subtask"] = _KINDS[type(state)], self.subtasks.index(subtask)
            node["then"], node["when"] = extend(edges, following), extend(guards, _preconditions(state))
            node["next"] = following[0] if following and not self._looks(number) else -1
            tests = [test for name in self.options(number) for test in _preconditions(subtask.machine[name])]
            node["guarded"] = bool(tests) or isinstance(getattr(state, "advice", None), Mapping)
            node["first_key"] = self.first_keys[number]
            node["argument"] = subtask.argument
            advised = [(self.options(number).index(name), test) for name, test in _advice(state).items()]
            node["advisers"] = extend(advisers, [(i, extend(guards, [test])[0]) for i, test in advised])
            for part in ("allowed", "advice"):
                variable = getattr(state, part, None)
                node[part] = self.variables.index(variable) if isinstance(variable, str) else -1
            if isinstance(state, Act):
                node["target"], node["keep_turn"] = self.rules.index(state.rule), state.rule.keep_turn
                node["effect"] = extend(effects, [state.rule.effect])[0]
                if state.rule.argument is not None:
                    node["argument"] = state.rule.argument
            if isinstance(state, Call):
                node["target"] = self.subtasks.index(subtask.children[state.child])
                node["effect"] = extend(effects, [state.effect or _no_effect])[0]
                if state.argument is not None:
                    node["argument"] = state.argument
        return Chart(
            nodes=nodes,
            subtasks=subtasks,
            edges=np.array(edges, np.int64),
            advisers=np.array(advisers, ADVISER),
            seen=np.array(seen, SEEN),
            guards=[hook(guard, bool, view) for guard in guards],
            effects=[hook(effect, float, world, 0) for effect in effects],
            observe=[hook(subtask.observe, None, world, view, 0) for subtask in self.subtasks],
            ended=[hook(subtask.ended or _never, bool, world, 0) for subtask in self.subtasks],
            begin=hook(model.begin, None, world, 0),
            caller=hook(model.caller or _no_turn, float, world),
            understand=hook(model.understand or _no_turn, float, world),
            finish=hook(model.finish or _no_effect, float, world, 0),
        )
