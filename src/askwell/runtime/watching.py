"""A simulated call, told as text."""

from collections.abc import Callable, Iterator
from datetime import datetime, time
from random import Random
from typing import Any, NamedTuple

from askwell.language.context import Context
from askwell.language.wording.scene import Scene
from askwell.runtime.agent import Agent
from askwell.runtime.privacy import Privacy
from askwell.slotfilling.callers import SimulatedCalls
from askwell.slotfilling.dialogue import Step
from askwell.task.acts import Act, Reading

type CallerWords = Callable[[list[Act], Context, Random], str]

_LINES = {
    "agent": "agent:  {}",
    "caller": "caller: {}",
    "heard": "        (heard: {})",
    "outcome": "\nOutcome: {}.",
}


class _Line(NamedTuple):
    part: str
    text: str
    acts: list[Act]
    step: Step  # the agent's latest


def simulated_log(agent: Agent, seed: int, now: datetime | None) -> dict[str, Any]:
    """The same call as `simulated_lines` tells, as a labelled and masked log."""
    return agent.privacy.data(_calls(agent, seed, now).log(0))


def simulated_lines(agent: Agent, words: CallerWords, seed: int, now: datetime | None) -> Iterator[str]:
    return (_LINES[part].format(text) for part, text in simulated_call(agent, words, seed, now))


def simulated_call(
    agent: Agent, words: CallerWords, seed: int, now: datetime | None
) -> Iterator[tuple[str, str]]:
    """What the `agent` and the `caller` say, what is `heard` where that differs, and the `outcome`.

    If private values come from a table they are real, and the lines are masked as a log's are.
    """
    lines = list(_spoken(agent, words, seed, now))
    privacy = agent.privacy
    if not privacy.from_tables:
        return ((line.part, line.text) for line in lines)
    secrets = list({secret for line in lines for secret in _secrets(privacy, line)})
    return ((line.part, _masked(privacy, line, secrets)) for line in lines)


def _spoken(agent: Agent, words: CallerWords, seed: int, now: datetime | None) -> Iterator[_Line]:
    calls, chance = _calls(agent, seed, now), Random(seed)
    step, clock = calls.start(), datetime.combine(calls.today, time())
    scene = Scene(calls.today, step.values)
    while True:
        yield _Line("agent", agent.wording(step.acts, scene), step.acts, step)
        if step.outcome:
            break
        context, meant = Context(step.goal, step.acts, clock), calls.speak()
        phrasing = chance.random()
        yield _Line("caller", words(meant, context, Random(phrasing)) or "(silence)", meant, step)
        heard = _likeliest(calls.heard())
        if heard != _likeliest(meant):
            yield _Line("heard", words(heard, context, Random(phrasing)) or "nothing", heard, step)
        before, step = step, calls.hear()
        scene = Scene(calls.today, step.values, {step.goal: step.row} if step.goal and step.row else {})
        scene.begun = before.goal
        scene.tries, scene.standing = step.misses, bool(heard) and step.acts[-1] == before.acts[-1]
        scene.again = agent.task.order == "sequence" or any(act["act"] == "done" for act in step.acts)
    yield _Line("outcome", step.outcome, [], step)


def _secrets(privacy: Privacy, line: _Line) -> list[str]:
    """A prompt may quote the chosen row's private cells, though the caller never gave them."""
    row = line.step.row or {}
    cells = {slot.name: row[slot.column] for slot in privacy.from_tables if slot.column in row}
    return privacy.secrets(line.step.values | {"": cells}, line.acts)


def _masked(privacy: Privacy, line: _Line, secrets: list[str]) -> str:
    if line.part == "outcome":
        return line.text
    if line.part == "agent":
        return privacy.prompt(line.text, line.acts, secrets)[0]
    return str(privacy.turn({"text": line.text}, [Reading(line.acts)], line.step.acts, secrets)["text"])


def _calls(agent: Agent, seed: int, now: datetime | None) -> SimulatedCalls:
    return SimulatedCalls(agent.task, agent.strategy, agent.noise, seed, (now or datetime.now()).date())


def _likeliest(acts: list[Act]) -> list[Act]:
    """Without confidences, and with only the last value of each slot."""
    last = {(act["act"], act.get("goal", ""), act.get("slot", "")): act for act in acts}
    return [{key: item for key, item in last[place].items() if key != "confidence"} for place in sorted(last)]
