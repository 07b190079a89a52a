"""What the agent says on one turn."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from askwell.runtime.plain import copied
from askwell.task.acts import Act
from askwell.task.model import Values


@dataclass(frozen=True)
class Reply:
    """Changing what a reply holds changes nothing in its conversation."""

    text: str
    acts: list[Act]  # until the end, the last is the question
    values: Values  # goal -> slot -> best guess
    outcome: str | None  # None until the end; then done, handoff, cancelled or hangup
    expects_digits: bool  # callers pause between groups of digits, so wait longer for the turn's end
    _explain: Callable[[], dict[str, Any]] = field(repr=False, compare=False)

    @cached_property
    def why(self) -> dict[str, Any]:
        """The subtask, the beliefs, and the allowed actions with their learnt costs. Worked out when read."""
        return self._explain()

    def as_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "acts": self.acts,
            "values": self.values,
            "outcome": self.outcome,
            "why": self.why,
            "expects_digits": self.expects_digits,
        }

    @classmethod
    def from_json(cls, reply: Mapping[str, Any]) -> Reply:
        parts = [reply[key] for key in ("text", "acts", "values", "outcome", "expects_digits")]
        return cls(*parts, partial(dict, reply["why"]))  # type: ignore[call-arg]

    def copy(self) -> Reply:
        acts, values = copied((self.acts, self.values))
        return Reply(self.text, acts, values, self.outcome, self.expects_digits, self._copy_why)

    def _copy_why(self) -> dict[str, Any]:
        return copied(self.why)
