"""A task and a strategy, ready to take calls."""

import gc
import inspect
import json
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from datetime import date, datetime
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from askwell.errors import AskwellError, suggest
from askwell.language.context import Context
from askwell.language.understanding import Parser
from askwell.language.wording.replies import Wording
from askwell.language.wording.scene import Scene
from askwell.runtime import clock, commits, hearing, record
from askwell.runtime.commits import Callback, Commit, Deferred, Verdict
from askwell.runtime.conversation import Conversation
from askwell.runtime.naming import flat_values, slots_by_name
from askwell.runtime.privacy import Privacy
from askwell.runtime.reply import Reply
from askwell.slotfilling.dialogue import Manager, Step
from askwell.slotfilling.noise import Noise, load_noise
from askwell.slotfilling.shelf import find_strategy
from askwell.slotfilling.strategy import Strategy
from askwell.slotfilling.training import Progress
from askwell.task.acts import Act
from askwell.task.editions import EARLIER, LATEST, Edition, reading_as
from askwell.task.loading import earlier_readings, load_task, with_rows
from askwell.task.model import Row, Task, Values
from askwell.task.values import coerce

if TYPE_CHECKING:
    from askwell.speech.recognition import Recogniser

# Calls at one time mostly bring the same few tables, such as today's free times.
_TABLES_KEPT = 64


def load(
    task: str | Path,
    *,
    strategy: str | Path = "learnt",
    noise: str | Path | None = None,
    parser: Callable[..., Any] | None = None,
    commit: bool | Callback | Deferred = False,
    seed: int = 0,
    progress: Progress | None = None,
) -> Agent:
    """An agent for a task file or a bundled example. A strategy not learnt yet is learnt now, and cached."""
    loaded = load_task(task)
    line = load_noise(noise or loaded.noise)
    return Agent(loaded, line, find_strategy(loaded, line, str(strategy), seed, progress), parser, commit)


@cache
def _set_aside_libraries() -> None:
    """Numba leaves so many objects that a full garbage collection would stall some turn for 0.1 s."""
    gc.freeze()


class Agent:
    """Holds nothing of any one call, so one agent serves many calls and threads.

    `commit` is False to make no commits, True to call the task's webhooks, a function to call instead,
    or DEFERRED to leave them to the host.
    """

    def __init__(
        self,
        task: Task,
        noise: Noise,
        strategy: Strategy,
        parser: Callable[..., Any] | None = None,
        commit: bool | Callback | Deferred = False,
    ) -> None:
        if not (isinstance(commit, bool | Deferred) or callable(commit)):
            raise AskwellError(f"commit is {commit!r}.", "Pass True, False or a function.")
        if inspect.iscoroutinefunction(commit):
            raise AskwellError(
                "the commit function is async, and a turn cannot await it.",
                "Pass a plain function, or use commit=DEFERRED and settle each commit yourself.",
            )
        self.task, self.noise, self.strategy, self.commit = task, noise, strategy, commit
        self.own_parser = parser
        fitted = getattr(parser, "for_task", None)
        self.parser = fitted(task) if fitted else parser or Parser(task)
        if parser is None:
            self.parser("yes, two please", Context.asking(task))  # it builds its tables on first use
        self.manager = Manager(task, strategy)
        self.wording = Wording(task)
        self.privacy = Privacy(task)
        self._goals = {goal.name: goal for goal in task.goals}
        self._slots = slots_by_name(task)
        self._digits = {(g.name, slot.name) for g in task.goals for slot in g.slots if slot.type == "digits"}
        self._edition = LATEST
        self._variant = lru_cache(_TABLES_KEPT)(self._make_variant)
        if commit is True and any(goal.webhook for goal in task.goals):
            commits.warm()
        _set_aside_libraries()

    @property
    def fingerprint(self) -> str:
        """Of all that a call's state refers to. Rewording a prompt does not change it."""
        return self.manager.digest

    @cached_property
    def recogniser(self) -> Recogniser:
        from askwell.speech.recognition import Recogniser

        return Recogniser(self.task)

    def start(
        self,
        *,
        values: Mapping[str, Any] | None = None,
        now: datetime | date | str | None = None,
        timezone: str | None = None,
        rows: Mapping[str, Sequence[Row]] | Sequence[Row] | None = None,
        id: str | None = None,
    ) -> Conversation:
        """Begin a call.

        `values` are known beforehand, as {goal: {slot: value}}, or {slot: value} for every goal with that
        slot. `now` stops the call's clock at that time. `rows` replaces goals' tables for this call.
        """
        moment, tables = clock.fixed(now), self._tables(rows)
        today = clock.read(moment, None if timezone is None else str(timezone)).date()
        agent = self.with_rows(tables)
        step = agent.manager.start(values=agent._known(values, today), today=today)
        opening = agent.reply_to(step, step.acts, Scene(today, step.values))
        begun = record.Record(
            id or uuid.uuid4().hex,
            today.isoformat(),
            moment,
            timezone and str(timezone),
            tables,
            step.state,
            opening,
            opening,
            step.goal,
            given=hearing.by_age([], {}, step.values),
            secrets=self.privacy.secrets(step.values),
        )
        return Conversation(self, begun)

    def resume(self, saved: str | bytes | dict[str, Any]) -> Conversation:
        """Go on with a call from `Conversation.save`, in this process or another.

        A call that an earlier release began keeps its rows as that release read them.
        """
        try:
            return self._resume(saved)
        except AskwellError:
            for agent in self._earlier:
                with suppress(AskwellError):
                    return agent._resume(saved)
            raise

    def with_rows(self, tables: str | None) -> Agent:
        """The agent for a call that has tables of its own, given as JSON."""
        return self if tables is None else self._variant(tables, self._edition)

    def make(self, commit: Commit, again: bool = False) -> Verdict:
        """Carry out a commit, if this agent was told to."""
        if callable(self.commit):
            return commits.call_back(self.commit, commit)
        if self.commit is True and (url := self._goals[commit.goal].webhook):
            return commits.deliver_patiently(url, commit, again)
        return Verdict("done")

    def reply_to(self, step: Step, acts: list[Act], scene: Scene) -> Reply:
        last = acts[-1] if acts else {}
        digits = last.get("act") == "request" and (last["goal"], last.get("slot")) in self._digits
        text = self.wording(acts, scene)
        return Reply(text, acts, step.values, step.outcome, digits, lambda: self.privacy.why(step.why))

    def _resume(self, saved: str | bytes | dict[str, Any]) -> Conversation:
        call = record.loads(saved, self.task.name, self.fingerprint)
        if call.state and isinstance(call.state, dict):
            self.with_rows(call.rows).manager.check(call.state)
        return Conversation(self, call)

    @cached_property
    def _earlier(self) -> list[Agent]:
        """This agent, as each earlier release would read its tables and a call's own rows."""
        tasks = earlier_readings(self.task)
        agents = [self._for(tasks[edition]) if edition in tasks else copy(self) for edition in EARLIER]
        for agent, edition in zip(agents, EARLIER, strict=True):
            agent._edition = edition
        return agents

    def _make_variant(self, tables: str, edition: Edition) -> Agent:
        with reading_as(edition):
            return self._for(with_rows(self.task, json.loads(tables)))

    def _for(self, task: Task) -> Agent:
        return Agent(task, self.noise, self.strategy, self.own_parser, self.commit)

    def _tables(self, rows: Mapping[str, Sequence[Row]] | Sequence[Row] | None) -> str | None:
        if rows is None or rows == {}:
            return None
        if not isinstance(rows, Mapping):
            goals = [goal.name for goal in self.task.goals if goal.table]
            if len(goals) != 1:
                raise AskwellError("rows does not say which goal it is for.", "Pass {goal: [row, ...]}.")
            rows = {goals[0]: rows}
        return json.dumps(dict(rows), default=str)

    def _known(self, values: Mapping[str, Any] | None, today: date) -> Values:
        if not isinstance(values or {}, Mapping):
            raise AskwellError("values is not a mapping.", "Pass {goal: {slot: value}}.")
        known: Values = {}
        for name, raw in flat_values(values or {}).items():
            if name not in self._slots:
                raise AskwellError(f"values names {name}, which is no slot.", suggest(name, self._slots))
            for goal, slot in self._slots[name] if raw is not None else ():
                known.setdefault(goal, {})[slot.name] = coerce(slot, raw, today)
        return known
