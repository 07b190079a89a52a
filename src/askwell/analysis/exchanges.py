"""Logged calls in the kernel's terms, where a slot is a number and a value a code: for counting things."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from askwell.analysis.logs import LoggedCall, LoggedTurn
from askwell.analysis.replay import Listener
from askwell.slotfilling.kernel import heard, said
from askwell.slotfilling.kernel.world import UNSCORED
from askwell.slotfilling.noise import Noise
from askwell.slotfilling.tracking import Prompt, Tracker
from askwell.task.acts import Act, Reading
from askwell.task.model import Task

Codes = dict[int, float]  # by slot


class Answer(NamedTuple):
    """A caller's turn, as it was said or as it was heard."""

    values: Codes  # in the best reading
    others: dict[int, Any]  # its other acts, by kind: each one's value
    objected: set[int]  # the slots that it denies
    confidences: dict[tuple[int, float], float]  # of each slot and value, in any reading

    @classmethod
    def of(cls, acts: Iterable[Any]) -> Answer:
        answer = cls({}, {}, set(), {})
        for kind, _, slot, value, confidence, best, *_ in acts:
            if kind == heard.INFORM:
                answer.confidences[slot, value] = confidence
                if best:
                    answer.values[slot] = value
            elif kind == heard.OBJECT:
                answer.objected.add(slot)
            else:
                answer.others[kind] = value
        return answer

    def has(self, *kinds: int) -> bool:
        return any(kind in self.others for kind in kinds)

    def mentions(self, slot: int) -> bool:
        return slot in self.values or slot in self.objected

    def scored(self) -> dict[tuple[int, float], float]:
        """The confidences of the best reading's values."""
        return {
            pair: self.confidences[pair] for pair in self.values.items() if self.confidences[pair] != UNSCORED
        }


@dataclass
class Exchange:
    turn: LoggedTurn
    prompt: Prompt
    heard: Answer
    said: Answer | None  # by the labels
    truth: Codes | None  # by the labels, after the turn
    settled: Codes  # the values of goals that the agent's next reply finishes

    def __post_init__(self) -> None:
        statements, question, _ = self.prompt
        self.kind, self.goal, self.slot, _ = question[0]
        self.stated = {item[0] for item in statements}
        self.echoed = {slot: value for kind, _, slot, value in statements if kind == said.ECHO}
        self.read_back = {slot: value for kind, _, slot, value in question if kind == said.CONFIRM}
        self.asked = {item[2] for item in question if item[0] in (said.REQUEST, said.SELECT, said.WHICH)}

    @property
    def usable(self) -> bool:
        """Both sides of it are known."""
        return self.prompt.whole and not (self.turn.masked or self.turn.interrupted)


class Transcriber:
    def __init__(self, task: Task, noise: Noise, today: date | None = None) -> None:
        self._listener, self.tracker = Listener(task, today), Tracker(task, noise)
        self.encoded = self.tracker.encoded
        self._known: dict[str, tuple[dict[str, Any], Codes]] = {}  # each goal's latest values in this call

    def exchanges(self, call: LoggedCall) -> Iterator[Exchange]:
        """Each is yielded while the tracker still holds its prompt, and the beliefs that led to it."""
        tracker, given = self.tracker, Codes()
        self._known.clear()
        tracker.start(self._listener.today(call))
        replies = [*(turn.agent for turn in call.turns), call.last][1:]
        for turn, readings, reply in zip(call.turns, self._listener.readings(call), replies, strict=True):
            prompt, meant, truth = tracker.ask(turn.agent), None, None
            if turn.said is not None:
                meant = Answer.of(tracker.read([Reading(turn.said)]))
                truth = given = given | meant.values
            if turn.truth is not None:
                truth = given = self._codes(turn.truth.items())
            answer = Answer.of(tracker.read(readings))
            yield Exchange(turn, prompt, answer, meant, truth, self._finished(reply))
            tracker.update(turn.interrupted)

    def _finished(self, reply: list[Act]) -> Codes:
        return self._codes((act["goal"], act["values"]) for act in reply if act["act"] in ("done", "pending"))

    def _codes(self, values: Iterable[tuple[str, dict[str, Any]]]) -> Codes:
        """A turn's truth repeats all that went before, so a goal is encoded again only when it changes."""
        found = Codes()
        for goal, held in values:
            known, codes = self._known.get(goal, (None, {}))
            if held != known or len(codes) < len(held):
                codes = self.tracker.encode(goal, held)
                self._known[goal] = held, codes
            found |= codes
        return found
