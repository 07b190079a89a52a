"""What a parser knows of the conversation: the question just asked, and the clock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from askwell.errors import AskwellError, suggest
from askwell.task.acts import QUESTIONS, Act
from askwell.task.model import Task


@dataclass(frozen=True)
class Context:
    goal: str | None = None  # the goal in focus
    said: list[Act] = field(default_factory=list)  # the agent's last acts
    now: datetime = field(default_factory=datetime.now)  # on the caller's clock
    prompt: str = ""  # the agent's last words
    digits: str = ""  # the part given so far of the string of digits asked for
    given: list[Act] = field(default_factory=list)  # an inform for each value held, oldest first
    turns: Sequence[Mapping[str, Any]] = ()  # the exchanges before, as they are logged

    @property
    def question(self) -> Act:
        """The act that awaits an answer, or `{}`."""
        return next((act for act in reversed(self.said) if act["act"] in QUESTIONS), {})

    @classmethod
    def asking(cls, task: Task, asked: str | None = None, now: datetime | None = None) -> Context:
        """The context after a question about "goal.slot" or "slot", or after "goal"'s open question."""
        questions: dict[str, Act] = {}
        for goal in task.goals:
            for slot in goal.slots:
                request = {"act": "request", "goal": goal.name, "slot": slot.name}
                questions[f"{goal.name}.{slot.name}"] = request
                questions.setdefault(slot.name, request)
        questions |= {goal.name: {"act": "request", "goal": goal.name} for goal in task.goals}
        now = now or datetime.now()
        if asked is None:
            return cls(task.goals[0].name if task.order == "sequence" else None, [], now)
        if not isinstance(asked, str) or asked not in questions:
            raise AskwellError(f'"asked" names {asked}, which is no slot.', suggest(str(asked), questions))
        return cls(questions[asked]["goal"], [questions[asked]], now)
