"""Each step of a stored conversation, as it happens inside one transaction."""

import hashlib
import logging
import time
from typing import NamedTuple

from askwell.errors import AskwellError
from askwell.runtime.agent import Agent
from askwell.runtime.commits import PATIENCE, Callback, Verdict
from askwell.runtime.conversation import Conversation
from askwell.runtime.outbox import enter
from askwell.runtime.storage.records import Json, StoredCommit, StoredConversation, StoredReply
from askwell.runtime.storage.transaction import Transaction
from askwell.server.agents import Agents
from askwell.server.answers import Answer, Answered, Kept
from askwell.server.refusals import Refusal

log = logging.getLogger("askwell")


class Receipt(NamedTuple):
    """Recognises a request that is sent again."""

    key: str
    body: str

    @classmethod
    def of(cls, key: str, body: bytes) -> Receipt:
        return cls(hashlib.sha256(key.encode()).hexdigest()[:32], hashlib.sha256(body).hexdigest()[:8])


class Progress(NamedTuple):
    number: int  # of the reply
    reply: str | None = None  # as JSON. None: `collect` it
    commit: StoredCommit | None = None  # to be sent now
    callback: Callback | None = None  # its way, if it has no URL
    taken: bool = True  # False: that reply is owed to an earlier turn, and this one must wait
    state: Kept | None = None  # as this step has left it, if the call goes on


class Live(NamedTuple):
    stored: StoredConversation
    agent: Agent
    call: Conversation


class Ledger:
    def __init__(self, agents: Agents, idle: float, webhook: str | bool) -> None:
        self._agents, self._idle, self._webhook = agents, idle, webhook

    def resume(self, transaction: Transaction, id: str) -> Live:
        stored = find(transaction, id)
        agent = self._agents.find(stored.agent, transaction.agent)
        return Live(stored, agent, agent.resume(stored.state))

    def start(
        self,
        transaction: Transaction,
        fingerprint: str,
        call: Conversation,
        labels: Json,
        receipt: Receipt | None,
    ) -> Progress:
        if (earlier := transaction.conversation(call.id)) and (repeat := _repeat(earlier, receipt)):
            return repeat
        stored = StoredConversation(call.id, fingerprint, time.time(), None, 0, None, False, labels, "", {})
        agent = self._agents.find(fingerprint, transaction.agent)
        return self._keep(transaction, _noting(stored, receipt), Answer.of(agent, call, call.opening))

    def turn(
        self,
        transaction: Transaction,
        id: str,
        turn: Json,
        labels: Json,
        receipt: Receipt | None,
        early: Answered | None,
    ) -> Progress:
        stored = find(transaction, id)
        if repeat := _repeat(stored, receipt):
            return repeat
        if stored.waiting:
            return Progress(stored.replies, taken=False)
        if stored.log:
            raise Refusal(409, f"the conversation has ended ({stored.log['outcome']}).", "Start a new one.")
        before = self._kept(transaction, stored)
        answer = early.answer if early and early.before == before else before.answer(turn)
        return self._keep(
            transaction, _noting(stored._replace(labels=stored.labels | labels), receipt), answer
        )

    def hang_up(self, transaction: Transaction, id: str) -> Progress:
        stored = find(transaction, id)
        if stored.waiting:
            return Progress(stored.replies, taken=False)
        if stored.log:
            return Progress(stored.replies - 1)
        _, agent, call = self.resume(transaction, id)
        return self._keep(transaction, stored, Answer.of(agent, call, call.hang_up()))

    def expire(self, transaction: Transaction, id: str) -> None:
        """End a call that was abandoned, and erase its private values."""
        stored = find(transaction, id)
        if stored.expires and stored.expires <= time.time() and not stored.waiting:
            try:
                self.collect(transaction, id, self.hang_up(transaction, id).number)
            except AskwellError as error:
                log.warning("The abandoned conversation %s is unreadable, and erased: %s", id, error.cause)
                transaction.save(_closed(stored)._replace(state="", log={"turns": [], "outcome": "hangup"}))

    def collect(self, transaction: Transaction, id: str, number: int, wait: bool = False) -> str | None:
        """A reply. If it still awaits its commit: None with `wait`, and otherwise one that says pending."""
        stored = find(transaction, id)
        if number == stored.replies:
            if wait:
                return None
            return self._keep(
                transaction, stored, self._kept(transaction, stored).settle(Verdict("pending"))
            ).reply
        kept = transaction.reply(id, number)
        if stored.log and stored.expires and number == stored.replies - 1:
            transaction.save(_closed(stored))
        return kept.unmasked or kept.masked

    def conclude(self, transaction: Transaction, commit: StoredCommit, verdict: Verdict) -> object:
        """Finish the reply, if it is still waiting for this verdict. Returns the result, masked."""
        stored = find(transaction, commit.conversation)
        kept = self._kept(transaction, stored)
        if stored.waiting == commit.id:
            self._keep(transaction, stored, kept.settle(verdict), collected=False)
        return kept.masked({**(commit.unmasked or {}), "result": verdict.result})["result"]

    def _kept(self, transaction: Transaction, stored: StoredConversation) -> Kept:
        return Kept(self._agents.find(stored.agent, transaction.agent), stored.state)

    def _keep(
        self, transaction: Transaction, stored: StoredConversation, answer: Answer, collected: bool = True
    ) -> Progress:
        agent, now, number, commit = answer.after.agent, time.time(), stored.replies, None
        while (waiting := answer.waiting) and not commit:
            callback = self._agents.callback(stored.agent, agent.task.name)
            url, masked = self._url(stored.agent, agent, waiting.goal), answer.after.masked(waiting.as_json())
            if url or callback:
                commit = enter(transaction, stored.id, waiting, url, masked)
            else:
                transaction.add_commit(
                    StoredCommit(waiting.id, stored.id, None, now, None, "done", 0, masked, None)
                )
                answer = answer.after.settle(Verdict("done"))
        private = bool(agent.privacy.slots)
        stored = stored._replace(state=answer.after.saved, expires=now + self._idle, private=private)
        if commit:
            transaction.save(stored._replace(waiting=commit.id))
            return Progress(number, commit=commit, callback=callback)
        stored = stored._replace(replies=number + 1, waiting=None, log=answer.log)
        if answer.log:
            # The request that awaits the last reply may be with another worker, and needs it unmasked.
            stored = _closed(stored) if collected else stored._replace(expires=now + PATIENCE)
        unmasked = answer.whole if answer.whole != answer.masked else None
        transaction.add_reply(stored.id, number, StoredReply(answer.masked, unmasked))
        transaction.save(stored)
        return Progress(number, answer.whole, state=None if answer.log else answer.after)

    def _url(self, fingerprint: str, agent: Agent, goal: str) -> str | None:
        if self._agents.callback(fingerprint, agent.task.name, lend=False) or not self._webhook:
            return None
        if self._webhook is True:
            return next(each.webhook for each in agent.task.goals if each.name == goal)
        return self._webhook


def find(transaction: Transaction, id: str) -> StoredConversation:
    if stored := transaction.conversation(id):
        return stored
    raise Refusal(404, "there is no such conversation.", "Start one with POST /conversations.")


def _noting(stored: StoredConversation, receipt: Receipt | None) -> StoredConversation:
    if receipt is None:
        return stored
    return stored._replace(requests=stored.requests | {receipt.key: (stored.replies, receipt.body)})


def _repeat(stored: StoredConversation, receipt: Receipt | None) -> Progress | None:
    if receipt is None or receipt.key not in stored.requests:
        return None
    number, body = stored.requests[receipt.key]
    if body not in ("", receipt.body):
        raise Refusal(422, "this Idempotency-Key was used for a different request.", "Give each its own key.")
    return Progress(number)


def _closed(stored: StoredConversation) -> StoredConversation:
    """The digest of a request that gave a private number is soon undone, so it goes too."""
    erased = {key: (number, "") for key, (number, _) in stored.requests.items()}
    return stored._replace(
        expires=None, private=False, requests=erased if stored.private else stored.requests
    )
