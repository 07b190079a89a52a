"""Plays scripted conversations, and holds each against what it expects. No commit is really made."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from askwell.errors import AskwellError
from askwell.runtime.agent import Agent, load
from askwell.runtime.commits import DEFERRED, Verdict, read_answer
from askwell.runtime.naming import flat_values, slots_by_name
from askwell.runtime.reply import Reply
from askwell.runtime.scripts.caller import ScriptedCaller, has_cells
from askwell.runtime.scripts.reading import Expect, Script, read_scripts
from askwell.runtime.transcripts import shown
from askwell.task.documents import Document, Where
from askwell.task.model import Slot, Task, Value, Values
from askwell.task.spelling import has_words
from askwell.task.values import InvalidValue, coerce

# Beyond this a script is going round in circles, such as asking for more rows for ever.
LONGEST_SCRIPT = 300


@dataclass
class Result:
    name: str
    line: int
    failures: list[dict[str, Any]] = field(default_factory=list)  # each with a `line` and a `message`
    transcript: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        return {**vars(self), "passed": not self.failures}

    def as_text(self, path: Path) -> str:
        if not self.failures:
            return f"ok    {self.name}"
        failures = [f"{path}:{failure['line']}: {failure['message']}" for failure in self.failures]
        return "\n      ".join([f"FAIL  {self.name}", *failures, *(f"  {line}" for line in self.transcript)])


@dataclass
class Played:
    replies: list[Reply]
    today: date
    commits: int = 0
    transcript: list[str] = field(default_factory=list)


def run_scripts(task: str, path: Path, today: date | None = None, **loading: Any) -> list[Result]:
    """`loading` is passed to `askwell.load`."""
    agent = load(task, commit=DEFERRED, **loading)
    document, scripts = read_scripts(path, agent.task)
    return [_result(agent, document, number, script, today) for number, script in enumerate(scripts)]


def play(agent: Agent, script: Script, today: date | None = None) -> Played:
    call = agent.start(values=script.values, now=script.today or today, rows=script.rows)
    caller, answers = ScriptedCaller(agent, call, script), list(script.commit)
    played = Played([call.opening], call.context.now.date(), transcript=[f"agent:  {call.opening.text}"])
    while not call.last.outcome and len(played.replies) <= LONGEST_SCRIPT and (turn := caller.answer()):
        reply = call.turn(turn)
        while call.waiting:
            answer = answers.pop(0) if answers else "done"
            verdict = Verdict(answer) if isinstance(answer, str) else read_answer(answer)  # type: ignore[arg-type]
            played.commits += verdict.status == "done"
            reply = call.settle(verdict)
        played.replies.append(reply)
        played.transcript += [f"caller: {shown(turn)}", f"agent:  {reply.text}"]
    return played


def _result(agent: Agent, document: Document, number: int, script: Script, today: date | None) -> Result:
    where = ("conversations", number)
    try:
        played = play(agent, script, today)
    except AskwellError as error:
        raise document.error(where, error.cause, error.fix) from None
    failures = [
        {"line": document.line((*where, "expect", *inside)), "message": message}
        for inside, message in unmet(script.expect, played, agent.task)
    ]
    return Result(
        script.name or f"conversation {number + 1}", document.line(where), failures, played.transcript
    )


def unmet(expect: Expect, played: Played, task: Task) -> Iterator[tuple[Where, str]]:
    """Each expectation that failed: its place under `expect`, and what happened instead."""
    last, turns = played.replies[-1], len(played.replies) - 1
    done = [act for reply in played.replies for act in reply.acts if act["act"] == "done"]
    if expect.outcome and expect.outcome != (last.outcome or "open"):
        instead = (
            f"it was {last.outcome}" if last.outcome else "the script has no answer to the last question"
        )
        yield ("outcome",), f"expected the outcome {expect.outcome}, but {instead}."
    # A finished goal's values are cleared when it can be asked for again.
    yield from _unmet_values(
        expect, {act["goal"]: act["values"] for act in done} | last.values, task, played.today
    )
    rows = {act["goal"]: act["row"] for act in done}
    for goal, cells in expect.rows.items():
        if not (row := rows.get(goal)) or not has_cells(row, cells):
            instead = f"it had { ({column: row[column] for column in cells}) }" if row else "none was chosen"
            yield ("rows", goal), f"expected the row of {goal} to have {cells}, but {instead}."
    finished = [act["goal"] for act in done]
    if expect.done is not None and sorted(expect.done) != sorted(finished):
        yield ("done",), f"expected the goals done to be {expect.done}, but they were {finished}."
    if expect.commits is not None and expect.commits != played.commits:
        yield (
            ("commits",),
            f"expected the number of commits to be {expect.commits}, but it was {played.commits}.",
        )
    if expect.max_turns is not None and turns > expect.max_turns:
        yield ("max_turns",), f"expected at most {expect.max_turns} turns, but there were {turns}."
    said = " ".join(reply.text for reply in played.replies)
    for words in expect.says:
        if not has_words(said, words):
            yield ("says",), f'expected the agent to say "{words}", but it never did.'
    for words in expect.never_says:
        if has_words(said, words):
            yield ("never_says",), f'expected the agent never to say "{words}", but it did.'


def _unmet_values(expect: Expect, values: Values, task: Task, today: date) -> Iterator[tuple[Where, str]]:
    slots = slots_by_name(task)
    for name, raw in flat_values(expect.values).items():
        found = [
            (slot, values[goal][slot.name]) for goal, slot in slots[name] if slot.name in values.get(goal, {})
        ]
        if any(_same(slot, raw, value, today) for slot, value in found) or (raw is None and not found):
            continue
        instead = f"it was {found[0][1]}" if found else "it had no value"
        wanted = "have no value" if raw is None else f"be {raw}"
        where = (name,) if name in expect.values else name.split(".")
        yield ("values", *where), f"expected {name} to {wanted}, but {instead}."


def _same(slot: Slot, raw: str | None, value: Value, today: date) -> bool:
    try:
        return coerce(slot, raw, today) == value
    except InvalidValue:
        return raw == value  # a choice that only this call's rows have
