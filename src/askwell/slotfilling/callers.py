"""One simulated call, a turn at a time, so that something else can stand in for the line."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from askwell.engine import loop
from askwell.engine.compiling import entry
from askwell.engine.hooks import invoke
from askwell.slotfilling.dialogue import Step, read_step
from askwell.slotfilling.encoding import Encoded
from askwell.slotfilling.hearing import PLAIN, Hearing, tellable
from askwell.slotfilling.kernel import heard
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.noise import Noise
from askwell.slotfilling.simulation import EVALUATION, Simulator
from askwell.slotfilling.strategy import Strategy
from askwell.slotfilling.telling import Telling
from askwell.task.acts import LOG_VERSION, Act, Reading
from askwell.task.model import Task, Values

_NAMES = {getattr(heard, name.upper()): name for name in (*PLAIN, "inform", "choose", "request", "want")}


@entry
def _let_caller_speak(run: loop.Run) -> None:
    invoke(run.chart.caller, run.world)


@entry
def _finish(run: loop.Run) -> None:
    invoke(run.chart.finish, run.world, 0)


def _within(act: Act, share: float) -> Act:
    return act | {"confidence": min(act["confidence"] / share, 1.0)}


class SimulatedCalls:
    """`start` a call; then, until its step has an outcome, let the caller `speak` and the agent `hear`.

    Call `number` has the same caller as that call of an evaluation with the same seed.
    """

    def __init__(
        self, task: Task, strategy: Strategy, noise: Noise, seed: int = 0, today: date | None = None
    ) -> None:
        self._encoded = Encoded(task, today)
        self.task, self.today = task, self._encoded.today
        self._simulator = Simulator(self._encoded, strategy, noise, seed=seed)
        self._call, self._run = self._simulator.call, self._simulator.run
        self._texts: list[str] = []

    def start(self, number: int = 0) -> Step:
        self._texts = []
        loop.begin(self._run, EVALUATION + number)
        return self._step(loop.advance(self._run), 0)

    def speak(self) -> list[Act]:
        """What the caller means to say."""
        _let_caller_speak(self._run)
        return [self._act(*act[:4]) for act in self._call.meant["acts"][: self._call.meant["count"]].tolist()]

    def heard(self) -> list[Act]:
        """What the simulated line made of it. Where a slot has two values, the likelier comes last."""
        acts = sorted(self._call.heard["acts"][: self._call.heard["count"]].tolist(), key=lambda act: act[5])
        scores = ({} if act[4] == w.UNSCORED else {"confidence": act[4]} for act in acts)
        return [self._act(*act[:4]) | score for act, score in zip(acts, scores, strict=True)]

    def hear(self, readings: Sequence[Reading] | None = None) -> Step:
        """The reply to these readings or, with none, to the simulated line. A hang-up always gets through."""
        if readings is not None and not self._call.caller["hung_up"]:
            Hearing(self._encoded, self._call, self._texts, self.today).put(readings)
        before = int(self._run.now["steps"])
        return self._step(loop.answer(self._run), before)

    @property
    def truth(self) -> Values:
        """The values that the caller has given so far, as they now mean them."""
        telling, wishes, found = Telling(self._encoded, self._call, self._texts), self._call.wishes, {}
        for number in self._call.aims["drawn"].nonzero()[0].tolist():
            found[self.task.goals[number].name] = {
                name: telling.value(slot, w.ANY if wishes["relaxed"][slot] else wishes["value"][slot])
                for name, slot in self._encoded.codes.slot_numbers[number].items()
                if wishes["spoken"][slot] or wishes["relaxed"][slot]
            }
        return found

    @property
    def score(self) -> Any:
        """A copy of the SCORE of a call that has ended."""
        return self._call.scores[:1].copy()[0]

    def log(self, number: int) -> dict[str, Any]:
        """Play a whole call on the simulated line, and return it as a labelled log."""
        step, turns = self.start(number), []
        while step.outcome is None:
            said = self.speak()
            turns.append(
                {"agent": step.acts, "caller": self._logged_turn(), "said": said, "truth": self.truth}
            )
            step = self.hear()
        return {
            "version": LOG_VERSION,
            "id": f"simulated-{number}",
            "turns": turns,
            "last": {"agent": step.acts},
            "outcome": step.outcome,
        }

    def _logged_turn(self) -> dict[str, Any]:
        """What was heard, as a turn that gives each value the same confidence when it is read again."""
        acts, count = self.heard(), self._call.heard["count"]
        seconds = int(count - self._call.heard["acts"]["best"][:count].sum())
        if not seconds or "confidence" not in acts[0]:
            return {"acts": acts[seconds:]}
        share = min(max(1e-6, *(act["confidence"] for act in acts[:seconds])), 0.49)
        rivals = {(act["goal"], act["slot"]): act for act in acts[:seconds]}
        first, second = [], []
        for act in acts[seconds:]:
            rival = rivals.get((act.get("goal"), act.get("slot")))
            first.append(_within(act, 1 - share) if rival else act)
            second.append(_within(rival, share) if rival else act)
        return {"nbest": [{"acts": first, "confidence": 1 - share}, {"acts": second, "confidence": share}]}

    def _step(self, status: int, steps_before: int) -> Step:
        if status != loop.SPOKE:
            _finish(self._run)
        return read_step(self._simulator, None, self._texts, steps_before)

    def _act(self, kind: int, goal: int, slot: int, code: float) -> Act:
        act: Act = {"act": _NAMES.get(kind, "deny")}
        if kind in (heard.INFORM, heard.OBJECT, heard.WANT):
            act["goal"] = self.task.goals[goal].name
        if slot != w.NONE:
            act["slot"] = self._encoded.codes.slots[slot].name
        if kind == heard.INFORM:
            act["value"] = self._encoded.codes.decode(self._encoded.codes.slots[slot], code, self._texts)
        elif kind == heard.CHOOSE:
            act["value"] = int(code)
        elif kind == heard.REQUEST:
            act["slot"] = tellable(self.task.goals[goal])[int(code)]
        return act
