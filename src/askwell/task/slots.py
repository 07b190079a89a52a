"""Turns a slot's definition into a slot, and checks that its keys agree."""

from dataclasses import replace

from askwell.errors import suggest
from askwell.task.conditions import ORDERED
from askwell.task.definitions import SlotDefinition
from askwell.task.documents import Document, Where
from askwell.task.editions import Edition, since
from askwell.task.grids import Grid
from askwell.task.model import ANY, Slot, Value
from askwell.task.spelling import WEEKDAYS, fold, fold_marks, fold_name, in_full, spoken, tidy
from askwell.task.tables import is_nested, with_choices
from askwell.task.values import InvalidValue, spell

_ONLY_FOR = {
    "values": ("choice",),
    "synonyms": ("choice",),
    "min": ORDERED,
    "max": ORDERED,
    "match": ORDERED,
    "whole": ("number",),
    "length": ("digits",),
}


def build_slot(document: Document, where: Where, given: SlotDefinition, grid: Grid | None) -> Slot:
    """Everything but `when`, which may name slots that are not built yet."""
    name = str(where[-1])
    for key, types in _ONLY_FOR.items():
        if given.type not in types and getattr(given, key) != SlotDefinition.model_fields[key].default:
            cause = f"{name} is a {given.type} slot, which cannot have {key}."
            raise document.error((*where, key), cause, f"Remove {key}, or set type to {' or '.join(types)}.")
    values = _listed_values(document, (*where, "values"), given.values)
    slot = Slot(
        name=name,
        label=given.label or _label(name, given.type),
        type=given.type,
        values=tuple(value for value in values if fold(value) != ANY),
        listed=given.type != "choice" or bool(values),
        synonyms={value: tuple(words) for value, words in given.synonyms.items()},
        cues=tuple(given.cues),
        any=given.any or any(fold(value) == ANY for value in values),
        relax=given.relax,
        whole=given.whole,
        length=given.length,
        private=given.private,
        always_confirm=given.confirm == "always",
        column=_column(document, where, given, grid),
        match=given.match,
        ask=given.ask,
        prompts=given.prompts,
    )
    if grid is not None:
        slot = with_choices(slot, grid)
    if slot.type == "choice" and not slot.values:
        fix = "List its values, give it a type such as text, or give the goal a table with that column."
        if grid is not None and slot.column is None:
            fix = f"List its values, give it a type, or name its column. {suggest(name, grid.columns)}"
        lack = "no column that can be searched" if slot.column is None else "its column is empty"
        raise document.error(where, f"{name} has no values, and {lack}.", fix)
    low, high = (_bound(document, (*where, key), slot, getattr(given, key)) for key in ("min", "max"))
    if low is not None and high is not None and "today" not in (low, high) and low > high:  # type: ignore[operator]
        raise document.error((*where, "min"), f"{name} has a min above its max.", "Swap or correct them.")
    synonyms = _synonyms(document, (*where, "synonyms"), slot)
    return with_full_forms(replace(slot, min=low, max=high, synonyms=synonyms))


def with_full_forms(slot: Slot) -> Slot:
    """Callers say Thursday for the value Thurs. A lone Sun is no weekday."""
    full = {value: words for value in slot.values if (words := in_full(value.lower()))}
    if not full or not since(Edition.V0_4):
        return slot
    days = sum(fold_marks(value) in WEEKDAYS for value in slot.values)
    more = {
        value: (*slot.synonyms.get(value, ()), words)
        for value, words in full.items()
        if fold(words) not in slot.spellings and (days > 1 or words not in WEEKDAYS)
    }
    return replace(slot, synonyms={**slot.synonyms, **more})


def _label(name: str, kind: str) -> str:
    """A slot's name as a person would say it."""
    words = spoken(name).replace("pricerange", "price range")
    numbered = kind == "digits" and words.endswith(("phone", "mobile", "account"))
    return f"{words} number" if numbered else words


def _listed_values(document: Document, where: Where, values: list[str]) -> list[str]:
    seen: dict[str, str] = {}
    for place, value in enumerate(map(tidy, values)):
        if value.casefold() in seen:
            raise document.error((*where, place), f"the value {value} is listed twice.", "Remove one.")
        seen[value.casefold()] = value
    return list(seen.values())


def _column(document: Document, where: Where, given: SlotDefinition, grid: Grid | None) -> str | None:
    name = given.column or str(where[-1])
    columns = grid.columns if grid else {}
    found = name if name in columns else next((c for c in columns if fold_name(c) == fold_name(name)), None)
    if found is None and (given.column or given.match != "equal"):
        at = (*where, "column" if given.column else "match")
        if grid is None:
            raise document.error(at, f"{at[-1]} needs a table, and this goal has none.", "Add a table.")
        raise document.error(at, f"the table has no column {name}.", suggest(name, columns))
    if found is None or not is_nested(columns[found]):
        return found
    if given.column or given.match != "equal":
        cause = f"the cells of {found} are nested, so they cannot be searched."
        raise document.error((*where, "column"), cause, "List the column under details instead.")
    return None


def _bound(document: Document, where: Where, slot: Slot, text: str | None) -> Value | None:
    if text is None:
        return None
    if slot.type == "date" and fold(text) == "today":
        return "today"
    if slot.type == "time" and where[-1] == "max" and text == "24:00":
        return "23:59"
    try:
        return spell(slot, text)
    except InvalidValue as error:
        raise document.error(where, error.cause, f"Correct {where[-1]}.") from None


def _synonyms(document: Document, where: Where, slot: Slot) -> dict[str, tuple[str, ...]]:
    """Keyed by the values' own spelling. No word may mean two values."""
    if not slot.synonyms:
        return {}
    bare = replace(slot, synonyms={})
    meanings = dict(bare.spellings)
    synonyms: dict[str, tuple[str, ...]] = {}
    for key, words in slot.synonyms.items():
        if (value := meanings.get(key) or meanings.get(fold(key)) or bare.find(key)) is None:
            if not slot.listed:
                continue  # a table may lose its last row with a value, and the task must still load
            cause = f"{key} has synonyms, but it is not a value of {slot.name}."
            raise document.error((*where, key), cause, suggest(key, slot.values))
        for word in words:
            if (other := meanings.setdefault(fold(word), value)) != value:
                cause = f"{word} would mean both {other} and {value}."
                raise document.error((*where, key), cause, "Keep it for one of them.")
        synonyms[value] = synonyms.get(value, ()) + words
    return synonyms
