"""Turns a Rasa slot into askwell's: its type, values, synonyms and question."""

import re
from collections.abc import Sequence

from askwell.integrations.imported import Keys, guess_cues, guess_type, listed
from askwell.integrations.rasa.consent import is_consent_as_text
from askwell.integrations.rasa.project import Button, Project, RasaSlot, Response, SlotMapping, Step
from askwell.task.spelling import fold, spoken, tidy

_PAYLOAD = re.compile(r"""/SetSlots\([^=,]+=([^,)]+)\)|/\w+\{+\s*"[^"]+"\s*:\s*"?([^",}]+)"?\s*\}|([^/].*)""")
_DIGITS = re.compile(r"""not \(?slots\.(\S+) matches ["']\^(?:\[0-9\]|\\+d)(?:\+|\{(\d+)\})\$["']\)?""")
_LIMIT = re.compile(r"slots\.([\w-]+) *([<>])(=?) *(-?\d+(?:\.\d+)?)")
_SORTING_PREFIX = re.compile(r"^(aa|zz) ")  # early Rasa asked in the order of the alphabet


def convert_slot(
    project: Project, goal: str, step: Step, mappings: Sequence[SlotMapping], notes: list[str]
) -> Keys:
    name, place = step.collect, f"{goal}.{step.collect}"
    slot = project.slots.get(name, RasaSlot())
    response = _question(project, [step.utter, f"utter_ask_{goal}_{name}", f"utter_ask_{name}"])
    keys = _type(project, name, slot, [*mappings, *slot.mappings], response) | guess_cues(name)
    if synonyms := _synonyms(project, keys.get("values", ()), response.buttons):
        keys["synonyms"] = synonyms
    if _SORTING_PREFIX.match(spoken(name)):
        keys["label"] = _SORTING_PREFIX.sub("", spoken(name))
    # A run of numbers has both limits. A min alone is a guess from the name, and gives way.
    limits = {key: keys[key] for key in ("min", "max") if "max" in keys}
    for rejection in step.rejections:
        if not _apply_rejection(name, keys, limits, rejection.condition.strip()):
            notes.append(f"{place}: the rejection of {rejection.condition}.")
    keys |= limits
    # askwell may ask in any order, so a question cannot count on other slots' values.
    sentences = re.split(r"(?<=[.?!])\s+", tidy(response.text))
    plain = [sentence for sentence in sentences if not {"{", "}"} & set(sentence)]
    if plain != sentences:
        notes.append(f"{place}: the part of its question that quotes other slots.")
    if plain and plain[-1] and plain[-1] == sentences[-1]:
        keys["ask"] = " ".join(plain)
    if keys.get("values") and not slot.values and not response.buttons:
        notes.append(f"{place}: values outside its lookup table, and synonyms that turn them into codes.")
    if slot.initial_value:
        notes.append(f"{place}: its initial value. Pass it in `values` when a call starts.")
    if _kind(slot) == "list":
        notes.append(f"{place}: taking several values. It takes one.")
    return keys


def _kind(slot: RasaSlot) -> str:
    """Format 2 may name a class, such as rasa.shared.core.slots.BooleanSlot."""
    return slot.type.rpartition(".")[2].lower().removesuffix("slot")


def _question(project: Project, names: Sequence[str]) -> Response:
    variants = next((project.responses[name] for name in names if project.responses.get(name)), [Response()])
    return next((variant for variant in variants if not variant.condition), variants[0])


def _type(
    project: Project, name: str, slot: RasaSlot, mappings: list[SlotMapping], question: Response
) -> Keys:
    entities = [mapping.entity for mapping in mappings if mapping.entity]
    set_by_intent = {str(mapping.value).lower() for mapping in mappings if mapping.type == "from_intent"}
    pressed = [_button_value(button) for button in question.buttons]
    if values := [value for value in slot.values if value.strip() and value != "__other__"]:
        return listed(values)
    if _kind(slot) in ("bool", "boolean") or listed(set_by_intent).get("type") == "yesno":
        return {"type": "yesno"}
    if {button.payload.strip() for button in question.buttons} == {"/affirm", "/deny"}:
        return {"type": "yesno"}
    if len(pressed) > 1 and all(pressed):
        return listed(pressed)
    if _kind(slot) == "float" or {"number", "amount-of-money"} & set(entities):
        guess = guess_type(name)
        return guess if guess["type"] in ("number", "digits") else {"type": "number"}
    if "time" in entities:  # Duckling's time is a date as well
        return {"type": "time" if re.search(r"\btime\b", question.text.lower() or spoken(name)) else "date"}
    if "phone-number" in entities:
        return {"type": "digits"}
    if looked_up := [word for entity in (*entities, name) for word in project.lookups.get(entity, ())]:
        return listed(looked_up)
    if question.text.lower().startswith("how many"):
        return {"type": "number", "whole": True, "min": 0}
    return {"type": "yesno"} if is_consent_as_text(name, question.text) else guess_type(name)


def _button_value(button: Button) -> str:
    found = _PAYLOAD.match(button.payload)
    return found[found.lastindex or 0].strip() if found else ""


def _synonyms(project: Project, values: Sequence[str], buttons: Sequence[Button]) -> dict[str, list[str]]:
    known = {fold(value): words for value, words in project.synonyms.items()}
    taken = {fold(value) for value in values}
    synonyms: dict[str, list[str]] = {}
    for value in values:
        titles = [button.title for button in buttons if fold(_button_value(button)) == fold(value)]
        for phrase in (value.replace("_", " "), *titles, *known.get(fold(value), ())):
            words = tidy(re.sub(r"[^\w\s'-]", " ", phrase))
            if words and fold(words) not in taken and fold(value) != "any":
                taken.add(fold(words))
                synonyms.setdefault(value, []).append(words)
    return synonyms


def _apply_rejection(name: str, keys: Keys, limits: Keys, condition: str) -> bool:
    """Narrows the slot as far as its keys can. True if that rejects exactly what Rasa did."""
    digits = _DIGITS.fullmatch(condition)
    if digits and digits[1] == name and keys.get("type") in ("text", "digits"):
        keys.update({"type": "digits"} | ({"length": int(digits[2])} if digits[2] else {}))
        if re.search(r"card|account", condition):
            keys["private"] = True
        return True
    # Inside brackets, a comparison may be negated or hold only with another.
    if keys.get("type") != "number" or ("(" in condition and re.search(r"\b(and|not)\b", condition)):
        return False
    parts = [_LIMIT.fullmatch(part.strip("() ")) for part in condition.split(" or ")]
    own = [part.groups()[1:] for part in parts if part and part[1] == name]
    for sign, or_equal, number in own:
        step = (1 if keys.get("whole") else 0.01) if or_equal else 0
        bound = round(float(number) + (step if sign == "<" else -step), 6)
        key, tighter = ("min", max) if sign == "<" else ("max", min)
        bound = tighter(bound, limits.get(key, bound))
        limits[key] = int(bound) if bound.is_integer() else bound
    return len(own) == len(parts)
