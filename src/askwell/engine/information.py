"""Information-state models (Larsson and Traum; Heeman): a system and a user, each with its own variables
and update rules, run in lock-step. The system's action rules may leave the choice to a learner.
"""

import dis
import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from askwell.engine import lockstep
from askwell.engine.compiling import ENABLED
from askwell.engine.hooks import hook, names_read
from askwell.engine.memory import Bundle, Record, new, opaque, record, words
from askwell.engine.model import Model, Rule, Subtask, free_machine
from askwell.errors import AskwellError, suggest

Control = Literal["first", "all", "random", "learn"]
Update = Callable[..., None]  # (state) or (state, data)


@dataclass(frozen=True)
class UpdateRule:
    name: str
    effect: Update
    when: Sequence[Callable[[Any], bool]] = ()  # its preconditions, each a function of the state


@dataclass(frozen=True)
class Side:
    """The system or the user. A variable is `int`, `float`, `bool`, or `(kind, length)` for an array."""

    variables: Mapping[str, Any]
    actions: Sequence[UpdateRule]
    understanding: Sequence[UpdateRule] = ()
    action_control: Control = "first"
    understanding_control: Control = "all"
    derived: Mapping[str, Any] = field(default_factory=dict)
    derive: Update | None = None  # sets the derived variables, after every rule
    begin: Update | None = None  # sets up a dialogue; every variable starts at 0


class Move(NamedTuple):
    speaker: str
    act: int
    about: int
    value: int


def _nothing(state: Any) -> None:
    pass


def _always(state: Any) -> bool:
    return True


@dataclass(frozen=True, eq=False)
class InformationModel:
    system: Side
    user: Side
    # The system's variables that the learner sees, each with its number of values; a list for an array.
    sees: Mapping[str, int | Sequence[int]] = field(default_factory=dict)
    data: Mapping[str, np.ndarray] = field(default_factory=dict)  # such as a database
    limit: int = 100  # the system's actions, after which it is made to finish

    def __post_init__(self) -> None:
        _check_side(self.system, "system", (*lockstep.CONTROLS, "learn"))
        _check_side(self.user, "user", lockstep.CONTROLS)
        layout = _layout(self.system)
        for name, values in self.sees.items():
            if name not in layout.names:
                raise AskwellError(f"the system has no variable {name!r}.", suggest(name, layout.names))
            if layout[name].base != np.int64 or layout[name].shape != np.shape(values):
                raise AskwellError(
                    f"the learner cannot see {name} as {values}.",
                    "Give an int or bool its number of values, and an array of them a list of its length.",
                )
        for rule in self.system.actions if self._learns else ():
            for test in rule.when:
                if hidden := names_read(test) & set(layout.names) - set(self.sees):
                    raise AskwellError(
                        f"a precondition of {rule.name} reads {min(hidden)}, which the learner does not see.",
                        "Add the variable to `sees`, or test a derived variable that is there.",
                    )

    @property
    def _learns(self) -> bool:
        return self.system.action_control == "learn"

    @functools.cached_property
    def model(self) -> Model:
        """The engine's model: a hierarchy of one, whose machine allows every rule that applies."""
        if self._learns:
            actions = enumerate(self.system.actions)
            rules = [Rule(rule.name, lockstep.apply_action, rule.when, argument=i) for i, rule in actions]
        else:
            rules = [Rule("act", lockstep.apply_actions)]
        root = Subtask("dialogue", free_machine(rules), self.sees, lockstep.observe, lockstep.finished)
        layout = _layout(self.system)
        view = record(**{name: layout[name] for name in self.sees} or {"nothing": int})
        return Model(
            root, view, lockstep.begin, lockstep.user_turn, None, lockstep.finish, self.limit, self._owns
        )

    def new_world(self) -> lockstep.World:
        """The two sides' states, with the rules compiled for them."""
        data = Bundle(**{name: _as_array(each) for name, each in self.data.items()})
        layout = _layout(self.system)
        seen = [layout.fields[name][1] // 8 + i for name, n in self.sees.items() for i in range(np.size(n))]
        world = lockstep.World(
            system=_compile(self.system, data),
            user=_compile(self.user, data),
            data=opaque(data),
            seen=np.array(seen, np.int64),
            moves=np.zeros(self.limit * lockstep.MOVES_PER_ACTION, lockstep.LOGGED),
            now=new(lockstep.NOW),
        )
        _makers[world] = self
        return world

    def _owns(self, world: Any) -> bool:
        maker = _makers.get(world) if isinstance(world, lockstep.World) else None
        return bool(maker and (maker.system, list(maker.sees)) == (self.system, list(self.sees)))


_makers: WeakKeyDictionary[lockstep.World, InformationModel] = WeakKeyDictionary()


def transcript(world: lockstep.World) -> list[Move]:
    """The moves of the world's latest dialogue."""
    moves = world.moves[: world.now.moves].tolist()
    return [Move("system" if speaker == lockstep.SYSTEM else "user", *move) for speaker, *move in moves]


def states_of(world: lockstep.World) -> tuple[Record, Record]:
    """The system's state and the user's, as the latest dialogue left them."""
    system, user = (side.state.content if ENABLED else side.state for side in (world.system, world.user))
    return system, user


def _as_array(data: Any) -> Any:
    return np.array(data) if isinstance(data, list | tuple) else data


def _layout(side: Side) -> Any:
    def stored(kind: Any) -> Any:
        # The learner sees whole numbers, and Numba has no arrays of bool inside records.
        return (stored(kind[0]), kind[1]) if isinstance(kind, tuple) else int if kind is bool else kind

    own = {name: stored(kind) for name, kind in {**side.variables, **side.derived}.items()}
    try:
        return record(**lockstep.STANDARD_VARIABLES, **own)
    except ValueError as error:
        raise AskwellError(f"{error}.") from error


def _check_side(side: Side, who: str, action_controls: Sequence[str]) -> None:
    controls = (side.action_control, action_controls), (side.understanding_control, lockstep.CONTROLS)
    for control, known in controls:
        if control not in known:
            raise AskwellError(f"the {who}'s rules cannot have control {control!r}.", suggest(control, known))
    for names in (
        [*lockstep.STANDARD_VARIABLES, *side.variables, *side.derived],
        [rule.name for rule in side.actions],
    ):
        if twice := [name for name in names if names.count(name) > 1]:
            raise AskwellError(f"the {who} has two things called {twice[0]}.", "Rename one of them.")
    for rule in [*side.actions, *side.understanding]:
        if callable(rule.when):
            raise AskwellError(f"the rule {rule.name} has a function as its `when`.", "Put it in a list.")
        if rule.effect.__defaults__:
            raise AskwellError(f"the effect of {rule.name} has a default argument.", "Use a closure instead.")
        stored = {op.argval for op in dis.get_instructions(rule.effect) if op.opname == "STORE_ATTR"}
        if fixed := stored & {*side.derived, "last_move", "last_speaker"}:
            raise AskwellError(
                f"the rule {rule.name} sets {min(fixed)}, which rules may only read.",
                "Set primitive variables, and let `derive` work out the derived ones.",
            )


def _compile(side: Side, data: Bundle) -> Bundle:
    state = new(_layout(side))
    rules = [UpdateRule("begin", side.begin or _nothing), UpdateRule("derive", side.derive or _nothing)]
    rules += [*side.understanding, *side.actions]
    table, tests, effects = np.zeros(len(rules), lockstep.RULE), [hook(_always, bool, state)], []
    for row, rule in zip(table, rules, strict=True):
        learnt = side.action_control == "learn" and rule in side.actions  # the engine tests these itself
        row["takes_data"], row["given"] = rule.effect.__code__.co_argcount > 1, rule.effect is not _nothing
        row["when"] = len(tests), len(tests) + (0 if learnt else len(rule.when))
        try:
            tests += [] if learnt else [hook(test, bool, state) for test in rule.when]
            effects.append(hook(rule.effect, None, *([state, data] if row["takes_data"] else [state])))
        except AskwellError as error:
            raise AskwellError(f"rule {rule.name}: {error.cause}", *error.args[1:]) from error

    def group(first: int, end: int, control: str) -> Any:
        number = lockstep.CONTROLS.index("first" if control == "learn" else control)
        return new(lockstep.GROUP, first=first, end=end, control=number)

    middle = len(rules) - len(side.actions)
    return Bundle(
        state=opaque(state),
        words=words(state),
        standard=words(state)[: lockstep.STANDARD.itemsize // 8].view(lockstep.STANDARD)[0],
        rules=table,
        tests=tests,
        effects=effects,
        understanding=group(lockstep.DERIVE + 1, middle, side.understanding_control),
        actions=group(middle, len(rules), side.action_control),
    )
