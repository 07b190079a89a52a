"""Follows a Rasa flow's steps, to find which slots it collects and under which conditions."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from askwell.errors import AskwellError
from askwell.integrations.imported import Keys
from askwell.integrations.rasa.project import Flow, Step
from askwell.task.conditions import Scope, parse_condition
from askwell.task.logic import Solver, all_of, none_of
from askwell.task.model import Comparison, Condition, Constant, Goal, Slot, Task

MOST_STEPS = 500
MOST_ROUTES = 12  # to one step; with more, its slot is always asked

_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


@dataclass(eq=False)
class Node:
    step: Step
    # The first exit whose condition holds is taken. The last has none. No node is the end of the flow.
    exits: list[tuple[str | None, Node | None]] = field(default_factory=list)
    back: Node | None = None  # where the flow that this step calls returns to


type Route = frozenset[tuple[Node, int]]  # the exits that were taken at branches


def flow_nodes(flows: Mapping[str, Flow], name: str) -> list[Node]:
    """The steps that can be reached, with called flows written out, each before those that it leads to."""
    count = 0

    def build(name: str, after: Node | None, callers: tuple[str, ...]) -> Node | None:
        nonlocal count
        nodes = {id(step): Node(step) for step in _all_steps(flows[name].steps)}
        if (count := count + len(nodes)) > MOST_STEPS:
            raise AskwellError(f"the flow {name} has more than the limit of {MOST_STEPS} steps.", "Split it.")
        named = {node.step.id: node for node in nodes.values() if node.step.id}

        def enter(target: str | Sequence[Step] | None) -> Node | None:
            if not target:
                return after
            if isinstance(target, str):
                return named.get(target) or after
            for step, following in zip(target, [*target[1:], None], strict=True):
                node = nodes[id(step)]
                if isinstance(step.next, list):
                    node.exits = [(way.condition, enter(way.then or way.otherwise)) for way in step.next]
                if not node.exits or node.exits[-1][0] is not None:
                    onward = nodes[id(following)] if following and not step.next else after
                    node.exits.append((None, enter(step.next) if isinstance(step.next, str) else onward))
                if step.call in flows and step.call not in (*callers, name):
                    node.back = Node(Step(), node.exits)
                    node.exits = [(None, build(step.call, node.back, (*callers, name)))]
            return nodes[id(target[0])]

        return enter(flows[name].steps)

    return in_order(build(name, None, ()))


def _all_steps(steps: Sequence[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        for way in step.next if isinstance(step.next, list) else ():
            if isinstance(nested := way.then or way.otherwise, list):
                yield from _all_steps(nested)


def in_order(start: Node | None) -> list[Node]:
    seen: set[Node | None] = {None}
    finished: list[Node] = []

    def visit(node: Node | None) -> None:
        if node and node not in seen:
            seen.add(node)
            for _, following in reversed(node.exits):
                visit(following)
            finished.append(node)

    visit(start)
    return finished[::-1]


def collects_later(node: Node) -> bool:
    return any(later.step.collect for later in in_order(node)[1:])


def conditions(
    goal: str, nodes: Sequence[Node], slots: Mapping[str, Keys], notes: list[str]
) -> dict[str, str]:
    """The `when` of each slot that is collected, empty if it always is.

    A branch on something that only an action knows cannot be followed. Its slots are always asked, but a
    flow that it calls is a side trip, and is left out.
    """
    routes: dict[Node, set[Route]] = {nodes[0]: {frozenset()}}
    collected: dict[str, set[Route]] = {}
    branches: dict[Node, dict[int, str]] = {}
    for node in nodes:
        if not (here := _merged(routes.get(node, set()), branches)):
            continue
        if node.step.collect in slots:
            collected[node.step.collect] = _merged(collected.get(node.step.collect, set()) | here, branches)
        texts = [text or "" for text, _ in node.exits[:-1]]
        if texts and (ways := _ways(texts, {name: slots[name] for name in collected})):
            branches[node] = ways
        elif texts and collects_later(node):
            notes.append(f"{goal}: the branch on {' and '.join(texts)}.")
        for place, (text, following) in enumerate(node.exits):
            if following is None or place not in branches.get(node, [place]):
                continue
            if node in branches:
                routes.setdefault(following, set()).update(route | {(node, place)} for route in here)
            elif following.step.call and text:
                notes.append(f"{goal}: the call of {following.step.call} when {text}.")
                routes.setdefault(following.back or following, set()).update(here)
            else:
                routes.setdefault(following, set()).update(here)

    def written(route: Route) -> str:
        return " and ".join(branches[node][place] for node in nodes for each, place in route if each is node)

    return {name: " or ".join(sorted(map(written, ways))) for name, ways in collected.items()}


def _merged(routes: set[Route], branches: Mapping[Node, Mapping[int, str]]) -> set[Route]:
    """Routes that differ only at one branch, and between them take all its exits, are one route."""
    if len(routes) > MOST_ROUTES:
        return {frozenset()}
    for route in routes:
        for node, place in route:
            rest = route - {(node, place)}
            if all(rest | {(node, other)} in routes for other in branches[node]):
                return _merged({other for other in routes if not other >= rest} | {rest}, branches)
    return {route for route in routes if not any(other < route for other in routes)}


def _ways(texts: Sequence[str], known: Mapping[str, Keys]) -> dict[int, str]:
    """The condition of each exit of a branch that can be taken. Empty if askwell cannot tell which is."""
    scope, solver = _logic(known)
    try:
        tests = [parse_condition(_translate(text, known), scope, "flow") for text in texts]
    except AskwellError:
        return {}
    ways = {}
    for place, test in enumerate([*tests, None]):
        rivals = [earlier for earlier in tests[:place] if solver.possible(all_of(earlier, test), "flow")]
        parts = [_write(rival, negated=True) for rival in rivals] + ([_write(test)] if test else [])
        if solver.possible(parse_condition(" and ".join(parts), scope, "flow"), "flow"):
            ways[place] = " and ".join(parts)
    return ways


def truth(text: str, slots: Mapping[str, Keys], name: str, answer: bool) -> bool | None:
    """Whether Rasa's condition holds, given the answer to one yes/no. None if that does not settle it."""
    if name not in (names := tested(text)):
        return None
    known = {each: slots.get(each, {"type": "yesno"}) for each in names}
    scope, solver = _logic(known)
    try:
        test = parse_condition(_translate(text, known), scope, "flow")
        given = parse_condition(f"{name} == {str(answer).lower()}", scope, "flow")
    except AskwellError:
        return None
    holds, fails = (solver.possible(all_of(given, each), "flow") for each in (test, none_of(test)))
    return None if holds == fails else holds


def tested(text: str) -> list[str]:
    return re.findall(r"slots\.([\w-]+)", text)


def _logic(known: Mapping[str, Keys]) -> tuple[Scope, Solver]:
    slots = tuple(
        Slot(n, n, keys.get("type", "choice"), tuple(keys.get("values", ()))) for n, keys in known.items()
    )
    return Scope({"flow": slots}), Solver(Task("", (Goal("flow", "", slots),)))


def _translate(text: str, known: Mapping[str, Keys]) -> str:
    """Rasa's condition in askwell's words. Empty, which does not parse, if it uses what askwell lacks."""
    if re.search(r"\b(null|undefined|empty|context)\b", text) or not set(tested(text)) <= set(known):
        return ""
    for old, new in (
        (r"\s+", " "),
        (r"\bslots\.", ""),
        (r" is not ", " != "),
        (r" is |(?<![<>!=])=(?!=)", " == "),
    ):
        text = re.sub(old, new, text, flags=re.IGNORECASE)
    return text


def _write(condition: Condition, negated: bool = False) -> str:
    """Negation goes into the comparisons, so that nothing holds before the slot that it tests is known."""
    if isinstance(condition, Comparison):
        left, right = (_side(side) for side in (condition.left, condition.right))
        return f"{left} {_OPPOSITE[condition.operator] if negated else condition.operator} {right}"
    if condition.operator == "not":
        return _write(condition.parts[0], not negated)
    word = " and " if (condition.operator == "and") != negated else " or "
    return f"({word.join(_write(part, negated) for part in condition.parts)})"


def _side(side: object) -> str:
    if not isinstance(side, Constant):
        return str(getattr(side, "slot", "today"))
    if isinstance(side.value, str):
        return f'"{side.value}"' if "'" in side.value else f"'{side.value}'"
    return str(side.value).lower()
