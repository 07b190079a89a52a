"""Understands and tracks logged calls as the live agent would, but under the logged questions."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, time
from typing import Any

from askwell.analysis.logs import LoggedCall
from askwell.language.context import Context
from askwell.language.turns import read_turn
from askwell.language.understanding import Parser
from askwell.runtime.hearing import by_age, discount_flat_confidence, hold_digits
from askwell.slotfilling.noise import Noise
from askwell.slotfilling.tracking import Tracker
from askwell.task.acts import Reading
from askwell.task.model import Task


class Listener:
    """Turns a logged call into the readings of each of its turns."""

    def __init__(self, task: Task, today: date | None = None) -> None:
        self._task, self._parser, self._today = task, Parser(task), today or date.today()

    def today(self, call: LoggedCall) -> date:
        return call.today or self._today

    def readings(self, call: LoggedCall) -> list[list[Reading]]:
        now, found = datetime.combine(self.today(call), time()), []
        goal = self._task.goals[0].name if self._task.order == "sequence" else None
        digits, confidences, ended = "", list[float](), dict[str, Any]()
        for turn in call.turns:
            goal = turn.agent[-1].get("goal") if turn.agent else goal
            done = (act for act in turn.agent if act["act"] == "done")
            ended |= {act.get("goal", ""): act.get("values") or {} for act in done}
            context = Context(goal, turn.agent, now, turn.prompt, digits, by_age([], {}, ended))
            weighed, confidences = discount_flat_confidence(turn.caller, confidences)
            question = context.question or {"act": "request"}
            digits = digits if "slot" in question else ""
            readings, partial = hold_digits(read_turn(self._parser, weighed, context), question, digits)
            digits = partial["partial"] if partial else ""
            found.append(readings)
        return found


def replay(
    task: Task, noise: Noise, calls: Iterable[LoggedCall], today: date | None = None
) -> Iterator[dict[str, Any]]:
    """For each call, the best guesses after each of the caller's turns. `today` is for calls with no date."""
    listener, tracker = Listener(task, today), Tracker(task, noise)
    for call in calls:
        tracker.start(listener.today(call))
        turns = zip(call.turns, listener.readings(call), strict=True)
        yield {
            "id": call.id,
            "turns": [tracker.turn(turn.agent, readings, turn.interrupted) for turn, readings in turns],
        }


def worded(call: dict[str, Any]) -> str:
    lines = [f"Call {call['id']}"]
    for number, values in enumerate(call["turns"], 1):
        goals = (
            f"{goal}: {', '.join(f'{slot} = {value}' for slot, value in held.items())}"
            for goal, held in values.items()
        )
        lines.append(f"{number:4}  {'; '.join(goals) or '-'}")
    return "\n".join(lines)
