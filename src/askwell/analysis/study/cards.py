"""Task cards: what a participant is asked to get done in a call, and whether they did."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from askwell.errors import AskwellError, suggest
from askwell.language.wording import values as words
from askwell.runtime.privacy import Privacy
from askwell.slotfilling.callers import SimulatedCalls
from askwell.slotfilling.noise import load_noise
from askwell.slotfilling.strategy import handcrafted
from askwell.task.acts import Act
from askwell.task.definitions import Definition, validate
from askwell.task.documents import read_yaml
from askwell.task.model import ANY, Goal, Row, Slot, Task, Value
from askwell.task.values import InvalidValue, coerce, spell

MOST_CARDS = 1000
_TRIES = 200  # simulated calls for each card
_STEADY = {"unsatisfiable": 0, "changes": 0, "relaxes": 0, "retries": 0, "careless": 0, "hangs_up": 0}

type Wishes = dict[str, Value]


class Card(BaseModel):
    goals: dict[str, Wishes]
    note: str = ""


class _CardDefinition(Definition):
    goals: dict[str, dict[str, str] | None] = Field(min_length=1)
    note: str = ""


class _CardsDefinition(Definition):
    version: Literal["1"] = "1"
    cards: list[_CardDefinition] = Field(min_length=1, max_length=MOST_CARDS)


def read_cards(path: Path, task: Task, today: date) -> list[Card]:
    document, goals, cards = read_yaml(path), {goal.name: goal for goal in task.goals}, []
    for number, written in enumerate(validate(document, _CardsDefinition).cards):
        card = Card(goals={}, note=written.note)
        for name, wishes in written.goals.items():
            where = ("cards", number, "goals", name)
            if name not in goals:
                raise document.error(where, f"the task has no goal {name}.", suggest(name, goals))
            goal, card.goals[name] = goals[name], {}
            slots = {slot.name: slot for slot in goal.slots}
            for slot, raw in (wishes or {}).items():
                if slot not in slots:
                    raise document.error((*where, slot), f"{name} has no slot {slot}.", suggest(slot, slots))
                try:
                    card.goals[name][slot] = coerce(slots[slot], raw, today)
                except InvalidValue as error:
                    raise document.error((*where, slot), error.cause, error.fix) from None
            if goal.table and not any(suits(goal, card.goals[name], row) for row in goal.table.rows):
                raise document.error(where, f"no row of {name} suits this card.", "Change one of its values.")
        cards.append(card)
    return cards


def draw_cards(task: Task, count: int, today: date, seed: int) -> list[Card]:
    """The wishes of simulated callers who got all they wanted, so each can be done. Short ones first."""
    if real := Privacy(task).from_tables:
        raise AskwellError(
            f"{real[0].name} is private and comes from a table, so drawn cards would show its real values.",
            "Write cards for made-up rows of the table, and give --cards.",
        )
    noise = load_noise("clean").but(habits=_STEADY)
    calls, cards = SimulatedCalls(task, handcrafted(task, noise), noise, seed, today), []
    for number in range(count * _TRIES):
        log = calls.log(number)
        acts = [act for turn in log["turns"] for act in turn["agent"]] + log["last"]["agent"]
        card = Card(goals={act["goal"]: act["values"] for act in acts if act["act"] == "done"})
        whole = log["outcome"] == "done" and not any(act["act"] == "nomatch" for act in acts)
        # Only a preference: a small task has few different cards, and some dates rightly come earlier.
        apt = card not in cards and _first_date_is_earliest(task, card)
        if whole and card.goals and (apt or number > count * _TRIES // 2):
            cards.append(card)
        if len(cards) == count:
            return sorted(cards, key=lambda card: len(card.goals))
    raise AskwellError(
        "simulated callers hardly ever finish this task, so no cards can be drawn from them.",
        "See what askwell check says, or write the cards yourself and give --cards.",
    )


def _first_date_is_earliest(task: Task, card: Card) -> bool:
    """Simulated callers draw each date by itself, and would come back before they leave."""
    slots = ((goal, slot) for goal in task.goals for slot in goal.slots if slot.type == "date")
    dates = [str(card.goals.get(goal.name, {}).get(slot.name, ANY)) for goal, slot in slots]
    given = [day for day in dates if day != ANY]
    return not given or given[0] == min(given)


def describe(task: Task, card: Card, today: date) -> dict[str, Any]:
    """A card for the page: a list of facts rather than sentences, which participants would read aloud."""
    goals = [goal for goal in task.goals if goal.name in card.goals]
    parts = [
        {"title": goal.label, "facts": list(_facts(goal, card.goals[goal.name], today))} for goal in goals
    ]
    has_dates = any(slot.type == "date" for goal in goals for slot in goal.slots)
    return {
        "goals": parts,
        "note": card.note,
        "today": f"{today:%A} {today.day} {today:%B %Y}" if has_dates else None,
    }


def _facts(goal: Goal, wishes: Wishes, today: date) -> Iterator[tuple[str, str]]:
    for slot in goal.slots:
        if (wish := wishes.get(slot.name)) == ANY:
            yield slot.label, "you do not mind"
        elif wish is not None:
            bounds = ("or later", "or earlier") if slot.type in ("date", "time") else ("or more", "or less")
            bound = {"at_least": bounds[0], "at_most": bounds[1]}.get(slot.match, "")
            shown = wish if slot.type == "digits" else words.spoken_value(slot, wish, today)
            yield slot.label, f"{shown} {bound}".strip()


def suits(goal: Goal, wishes: Wishes, row: Row) -> bool:
    return not any(breaks(slot, wishes.get(slot.name, ANY), row) for slot in goal.slots)


def breaks(slot: Slot, wish: Any, row: Row) -> bool:
    if wish == ANY or slot.column is None:
        return False
    try:
        cell: Any = spell(slot, row[slot.column])
    except InvalidValue:
        return True
    return (
        cell < wish if slot.match == "at_least" else cell > wish if slot.match == "at_most" else cell != wish
    )


def fulfils(task: Task, card: Card, done: Act) -> bool:
    """Whether a finished goal is as the card asks. One that is not on it may not book or choose anything."""
    goal = next(goal for goal in task.goals if goal.name == done["goal"])
    if goal.name not in card.goals:
        return not (goal.commit or done["row"])
    for slot in goal.slots:
        wish, held = card.goals[goal.name].get(slot.name, ANY), done["values"].get(slot.name, ANY)
        # A preference that was never given, or given more narrowly, is still met by a row that suits it.
        suited = slot.column is not None and done["row"] and not breaks(slot, wish, done["row"])
        if wish not in (ANY, held) and not suited:
            return False
    return True
