"""Reads and writes inside one transaction, which holds the lock of every conversation it changes."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from typing import Any

from sqlalchemy import ClauseElement, Connection, Dialect, Row, bindparam, exists, null, select
from sqlalchemy.dialects import postgresql, sqlite

from askwell.runtime import plain
from askwell.runtime.storage.records import Json, StoredAgent, StoredCommit, StoredConversation, StoredReply
from askwell.runtime.storage.tables import agents, commits, conversations, replies

# Built once, because building these costs more than running them.
ADD_CONVERSATION = conversations.insert()
CHANGE_CONVERSATION = conversations.update().where(conversations.c.id == bindparam("key"))
ADD_REPLY = replies.insert()
READ_REPLIES = (
    select(replies.c.masked, replies.c.unmasked)
    .where(replies.c.conversation == bindparam("id"))
    .where(replies.c.number.between(bindparam("first"), bindparam("last")))
    .order_by(replies.c.number)
)
ERASE_REPLIES = (
    replies.update()
    .where(replies.c.conversation == bindparam("key"), replies.c.unmasked.is_not(None))
    .values(unmasked=null())
)
ADD_COMMIT = commits.insert()
CHANGE_COMMIT = commits.update().where(commits.c.id == bindparam("key"))
READ_COMMITS = select(commits).where(commits.c.conversation == bindparam("id")).order_by(commits.c.created)
DUE_COMMITS = (
    select(commits, agents.c.fingerprint, agents.c.name)
    .join(conversations, conversations.c.id == commits.c.conversation)
    .join(agents, agents.c.fingerprint == conversations.c.agent)
    .where(commits.c.due <= bindparam("now"))
    .where(
        commits.c.url.is_not(None)
        | agents.c.name.in_(bindparam("tasks", expanding=True))
        | (commits.c.created < bindparam("stale"))
    )
    .order_by(commits.c.due)
    .limit(bindparam("most"))
)


class Transaction:
    """Writes of conversations and replies are gathered, so that many turns share three statements."""

    def __init__(self, connection: Connection, ids: Collection[str], padding: str) -> None:
        self.connection, self._padding = connection, padding
        rows = self._run(_lock(len(ids)), [{f"id{i}": id for i, id in enumerate(ids)}]) if ids else ()
        self._conversations = {row[0]: read_conversation(row, padding) for row in rows}
        self._added: dict[str, Json] = {}
        self._changed: dict[str, Json] = {}
        self._replies: dict[tuple[str, int], StoredReply] = {}
        self._to_erase: list[Json] = []
        self.writes = 0
        self.erased = False

    def add_agent(self, agent: StoredAgent) -> None:
        dialect = sqlite if self.connection.dialect.name == "sqlite" else postgresql
        self.connection.execute(dialect.insert(agents).on_conflict_do_nothing(), agent._asdict())
        self.writes += 1

    def agent(self, fingerprint: str) -> StoredAgent:
        return read_agent(self.connection, fingerprint)

    def conversation(self, id: str) -> StoredConversation | None:
        return self._conversations.get(id)

    def save(self, conversation: StoredConversation) -> None:
        """Store a conversation. Once it is no longer `private`, its unmasked replies are erased."""
        id, before = conversation.id, self._conversations.get(conversation.id)
        self._conversations[id] = conversation
        row = {
            "replies": conversation.replies,
            "expires": conversation.expires,
            "waiting": conversation.waiting,
            "private": conversation.private,
            "labels": plain.dump(conversation.labels),
            "state": self._padding + conversation.state if conversation.private else conversation.state,
            "requests": plain.dump(conversation.requests),
            "log": conversation.log and plain.dump(conversation.log),
        }
        if before is None:
            self._added[id] = {"id": id, "agent": conversation.agent, "started": conversation.started, **row}
        else:
            self._changed[id] = {"key": id, **row}
            if before.private and not conversation.private:
                self._to_erase.append({"key": id})
                self.erased = True
        self.writes += 1

    def add_reply(self, id: str, number: int, reply: StoredReply) -> None:
        self._replies[id, number] = reply
        self.writes += 1

    def reply(self, id: str, number: int) -> StoredReply:
        """One that was added in this transaction is as it was added, even if it is about to be erased."""
        return self._replies.get((id, number)) or self.replies(id, number, number)[0]

    def replies(self, id: str, first: int, last: int) -> list[StoredReply]:
        self.flush()
        rows = self.connection.execute(READ_REPLIES, {"id": id, "first": first, "last": last})
        return [StoredReply(row.masked, row.unmasked and row.unmasked.lstrip()) for row in rows]

    def add_commit(self, commit: StoredCommit) -> None:
        self._run(ADD_COMMIT, [commit._asdict() | self._bodies(commit)])
        self.writes += 1

    def save_commit(self, commit: StoredCommit) -> None:
        changes = {"due": commit.due, "status": commit.status, "attempts": commit.attempts}
        self._run(CHANGE_COMMIT, [{"key": commit.id, **changes, **self._bodies(commit)}])
        self.erased |= commit.unmasked is None
        self.writes += 1

    def commits(self, id: str) -> list[StoredCommit]:
        return [read_commit(row) for row in self.connection.execute(READ_COMMITS, {"id": id})]

    def due_commits(
        self, now: float, limit: int, tasks: list[str], stale: float
    ) -> list[tuple[StoredCommit, str, str]]:
        """Those for a webhook, for one of these tasks, or made before `stale`; each with its agent and task.

        Candidates only: another worker may take one before its conversation is locked.
        """
        rows = self.connection.execute(
            DUE_COMMITS, {"now": now, "most": limit, "tasks": tasks, "stale": stale}
        )
        return [(read_commit(row), row.fingerprint, row.name) for row in rows]

    def abandoned(self, now: float, limit: int) -> list[str]:
        """Candidates only, as above."""
        expired = conversations.c.expires <= now, conversations.c.waiting.is_(None)
        query = select(conversations.c.id).where(*expired).order_by(conversations.c.expires).limit(limit)
        return list(self.connection.scalars(query))

    def delete_ended(self, before: float, limit: int) -> None:
        """Delete calls that began before then, have ended, and have no commit pending."""
        pending = exists().where(commits.c.conversation == conversations.c.id, commits.c.status == "pending")
        ended = conversations.c.started < before, conversations.c.expires.is_(None), ~pending
        query = select(conversations.c.id).where(*ended).limit(limit).with_for_update(skip_locked=True)
        if ids := list(self.connection.scalars(query)):
            for key in (replies.c.conversation, commits.c.conversation, conversations.c.id):
                self.connection.execute(key.table.delete().where(key.in_(ids)))
            self.writes += 1

    def flush(self) -> None:
        new_replies = [
            {"conversation": id, "number": number, **self._both(*reply)}
            for (id, number), reply in self._replies.items()
        ]
        for statement, rows in (
            (ADD_CONVERSATION, [self._added[id] for id in sorted(self._added)]),
            (CHANGE_CONVERSATION, list(self._changed.values())),
            (ADD_REPLY, new_replies),
            (ERASE_REPLIES, self._to_erase),
        ):
            if rows:
                self._run(statement, rows)
        self._added, self._changed, self._replies, self._to_erase = {}, {}, {}, []

    def _run(self, statement: ClauseElement, rows: list[Json]) -> Iterable[Row[Any]]:
        """Quicker than `execute`, for values that the drivers take as they are."""
        sql = _as_sql(statement, self.connection.dialect, tuple(rows[0]))
        return self.connection.exec_driver_sql(sql, rows)

    def _both(self, masked: str, unmasked: str | None) -> Json:
        return {"masked": masked, "unmasked": unmasked and self._padding + unmasked}

    def _bodies(self, commit: StoredCommit) -> Json:
        return self._both(plain.dump(commit.masked), plain.dump(commit.unmasked) if commit.unmasked else None)


@cache
def _lock(count: int) -> ClauseElement:
    """Locking in order rules out deadlock."""
    ids = conversations.c.id.in_([bindparam(f"id{i}") for i in range(count)])
    return select(conversations).where(ids).order_by(conversations.c.id).with_for_update()


@lru_cache(256)
def _as_sql(statement: ClauseElement, dialect: Dialect, keys: tuple[str, ...]) -> str:
    return str(statement.compile(dialect=dialect, column_keys=keys))


def read_agent(connection: Connection, fingerprint: str) -> StoredAgent:
    return StoredAgent(*connection.execute(select(agents).where(agents.c.fingerprint == fingerprint)).one())


def read_conversation(row: Sequence[Any], padding: str = "") -> StoredConversation:
    *first, labels, state, requests, log = row
    state = state.removeprefix(padding)
    return StoredConversation._make([*first, _load(labels), state, _load(requests), _load(log)])


def read_commit(row: Row[Any]) -> StoredCommit:
    *first, masked, unmasked = row[: len(commits.c)]
    return StoredCommit._make([*first, plain.load(masked), _load(unmasked)])


def _load(text: str | None) -> Any:
    return None if text is None else plain.load(text)
