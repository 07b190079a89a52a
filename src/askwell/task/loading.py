"""From a task file to a task."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from askwell.errors import AskwellError, suggest, warn
from askwell.task.conditions import Scope, parse_condition
from askwell.task.definitions import (
    CommitDefinition,
    GoalDefinition,
    RuleDefinition,
    TaskDefinition,
    validate,
)
from askwell.task.documents import Document, Where, read_yaml
from askwell.task.editions import EARLIER, LATEST, Edition, reading_as
from askwell.task.grids import Grid, from_records
from askwell.task.logic import Solver, about, all_of, named_values
from askwell.task.model import Constant, Costs, Goal, Logic, Row, Rule, Slot, Task
from askwell.task.prompts import placeholders
from askwell.task.slots import build_slot, with_full_forms
from askwell.task.snapshots import from_json, to_json
from askwell.task.sources import read_database, read_file
from askwell.task.spelling import spoken
from askwell.task.tables import build_table, respell, with_choices
from askwell.task.templates import check_templates

__all__ = ["earlier_readings", "examples", "find_task", "from_json", "load_task", "to_json", "with_rows"]

EXAMPLES = Path(__file__).parent.parent / "examples"
NOISE_PROFILES = ("telephone", "clean", "harsh", "unscored", "thesis")


def examples() -> list[str]:
    return sorted(path.stem for path in EXAMPLES.glob("*.yaml"))


def find_task(name_or_path: str | os.PathLike[str]) -> Path:
    """A file of that name, or else the bundled example, or else the task.yaml in that folder."""
    path = Path(name_or_path)
    if not path.is_file() and str(name_or_path) in examples():
        return EXAMPLES / f"{name_or_path}.yaml"
    if path.is_dir():
        path /= "task.yaml"
    if not path.exists():
        fix = f"Give the path of a task file, or a bundled example: {', '.join(examples())}."
        raise AskwellError("there is no such task file.", fix, path)
    return path


def load_task(name_or_path: str | os.PathLike[str]) -> Task:
    task = build_task(read_yaml(find_task(name_or_path)))
    warn(table_doubts(task))
    return task


def earlier_readings(task: Task) -> dict[Edition, Task]:
    """The task as earlier releases read its files, where that differs. None, if the files have changed."""

    def read(edition: Edition) -> Task:
        with reading_as(edition), suppress(AskwellError):
            return build_task(read_yaml(task.path)) if task.path else task
        return task

    snapshot = to_json(task)
    if to_json(read(LATEST)) != snapshot:
        return {}
    return {edition: earlier for edition in EARLIER if to_json(earlier := read(edition)) != snapshot}


def table_doubts(task: Task) -> list[AskwellError]:
    """Each once, though goals may share a table."""
    return list({str(d): d for goal in task.goals if goal.table for d in goal.table.doubts}.values())


def build_task(document: Document) -> Task:
    given = validate(document, TaskDefinition)
    goals = [_goal(document, name, goal) for name, goal in given.goals.items()]
    scope = Scope({goal.name: goal.slots for goal in goals})
    task = Task(
        name=given.name or document.path.stem,
        goals=tuple(_with_conditions(document, goal, given.goals[goal.name], scope) for goal in goals),
        order=given.order,
        rules=tuple(_rule(document, place, rule, scope) for place, rule in enumerate(given.rules)),
        costs=Costs(**dict(given.costs)),
        noise=_noise(document, given.noise),
        prompts=given.prompts,
        path=document.path.absolute(),
    )
    check_templates(document, task)
    _check_read_backs(document, task)
    return task


def with_rows(task: Task, rows: Mapping[str, Sequence[Row]]) -> Task:
    """The task with other rows in some goals' tables. Choices that come from a column gain its new values."""
    if not isinstance(rows, Mapping):
        raise AskwellError("rows must map a goal's name to its rows.", 'Write {"goal": [{"column": ...}]}.')
    goals = {goal.name: goal for goal in task.goals}
    for name, records in rows.items():
        if name not in goals:
            raise AskwellError(f"there are rows for {name}, which is not a goal.", suggest(str(name), goals))
        goals[name] = _with_records(goals[name], records)
    return _with_conditions_respelt(replace(task, goals=tuple(goals.values())))


def _with_conditions_respelt(task: Task) -> Task:
    """A condition may name a value that only the new rows have, and that they spell otherwise."""

    def respelt(condition: Any, goal: str | None) -> Any:
        if isinstance(condition, Logic):
            return replace(condition, parts=tuple(respelt(part, goal) for part in condition.parts))
        for slots, word in named_values(condition, goal, task):
            found = [value for slot in slots if (value := slot.find(word))]
            if found and word not in found:
                return replace(condition, right=Constant(found[0]))
        return condition

    def respelt_in[T: (Slot, Rule)](parts: Sequence[T], goal: str | None) -> tuple[T, ...]:
        return tuple(replace(part, when=respelt(part.when, goal)) if part.when else part for part in parts)

    goals = tuple(replace(goal, slots=respelt_in(goal.slots, goal.name)) for goal in task.goals)
    return replace(task, goals=goals, rules=respelt_in(task.rules, None))


def _with_records(goal: Goal, records: Sequence[Row]) -> Goal:
    source = f"rows for {goal.name}"
    if goal.table is None:
        raise AskwellError("this goal has no table to replace.", "Give it one in the task file.", source)
    if isinstance(records, str) or not isinstance(records, Sequence):
        raise AskwellError("this is not a list of rows.", 'Write it as [{"column": "value"}, ...].', source)
    grid = respell(from_records(records, source), goal.table.columns)
    count = len(next(iter(grid.columns.values()), ()))
    for slot in goal.slots:
        if count and slot.column and slot.column not in grid.columns:
            raise AskwellError(f"no row has the column {slot.column}.", "Add it to the rows.", source)
    grid = replace(grid, columns={name: [None] * count for name in goal.table.columns} | grid.columns)
    slots = tuple(with_full_forms(with_choices(slot, grid)) for slot in goal.slots)
    return replace(goal, slots=slots, table=build_table(grid, slots))


@contextmanager
def _at(document: Document, where: Where) -> Iterator[None]:
    """Places an error that has no line of its own."""
    try:
        yield
    except AskwellError as error:
        if error.line is not None:
            raise
        cause = f"{error.file}: {error.cause}" if error.file else error.cause
        raise document.error(where, cause, error.fix) from None


def _check_name(document: Document, where: Where) -> None:
    name = str(where[-1])
    if not spoken(name) or len(name) > 100 or not set(name).isdisjoint(".{},"):
        fix = "Use up to 100 characters, with no full stop, comma or brace. Write several names as [a, b]."
        raise document.error(where, f"{name[:100]!r} cannot be a name.", fix)


def _goal(document: Document, name: str, given: GoalDefinition) -> Goal:
    where = ("goals", name)
    _check_name(document, where)
    for slot in given.slots:
        _check_name(document, (*where, "slots", slot))
    with _at(document, (*where, "table")):
        grid = _grid(document.path.parent, given)
        slots = tuple(build_slot(document, (*where, "slots", n), s, grid) for n, s in given.slots.items())
        table = build_table(grid, slots) if grid else None
    for key in ("offer", "details"):
        if table is None and getattr(given, key):
            raise document.error((*where, key), f"{key} needs a table, and {name} has none.", "Add a table.")
    for detail in given.details:
        if table and detail not in table.columns:
            cause = f"the table has no column {detail}."
            raise document.error((*where, "details", detail), cause, suggest(detail, table.columns))
    return Goal(
        name=name,
        label=given.label or spoken(name),
        slots=slots,
        table=table,
        cues=tuple(given.cues),
        ask=given.ask,
        offer=given.offer,
        details=tuple(given.details),
        detail_cues={detail: tuple(words) for detail, words in given.details.items() if words},
        optional=given.optional,
        commit=bool(given.commit),
        webhook=_webhook(document, (*where, "commit", "webhook"), given.commit),
        prompts=given.prompts,
    )


def _grid(folder: Path, given: GoalDefinition) -> Grid | None:
    if given.table is None:
        return None
    wanted = [*(slot.column or name for name, slot in given.slots.items()), *given.details]
    wanted += placeholders(" ".join([given.offer or "", *given.prompts.values()]))
    if given.table.url:
        grid = read_database(given.table.url, given.table.name, folder)
    else:
        grid = read_file(folder / str(given.table.file), given.table.name, wanted)
    if not any(grid.columns.values()):
        raise AskwellError(
            "the table has no rows.", "Add some: the strategy is learnt from them.", grid.source
        )
    return respell(grid, wanted)


def _webhook(document: Document, where: Where, commit: bool | CommitDefinition) -> str | None:
    if isinstance(commit, bool):
        return None
    try:
        url = urlsplit(commit.webhook)
        if url.scheme in ("http", "https") and url.hostname and url.port != 0:
            return commit.webhook
    except ValueError:
        pass
    raise document.error(where, "the webhook is not an http or https URL.", "Write it as https://host/path.")


def _with_conditions(document: Document, goal: Goal, given: GoalDefinition, scope: Scope) -> Goal:
    slots = []
    for slot in goal.slots:
        text = given.slots[slot.name].when
        with _at(document, ("goals", goal.name, "slots", slot.name, "when")):
            slots.append(replace(slot, when=parse_condition(text, scope, goal.name)) if text else slot)
    return replace(goal, slots=tuple(slots))


def _rule(document: Document, place: int, given: RuleDefinition, scope: Scope) -> Rule:
    with _at(document, ("rules", place, "when")):
        when = parse_condition(given.when, scope) if given.when else None
    rule = Rule("never", given.never, when) if given.never else Rule("always", given.always, when)  # type: ignore[arg-type]
    return replace(rule, text=f"{rule.force} {rule.action}" + (f" when {given.when}" if when else ""))


def _check_read_backs(document: Document, task: Task) -> None:
    solver = Solver(task)
    for place, rule in enumerate(task.rules):
        if (rule.force, rule.action) != ("never", "confirm"):
            continue
        for goal in task.goals:
            required = [slot.name for slot in goal.slots if goal.commit or slot.always_confirm]
            if not required or not solver.possible(rule.when, goal.name):
                continue
            for name in required:
                if solver.possible(all_of(about(name), rule.when), goal.name):
                    why = f"{goal.name} has commit" if goal.commit else "it has confirm: always"
                    spare = f"goal != {goal.name!r}" if goal.commit else f"slot != {name!r}"
                    cause = f'"{rule.text}" forbids a read-back of {name}, which is required because {why}.'
                    raise document.error(
                        ("rules", place), cause, f"Remove the rule, or limit it with {spare}."
                    )


def _noise(document: Document, name: str) -> str:
    if name.lower() in NOISE_PROFILES:
        return name.lower()
    if not (path := document.path.parent / name).is_file():
        cause = f"{name} is neither a noise profile nor a file."
        raise document.error(("noise",), cause, suggest(name, NOISE_PROFILES))
    return str(path.absolute())
