"""A simulated call, told as text."""

from collections.abc import Callable, Iterator
from datetime import datetime, time
from random import Random
from typing import Any

from askwell.language.context import Context
from askwell.language.wording.scene import Scene
from askwell.runtime.agent import Agent
from askwell.slotfilling.callers import SimulatedCalls
from askwell.task.acts import Act

type CallerWords = Callable[[list[Act], Context, Random], str]

_LINES = {
    "agent": "agent:  {}",
    "caller": "caller: {}",
    "heard": "        (heard: {})",
    "outcome": "\nOutcome: {}.",
}


def simulated_log(agent: Agent, seed: int, now: datetime | None) -> dict[str, Any]:
    """The same call as `simulated_lines` tells, as a labelled and masked log."""
    return agent.privacy.data(_calls(agent, seed, now).log(0))


def simulated_lines(agent: Agent, words: CallerWords, seed: int, now: datetime | None) -> Iterator[str]:
    return (_LINES[part].format(text) for part, text in simulated_call(agent, words, seed, now))


def simulated_call(
    agent: Agent, words: CallerWords, seed: int, now: datetime | None
) -> Iterator[tuple[str, str]]:
    """What the `agent` and the `caller` say, what is `heard` where that differs, and the `outcome`."""
    calls, chance = _calls(agent, seed, now), Random(seed)
    step, clock = calls.start(), datetime.combine(calls.today, time())
    scene = Scene(calls.today, step.values)
    while True:
        yield "agent", agent.wording(step.acts, scene)
        if step.outcome:
            break
        context, meant = Context(step.goal, step.acts, clock), calls.speak()
        yield "caller", words(meant, context, Random(phrasing := chance.random())) or "(silence)"
        heard = _likeliest(calls.heard())
        if heard != _likeliest(meant):
            yield "heard", words(heard, context, Random(phrasing)) or "nothing"
        before, step = step, calls.hear()
        scene = Scene(calls.today, step.values, {step.goal: step.row} if step.goal and step.row else {})
        scene.begun = before.goal
        scene.tries, scene.standing = step.misses, bool(heard) and step.acts[-1] == before.acts[-1]
        scene.again = agent.task.order == "sequence" or any(act["act"] == "done" for act in step.acts)
    yield "outcome", step.outcome


def _calls(agent: Agent, seed: int, now: datetime | None) -> SimulatedCalls:
    return SimulatedCalls(agent.task, agent.strategy, agent.noise, seed, (now or datetime.now()).date())


def _likeliest(acts: list[Act]) -> list[Act]:
    """Without confidences, and with only the last value of each slot."""
    last = {(act["act"], act.get("goal", ""), act.get("slot", "")): act for act in acts}
    return [{key: item for key, item in last[place].items() if key != "confidence"} for place in sorted(last)]
