"""Heeman's flight information task, written on askwell.models alone: a worked example of that interface.

The system finds out what flight the user has in mind, and shows a short list that has it.
"""

import functools
from collections.abc import Callable
from typing import Any

from askwell.errors import AskwellError, suggest
from askwell.models import FINISH, InformationModel, Side, UpdateRule, chance, say, weighted
from askwell.papers.heeman.database import (
    AIRLINE,
    DEPARTURE,
    DESTINATION,
    ORIGIN,
    PARAMETERS,
    STOPS,
    Database,
    count,
)

type State = Any
type Test = Callable[[State], bool]
type Groups = dict[str, list[Test]]

# Each group of preconditions is used together with those before it.
GROUPS = ("none", "sa", "app", "partial", "baseline")
ASK_CONSTRAINT, CONSTRAIN, ASK_RELAX, RELAX, QUERY, OUTPUT = range(1, 7)
UNASKED, YES, NO = range(3)
NONE, UP_TO_5, UP_TO_12, UP_TO_30, OVER_30 = range(5)
DISPLAY_COSTS = (0.0, 0.0, 8.0, 16.0, 25.0)
SPEECH_COST, QUERY_COST, FLIGHT_COST, SOLUTION_COST = 1.0, 2.0, 0.01, 90.0
_EVERY_PARAMETER = 0b11111

# The system. A list of flights is passed around as the query that found it: a bit for each parameter.


def derive(state: State) -> None:
    for parameter in range(5):
        state.given[parameter] = state.values[parameter] != 0
    state.amount = (state.found > 0) + (state.found > 5) + (state.found > 12) + (state.found > 30)


def heard_constraint(state: State) -> bool:
    return state.last_move.act == CONSTRAIN


def note_constraint(state: State) -> None:
    state.values[state.last_move.about] = state.last_move.value
    state.current = False


def heard_relax(state: State) -> bool:
    return state.last_move.act == RELAX


def note_relax(state: State) -> None:
    state.relaxed[state.last_move.about] = state.last_move.value
    if state.last_move.value == YES:
        state.current = False


def query(state: State, data: Any) -> None:
    state.results = _EVERY_PARAMETER
    state.found = count(data.counts, state.values, state.results)
    if state.found == 0:
        for parameter in range(5):
            state.results &= ~((state.relaxed[parameter] == YES) << parameter)
        state.found = count(data.counts, state.values, state.results)
    for parameter in range(5):
        state.results &= ~((state.values[parameter] == 0) << parameter)
    state.queried = state.current = state.keep_turn = True
    state.cost += QUERY_COST + FLIGHT_COST * state.found
    say(state, QUERY, state.results, state.found)


def output(state: State) -> None:
    state.shown = state.shown or state.found > 0
    state.keep_turn = True
    state.cost += SPEECH_COST + DISPLAY_COSTS[state.amount]
    say(state, OUTPUT, state.results, state.found)


def finish(state: State) -> None:
    state.cost += SPEECH_COST
    say(state, FINISH)


def _asks(act: int, parameter: int) -> Callable[[State], None]:
    def ask(state: State) -> None:
        state.cost += SPEECH_COST
        say(state, act, parameter, 0)

    return ask


# Its preconditions.


def never(state: State) -> bool:
    return False


def not_shown(state: State) -> bool:
    return not state.shown


def queried(state: State) -> bool:
    return state.queried


def out_of_date(state: State) -> bool:
    return not state.current


def found_some(state: State) -> bool:
    return state.current and state.amount != NONE


def found_none(state: State) -> bool:
    return state.current and state.amount == NONE


def found_many(state: State) -> bool:
    return state.current and state.amount > UP_TO_5


def short_or_narrowed(state: State) -> bool:
    return state.amount <= UP_TO_5 or (state.given[AIRLINE] and state.given[STOPS])


def shown_or_none(state: State) -> bool:
    return state.shown or (state.current and state.amount == NONE)


def shown_or_exhausted(state: State) -> bool:
    open_to_relax = False
    for parameter in (DEPARTURE, AIRLINE, STOPS):
        open_to_relax |= state.given[parameter] != 0 and state.relaxed[parameter] == UNASKED
    return state.shown or not open_to_relax


@functools.cache
def _given(parameter: int, wanted: bool = True) -> Test:
    return lambda state: state.given[parameter] == wanted


def _relaxable(parameter: int) -> Test:
    return lambda state: state.given[parameter] and state.relaxed[parameter] == UNASKED


def _next_to_relax(parameter: int) -> Test:
    def next_to_relax(state: State) -> bool:
        for earlier in range(DEPARTURE, parameter):
            if state.given[earlier] and state.relaxed[earlier] == UNASKED:
                return False
        return True

    return next_to_relax


@functools.cache
def _action_rules() -> list[tuple[str, Callable[..., None], Groups]]:
    """Each rule's name, its effect, and its preconditions by group."""
    rules: list[tuple[str, Callable[..., None], Groups]] = []
    for parameter, name in enumerate(PARAMETERS):
        groups: Groups = {"sa": [_given(parameter, False)], "app": [not_shown]}
        if parameter != ORIGIN:
            groups["partial"] = [_given(min(parameter - 1, DEPARTURE))]
        if parameter in (AIRLINE, STOPS):
            groups["baseline"] = [found_many, _given(parameter - 1)]
        rules.append((f"ask {name}", _asks(ASK_CONSTRAINT, parameter), groups))
    for parameter, name in enumerate(PARAMETERS):
        groups = {"sa": [_relaxable(parameter)], "app": [not_shown]}
        if parameter in (ORIGIN, DESTINATION):
            groups["partial"] = [never]
        else:
            groups["partial"] = [] if parameter == DEPARTURE else [queried]
            groups["baseline"] = [found_none, _next_to_relax(parameter)]
        rules.append((f"relax {name}", _asks(ASK_RELAX, parameter), groups))
    return [
        *rules,
        ("query", query, {"sa": [out_of_date], "app": [not_shown], "partial": [_given(DEPARTURE)]}),
        ("output", output, {"sa": [found_some], "app": [not_shown], "partial": [short_or_narrowed]}),
        ("finish", finish, {"app": [shown_or_none], "baseline": [shown_or_exhausted]}),
    ]


# The user.


def choose_flight(state: State, data: Any) -> None:
    for parameter in range(5):
        first, size = data.starts[parameter], data.starts[parameter + 1] - data.starts[parameter]
        while state.values[parameter] == 0 or state.values[DESTINATION] == state.values[ORIGIN]:
            state.values[parameter] = 1 + weighted(state.stream, data.totals, first, size)
        state.flexible[parameter] = chance(state.stream, data.flexible[parameter])
    # The user wants the very flight if it exists, and otherwise one that differs only where they can bend.
    state.needs = _EVERY_PARAMETER
    if count(data.counts, state.values, _EVERY_PARAMETER) == 0:
        for parameter in range(5):
            state.needs &= ~(state.flexible[parameter] << parameter)
    state.content = count(data.counts, state.values, state.needs) == 0


def asked_constraint(state: State) -> bool:
    return state.last_move.act == ASK_CONSTRAINT


def constrain(state: State) -> None:
    say(state, CONSTRAIN, state.last_move.about, state.values[state.last_move.about])


def asked_relax(state: State) -> bool:
    return state.last_move.act == ASK_RELAX


def relax(state: State) -> None:
    say(state, RELAX, state.last_move.about, YES if state.flexible[state.last_move.about] else NO)


def saw_flights(state: State) -> bool:
    return state.last_move.act == OUTPUT and state.last_move.value > 0


def look_through(state: State, data: Any) -> None:
    state.content |= count(data.counts, state.values, state.last_move.about | state.needs) > 0


def left_wanting(state: State) -> bool:
    return state.last_move.act == FINISH and not state.content


def complain(state: State) -> None:
    state.cost += SOLUTION_COST


USER = Side(
    variables={"values": (int, 5), "flexible": (bool, 5), "needs": int, "content": bool},
    begin=choose_flight,
    understanding=[
        UpdateRule("look through the flights", look_through, [saw_flights]),
        UpdateRule("judge the solution", complain, [left_wanting]),
    ],
    actions=[
        UpdateRule("give a value", constrain, [asked_constraint]),
        UpdateRule("say whether flexible", relax, [asked_relax]),
    ],
)
SEES: dict[str, Any] = {
    "given": [2] * 5,
    "relaxed": [3] * 5,
    "queried": 2,
    "current": 2,
    "amount": 5,
    "shown": 2,
}


@functools.cache
def flight_task(group: str, database: Database | None = None) -> InformationModel:
    """The task with the preconditions up to this one of GROUPS. Under "baseline" just one rule applies."""
    if group not in GROUPS:
        raise AskwellError(f"there is no group of preconditions {group!r}.", suggest(group, GROUPS))
    used = GROUPS[: GROUPS.index(group) + 1]
    system = Side(
        variables={"values": (int, 5), "relaxed": (int, 5), "results": int, "found": int}
        | {"queried": bool, "current": bool, "shown": bool},
        derived={"given": (bool, 5), "amount": int},
        derive=derive,
        understanding=[
            UpdateRule("understand a value", note_constraint, [heard_constraint]),
            UpdateRule("understand an answer on relaxing", note_relax, [heard_relax]),
        ],
        actions=[
            UpdateRule(name, effect, [test for each in used for test in groups.get(each, [])])
            for name, effect, groups in _action_rules()
        ],
        action_control="learn",
    )
    return InformationModel(system, USER, SEES, (database or Database()).arrays(), limit=50)
