"""Reads across all conversations, a page at a time, without holding up the server."""

from collections.abc import Iterator
from typing import Any, get_args

from sqlalchemy import Column, Row, Select, func, select, tuple_

from askwell.runtime.storage.database import Database
from askwell.runtime.storage.records import Status, StoredAgent, StoredCommit, StoredConversation
from askwell.runtime.storage.tables import agents, commits, conversations
from askwell.runtime.storage.transaction import read_agent, read_commit, read_conversation

PAGE = 500


def agent(database: Database, fingerprint: str) -> StoredAgent:
    with database.reading() as connection:
        return read_agent(connection, fingerprint)


def task_names(database: Database) -> list[str]:
    with database.reading() as connection:
        return sorted(connection.scalars(select(agents.c.name).distinct()))


def all_conversations(database: Database, task: str | None = None) -> Iterator[StoredConversation]:
    """Oldest first, of all tasks or of the one with this name."""
    query = _of_task(select(conversations), task)
    return map(read_conversation, _paged(database, query, conversations.c.started, conversations.c.id))


def all_commits(database: Database, task: str | None = None) -> Iterator[StoredCommit]:
    query = _of_task(select(commits).join(conversations, conversations.c.id == commits.c.conversation), task)
    return map(read_commit, _paged(database, query, commits.c.created, commits.c.id))


def counts(database: Database) -> tuple[int, dict[str, int]]:
    """Of open conversations, and of commits by status."""
    with database.reading() as connection:
        open_calls = connection.scalar(select(func.count()).where(conversations.c.expires > 0))
        by_status = connection.execute(select(commits.c.status, func.count()).group_by(commits.c.status))
        return open_calls or 0, dict.fromkeys(get_args(Status), 0) | {row[0]: row[1] for row in by_status}


def _of_task(query: Select[Any], task: str | None) -> Select[Any]:
    fingerprints = select(agents.c.fingerprint).where(agents.c.name == task)
    return query if task is None else query.where(conversations.c.agent.in_(fingerprints))


def _paged(database: Database, query: Select[Any], time: Column[Any], id: Column[Any]) -> Iterator[Row[Any]]:
    """A long read would keep SQLite from emptying its journal, and so from erasing."""
    after = (0.0, "")
    while True:
        with database.reading() as connection:
            page = query.where(time >= after[0], tuple_(time, id) > after).order_by(time, id).limit(PAGE)
            rows = connection.execute(page).all()
        yield from rows
        if len(rows) < PAGE:
            return
        after = rows[-1]._mapping[time], rows[-1].id
