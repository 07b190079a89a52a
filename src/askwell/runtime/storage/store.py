"""Runs changes one at a time, and makes many of them durable with one write to disk."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from sqlalchemy.exc import DBAPIError, OperationalError

from askwell.runtime.storage.database import Database, Unavailable
from askwell.runtime.storage.transaction import Transaction

GROUP = 32  # jobs in one transaction
MAX_QUEUED = 5000
DEADLOCK = "40P01"
# Dropping SQLite's journal takes several writes to disk. A quiet server does it before it replies; a busy
# one gives it this share of its time, but leaves erased values there for no more than JOURNAL_REST seconds.
JOURNAL_SHARE, JOURNAL_REST, JOURNAL_CREDIT = 0.05, 0.5, 5.0


class Job(NamedTuple):
    work: Callable[[Transaction], Any]
    conversation: str | None
    done: asyncio.Future[Any]


class Failure(NamedTuple):
    error: Exception


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._thread = ThreadPoolExecutor(1, "askwell-store")
        self._queue: deque[Job] = deque()
        self._draining: asyncio.Task[None] | None = None
        # An earlier process may have died between erasing and dropping the journal.
        self._journal_has_secrets = True
        self._journal_due = 0.0

    async def run[T](self, work: Callable[[Transaction], T], conversation: str | None = None) -> T:
        """Call `work` with the conversation locked, and return its result once its writes are durable.

        If it raises, none of its writes are kept. It may be called again after a conflict with
        another worker, so it must change nothing but the transaction.
        """
        if len(self._queue) >= MAX_QUEUED:
            raise Unavailable(f"{MAX_QUEUED:,} requests are already waiting for the database.")
        job = Job(work, conversation, asyncio.get_running_loop().create_future())
        self._queue.append(job)
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return await job.done

    async def close(self) -> None:
        if self._draining:
            await self._draining
        self._thread.shutdown()
        self.database.close()

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while self._queue:
            jobs = [self._queue.popleft() for _ in range(min(GROUP, len(self._queue)))]
            try:
                results = await loop.run_in_executor(self._thread, self._run_group, jobs)
            except Exception as error:
                results = [Failure(error)] * len(jobs)
            for job, result in zip(jobs, results, strict=True):
                if job.done.cancelled():
                    continue
                if isinstance(result, Failure):
                    job.done.set_exception(result.error)
                else:
                    job.done.set_result(result)

    def _run_group(self, jobs: list[Job]) -> list[Any]:
        results = self._transact(jobs)
        if self._journal_has_secrets and (began := time.monotonic()) >= self._journal_due:
            self._journal_has_secrets = not self.database.drop_journal()
            rest = min((time.monotonic() - began) / JOURNAL_SHARE, JOURNAL_REST)
            self._journal_due = max(self._journal_due, began - JOURNAL_CREDIT) + rest
        return results

    def _transact(self, jobs: list[Job], tries: int = 3) -> list[Any]:
        ids = {job.conversation for job in jobs if job.conversation}
        with self.database.explained(), self.database.engine.connect() as connection:
            try:
                transaction = Transaction(connection, ids, self.database.padding)
                results = [_attempt(job, transaction) for job in jobs]
                transaction.flush()
            except Exception as error:
                if tries == 1 or _is_outage(error):
                    raise
            else:
                # A commit that fails may have happened all the same, so it is never retried.
                connection.commit()
                self._journal_has_secrets |= transaction.erased
                return results
        # A stale connection, or one job's fault or conflict: alone, each job answers for itself.
        return [self._alone(job, tries - 1) for job in jobs]

    def _alone(self, job: Job, tries: int) -> Any:
        try:
            return self._transact([job], tries)[0]
        except Exception as error:
            return Failure(error)


def _is_outage(error: Exception) -> bool:
    """Whether trying again at once would only wait, and fail, once more for each job."""
    if not isinstance(error, OperationalError) or error.connection_invalidated:
        return False
    return getattr(error.orig, "sqlstate", None) != DEADLOCK


def _attempt(job: Job, transaction: Transaction) -> Any:
    writes = transaction.writes
    try:
        return job.work(transaction)
    except Exception as error:
        if transaction.writes != writes or isinstance(error, DBAPIError):
            raise
        return Failure(error)
