"""The agent's beliefs under somebody else's questions: for logged calls."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from askwell.engine.compiling import entry
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.hearing import Hearing, Item
from askwell.slotfilling.kernel import said
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.kernel.listening import survey, update_beliefs
from askwell.slotfilling.noise import Noise
from askwell.slotfilling.reasons import beliefs_of
from askwell.slotfilling.strategy import Thresholds, as_array
from askwell.slotfilling.telling import NAMES, Telling, Values
from askwell.task.acts import Act, Reading
from askwell.task.model import Task

_KINDS = {name: kind for kind, name in NAMES.items() if kind != said.OPEN}


@entry
def _track(call: w.Call) -> None:
    survey(call)
    update_beliefs(call)


class Tracker:
    def __init__(self, task: Task, noise: Noise, beliefs: bool = True) -> None:
        self._encoded = Encoded(task)
        odds, thresholds = self._encoded.odds(noise), as_array([Thresholds()] * len(task.goals))
        self.call = self._encoded.new_call(odds, odds, thresholds, beliefs=beliefs, live=True)
        self.start()

    def start(self, today: date | None = None) -> None:
        """Begin a call."""
        self._today, self._texts = today or date.today(), list[str]()
        self.call.slots.view("u1")[:] = self.call.goals.view("u1")[:] = 0

    def turn(self, agent: Sequence[Act], readings: Sequence[Reading]) -> Values:
        """Take in the agent's logged acts and the caller's answer, and return the best guesses."""
        hearing = Hearing(self._encoded, self.call, self._texts, self._today)
        items = [(*item, w.UNSCORED, True, False) for act in agent for item in self._items(act, hearing)]
        question = [item for item in items if item[0] <= said.OFFER]
        question = [item for item in question if item[:2] == question[-1][:2]]
        for part, acts in (
            (self.call.question, question),
            (self.call.statements, [i for i in items if i[0] == said.ECHO]),
        ):
            part["count"] = len(acts[: w.MAX_ACTS])
            part["acts"][: len(acts)] = acts[: w.MAX_ACTS]
        Hearing(self._encoded, self.call, self._texts, self._today).put(readings)
        _track(self.call)
        return Telling(self._encoded, self.call, self._texts).values()

    def beliefs(self) -> dict[str, dict[str, Any]]:
        """By goal and slot, as in a reply's `why`."""
        return {
            goal.name: beliefs_of(
                self._encoded, number, self.call.slots[slice(*self._encoded.spans[number])], self._texts
            )
            for number, goal in enumerate(self._encoded.task.goals)
        }

    def _items(self, act: Act, hearing: Hearing) -> Iterator[Item]:
        """Acts that name something that the task lacks say nothing about its slots."""
        codes, kind = self._encoded.codes, _KINDS.get(act.get("act", ""), said.BYE)
        goal = codes.goal_numbers.get(act.get("goal", ""), 0)
        if kind > said.ECHO:
            return
        if not (names := act.get("slots") or ([act["slot"]] if act.get("slot") else [])):
            if kind in (said.REQUEST, said.PROPOSE, said.MENU, said.OFFER):
                yield said.OPEN if kind == said.REQUEST else kind, goal, w.NONE, w.UNSAID
        for slot in (codes.slot_numbers[goal][name] for name in names if name in codes.slot_numbers[goal]):
            if kind not in (said.ECHO, said.CONFIRM, said.SELECT):
                yield kind, goal, slot, w.UNSAID
                continue
            for raw in act.get("values") or [act.get("value")]:
                if (code := hearing.value(slot, raw)) is not None:
                    yield kind, goal, slot, code
