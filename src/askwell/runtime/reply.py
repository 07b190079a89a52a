"""What the agent says on one turn."""

from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from askwell.task.acts import Act
from askwell.task.model import Value

Outcome = Literal["done", "handoff", "cancelled", "hangup"]
Values = dict[str, dict[str, Value]]
Json = TypeVar("Json")


@dataclass(frozen=True)
class Reply:
    """Changing what a reply holds changes nothing in its conversation."""

    text: str
    acts: list[Act]  # until the end, the last is the question
    values: Values  # goal -> slot -> best guess
    outcome: Outcome | None  # None until the conversation ends
    why: dict[str, Any]  # the subtask, the beliefs, and the allowed actions with their learnt costs
    expects_digits: bool = False  # callers pause between groups of digits, so wait longer for the turn's end

    def as_json(self) -> dict[str, Any]:
        return dict(vars(self))

    def copy(self) -> "Reply":
        acts, values = copied(self.acts), copied(self.values)
        return Reply(self.text, acts, values, self.outcome, self.why, self.expects_digits)


def copied(data: Json) -> Json:
    """A deep copy of JSON data, several times quicker than `copy.deepcopy`."""
    if isinstance(data, dict):
        return {key: copied(item) for key, item in data.items()}  # type: ignore[return-value]
    if isinstance(data, list | tuple):
        return [copied(item) for item in data]  # type: ignore[return-value]
    return data
