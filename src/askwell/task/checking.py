"""Finds what is valid but cannot be meant: unreachable goals and slots, and contradictory rules."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from askwell.errors import AskwellError, suggest
from askwell.task.definitions import TaskDefinition, validate
from askwell.task.documents import Document, Where, read_yaml
from askwell.task.loading import build_task, find_task, table_doubts
from askwell.task.logic import Solver, about, all_of, named_values, none_of
from askwell.task.model import Comparison, Condition, Constant, Goal, Rule, SlotValue, Task, Variable
from askwell.task.spelling import fold
from askwell.task.units import measure_of

# Ways to treat a heard value, or to ask, of which one turn can use only one.
_RIVALS = ({"accept", "echo", "confirm", "select"}, {"open", "request"})
_EXAMPLE_UNITS = {"weight": "kilos", "length": "metres", "volume": "litres", "time": "minutes"}
_FIRST_ATTEMPT = Comparison("==", Variable("attempts"), Constant(0))


class Findings(NamedTuple):
    task: Task
    errors: list[AskwellError]
    warnings: list[AskwellError]


def check_task(name_or_path: str) -> Findings:
    """Raises if the task does not load."""
    document = read_yaml(find_task(name_or_path))
    checker = _Checker(document, build_task(document))
    errors = [*checker.unreachable_goals(), *checker.unreachable_slots(), *checker.contradictions()]
    warnings = [
        *checker.idle_rules(),
        *checker.early_slots(),
        *checker.unmatched_values(),
        *checker.near_misses(),
        *checker.doubtful_conditions(),
        *checker.lists_without_brackets(document.content, ()),
        *checker.missing_units(),
        *checker.lists_in_cells(),
        *table_doubts(checker.task),
    ]
    return Findings(checker.task, *(sorted(each, key=lambda e: e.line or 0) for each in (errors, warnings)))


class _Checker:
    def __init__(self, document: Document, task: Task) -> None:
        self.document, self.task, self.solver = document, task, Solver(task)
        # The goals in which each rule can apply.
        self.reach = [
            list(self.solver.possible_in(rule.when, list(self.solver.names))) for rule in task.rules
        ]

    def places(self, force: str, action: str, goal: Goal | None = None) -> list[int]:
        return [
            place
            for place, rule in enumerate(self.task.rules)
            if (rule.force, rule.action) == (force, action) and (not goal or goal.name in self.reach[place])
        ]

    def outside(self, places: Sequence[int]) -> Condition:
        """Where none of these rules applies."""
        return none_of(*(self.task.rules[place].when for place in places))

    def cite(self, places: Sequence[int]) -> str:
        return " and ".join(
            f'"{self.task.rules[place].text}" (line {self.document.line(("rules", place))})'
            for place in places[:3]
        )

    def unreachable_goals(self) -> Iterator[AskwellError]:
        blocker = None
        for goal in self.task.goals:
            where = ("goals", goal.name)
            fix = "Remove a rule, or narrow it with when."
            if not _has_a_row_to_offer(goal):
                cause = (
                    f"the goal {goal.name} is unreachable: no row has a value for each slot that needs one."
                )
                yield self.document.error(where, cause, "Check the slots' values against the table.")
            if reason := self.dead_end(goal):
                yield self.document.error(
                    where, f"the goal {goal.name} can never be finished: {reason}.", fix
                )
            elif blocker:
                cause = f"the goal {goal.name} is unreachable, because it comes after {blocker}."
                yield self.document.error(where, cause, f"Put {blocker} right.")
            elif not (goal.slots or goal.table or goal.commit or "done" in goal.prompts):
                yield self.document.error(where, f"the goal {goal.name} does nothing.", "Give it slots.")
            if reason and self.task.order == "sequence" and not goal.optional:
                blocker = blocker or goal.name

    def dead_end(self, goal: Goal) -> str | None:
        needed = [slot.name for slot in goal.slots if not slot.when and not slot.any]
        handoffs, vetoes = self.places("always", "handoff", goal), self.places("never", "handoff", goal)
        if handoffs:
            spared = none_of(all_of(none_of(self.outside(handoffs)), self.outside(vetoes)))
            if not self.solver.possible(all_of(_FIRST_ATTEMPT, spared), goal.name):
                return f"{self.cite(handoffs)} hands over before the first question"
        offers = self.places("never", "offer", goal)
        if goal.table and offers and not self.solver.possible(self.outside(offers), goal.name):
            return f"{self.cite(offers)} forbids every offer"
        opens, requests = self.places("never", "open", goal), self.places("never", "request", goal)
        if opens and requests and not self.solver.possible(self.outside(opens), goal.name):
            for name in needed or [slot.name for slot in goal.slots if not goal.table]:
                if not self.solver.possible(all_of(about(name), self.outside(requests)), goal.name):
                    return f"{self.cite([opens[0], *requests])} leave no way to ask for {name}"
        return None

    def unreachable_slots(self) -> Iterator[AskwellError]:
        # Slots are cleared from those with no condition outward, which leaves those that wait on each other.
        waiting = {
            SlotValue(goal.name, slot.name): (goal.name, slot)
            for goal in self.task.goals
            for slot in goal.slots
            if slot.when
        }
        before = None
        while before != len(waiting):
            before = len(waiting)
            for term, (goal, slot) in list(waiting.items()):
                if self.solver.possible(slot.when, goal, unset=waiting):
                    del waiting[term]
        for goal, slot in waiting.values():
            yield self.document.error(
                ("goals", goal, "slots", slot.name, "when"),
                f"the slot {slot.name} is unreachable, because its when can never hold.",
                "Check it against the limits, values and conditions of the slots that it names.",
            )

    def early_slots(self) -> Iterator[AskwellError]:
        goals = self.task.goals if self.task.order == "sequence" else ()
        for place, goal in enumerate(goals):
            later = {SlotValue(each.name, slot.name) for each in goals[place + 1 :] for slot in each.slots}
            for slot in (slot for slot in goal.slots if slot.when):
                possible = partial(self.solver.possible, slot.when, goal.name)
                if possible() and not possible(unset=later):
                    cause = f"{slot.name} is passed over, because its when needs a value from a later goal."
                    fix = "Move the slot to that goal, or change the order of the goals."
                    yield self.document.error(("goals", goal.name, "slots", slot.name, "when"), cause, fix)

    def overlap(self, one: int, other: int) -> bool:
        both = all_of(self.task.rules[one].when, self.task.rules[other].when)
        return any(self.solver.possible_in(both, list(set(self.reach[one]) & set(self.reach[other]))))

    def covered(self, place: int, others: Sequence[int]) -> bool:
        """Whether one of the others applies wherever this rule does."""
        alone = all_of(self.task.rules[place].when, self.outside(others))
        return not any(self.solver.possible_in(alone, self.reach[place]))

    def contradictions(self) -> Iterator[AskwellError]:
        rules = self.task.rules
        required = [place for place, rule in enumerate(rules) if rule.force == "always" and self.reach[place]]
        for place in required:
            vetoes = [veto for veto in self.places("never", rules[place].action) if self.overlap(place, veto)]
            if vetoes and self.covered(place, vetoes):
                yield self.contradiction(place, vetoes)
        for one, other in combinations(required, 2):
            rivals = _are_rivals(rules[one], rules[other]) and self.overlap(one, other)
            if rivals and (self.covered(one, [other]) or self.covered(other, [one])):
                yield self.contradiction(other, [one])

    def contradiction(self, place: int, others: Sequence[int]) -> AskwellError:
        cause = f'"{self.task.rules[place].text}" contradicts {self.cite(others)} wherever it applies.'
        return self.document.error(("rules", place), cause, "Remove one, or keep them apart with when.")

    def idle_rules(self) -> Iterator[AskwellError]:
        for place, rule in enumerate(self.task.rules):
            if not self.reach[place]:
                cause = f'"{rule.text}" never applies, because its when can never hold.'
                yield self.document.error(
                    ("rules", place), cause, "Correct the condition, or remove the rule."
                )

    def unmatched_values(self) -> Iterator[AskwellError]:
        for goal in self.task.goals:
            for slot in goal.slots:
                if not goal.table or slot.name not in goal.table.cells:
                    continue
                where: Where = ("goals", goal.name, "slots", slot.name)
                cells = goal.table.cells[slot.name]
                if not slot.any and not slot.relax and (hidden := int((cells.codes < 0).sum())):
                    cause = (
                        f"{hidden} of the rows can never be offered: they have none of {slot.name}'s values."
                    )
                    yield self.document.error(where, cause, "Fill in their cells, or set any: true.")
                present = set(cells.values)
                if absent := [value for value in slot.values if value not in present]:
                    cause = f"no row has {slot.name} {', '.join(absent[:5])}{', ...' * (len(absent) > 5)}."
                    yield self.document.error(
                        (*where, "values"), cause, "Check the spelling against the table."
                    )

    def near_misses(self) -> Iterator[AskwellError]:
        """What loads because a table may lack it, but looks like a slip."""
        given = validate(self.document, TaskDefinition)
        for goal in self.task.goals:
            for slot in goal.slots if goal.table else ():
                where = ("goals", goal.name, "slots", slot.name)
                near = goal.table and get_close_matches(slot.name, goal.table.columns, 1, 0.8)
                if slot.column is None and near and near != [slot.name]:
                    cause = f"{slot.name} has no column, so it does not narrow the search."
                    yield self.document.error(where, cause, f"If it should, add column: {near[0]}.")
                for value in given.goals[goal.name].slots[slot.name].synonyms:
                    if not slot.find(value):
                        cause = f"{value} has synonyms, but no row has it as its {slot.name}."
                        fix = f"Check the spelling. {suggest(value, slot.values)}"
                        yield self.document.error((*where, "synonyms", value), cause, fix)

    def doubtful_conditions(self) -> Iterator[AskwellError]:
        whens: list[tuple[Where, Condition | None, str | None]] = [
            (("goals", goal.name, "slots", slot.name, "when"), slot.when, goal.name)
            for goal in self.task.goals
            for slot in goal.slots
        ]
        whens += [(("rules", place, "when"), rule.when, None) for place, rule in enumerate(self.task.rules)]
        for where, when, goal in whens:
            for slots, word in named_values(when, goal, self.task):
                slot = slots[0]
                if slot.type == "choice" and not any(each.find(word) for each in slots):
                    cause = f"the condition compares {slot.name} with {word}, which no row has."
                    yield self.document.error(
                        where, cause, f"Check the spelling. {suggest(word, slot.values)}"
                    )
                elif slot.type == "text" and any(each.column for each in slots):
                    cause = f"{slot.name} is text with a column, so it equals {word} only in the same case."
                    yield self.document.error(where, cause, "Make it a choice: remove its type.")

    def lists_without_brackets(self, part: Any, where: Where) -> Iterator[AskwellError]:
        if isinstance(part, dict | list):
            for key, inner in part.items() if isinstance(part, dict) else enumerate(part):
                yield from self.lists_without_brackets(inner, (*where, key))
        elif isinstance(part, str) and "," in part and _takes_phrases(where):
            cause = f"{part[:60]!r} is one phrase, because it has no brackets."
            yield self.document.error(where, cause, 'Write a list as [a, b], and one phrase as ["a, b"].')

    def lists_in_cells(self) -> Iterator[AskwellError]:
        for goal in self.task.goals:
            for slot in (slot for slot in goal.slots if slot.column and not slot.listed):
                for value in slot.values:
                    parts = re.split(r"\s*[,;/|]\s*", fold(value))
                    if len(parts) > 1 and all(part in slot.spellings for part in parts):
                        cause = (
                            f"{value!r} is one value, which a caller who asks for {parts[0]} does not match."
                        )
                        fix = "If it is a list, repeat its row for each value."
                        yield self.document.error(("goals", goal.name, "slots", slot.name), cause, fix)
                        break

    def missing_units(self) -> Iterator[AskwellError]:
        for goal in self.task.goals:
            for slot in (slot for slot in goal.slots if slot.type == "number"):
                kind, unit, *_ = measure_of(goal, slot)
                if kind in _EXAMPLE_UNITS and not unit:
                    cause = f"{slot.name} has no unit, so a caller's {kind} cannot be converted to it."
                    fix = (
                        f"Name the unit in its label or its question: {slot.label} in {_EXAMPLE_UNITS[kind]}."
                    )
                    yield self.document.error(("goals", goal.name, "slots", slot.name), cause, fix)


def _takes_phrases(where: Where) -> bool:
    by_name = where[2:3] == ("details",) or where[4:][-2:-1] == ("synonyms",)
    return where[-1] == "cues" or (by_name and isinstance(where[-1], str))


def _has_a_row_to_offer(goal: Goal) -> bool:
    if goal.table is None:
        return True
    needed = [slot.name for slot in goal.slots if slot.column and not (slot.any or slot.relax or slot.when)]
    return bool(np.all([goal.table.cells[name].codes >= 0 for name in needed], axis=0).any())


def _are_rivals(one: Rule, other: Rule) -> bool:
    actions = {one.action, other.action}
    return len(actions) == 2 and any(actions <= group for group in _RIVALS)
