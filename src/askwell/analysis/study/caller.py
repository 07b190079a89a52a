"""A simulated participant, who types what a card asks for. It says nothing of what people would do."""

import re
from datetime import date, datetime, time
from random import Random
from typing import Any

from askwell.analysis.caller_words import CallerWords
from askwell.analysis.study.cards import Card, breaks, suits
from askwell.analysis.study.design import QUESTIONS
from askwell.language.context import Context
from askwell.slotfilling.codes import sample_values
from askwell.task.acts import Act
from askwell.task.model import ANY, Goal, Slot, Task, Value

_PATIENCE = 12  # turns for each goal, and half as many more for each wish
_SPELT_OUT = re.compile(r"\b\d(,? \d\b){2,}")  # digits one by one, as nobody types them
YES: Act = {"act": "affirm"}
NO: Act = {"act": "deny"}


class CardCaller:
    def __init__(self, task: Task, card: Card, today: date, chance: Random) -> None:
        self._goals, self._card = {goal.name: goal for goal in task.goals}, card
        self._now, self._chance, self._words = datetime.combine(today, time(9)), chance, CallerWords(task)
        self._done: set[str] = set()
        self._turns, self._patience = 0, sum(_PATIENCE * (1 + len(own) / 2) for own in card.goals.values())

    def answer(self, reply: dict[str, Any]) -> str | None:
        """What they type, or None when they give up."""
        self._turns += 1
        if self._turns > self._patience:
            return None
        context = Context(reply["acts"][-1].get("goal"), reply["acts"], self._now, reply["text"])
        self._done |= {act["goal"] for act in reply["acts"] if act["act"] == "done"}
        spoken = self._words(self._acts(reply, context.question), context, self._chance)
        return _SPELT_OUT.sub(lambda digits: re.sub(r"\D", "", digits[0]), spoken)

    def ratings(self, outcome: str) -> dict[str, int]:
        """Higher for a short call that ended well, with some noise."""
        mood = (4.8 if outcome == "done" else 3.0) - 2 * self._turns / self._patience
        return {name: min(5, max(1, round(self._chance.gauss(mood, 0.7)))) for name in QUESTIONS}

    def _acts(self, reply: dict[str, Any], question: Act) -> list[Act]:
        if question["act"] == "menu":
            left = [name for name in self._card.goals if name not in self._done]
            return [{"act": "want", "goal": left[0]} if left else {"act": "bye"}]
        goal = self._goals[question["goal"]]
        if question["act"] == "propose":
            return [YES if goal.name in self._card.goals else NO]
        slots, wishes = {slot.name: slot for slot in goal.slots}, self._card.goals.get(goal.name, {})
        held = reply["values"].get(goal.name, {})
        voiced = {
            act["slot"]
            for act in reply["acts"]
            if act["act"] in ("echo", "confirm") and act["goal"] == goal.name
        }
        wrong = [name for name, value in held.items() if value != self._wish(goal, slots[name])]
        protests = [name for name in wrong if name in voiced]

        def inform(names: list[str]) -> list[Act]:
            return [
                {"act": "inform", "goal": goal.name, "slot": name, "value": self._wish(goal, slots[name])}
                for name in dict.fromkeys(names)
            ]

        match question:
            case {"act": "confirm"}:
                denied = any(act["act"] == "confirm" and act["slot"] in wrong for act in reply["acts"])
                return [NO if denied else YES, *inform(protests)]
            case {"act": "request" | "select", "slot": name} if name:
                return inform([*protests, name])
            case {"act": "offer", "rows": rows} if not protests:
                for number, row in enumerate(rows, 1):
                    if suits(goal, wishes, row):
                        return [YES if len(rows) == 1 else {"act": "choose", "value": number}]
                return inform([name for name, wish in wishes.items() if breaks(slots[name], wish, rows[0])])
            case {"act": "relax"}:
                return inform(wrong) or [NO]
        if goal.name not in self._card.goals:
            return [{"act": "cancel"}]
        fresh = [name for name, wish in wishes.items() if name not in held and wish != ANY]
        return inform(wrong + fresh[: self._chance.randint(1, 3)] or list(slots)[:1]) or [YES]

    def _wish(self, goal: Goal, slot: Slot) -> Value:
        """Asked about what is not on the card, they do not mind, decline, or take the first value."""
        usual = ANY if slot.any else sample_values(slot, self._now.date())[0]
        return self._card.goals.get(goal.name, {}).get(slot.name, usual)
