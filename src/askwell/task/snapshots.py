"""A task as one JSON text with its rows inside, so that a conversation can keep the one it began with."""

import json
from dataclasses import fields, replace
from functools import cache
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from askwell.errors import AskwellError
from askwell.task.model import Cells, Costs, Goal, Rule, Slot, Table, Task
from askwell.task.tables import Rows

VERSION = 1


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def to_json(task: Task) -> str:
    """The same task gives the same text, wherever its file lies."""
    return json.dumps({"version": VERSION, "task": replace(task, path=None)}, default=_encode)


def _encode(part: Any) -> Any:
    if isinstance(part, Table):
        rows = part.rows
        held = rows.columns if isinstance(rows, Rows) else {c: [row[c] for row in rows] for c in part.columns}
        return {"columns": held, "cells": part.cells}
    if isinstance(part, np.ndarray):
        return part.tolist()
    return {field.name: getattr(part, field.name) for field in fields(part)}


def from_json(text: str) -> Task:
    try:
        content = json.loads(text)
        if content["version"] != VERSION:
            cause = (
                f"the stored task has format version {content['version']}, and this askwell reads {VERSION}."
            )
            raise AskwellError(cause, "Use the askwell that stored it.")
        task = content["task"]
        task["goals"] = tuple(map(_goal, task["goals"]))
        task["rules"] = _adapter(tuple[Rule, ...]).validate_python(task["rules"])
        return Task(**task | {"costs": Costs(**task["costs"])})
    except (ValueError, KeyError, TypeError) as error:
        raise AskwellError("the stored task is damaged.", "Load it again from its task file.") from error


def _goal(goal: dict[str, Any]) -> Goal:
    goal["slots"] = _adapter(tuple[Slot, ...]).validate_python(goal["slots"])
    goal["cues"], goal["details"] = tuple(goal["cues"]), tuple(goal["details"])
    goal["detail_cues"] = {detail: tuple(words) for detail, words in goal["detail_cues"].items()}
    if table := goal["table"]:
        cells = {
            slot: Cells(tuple(values), np.array(codes, np.int32))
            for slot, (values, codes) in table["cells"].items()
        }
        goal["table"] = Table(tuple(table["columns"]), Rows(table["columns"]), cells)
    return Goal(**goal)
