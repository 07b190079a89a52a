"""JSON Schemas: of the task file for editors, and of a caller's acts for a language model."""

from collections.abc import Iterator
from typing import Any

from askwell.task.acts import CALLER_ACTS
from askwell.task.definitions import TaskDefinition
from askwell.task.model import ANY, Goal, Slot, Task
from askwell.task.prompts import PROMPTS

DIALECT = "https://json-schema.org/draft/2020-12/schema"
# Providers of structured output refuse schemas with many listed values, so the longest lists are left open.
MOST_LISTED = 800

type Schema = dict[str, Any]

_PLAIN_ACTS = (
    "affirm and deny answer the question; more asks for other rows; restart starts again; cancel drops the "
    "current goal; human asks for a person; aside is anything that has nothing to do with the task."
)


def file_schema() -> Schema:
    schema = TaskDefinition.model_json_schema()
    schema["$defs"]["Prompts"] = {
        "type": "object",
        "properties": {name: {"type": "string", "default": each.default} for name, each in PROMPTS.items()},
        "additionalProperties": False,
    }
    for definition in (schema, *schema["$defs"].values()):
        if prompts := definition["properties"].get("prompts"):
            definition["properties"]["prompts"] = {
                "$ref": "#/$defs/Prompts",
                "description": prompts["description"],
            }
    return {"$schema": DIALECT, **schema, "title": "askwell task file"}


def acts_schema(task: Task, strict: bool = False) -> Schema:
    """A turn, `{"acts": [...]}`. If `strict`, every field is required and one that is left out is null."""
    listed = _listed(task)
    acts = [act for goal in task.goals for act in _goal_acts(goal, listed)]
    goals = {"type": "string", "enum": [goal.name for goal in task.goals]}
    acts.append(_act(["want"], "Names what the caller wants to do.", goal=goals))
    plain = [name for name, fields in CALLER_ACTS.items() if name == "deny" or not (fields or name == "want")]
    acts.append(_act(plain, _PLAIN_ACTS, goal=_optional(goals)))
    return {
        "title": "acts",
        "description": f"What the caller meant by their last turn, in {task.name}. No acts if it is unclear.",
        **_object({"acts": {"type": "array", "items": {"anyOf": [_finish(act, strict) for act in acts]}}}),
    }


def _listed(task: Task) -> set[int]:
    """The ids of the slots whose values fit in the schema."""
    listed: set[int] = set()
    room = MOST_LISTED - sum(4 * len(goal.slots) + len(goal.details) + 8 for goal in task.goals)
    for slot in sorted((slot for goal in task.goals for slot in goal.slots), key=lambda s: len(s.values)):
        room -= len(slot.values) + 1
        if room >= 0 or len(slot.values) <= 10:
            listed.add(id(slot))
    return listed


def _goal_acts(goal: Goal, listed: set[int]) -> Iterator[Schema]:
    name = _optional(_one_of([goal.name]))
    for slot in goal.slots:
        about = f"Gives or corrects the {slot.label} of the {goal.label}."
        value = _value(slot, id(slot) in listed)
        yield _act(["inform"], about, goal=name, slot=_one_of([slot.name]), value=value)
    if goal.slots:
        slots = _one_of([slot.name for slot in goal.slots])
        value = _optional({"type": ["string", "number", "boolean"]})
        about = "Says that a slot is wrong, or that it is not a certain value."
        yield _act(["deny"], about, goal=name, slot=slots, value=value)
    if goal.table:
        about = "Picks an offered row, counting from 1."
        yield _act(["choose"], about, goal=name, value={"type": "integer", "minimum": 1})
    if goal.details:
        about = "Asks for a detail of the offered row."
        yield _act(["request"], about, goal=name, slot=_one_of(list(goal.details)))


def _value(slot: Slot, listed: bool) -> Schema:
    """Limits are left to askwell, so that a model reports what was said and never bends it to fit."""
    if slot.type == "choice" and listed:
        return _one_of([*slot.values, ANY] if slot.any else list(slot.values))
    kinds: dict[str, Schema] = {
        "choice": {"type": "string", "description": f"Such as {', '.join(slot.values[:5])}."},
        "date": {"type": "string", "pattern": r"^\d{4}-\d{2}-\d{2}$", "description": "YYYY-MM-DD"},
        "time": {"type": "string", "pattern": r"^\d{2}:\d{2}$", "description": "HH:MM, on the 24-hour clock"},
        "number": {"type": "number"},
        "digits": {"type": "string", "pattern": r"^\d+$"},
        "yesno": {"type": "boolean"},
        "text": {"type": "string"},
    }
    return {"anyOf": [kinds[slot.type], _one_of([ANY])]} if slot.any else kinds[slot.type]


def _one_of(values: list[str]) -> Schema:
    return {"type": "string", "enum": values}


def _optional(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}


def _object(fields: Schema) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def _act(names: list[str], about: str, **fields: Schema) -> Schema:
    confidence = _optional({"type": "number", "minimum": 0, "maximum": 1})
    return {"description": about, **_object({"act": _one_of(names), **fields, "confidence": confidence})}


def _finish(act: Schema, strict: bool) -> Schema:
    needed = [
        name for name, field in act["properties"].items() if {"type": "null"} not in field.get("anyOf", ())
    ]
    return act if strict else act | {"required": needed}
