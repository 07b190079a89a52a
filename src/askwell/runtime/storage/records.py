"""What is stored, as plain values."""

from typing import Any, Literal, NamedTuple

Json = dict[str, Any]  # a `type` statement would add a model of this name to the OpenAPI page
Status = Literal["pending", "done", "rejected", "failed"]


class StoredAgent(NamedTuple):
    """All that is needed to carry a conversation on after its task file has changed."""

    fingerprint: str
    name: str
    task: str
    noise: str
    strategy: bytes


class StoredConversation(NamedTuple):
    id: str
    agent: str  # a fingerprint
    started: float
    expires: float | None  # when it counts as abandoned; None once it has ended
    replies: int  # how many have been given, the opening included
    waiting: str | None  # the commit that the next reply waits for
    private: bool  # whether it may hold private values that are yet to be erased
    labels: Json
    state: str  # from Conversation.save
    requests: dict[str, tuple[int, str]]  # by idempotency key: the reply's number, the request's digest
    log: Json | None = None  # once it has ended, so that reading it never depends on loading its agent


class StoredReply(NamedTuple):
    masked: str  # both as JSON
    unmasked: str | None  # only where it differs, and only until it is erased


class StoredCommit(NamedTuple):
    id: str
    conversation: str
    url: str | None  # None: it goes to the Python callback
    created: float
    due: float | None  # when any worker may try it next; None once it is settled
    status: Status
    attempts: int
    masked: Json  # id, goal, values, row, result and cause
    unmasked: Json | None  # the body to send; erased once it is settled

    def as_json(self) -> Json:
        return {
            "result": None,
            "cause": None,
            **self.masked,
            "status": self.status,
            "attempts": self.attempts,
        }
