"""The file of scripted conversations that `askwell test` runs."""

from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from askwell.errors import suggest
from askwell.runtime.naming import flat_values, slots_by_name
from askwell.task.acts import Turn
from askwell.task.definitions import AnyCase, Definition, Text, Texts, validate
from askwell.task.documents import Document, Where, read_yaml
from askwell.task.model import Task
from askwell.task.values import read_date

Question = Literal["confirm", "offer", "relax", "propose", "menu", "select", "which"]


def _as_list(given: Any) -> Any:
    return given if isinstance(given, list) else [given]


def _iso(given: Any) -> str:
    if not (day := read_date(str(given))):
        raise ValueError("write the year first, as in 2027-03-10")
    return day


Day = Annotated[date | None, BeforeValidator(_iso)]


class Say(Definition):
    """One turn. A bare string is its text, and an empty one is silence."""

    text: str | None = None
    dtmf: Text | None = None
    confidence: float | None = Field(None, ge=0, le=1)

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {"text": given} if isinstance(given, str) else given

    def turn(self) -> Turn:
        return self.model_dump(exclude_none=True) | ({} if self.dtmf else {"text": self.text or ""})


Turns = Annotated[list[Say], BeforeValidator(_as_list), Field(min_length=1)]


class Expect(Definition):
    outcome: Annotated[Literal["done", "handoff", "cancelled", "hangup", "open"] | None, AnyCase] = None
    values: dict[str, dict[str, Text | None] | Text | None] = Field({})
    rows: dict[str, dict[str, Text]] = Field({})
    done: Texts | None = None
    commits: int | None = Field(None, ge=0)
    says: Texts = Field([])
    never_says: Texts = Field([])
    max_turns: int | None = Field(None, ge=0)


class Script(Definition):
    name: Text | None = None
    today: Day = None
    values: dict[str, dict[str, Text] | Text] = Field({})
    rows: dict[str, list[dict[str, Any]]] = Field({})
    say: Annotated[list[Say], BeforeValidator(_as_list)] = Field([])
    answers: dict[str, Turns] | None = None
    at: dict[Question, Turns] = Field({})
    want: Texts = Field([])
    commit: Annotated[list[Any], BeforeValidator(_as_list)] = Field([])
    expect: Expect


class ScriptFile(Definition):
    version: Literal["1"] = "1"
    today: Day = None
    conversations: list[Script] = Field(min_length=1)


def read_scripts(path: Path, task: Task) -> tuple[Document, list[Script]]:
    """The scripts, with every name in them checked against the task."""
    document = read_yaml(path)
    if isinstance(document.content, list):
        fix = "Put `conversations:` on the line above it."
        raise document.error((), "the list of conversations has no key.", fix)
    file = validate(document, ScriptFile)
    for number, script in enumerate(file.conversations):
        script.today = script.today or file.today
        _check(document, ("conversations", number), script, task)
    return document, file.conversations


def _check(document: Document, where: Where, script: Script, task: Task) -> None:
    def known(names: Iterable[str], choices: Iterable[str], what: str, *inside: str) -> None:
        for name in names:
            if name not in choices:
                place = (*where, *inside, *([name] if inside == ("answers",) else name.split(".")))
                raise document.error(place, f"the task has no {what} called {name}.", suggest(name, choices))

    slots, goals, expect = slots_by_name(task), {goal.name: goal for goal in task.goals}, script.expect
    if not expect.model_fields_set:
        raise document.error(
            (*where, "expect"), "this conversation expects nothing.", "Add outcome or values."
        )
    known(script.answers or (), [*slots, *goals], "slot or goal", "answers")
    known(flat_values(script.values), slots, "slot", "values")
    known(flat_values(expect.values), slots, "slot", "expect", "values")
    known(script.want, goals, "goal", "want")
    known(expect.done or (), goals, "goal", "expect", "done")
    known(expect.rows, [name for name, goal in goals.items() if goal.table], "table", "expect", "rows")
    for name, cells in expect.rows.items():
        known(cells, goals[name].table.columns, "column", "expect", "rows", name)  # type: ignore[union-attr]
    for number, answer in enumerate(script.commit):
        if answer not in ("done", "pending", "failed") and not (
            isinstance(answer, dict) and answer.keys() in ({"result"}, {"reject"})
        ):
            fix = "Write done, pending, failed, {result: {...}} or {reject: {slot: ..., say: ...}}."
            raise document.error((*where, "commit", number), "a commit cannot answer this.", fix)
