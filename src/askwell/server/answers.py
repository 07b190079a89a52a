"""Steps of a saved call. They change nothing, so they can be taken ahead of a transaction, or again."""

from typing import NamedTuple

from askwell.runtime import plain
from askwell.runtime.agent import Agent
from askwell.runtime.commits import Commit, Verdict
from askwell.runtime.conversation import Conversation
from askwell.runtime.reply import Reply
from askwell.runtime.storage.records import Json


class Kept(NamedTuple):
    agent: Agent
    saved: str

    def answer(self, turn: Json) -> Answer:
        call = self.agent.resume(self.saved)
        said = {field: part for field, part in turn.items() if field != "interrupted"}
        return Answer.of(self.agent, call, call.turn(said, bool(turn.get("interrupted"))))

    def settle(self, verdict: Verdict) -> Answer:
        call = self.agent.resume(self.saved)
        return Answer.of(self.agent, call, call.settle(verdict))

    def masked(self, commit: Json) -> Json:
        """A commit of this call, which may quote what is private in any of its goals."""
        privacy = self.agent.privacy
        return privacy.commit(commit, self.agent.resume(self.saved).secrets) if privacy.slots else commit


class Answer(NamedTuple):
    """All that is stored of a reply."""

    after: Kept
    waiting: Commit | None  # the reply is unfinished until this is settled
    whole: str  # both as JSON
    masked: str
    log: Json | None  # once the call has ended

    @classmethod
    def of(cls, agent: Agent, call: Conversation, reply: Reply) -> Answer:
        reply_json = {"id": call.id, **reply.as_json()}
        whole = masked = plain.dump(reply_json)
        if agent.privacy.slots:
            # Only the call knows the private values that the words may quote but `values` have lost.
            logged, values = call.logged_reply(), agent.privacy.data(reply.values)
            hidden = {"text": logged["prompt"], "acts": logged["agent"], "values": values}
            if agent.privacy.free:
                # A call that has ended has no secrets left, and has masked its last reply itself.
                secrets = call.secrets + agent.privacy.doubts(reply.values, goes_on=not reply.outcome)
                hidden = agent.privacy.reply(hidden | {"values": call.last.values}, secrets)
            masked = whole if hidden.items() <= reply_json.items() else plain.dump(reply_json | hidden)
        log = call.log() if reply.outcome else None
        return cls(Kept(agent, call.save()), call.waiting, whole, masked, log)


class Answered(NamedTuple):
    """It counts only if the stored call still stands as it did `before`."""

    before: Kept
    answer: Answer
