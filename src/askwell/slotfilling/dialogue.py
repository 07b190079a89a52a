"""The live side of the model: acts in, acts out, with each conversation's state kept apart."""

import threading
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, Literal

from msgspec import Struct

from askwell.engine import loop
from askwell.engine.compiling import entry
from askwell.errors import AskwellError, suggest
from askwell.learning.following import estimate
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.hearing import Hearing
from askwell.slotfilling.kernel import heard
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.kernel.goals import empty_slot
from askwell.slotfilling.reasons import Reasons, estimates_of
from askwell.slotfilling.saving import Saved, Saver, State
from askwell.slotfilling.simulation import Simulator
from askwell.slotfilling.strategy import Strategy
from askwell.slotfilling.telling import OUTCOMES, Telling
from askwell.slotfilling.window import progress_of, window_on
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


class Step(Struct, frozen=True):
    """The agent's reply, and where it leaves the conversation. Nothing in it is masked."""

    state: State | Saved
    acts: list[Act]
    values: Values
    outcome: str | None
    goal: str | None  # the one that the question is about
    row: Row | None  # chosen in that goal
    misses: int  # turns in a row that brought nothing of use
    ignored: bool  # a cancel or a restart was too faint to obey
    commit: dict[str, Any] | None  # the reply is whole only once this is made and settled
    reasons: Reasons

    @property
    def why(self) -> dict[str, Any]:
        return self.reasons.worded()


@entry
def _preset(call: w.Call, slot: int, value: float) -> None:
    call.slots[slot].has_preset, call.slots[slot].preset = True, value
    call.goals[call.task.slots[slot].goal].touched = True
    empty_slot(call, slot)


def read_step(simulator: Simulator, state: State | None, texts: list[str], steps_before: int = 0) -> Step:
    """A simulated call has no `state`, since it stays in the kernel from start to end."""
    telling, progress = Telling(simulator.encoded, simulator.call, texts), progress_of(simulator.run)
    window, goals = telling.window, telling.task.goals
    question, stack, commit = window.question.read(), progress.stack(), None
    goal = question[0][1] if question else w.NONE
    if stack and not question:
        waiting = window.goals.status.tolist().index(w.COMMITTING)
        commit = {
            "goal": goals[waiting].name,
            "values": telling.goal_values(waiting),
            "row": telling.row(waiting),
        }
    if state and state.values:
        values = {goals[number].name: held for number, held in state.values.items() if held}
    else:
        values = telling.values()
    slots = window.slots_of(*simulator.encoded.spans[goal]) if goal != w.NONE else b""
    choice = progress.choice() if progress.now.steps[0] > steps_before else None
    return Step(
        state=state or {},
        acts=telling.acts(question),
        values=values,
        outcome=OUTCOMES[window.now.outcome[0]],
        goal=None if goal == w.NONE else goals[goal].name,
        row=None if goal == w.NONE else telling.row(goal),
        misses=window.now.misses[0],
        ignored=bool(window.turn.ignored[0] & (1 << heard.CANCEL | 1 << heard.RESTART)),
        commit=commit,
        reasons=Reasons(simulator, goal, slots, estimates_of(simulator, choice), texts, stack, choice),
    )


class Manager:
    """Runs any number of conversations on one task and strategy. Threads may share it."""

    def __init__(self, task: Task, strategy: Strategy) -> None:
        self.task, self.strategy = task, strategy
        self._encoded = Encoded(task)
        self._simulator = Simulator(self._encoded, strategy, live=True, room=0)
        self._simulator.runner.states.use["frozen"] = True
        self._call, self._run = self._simulator.call, self._simulator.run
        self._window, self._progress = window_on(self._call), progress_of(self._run)
        self._saver = Saver(self._encoded, self._call, self._run, strategy.model_name)
        self.digest, self.check = self._saver.digest, self._saver.check
        self._lock = threading.Lock()
        # The compiled code is loaded now, so that no caller waits for it.
        self.start()
        if self._window.question:
            self._answer([], None)
        estimate(self._simulator.policy, 0)

    def start(
        self, values: Mapping[str, Mapping[str, object]] | None = None, today: date | None = None
    ) -> Step:
        """`values` are known beforehand: certain, but still read back before a commit."""
        codes, today, texts = self._encoded.codes, today or date.today(), list[str]()
        with self._lock:
            loop.begin(self._run, 0)
            self._window.refuse([])
            self._window.now.today[0] = today.toordinal()
            for goal, given in (values or {}).items():
                slots = codes.slot_numbers[_known(goal, codes.goal_numbers, "goal")]
                for name, raw in given.items():
                    slot = codes.slots[_known(name, slots, "slot")]
                    code = codes.encode(slot, coerce(slot, raw, today), texts)
                    _preset(self._call, slots[name], float(code))
            loop.advance(self._run)
            return self._step(texts, None)

    def hear(
        self,
        state: State | Saved,
        readings: Sequence[Reading],
        today: date | None = None,
        unheard: bool = False,
    ) -> Step:
        """`unheard`: the last reply was cut off, so neither its echoes nor a yes count for anything."""
        with self._lock:
            state, window = self._saver.load(state), self._window
            texts = list(state.texts)
            if not window.question:
                if state.stack:
                    raise AskwellError("the conversation is waiting for its commit.", "Settle that first.")
                raise AskwellError("the conversation has ended.", "Start a new one.")
            if not unheard and _is_aside(readings):
                window.turn.ignored[0] = 0
                window.statements.write([])  # not said again, though `state` still holds them
                return read_step(self._simulator, state, texts, self._progress.now.steps[0])
            today = today or date.fromordinal(int(window.now.today[0]))
            for goal in state.goals if today.toordinal() != window.now.today[0] else ():
                window.goals.counted[goal] = False  # some rows may now be past
            window.now.today[0], window.turn.unheard[0] = today.toordinal(), unheard
            Hearing(self._encoded, self._call, texts, today).put(readings)
            return self._answer(texts, state)

    def settle(self, state: State | Saved, verdict: Verdict, slot: str | None = None) -> Step:
        """Go on from a commit. A rejection reopens `slot`, or with none reads everything back again."""
        with self._lock:
            state = self._saver.load(state)
            statuses = self._window.goals.status.tolist()
            if w.COMMITTING not in statuses:
                raise AskwellError("the conversation has no commit to settle.")
            goal = statuses.index(w.COMMITTING)
            number = self._encoded.codes.slot_numbers[goal].get(slot or "", w.NONE)
            self._window.heard.write([(_VERDICTS[verdict], goal, number, 0.0, w.UNSCORED, True, False)])
            return self._answer(list(state.texts), state)

    def _answer(self, texts: list[str], before: State | None) -> Step:
        now = self._progress.now
        now.steps[0] = now.actions[0] = now.visits[0] = 0
        loop.answer(self._run)
        return self._step(texts, before)

    def _step(self, texts: list[str], before: State | None) -> Step:
        state = self._saver.save(Telling(self._encoded, self._call, texts), before)
        return read_step(self._simulator, state, texts)


def _is_aside(readings: Sequence[Reading]) -> bool:
    return {act["act"] for reading in readings for act in reading.acts} == {"aside"}


def _known(name: str, numbers: Mapping[str, int], what: str) -> int:
    if name not in numbers:
        raise AskwellError(f"there is no {what} called {name}.", suggest(str(name), numbers))
    return numbers[name]
