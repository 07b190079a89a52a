"""Stored calls and commits as JSON, with private values masked."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from functools import lru_cache

from askwell.errors import AskwellError
from askwell.runtime.storage import history
from askwell.runtime.storage.database import Database, Unavailable, default_file
from askwell.runtime.storage.records import Json
from askwell.server.agents import OLDER_KEPT, restore
from askwell.task.loading import load_task


@contextmanager
def opened(task: str | None, db: str | None) -> Iterator[tuple[Database, str | None]]:
    """The database, and the name of the task to pick out if it may be shared with others."""
    address = db or (task and default_file(task))
    if not address:
        raise AskwellError("there is nothing to say whose calls to export.", "Name the task, or give --db.")
    with closing(Database(address, create=False)) as database:
        name = load_task(task).name if task and db else None
        if name and name not in (served := history.task_names(database)):
            fix = f"It has: {', '.join(served) or 'none'}. Leave the task out to export them all."
            raise AskwellError(f'the database {database.name} has no task called "{name}".', fix)
        yield database, name


def calls(database: Database, task: str | None = None, garbled: bool = False) -> Iterator[Json]:
    """In the format of a log of calls. Those that the page garbled would mislead `calibrate`."""
    agent = lru_cache(OLDER_KEPT)(lambda fingerprint: restore(history.agent(database, fingerprint)))
    for stored in history.all_conversations(database, task):
        if stored.labels.get("garbled") and not garbled:
            continue
        try:
            log = stored.log or agent(stored.agent).resume(stored.state).log()
        except Unavailable:
            raise
        except AskwellError as error:
            logging.getLogger("askwell").warning("The open call %s is left out: %s", stored.id, error.cause)
            continue
        if log["turns"]:
            yield log | {"started": _iso(stored.started), "labels": stored.labels}


def commits(database: Database, task: str | None = None) -> Iterator[Json]:
    for commit in history.all_commits(database, task):
        yield commit.as_json() | {"conversation": commit.conversation, "created": _iso(commit.created)}


def _iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
