"""A conversation as plain data, and its saved form."""

from typing import Any

from msgspec import Struct, structs

from askwell.errors import AskwellError
from askwell.runtime import plain
from askwell.runtime.commits import Commit
from askwell.runtime.reply import Reply
from askwell.slotfilling.saving import Saved, State
from askwell.task.acts import Act

VERSION = 2  # 1 lacks `unheard` and `rejection`, and its state lacks `offered` and `refused`


class Record(Struct, frozen=True):
    """A turn makes a new record and never changes the old one, so a turn that fails leaves no trace."""

    id: str
    began: str  # the date on the caller's clock
    now: str | None  # a fixed clock, or None for the real one
    timezone: str | None
    rows: str | None  # this call's own tables, as JSON
    state: State | Saved  # the dialogue manager's; after a resume it stays JSON until it is needed
    opening: Reply
    last: Reply
    goal: str | None = None  # in focus
    finished: dict[str, dict[str, Any]] = {}  # the values and row of each such goal
    turns: list[dict[str, Any]] = []  # masked, as they are logged
    given: list[Act] = []  # the values held, as informs, oldest first
    secrets: list[str] = []
    digits: str = ""  # the part given so far of the string asked for
    tries: int = 0  # how often running the question has failed
    confidences: list[float] = []  # the first few, to see whether they vary
    again: bool = False  # a goal has been finished
    commits: int = 0
    unheard: list[Act] = []  # news of commits that the last reply repeated, as it had been cut off
    rejection: list[str] = []  # that the last reply told of: the goal, the slot and the commit's own words
    waiting: Commit | None = None  # the reply cannot be finished until this is settled
    pending: list[Commit] = []  # tried from this process, with no answer yet


def dumps(record: Record, name: str, task_fingerprint: str) -> str:
    parts = {
        "state": record.state.as_json() if isinstance(record.state, State) else record.state,
        "opening": record.opening.as_json(),
        "last": record.last.as_json(),
        "waiting": record.waiting and vars(record.waiting),
        "pending": [vars(commit) for commit in record.pending],
    }
    call = structs.asdict(record) | parts
    return plain.dump({"version": VERSION, "task": name, "fingerprint": task_fingerprint, "call": call})


def loads(saved: str | bytes | dict[str, Any], name: str, task_fingerprint: str) -> Record:
    try:
        content = saved if isinstance(saved, dict) else plain.load(saved)
        if content["version"] not in (1, VERSION):
            raise AskwellError(
                f"the conversation is in format {content['version']}, but askwell reads up to {VERSION}.",
                "Resume it with the askwell that saved it.",
            )
        if content["fingerprint"] != task_fingerprint:
            cause = (
                f'the slots, values or rows of "{name}" have changed since this conversation began.'
                if content["task"] == name
                else f'this conversation belongs to the task "{content["task"]}", not to "{name}".'
            )
            raise AskwellError(cause, "Resume it with the task that it began with, or start a new one.")
        call = content["call"]
        parts = {
            "opening": Reply.from_json(call["opening"]),
            "last": Reply.from_json(call["last"]),
            "waiting": call["waiting"] and Commit(**call["waiting"]),
            "pending": [Commit(**commit) for commit in call["pending"]],
        }
        return Record(**call | parts)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise AskwellError(
            "this is not a saved conversation, or it is damaged.", "Pass what call.save() returned."
        ) from error
