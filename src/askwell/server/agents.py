"""The agents that take new calls, and the stored ones that older calls began with."""

import hashlib
from collections.abc import Callable, Mapping

from askwell.errors import AskwellError, suggest
from askwell.runtime.agent import Agent
from askwell.runtime.commits import DEFERRED, Callback
from askwell.runtime.storage.records import StoredAgent
from askwell.slotfilling.noise import Noise
from askwell.slotfilling.strategy import Strategy
from askwell.task import loading

OLDER_KEPT = 16


class Agents:
    """Each leaves its commits to the outbox. The first is the default.

    An older agent gets the callback and parser that now go with its task's name, or else the first's.
    """

    def __init__(self, agents: Mapping[str, Agent]) -> None:
        self.stored = {name: snapshot(agent) for name, agent in agents.items()}
        self._given: dict[str, Agent] = {}  # by fingerprint
        for name, agent in agents.items():
            twin = self._given.setdefault(self.stored[name].fingerprint, agent)
            if twin.own_parser != agent.own_parser or _callback(agent) not in (None, _callback(twin)):
                cause = f"two agents for {agent.task.name} differ only in their parser or commit function."
                raise AskwellError(cause, "Give each task file a name of its own.")
        self._current = {fingerprint: _deferring(agent) for fingerprint, agent in self._given.items()}
        self._older: dict[str, Agent] = {}
        self._first = next(iter(agents.values()))
        self.slow = any(agent.own_parser for agent in agents.values())  # which may ask another machine

    def callback(self, fingerprint: str, task: str, lend: bool = True) -> Callback | None:
        """The agent's own or, with `lend`, failing that the first agent's."""
        return _callback(self._successor(fingerprint, task)) or (_callback(self._first) if lend else None)

    def named(self, name: str | None = None) -> tuple[str, Agent]:
        """An agent's fingerprint, and the agent."""
        if name is not None and name not in self.stored:
            raise AskwellError(f"there is no agent called {name[:100]}.", suggest(name, self.stored))
        fingerprint = self.stored[name or next(iter(self.stored))].fingerprint
        return fingerprint, self._current[fingerprint]

    def find(self, fingerprint: str, read: Callable[[str], StoredAgent]) -> Agent:
        if fingerprint in self._current:
            return self._current[fingerprint]
        if not (agent := self._older.pop(fingerprint, None)):
            stored = read(fingerprint)
            agent = restore(stored, self._successor(fingerprint, stored.name).own_parser)
        self._older[fingerprint] = agent
        if len(self._older) > OLDER_KEPT:
            del self._older[next(iter(self._older))]
        return agent

    def _successor(self, fingerprint: str, task: str) -> Agent:
        namesakes = (agent for agent in self._given.values() if agent.task.name == task)
        return self._given.get(fingerprint) or next(namesakes, self._first)


def _callback(agent: Agent) -> Callback | None:
    return agent.commit if callable(agent.commit) else None


def warm(agent: Agent) -> None:
    """Load now what loads on first use, which would otherwise keep the first caller waiting."""
    agent.start().reply("tomorrow at seven for two")


def snapshot(agent: Agent) -> StoredAgent:
    task, noise = loading.to_json(agent.task), agent.noise.model_dump_json()
    strategy = agent.strategy.to_bytes()
    fingerprint = hashlib.sha256(task.encode() + noise.encode() + strategy).hexdigest()[:32]
    return StoredAgent(fingerprint, agent.task.name, task, noise, strategy)


def restore(stored: StoredAgent, parser: Callable[..., object] | None = None) -> Agent:
    task, noise = loading.from_json(stored.task), Noise.model_validate_json(stored.noise)
    return Agent(task, noise, Strategy.from_bytes(stored.strategy), parser, DEFERRED)


def _deferring(agent: Agent) -> Agent:
    if agent.commit is DEFERRED:
        return agent
    return Agent(agent.task, agent.noise, agent.strategy, agent.own_parser, DEFERRED)
