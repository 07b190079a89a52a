"""What the words of a reply depend on, besides its acts."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from askwell.task.acts import Act
from askwell.task.model import Row, Value


@dataclass
class Scene:
    today: date | None = None
    values: Mapping[str, Mapping[str, Value]] = field(default_factory=dict)
    rows: Mapping[str, Row] = field(default_factory=dict)  # the chosen row of each goal
    changed: Collection[tuple[str, str]] = ()  # goal and slot of each value just corrected
    tries: int = 0  # how often running this question has failed
    asked_for_help: bool = False
    digits: str = ""  # the part given so far of the string asked for
    repeated: str = ""  # the last reply, when the caller asks to hear it again
    blameless: bool = False  # the question is asked again with no apology
    begun: str | None = None  # the goal that the last question was about
    offered: bool = False  # the last question was an offer
    standing: bool = False  # the rows on offer have been described already
    again: bool = False  # a goal has ended, so the menu is not the first
    notice: tuple[str, str | None, str | None] | None = None  # a prompt to say first, its goal and slot
    unheard: Sequence[Act] = ()  # news of a commit that was cut off, to be said again
    too_late: bool = False  # the caller would take back what has been committed
    rejection: list[str] = field(default_factory=list)  # the goal and slot that a commit was rejected for
    refusal: str = ""  # the commit's own words on why it was not made, said in place of the notice
