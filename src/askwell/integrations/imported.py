"""What the importers share: guessing a slot's type from its name, and writing the result."""

import re
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from askwell.errors import AskwellError
from askwell.task.drafting import write_task
from askwell.task.loading import load_task
from askwell.task.spelling import fold, spoken, tidy

type Keys = dict[str, Any]  # of a slot or a goal, as they are written in a task file

_BY_NAME: list[tuple[str, Keys]] = [
    (r"\bdate\b|\bbirthday$", {"type": "date"}),
    (r"\btime$", {"type": "time"}),
    (r"\b(card|account) number$|\b(pin|cvv|ssn)$", {"type": "digits", "private": True}),
    (r"\b(tele)?phone( number)?$", {"type": "digits"}),
    (r"\b(number of|num) |\b(count|quantity)$", {"type": "number", "whole": True, "min": 0}),
    (r"\b(amount|rating)$", {"type": "number", "min": 0}),
    (r"\b(password|passcode)$", {"type": "text", "private": True}),
]
_DIRECTIONS = {"from": r"\b(from|origin|source)\b", "to": r"\b(to|destination)\b"}


class Imported(NamedTuple):
    task: Path
    goals: list[str]
    not_carried_over: list[str]


def guess_type(name: str) -> Keys:
    """For a slot that the other product takes as free text."""
    return next((dict(keys) for sign, keys in _BY_NAME if re.search(sign, spoken(name))), {"type": "text"})


def guess_cues(name: str) -> Keys:
    cues = [cue for cue, sign in _DIRECTIONS.items() if re.search(sign, spoken(name))]
    return {"cues": cues} if cues else {}


def listed(values: Iterable[str]) -> Keys:
    """The type that suits a list of values."""
    distinct = {fold(value): tidy(value) for value in values if value.strip()}
    if distinct.keys() in ({"true", "false"}, {"yes", "no"}):
        return {"type": "yesno"}
    if len(distinct) > 1 and all(re.fullmatch(r"0|[1-9][0-9]{0,8}", value) for value in distinct):
        numbers = sorted(map(int, distinct))
        if numbers[-1] - numbers[0] == len(numbers) - 1:
            return {"type": "number", "whole": True, "min": numbers[0], "max": numbers[-1]}
    return {"values": list(distinct.values())}


def write_import(
    name: str, goals: dict[str, Keys], notes: Iterable[str], source: Path, out: Path, force: bool
) -> Imported:
    """Writes `out`/task.yaml, with the notes at its top, if it makes a valid task."""
    notes = list(dict.fromkeys(notes))
    document = {"name": name, "order": "menu" if len(goals) > 1 else "sequence", "goals": goals}
    with TemporaryDirectory() as folder:
        write_task(document, Path(folder, "task.yaml"))
        try:
            load_task(folder)
        except AskwellError as error:
            raise AskwellError(f"this does not make a valid task: {error.cause}", error.fix, source) from None
    comments = ["Not carried over:", *(f"- {note}" for note in notes)] if notes else []
    write_task(document, out / "task.yaml", comments, replace=force)
    return Imported(out / "task.yaml", list(goals), notes)
