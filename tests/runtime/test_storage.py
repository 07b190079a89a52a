# ruff: noqa: F811
import asyncio
import json
import random
import stat

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from databases import database, free_port, postgresql  # noqa: F401

from askwell.errors import AskwellError
from askwell.runtime.storage.database import Database
from askwell.runtime.storage.records import StoredConversation, StoredReply
from askwell.runtime.storage.store import JOURNAL_REST, Store
from askwell.runtime.storage.tables import metadata


def count(store, id):
    """Adds one to a conversation's replies, creating it if need be."""

    def work(transaction):
        before = transaction.conversation(id) or StoredConversation(
            id, "", 0, 0, 0, None, False, {}, "{}", {}
        )
        transaction.save(before._replace(replies=before.replies + 1))
        transaction.add_reply(id, before.replies, StoredReply("{}", None))
        return before.replies + 1

    return store.run(work, id)


def with_stores(address, number, scenario):
    async def run():
        stores = [Store(Database(address)) for _ in range(number)]
        try:
            return await scenario(*stores)
        finally:
            for store in stores:
                await store.close()

    return asyncio.run(run())


def test_migrations_build_the_tables_that_the_code_uses(database):
    opened = Database(database)
    with opened.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "askwell_version"})
        assert compare_metadata(context, metadata) == []
    opened.close()


def test_a_database_from_a_newer_askwell_is_refused(database):
    opened = Database(database)
    with opened.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE askwell_version SET version_num = '9999'")
    opened.close()
    with pytest.raises(AskwellError, match="newer askwell"):
        Database(database)


def test_workers_take_turns_at_each_conversation(database):
    async def scenario(*stores):
        jobs = [(store, id) for store in stores for id in "abcde" for _ in range(20)]
        random.Random(0).shuffle(jobs)
        return await asyncio.gather(*(count(store, id) for store, id in jobs))

    assert sorted(with_stores(database, 3, scenario)) == sorted([*range(1, 61)] * 5)


def test_a_job_that_fails_keeps_nothing_and_spares_the_rest_of_its_group(database):
    def spoil(transaction):
        transaction.save(transaction.conversation("a")._replace(replies=100))
        transaction.flush()
        raise KeyError

    async def scenario(store):
        jobs = count(store, "a"), store.run(spoil, "a"), count(store, "a")
        return await asyncio.gather(*jobs, return_exceptions=True)

    first, failure, second = with_stores(database, 1, scenario)
    assert (first, type(failure), second) == (1, KeyError, 2)


def test_a_dropped_connection_loses_no_turn(postgresql):
    async def scenario(store, other):
        await count(store, "dropped")
        with other.database.reading() as connection:
            connection.exec_driver_sql(
                "SELECT pg_terminate_backend(pid, 1000) FROM pg_stat_activity"
                " WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )
        return await count(store, "dropped")

    assert with_stores(postgresql, 2, scenario) == 2


def test_erased_values_leave_no_trace_in_sqlites_files(tmp_path):
    """Rows of many sizes grow side by side, which makes SQLite move them between pages."""
    chance = random.Random(0)

    def text(words):
        return json.dumps(" ".join(chance.choices([words, "x" * 80], k=chance.randint(1, 25))))

    def turn(transaction, id, number, private):
        state = text("SECRET" if private else "masked")
        transaction.save(StoredConversation(id, "", 0, 0, number, None, private, {}, state, {}))
        transaction.add_reply(id, number, StoredReply(text("masked"), text("SECRET")))

    async def call(store, id):
        for number in range(turns := chance.randint(2, 8)):
            await store.run(lambda each, number=number: turn(each, id, number, number < turns - 1), id)

    async def scenario(store):
        for _ in range(3):
            await asyncio.gather(*(call(store, f"{chance.random()}") for _ in range(200)))
            await asyncio.sleep(JOURNAL_REST)
            await store.run(lambda _: None)
            assert sum(file.read_bytes().count(b"SECRET") for file in tmp_path.iterdir()) == 0
        await store.run(lambda each: turn(each, "open", 0, True), "open")
        assert any(b"SECRET" in file.read_bytes() for file in tmp_path.iterdir())

    with_stores(tmp_path / "calls.db", 1, scenario)


def test_only_its_owner_can_read_a_new_file(tmp_path):
    opened = Database(f"sqlite:///{tmp_path}/new folder/calls.db")
    assert {stat.S_IMODE(file.stat().st_mode) for file in (tmp_path / "new folder").iterdir()} == {0o600}
    opened.close()


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("mysql://127.0.0.1/calls", "cannot be stored in mysql"),
        ("sqlite://", "in memory"),
        ("postgresql://127.0.0.1:port/calls", "cannot be read"),
        ("notes.txt", "not a database"),
        ("postgres://me:hunter2@127.0.0.1:{port}/calls", "refused"),
    ],
)
def test_a_bad_address_is_explained_without_its_password(address, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("Not a database at all.")
    with pytest.raises(AskwellError, match=cause) as caught:
        Database(address.format(port=free_port()))
    assert "hunter2" not in str(caught.value)
    assert (tmp_path / "notes.txt").read_text() == "Not a database at all."
