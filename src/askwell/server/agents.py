"""The agents that take new calls, and the stored ones that older calls began with."""

import hashlib
from collections.abc import Callable, Mapping

from askwell.errors import AskwellError, suggest
from askwell.language.understanding import Parser
from askwell.runtime.agent import Agent
from askwell.runtime.commits import DEFERRED
from askwell.runtime.storage.records import StoredAgent
from askwell.slotfilling.noise import Noise
from askwell.slotfilling.strategy import Strategy
from askwell.task import loading

OLDER_KEPT = 16


class Agents:
    """Each leaves its commits to the outbox. The first is the default, and lends its callback and parser."""

    def __init__(self, agents: Mapping[str, Agent]) -> None:
        first = next(iter(agents.values()))
        self.callback = first.commit if callable(first.commit) else None
        self.stored = {name: snapshot(agent) for name, agent in agents.items()}
        self._current = {self.stored[name].fingerprint: _deferring(agent) for name, agent in agents.items()}
        self._older: dict[str, Agent] = {}
        self._parser = _authors_parser(first)
        self.slow = any(map(_authors_parser, agents.values()))  # such a parser may ask another machine

    def named(self, name: str | None = None) -> tuple[str, Agent]:
        """An agent's fingerprint, and the agent."""
        if name is not None and name not in self.stored:
            raise AskwellError(f"there is no agent called {name[:100]}.", suggest(name, self.stored))
        fingerprint = self.stored[name or next(iter(self.stored))].fingerprint
        return fingerprint, self._current[fingerprint]

    def find(self, fingerprint: str, read: Callable[[str], StoredAgent]) -> Agent:
        if fingerprint in self._current:
            return self._current[fingerprint]
        agent = self._older.pop(fingerprint, None) or restore(read(fingerprint), self._parser)
        self._older[fingerprint] = agent
        if len(self._older) > OLDER_KEPT:
            del self._older[next(iter(self._older))]
        return agent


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
    return Agent(agent.task, agent.noise, agent.strategy, _authors_parser(agent), DEFERRED)


def _authors_parser(agent: Agent) -> Callable[..., object] | None:
    return None if type(agent.parser) is Parser else agent.parser
