"""The live side of the model: acts in, acts out, with each conversation's state kept apart."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, Literal

from askwell.engine import loop
from askwell.engine.compiling import entry
from askwell.errors import AskwellError, suggest
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.hearing import Hearing
from askwell.slotfilling.kernel import heard
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.kernel.goals import empty_slot
from askwell.slotfilling.reasons import Reasons
from askwell.slotfilling.saving import Saved, Saver, State
from askwell.slotfilling.simulation import Simulator
from askwell.slotfilling.strategy import Strategy
from askwell.slotfilling.telling import OUTCOMES, Telling
from askwell.task.acts import Act, Reading
from askwell.task.model import Row, Task, Values
from askwell.task.values import coerce

Verdict = Literal["done", "pending", "failed", "rejected"]

_VERDICTS = {
    "done": heard.COMMITTED,
    "pending": heard.PENDING,
    "failed": heard.FAILED,
    "rejected": heard.REJECTED,
}


@dataclass(frozen=True)
class Step:
    """The agent's reply, and where it leaves the conversation. Nothing in it is masked."""

    state: State | Saved
    acts: list[Act]
    values: Values
    outcome: str | None
    goal: str | None  # the one that the question is about
    row: Row | None  # chosen in that goal
    misses: int  # turns in a row that brought nothing of use
    commit: dict[str, Any] | None  # the reply is whole only once this is made and settled
    reasons: Reasons

    @cached_property
    def why(self) -> dict[str, Any]:
        return self.reasons.worded()


@entry
def _preset(call: w.Call, slot: int, value: float) -> None:
    call.slots[slot].has_preset, call.slots[slot].preset = True, value
    call.goals[call.task.slots[slot].goal].touched = True
    empty_slot(call, slot)


def read_step(simulator: Simulator, state: State | None, texts: list[str], steps_before: int = 0) -> Step:
    """A simulated call has no `state`, since it stays in the kernel from start to end."""
    call, run, task = simulator.call, simulator.run, simulator.encoded.task
    telling, now = Telling(simulator.encoded, call, texts), call.now
    goal = int(call.question["acts"]["goal"][0]) if call.question["count"] else w.NONE
    commit = None
    if not call.question["count"] and run.now["depth"]:
        waiting = int((call.goals["status"] == w.COMMITTING).argmax())
        commit = {
            "goal": task.goals[waiting].name,
            "values": telling.goal_values(waiting),
            "row": telling.row(waiting),
        }
    first, end = simulator.encoded.spans[goal] if goal != w.NONE else (0, 0)
    steps = run.now["steps"]
    choice = run.steps[steps - 1].item()[:5] if steps > steps_before else None
    stack = run.frames["node"][: run.now["depth"]].tolist()
    if state and state.values:
        values = {task.goals[number].name: held for number, held in state.values.items() if held}
    else:
        values = telling.values()
    return Step(
        state=state or {},
        acts=telling.acts(),
        values=values,
        outcome=OUTCOMES[now["outcome"]],
        goal=None if goal == w.NONE else task.goals[goal].name,
        row=None if goal == w.NONE else telling.row(goal),
        misses=int(now["misses"]),
        commit=commit,
        reasons=Reasons(
            simulator, goal, call.slots[first:end].tobytes(), call.sight.tobytes(), texts, stack, choice
        ),
    )


class Manager:
    """Runs any number of conversations on one task and strategy. Threads may share it."""

    def __init__(self, task: Task, strategy: Strategy) -> None:
        self.task, self.strategy = task, strategy
        self._encoded = Encoded(task)
        self._simulator = Simulator(self._encoded, strategy, live=True, room=0)
        self._simulator.runner.states.use["frozen"] = True
        self._call, self._run = self._simulator.call, self._simulator.run
        self._saver = Saver(self._encoded, self._call, self._run, strategy.model_name)
        self.digest = self._saver.digest
        self._lock = threading.Lock()
        self.start()
        if self._call.question["count"]:
            _ = self._answer(
                [], None
            ).why  # loads the rest of the compiled code, so that no caller waits for it

    def start(
        self, values: Mapping[str, Mapping[str, object]] | None = None, today: date | None = None
    ) -> Step:
        """`values` are known beforehand: certain, but still read back before a commit."""
        codes, today, texts = self._encoded.codes, today or date.today(), list[str]()
        with self._lock:
            loop.begin(self._run, 0)
            self._call.now["today"] = today.toordinal()
            for goal, given in (values or {}).items():
                slots = codes.slot_numbers[_known(goal, codes.goal_numbers, "goal")]
                for name, raw in given.items():
                    slot = codes.slots[_known(name, slots, "slot")]
                    _preset(
                        self._call, slots[name], float(codes.encode(slot, coerce(slot, raw, today), texts))
                    )
            loop.advance(self._run)
            return read_step(self._simulator, self._saver.save(texts), texts)

    def hear(
        self,
        state: State | Saved,
        readings: Sequence[Reading],
        today: date | None = None,
        unheard: bool = False,
    ) -> Step:
        """`unheard`: the last reply was cut off, so neither its echoes nor a yes count for anything."""
        with self._lock:
            state = self._saver.load(state)
            texts = list(state.texts)
            if not self._call.question["count"]:
                if self._run.now["depth"]:
                    raise AskwellError("the conversation is waiting for its commit.", "Settle that first.")
                raise AskwellError("the conversation has ended.", "Start a new one.")
            if not unheard and _is_aside(readings):
                self._call.statements["count"] = 0  # not said again, though `state` still holds them
                return read_step(self._simulator, state, texts, int(self._run.now["steps"]))
            today = today or date.fromordinal(int(self._call.now["today"]))
            self._call.now["today"], self._call.turn["unheard"] = today.toordinal(), unheard
            Hearing(self._encoded, self._call, texts, today).put(readings)
            return self._answer(texts, state)

    def settle(self, state: State | Saved, verdict: Verdict, slot: str | None = None) -> Step:
        """Go on from a commit. A rejection reopens `slot`, or with none reads everything back again."""
        with self._lock:
            state = self._saver.load(state)
            waiting = (self._call.goals["status"] == w.COMMITTING).nonzero()[0]
            if not len(waiting):
                raise AskwellError("the conversation has no commit to settle.")
            number = self._encoded.codes.slot_numbers[waiting[0]].get(slot or "", w.NONE)
            self._call.heard["count"] = 1
            self._call.heard["acts"][0] = (
                _VERDICTS[verdict],
                waiting[0],
                number,
                0.0,
                w.UNSCORED,
                True,
                False,
            )
            return self._answer(list(state.texts), state)

    def _answer(self, texts: list[str], before: State | None) -> Step:
        now = self._run.now
        now["steps"] = now["actions"] = now["visits"] = 0
        loop.answer(self._run)
        return read_step(self._simulator, self._saver.save(texts, before), texts)


def _is_aside(readings: Sequence[Reading]) -> bool:
    return {act["act"] for reading in readings for act in reading.acts} == {"aside"}


def _known(name: str, numbers: Mapping[str, int], what: str) -> int:
    if name not in numbers:
        raise AskwellError(f"there is no {what} called {name}.", suggest(str(name), numbers))
    return numbers[name]
