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
_OWN_NAME = "Give each task file a name of its own."


class Agents:
    """Each leaves its commits to the outbox. The first is the default.

    An older agent gets the callback and parser that now go with its task's name, or else the first's.
    """

    def __init__(self, agents: Mapping[str, Agent]) -> None:
        self.stored = {name: snapshot(agent) for name, agent in agents.items()}
        self._current: dict[str, Agent] = {}
        self._older: dict[str, Agent] = {}
        self._by_task: dict[str, Agent] = {}
        self.callbacks: dict[str, Callback] = {}  # by task
        for name, agent in agents.items():
            task, deferring = agent.task.name, _deferring(agent)
            self._by_task.setdefault(task, agent)
            if callable(agent.commit) and self.callbacks.setdefault(task, agent.commit) != agent.commit:
                raise AskwellError(f"two agents for {task} have different commit functions.", _OWN_NAME)
            twin = self._current.setdefault(self.stored[name].fingerprint, deferring)
            if twin.own_parser != agent.own_parser:
                raise AskwellError(f"two agents for {task} differ only in their parsers.", _OWN_NAME)
        self.slow = any(agent.own_parser for agent in agents.values())  # which may ask another machine

    def callback(self, task: str) -> Callback | None:
        return self.callbacks.get(self._successor(task).task.name)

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
            agent = restore(stored, self._successor(stored.name).own_parser)
        self._older[fingerprint] = agent
        if len(self._older) > OLDER_KEPT:
            del self._older[next(iter(self._older))]
        return agent

    def _successor(self, task: str) -> Agent:
        return self._by_task.get(task) or next(iter(self._by_task.values()))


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
