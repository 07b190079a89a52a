"""Imports a Rasa assistant. Each form, and each flow that collects slots, becomes a goal."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from askwell.errors import AskwellError
from askwell.integrations.imported import Imported, Keys, write_import
from askwell.integrations.rasa.consent import (
    actions,
    asks_yes_or_no,
    can_refuse,
    named_as_consent,
    settle_consents,
    skipping_branches,
)
from askwell.integrations.rasa.flows import conditions, flow_nodes, in_order
from askwell.integrations.rasa.project import Project, Step
from askwell.integrations.rasa.slots import convert_slot
from askwell.task.spelling import fold, spoken

MOST_CUES = 20
LONGEST_CUE = 8  # words


def import_rasa(folder: Path, out: Path, force: bool = False) -> Imported:
    project = Project(folder)
    notes: list[str] = []
    goals = {name: _form(project, name, notes) for name in project.forms}
    goals |= {name: _flow(project, name, notes) for name in project.flows}
    goals = {name: goal for name, goal in goals.items() if goal}
    if not goals:
        fix = "askwell imports forms with required_slots, and flows with collect steps."
        raise AskwellError("nothing in this assistant asks for slots.", fix, folder)
    _keep_telling_cues(goals)
    notes += _losses(project, goals)
    return write_import(
        spoken(folder.resolve().stem).capitalize() or "Assistant", goals, notes, folder, out, force
    )


def _form(project: Project, name: str, notes: list[str]) -> Keys:
    slots = {
        slot: convert_slot(project, name, Step(collect=slot), mappings, notes)
        for slot, mappings in project.forms[name].items()
    }
    if not slots:
        notes.append(f"{name}: the form, which has no required slots.")
        return {}
    last = list(slots)[-1]
    for slot, keys in list(slots.items()):
        named = named_as_consent(slot, closing=slot == last)
        if named and can_refuse(keys):
            _drop_consent(name, slot, slots, notes)
        elif named or can_refuse(keys) or asks_yes_or_no(keys.get("ask", "")):
            notes.append(f"{name}.{slot}: whether a no stops the form. askwell commits either way.")
    intents = project.triggers(name)
    cues = [cue for intent in intents for cue in (spoken(intent), *project.intents.get(intent, ()))]
    label = spoken(name).removesuffix(" form")
    if " " not in label and intents and label in spoken(intents[0]).split():
        label = spoken(intents[0])  # a lone word, such as "cancel", says too little
    # What happens when a form is submitted is in Python, and so may have consequences.
    return {"label": label, "cues": cues, "slots": slots, "commit": True}


def _flow(project: Project, name: str, notes: list[str]) -> Keys:
    flow, nodes = project.flows[name], flow_nodes(project.flows, name)
    if name.startswith("pattern_"):
        notes.append(f"{name}: the flow. askwell has its own ways to repair a conversation.")
        return {}
    if not any(node.step.collect for node in nodes):
        notes.append(f"{name}: the flow, which collects no slots.")
        return {}
    if (flow.guard or "").lower() == "false" and _is_called(project, name):
        notes.append(f"{name}: the flow as a goal of its own. Its slots are in the flows that call it.")
        return {}
    if flow.guard and flow.guard.lower() != "true":
        notes.append(f"{name}: its guard, {flow.guard}. Any caller can ask for this goal.")
    steps = {node.step.collect: node.step for node in reversed(nodes) if node.step.collect}
    slot_notes: list[str] = []
    slots = {slot: convert_slot(project, name, step, [], slot_notes) for slot, step in steps.items()}
    consents = settle_consents(nodes, slots)
    for slot in consents:
        _drop_consent(name, slot, slots, notes)
    agreed = in_order(nodes[0])
    if refused := sorted(actions(nodes) - actions(agreed) | slots.keys() - {n.step.collect for n in agreed}):
        notes.append(f"{name}: what follows a no to consent: {', '.join(refused)}.")
    whens = conditions(name, agreed, slots, notes)
    slots = {slot: slots[slot] | ({"when": when} if when else {}) for slot, when in whens.items()}
    notes += skipping_branches(name, agreed)
    notes += [note for note in slot_notes if any(note.startswith(f"{name}.{slot}:") for slot in slots)]
    notes += [f"{name}: the link to {node.step.link}." for node in nodes if node.step.link]
    if any(node.step.set_slots for node in nodes):
        notes.append(f"{name}: its set_slots steps.")
    acts = bool(consents or actions(nodes))
    goal = {"label": flow.name or spoken(name), "cues": [spoken(name)], "slots": slots, "commit": acts}
    return goal if slots or consents else {}


def _is_called(project: Project, name: str) -> bool:
    return any(node.step.call == name for flow in project.flows for node in flow_nodes(project.flows, flow))


def _drop_consent(goal: str, name: str, slots: dict[str, Keys], notes: list[str]) -> None:
    del slots[name]
    notes[:] = [note for note in notes if not note.startswith(f"{goal}.{name}:")]
    notes.append(f"{goal}.{name}: the slot. The read-back before the commit takes its place.")


def _keep_telling_cues(goals: dict[str, Keys]) -> None:
    """Keeps the short examples that hold no values and name one goal alone."""
    usable = {
        name: dict.fromkeys(
            fold(cue).strip("?!. ")
            for cue in goal["cues"]
            if 1 < len(cue.split()) <= LONGEST_CUE and not re.search(r"[\[\d]", cue)
        )
        for name, goal in goals.items()
    }
    uses = Counter(cue for cues in usable.values() for cue in cues)
    for name, goal in goals.items():
        goal["cues"] = [cue for cue in usable[name] if cue and uses[cue] == 1 and cue != goal["label"]][
            :MOST_CUES
        ]
        goals[name] = {key: value for key, value in goal.items() if value}


def _losses(project: Project, goals: dict[str, Keys]) -> Iterator[str]:
    asked = {slot for form in project.forms.values() for slot in form}
    asked |= {slot for goal in goals.values() for slot in goal.get("slots", ())}
    asked |= {
        node.step.collect
        for flow in goals
        if flow in project.flows
        for node in flow_nodes(project.flows, flow)
    }
    questions = {
        f"utter_ask_{goal}{slot}" for slot in asked for goal in ("", *(f"{name}_" for name in goals))
    }
    triggers = {intent for form in project.forms for intent in project.triggers(form)}
    for what, names in {
        "Custom actions and validation, which are Python (a commit's webhook can do their work)": [
            action for action in project.actions if not action.startswith("utter_")
        ],
        "Slots that nothing asks for": [slot for slot in project.slots if slot not in asked],
        "Responses that are not a slot's question": [
            name for name in project.responses if name not in questions
        ],
        "Intents that start no form": [intent for intent in project.intents if intent not in triggers],
        "Regular expressions": project.regexes,
    }.items():
        if names:
            yield f"{what}: {', '.join(dict.fromkeys(names))}."
    if project.stories:
        yield f"{len(project.stories)} rules and stories, except for the intents that start forms."
