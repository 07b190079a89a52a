"""What a model is made of: rules, machines and subtasks.

The functions are plain Python, and are compiled when the model is run. Each gets the `world`, which
holds the information state of both sides, except a precondition, which gets only the `view`: the
whole-number variables that the learner sees.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from askwell.errors import AskwellError

Precondition = Callable[[Any], bool]  # (view)
Effect = Callable[[Any, int], float]  # (world, the running subtask's argument), giving its cost
Names = str | Sequence[str]


@dataclass(frozen=True)
class Rule:
    """One of the agent's primitive actions. Unless it keeps the turn, the caller then answers."""

    name: str
    effect: Effect
    when: Sequence[Precondition] = ()
    keep_turn: bool = False
    argument: int | None = None  # given to the effect in place of the subtask's


# A state is entered only if its `when` holds. Of several states in `then`, the first such one is taken.


@dataclass(frozen=True)
class Start:
    then: Names


@dataclass(frozen=True)
class Act:
    rule: Rule
    then: Names
    when: Sequence[Precondition] = ()


@dataclass(frozen=True)
class Call:
    """Runs the child subtask of that name. `effect` comes first, so that a call can have a cost."""

    child: str
    then: Names
    when: Sequence[Precondition] = ()
    effect: Effect | None = None
    argument: int | None = None  # given to the effect in place of the subtask's


@dataclass(frozen=True)
class Choice:
    """Leaves it to the learner which of `then` comes next: its options.

    `allowed` may name a variable with a bit for each option, and `advice` one that holds the option
    to take where nothing better has been learnt. `advice` may instead give options a precondition
    each: the first in that mapping that is allowed, and for which it holds, is advised.
    """

    then: Sequence[str]
    when: Sequence[Precondition] = ()
    allowed: str | None = None
    advice: str | Mapping[str, Precondition] | None = None


@dataclass(frozen=True)
class Stop:
    when: Sequence[Precondition] = ()


State = Start | Act | Call | Choice | Stop
Machine = Mapping[str, State]  # with exactly one Start; a machine with nowhere to go stops


def free_machine(rules: Iterable[Rule], children: Iterable[str] = ()) -> Machine:
    """The machine that allows everything, again and again, until its subtask ends."""
    rules, children = list(rules), list(children)
    names = [*(rule.name for rule in rules), *children]
    if twice := [name for name in names if names.count(name) > 1]:
        raise AskwellError(f"a machine has two options called {twice[0]}.", "Rename one of them.")
    start, choose = (f"({name})" if name in names else name for name in ("start", "choose"))
    options: dict[str, State] = {rule.name: Act(rule, choose) for rule in rules}
    options |= {child: Call(child, choose) for child in children}
    return {start: Start(choose), choose: Choice(names), **options}


@dataclass(frozen=True, eq=False)
class Subtask:
    """A machine with its own state and table. Machines and functions may serve several subtasks."""

    name: str
    machine: Machine
    sees: Mapping[str, int | Sequence[int]]  # each variable's number of values; a list for an array
    observe: Callable[[Any, Any, int], None]  # (world, view, argument): sets those variables
    ended: Callable[[Any, int], bool] | None = None  # (world, argument): also ends all that it called
    children: Mapping[str, Subtask] = field(default_factory=dict)
    argument: int = 0


@dataclass(frozen=True, eq=False)
class Model:
    root: Subtask
    view: np.dtype[Any]  # a record of `int` fields and arrays: every variable that some subtask sees
    begin: Callable[[Any, int], None]  # (world, seed): sets up a new dialogue
    caller: Callable[[Any], float] | None = None  # the simulated caller's turn, giving a cost
    understand: Callable[[Any], float] | None = None  # the agent takes that turn in, giving a cost
    finish: Callable[[Any, int], float] | None = None  # (world, place in the batch), giving a last cost
    limit: int = 1000  # primitive actions, after which a dialogue is cut short
    owns: Callable[[Any], bool] | None = None  # (world): whether it was made for this model
