"""Imports a service of the Schema-Guided Dialogue format. Each intent becomes a goal."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from askwell.errors import AskwellError, suggest
from askwell.integrations.imported import Imported, Keys, guess_cues, guess_type, listed, write_import
from askwell.task.documents import LARGEST_FILE, read_text
from askwell.task.spelling import fold, spoken

NO_PREFERENCE = "dontcare"


class _Slot(BaseModel):
    name: str
    is_categorical: bool = False
    possible_values: list[str] = []


class _Intent(BaseModel):
    name: str
    description: str = ""
    is_transactional: bool = False
    required_slots: list[str] = []
    optional_slots: dict[str, str] = {}
    result_slots: list[str] = []


class _Service(BaseModel):
    service_name: str
    slots: list[_Slot]
    intents: list[_Intent]


def import_sgd(schema: Path, service: str | None, out: Path, force: bool = False) -> Imported:
    """`service` may be left out if the schema has only one."""
    chosen = _find_service(schema, service)
    slots = {slot.name: slot for slot in chosen.slots}
    goals: dict[str, Keys] = {}
    notes: list[str] = []
    for intent in chosen.intents:
        names = [*intent.required_slots, *intent.optional_slots]
        if unknown := [name for name in names if name not in slots]:
            cause = f"{intent.name} uses the slot {unknown[0]}, which {chosen.service_name} does not have."
            raise AskwellError(cause, suggest(unknown[0], slots), schema)
        goal: Keys = {"cues": [intent.description]} if intent.description.strip() else {}
        goal["slots"] = {name: _slot(slots[name], name not in intent.required_slots) for name in names}
        if intent.is_transactional:
            goal["commit"] = True
        elif not names:
            goal["prompts"] = {"done": "Certainly."}
        goals[intent.name] = goal
        notes += _losses(intent, goal["slots"])
    return write_import(spoken(chosen.service_name).capitalize(), goals, notes, schema, out, force)


def _find_service(schema: Path, name: str | None) -> _Service:
    text = read_text(schema, LARGEST_FILE).strip()
    try:
        services = TypeAdapter(list[_Service]).validate_json(f"[{text}]" if text.startswith("{") else text)
    except ValidationError as failure:
        error = failure.errors()[0]
        place = f" at {'.'.join(map(str, error['loc']))}" if error["loc"] else ""
        fix = "Give a list of services, each with service_name, slots and intents."
        raise AskwellError(f"this is not an SGD schema{place}: {error['msg']}.", fix, schema) from None
    found = [each for each in services if name is None or fold(each.service_name) == fold(name)]
    if len(found) != 1:
        cause = f"there is no single service called {name}." if name else "--service must name a service."
        raise AskwellError(cause, suggest(name or "", [each.service_name for each in services]), schema)
    return found[0]


def _slot(slot: _Slot, optional: bool) -> Keys:
    values = [value for value in slot.possible_values if value != NO_PREFERENCE]
    keys = listed(values) if slot.is_categorical and values else guess_type(slot.name)
    return keys | guess_cues(slot.name) | ({"any": True} if optional else {})


def _losses(intent: _Intent, slots: Keys) -> Iterator[str]:
    for name, default in intent.optional_slots.items():
        if default != NO_PREFERENCE:
            yield f"{intent.name}.{name}: its default, {default}. A caller who does not mind gives any."
    if free := [name for name, slot in slots.items() if slot.get("type") == "text"]:
        yield f"{intent.name}: the values of {', '.join(free)}. They are not listed, so are free text."
    if results := [name for name in intent.result_slots if name not in slots]:
        remedy = "Add a webhook to commit." if intent.is_transactional else "Add a table to offer them."
        yield f"{intent.name}: the results {', '.join(results)}, which come from the service. {remedy}"
