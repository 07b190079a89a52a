"""What a study asks of its participants: the order of strategies, the cards and the questions."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from askwell.analysis.comparison import REAL
from askwell.analysis.study.cards import Card, draw_cards, read_cards
from askwell.errors import AskwellError, suggest
from askwell.slotfilling.noise import load_noise
from askwell.slotfilling.shelf import find_strategy
from askwell.slotfilling.strategy import Strategy
from askwell.slotfilling.training import Progress
from askwell.task.loading import load_task
from askwell.task.model import Task

# The eight aspects of table 7.3 of the thesis, each rated from 1 to 5, where 5 is best.
QUESTIONS = {
    "easy_to_understand": "I could follow everything that the agent said.",
    "system_understood": "The agent grasped what I meant.",
    "task_easy": "Getting what my card asked for took little effort.",
    "interaction_pace": "The call moved at a comfortable speed.",
    "what_to_say": "It was always clear to me how I could answer.",
    "system_response": "The agent's replies came without delay.",
    "expected_behaviour": "The agent behaved as I thought it would.",
    "future_use": "I would be glad to call this agent again.",
}
MOST_STRATEGIES = 12


class Setting(BaseModel, frozen=True):
    """How the calls are held."""

    spoken: bool = False
    record: bool = False  # keep the recordings, so that they can be transcribed
    garble: float = 0.0  # from 0 to 1: how badly typed turns are misheard
    stop_after: int | None = None  # so many identical replies in a row end a call
    simulated: bool = False  # its participants are programs


class Request(BaseModel):
    """A study as its researcher asks for it. What is left out gets its default."""

    task: str | None = None
    preset: str | None = None
    strategies: list[str] = []
    orders: list[str] = []  # each is names with commas between, or their initials, as in DSFFSD
    cards: Path | None = None
    noise: str | None = None
    today: date | None = None
    seed: int = 0
    setting: Setting = Setting()


class Design(BaseModel):
    version: Literal[1] = 1
    request: Request
    name: str
    strategies: list[str]
    orders: list[list[str]]  # participants take these in turn
    cards: list[Card]  # one for each place in an order, the same for everyone
    today: date  # on every call's clock, so that the cards never go out of date

    @property
    def setting(self) -> Setting:
        return self.request.setting


@dataclass(frozen=True)
class Study:
    design: Design
    task: Task
    strategies: Mapping[str, Strategy]


def counterbalanced(names: Sequence[str]) -> list[list[str]]:
    """The rows of a Williams square, each followed by its mirror image.

    Every strategy is then as often in each place, and as often after each other one, as the rest.
    """
    count = len(names)
    first = [(place + 1) // 2 if place % 2 else -place // 2 for place in range(count)]
    rows = [[names[(step + shift) % count] for step in first] for shift in range(count)]
    return [row + row[::-1] for row in rows]


def find_strategies(request: Request, progress: Progress | None = None) -> tuple[Task, dict[str, Strategy]]:
    if request.task is None:
        raise AskwellError("there is no task to study.", "Name a task, or give --preset thesis.")
    if "oracle" in request.strategies:
        raise AskwellError("oracle needs a confidence that is never wrong, so people cannot call it.")
    task = load_task(request.task)
    noise = load_noise(request.noise or task.noise)
    names = request.strategies or REAL
    return task, {name: find_strategy(task, noise, name, request.seed, progress) for name in names}


def plan(request: Request, task: Task, strategies: Mapping[str, Strategy]) -> Study:
    names, today, cards = list(strategies), request.today or date.today(), request.cards
    if not 1 <= len(names) <= MOST_STRATEGIES:
        raise AskwellError(f"a study compares up to {MOST_STRATEGIES} strategies, and this has {len(names)}.")
    _check(request.setting)
    rows = [_order(text, names) for text in request.orders] or counterbalanced(names)
    if len({tuple(sorted(row)) for row in rows}) > 1 or set(rows[0]) != set(names):
        raise AskwellError(
            "the orders do not all hold every strategy, the same number of times.",
            f"Use each of {', '.join(names)} in every --order, or leave --order out.",
        )
    calls = len(rows[0])
    deck = read_cards(cards, task, today) if cards else draw_cards(task, calls, today, request.seed)
    if len(deck) != calls:
        raise AskwellError(
            f"there are {len(deck)} cards, and a participant makes {calls} calls.",
            f"Write one card for each call, or give each --order {len(deck)} places.",
            cards,
        )
    design = Design(request=request, name=task.name, strategies=names, orders=rows, cards=deck, today=today)
    return Study(design, task, strategies)


def _check(setting: Setting) -> None:
    if setting.spoken and setting.simulated:
        raise AskwellError("simulated participants only type.", "Leave out --spoken, or try eval --spoken.")
    if setting.spoken and setting.garble:
        raise AskwellError("only typed turns can be garbled.", "Leave out --garble or --spoken.")
    if setting.record and not setting.spoken:
        raise AskwellError("a typed study has nothing to record.", "Add --spoken, or leave out --record.")


def _order(text: str, names: list[str]) -> list[str]:
    known = {name.lower(): name for name in names}
    initials = {name[0].lower(): name for name in names}
    parts = [part.strip().lower() for part in re.split("[,;]", text) if part.strip()]
    if len(initials) == len(names) and set(letters := "".join("".join(parts).split())) <= set(initials):
        return [initials[letter] for letter in letters]
    for part in parts:
        if part not in known:
            raise AskwellError(
                f"the order {text!r} names {part}, which is not studied.", suggest(part, names)
            )
    return [known[part] for part in parts]
