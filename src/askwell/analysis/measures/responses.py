"""What the real caller, the simulated one and a random one each say to the same logged prompts."""

import random
from collections.abc import Iterator, Sequence

from askwell.analysis.calibration.wishes import WishedTurn
from askwell.analysis.exchanges import Answer, Exchange
from askwell.analysis.measures.realism import Action, Response
from askwell.engine.compiling import entry
from askwell.slotfilling.hearing import PLAIN
from askwell.slotfilling.kernel import heard, said
from askwell.slotfilling.kernel import world as w
from askwell.slotfilling.kernel.caller import speak
from askwell.slotfilling.kernel.wishing import draw_caller, take_up
from askwell.slotfilling.telling import NAMES
from askwell.slotfilling.tracking import Tracker

_CALLER_ACTS = {getattr(heard, name.upper()): name for name in (*PLAIN, "choose", "request", "want")}
_RANDOM_ACTS = (heard.INFORM, heard.AFFIRM, heard.DENY, heard.CHOOSE, heard.REQUEST, heard.MORE, None)


@entry
def _draw(call: w.Call, seed: int) -> None:
    draw_caller(call, seed)
    for goal in range(len(call.aims)):
        take_up(call, goal)


@entry
def _respond(call: w.Call) -> None:
    """The conversation goes on as it was logged, whatever this caller said last."""
    call.meant.count = 0
    for i in range(call.statements.count):
        if call.statements.acts[i].kind == said.DONE:
            call.aims[call.statements.acts[i].goal].ended = True
    question = call.question.acts[0]
    if question.kind != said.MENU and question.kind != said.PROPOSE:
        call.aims[question.goal].wanted, call.aims[question.goal].ended = True, False
    speak(call)


class Callers:
    def __init__(self, tracker: Tracker, seed: int) -> None:
        self._tracker, self._random, encoded = tracker, random.Random(seed), tracker.encoded
        self._spans, self._goal_of = encoded.spans, encoded.codes.goal_of
        self._optional = encoded.arrays.slots["may_be_any"]
        self._names = [f"{goal.name}.{slot.name}" for goal in encoded.task.goals for slot in goal.slots]

    def responses(
        self, turns: Sequence[WishedTurn], beliefs: Sequence[bytes]
    ) -> Iterator[tuple[Response, ...]]:
        """Real, simulated and random. The simulated caller has the real one's wishes, and their past."""
        call, confirmed, given = self._tracker.call, set[int](), set[int]()
        _draw(call, self._random.getrandbits(32))
        wishes, aims, memory = call.wishes, call.aims, call.slots.view("u1").data
        wishes["value"][self._optional] = w.ANY
        for turn, slots in zip(turns, beliefs, strict=True):
            exchange, real = turn.exchange, turn.said
            for kind, goal, _, _ in exchange.prompt.statements:
                if kind in (said.DONE, said.PENDING):
                    confirmed, given = (
                        each.difference(range(*self._spans[goal])) for each in (confirmed, given)
                    )
            if exchange.usable:
                wishes["value"][list(turn.before)] = list(turn.before.values())
                wishes["given"] = wishes["pressing"] = wishes["relaxed"] = aims["told"] = False
                wishes["given"][list(given)] = aims["told"][[self._goal_of[slot] for slot in given]] = True
                memory[:] = slots
                self._tracker.show(exchange.prompt)
                _respond(call)
                simulated = Answer.of(call.meant["acts"][: call.meant["count"]].tolist())
                agent, settled = self._agent(exchange), frozenset(self._names[slot] for slot in confirmed)
                answers = (real, simulated, self._at_random(exchange))
                yield tuple(Response(agent, self._caller(answer), settled) for answer in answers)
            given |= real.values.keys()
            confirmed = confirmed - real.values.keys() | set(
                exchange.read_back if real.has(heard.AFFIRM) else ()
            )

    def _at_random(self, exchange: Exchange) -> Answer:
        kind, slots = self._random.choice(_RANDOM_ACTS), range(*self._spans[max(exchange.goal, 0)])
        if kind != heard.INFORM or not slots:
            return Answer({}, {} if kind in (None, heard.INFORM) else {kind: 0}, set(), {})
        chosen = self._random.sample(slots, self._random.randint(1, len(slots)))
        return Answer(dict.fromkeys(chosen, 0.0), {}, set(), {})

    def _agent(self, exchange: Exchange) -> frozenset[Action]:
        items = (*exchange.prompt.statements, *exchange.prompt.question)
        return frozenset(
            (NAMES[kind], "" if slot == w.NONE else self._names[slot]) for kind, _, slot, _ in items
        )

    def _caller(self, answer: Answer) -> frozenset[Action]:
        return frozenset(
            [("inform", self._names[slot]) for slot in answer.values]
            + [("deny", self._names[slot]) for slot in answer.objected]
            + [(_CALLER_ACTS[kind], "") for kind in answer.others if kind in _CALLER_ACTS]
        )
