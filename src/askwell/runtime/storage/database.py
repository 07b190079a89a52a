"""Opens a database and brings its tables up to date. All that differs between the two kinds is here."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, cast

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from askwell.errors import AskwellError, require

WAIT_SECONDS = 10  # for a connection, or for another worker's lock
SQLITE_SETTINGS = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "secure_delete = ON",
    "cache_size = -16000",  # in kB: over a thousand open conversations
    "wal_autocheckpoint = 128",  # in pages: every turn waits for a checkpoint, so each is kept short
)
MIGRATION_LOCK = int.from_bytes(b"askwell")
ADDRESSES = "Give a file, sqlite:///FILE, or postgresql://USER:PASSWORD@HOST/NAME."


class Unavailable(AskwellError):
    """The database cannot be used now. The same request may succeed later."""


def default_file(task: str) -> str:
    return f"{Path(task).stem}.askwell.db"


class Database:
    def __init__(self, address: str | Path, create: bool = True) -> None:
        url = _parse(str(address))
        self.name = url.set(query={}).render_as_string(hide_password=True)
        self.embedded = url.drivername == "sqlite"
        self.engine = _sqlite(url, create) if self.embedded else _postgresql(url)
        self.padding = ""
        try:
            with self.explained(), self.engine.begin() as connection:
                self._migrate(connection)
                if self.embedded:
                    # SQLite zeroes what it deletes, but not the copies left behind when it moves rows
                    # between pages. Whatever lies further into a row than one page is never moved, so
                    # JSON that must be erased later is stored behind this much white space.
                    self.padding = " " * connection.exec_driver_sql("PRAGMA page_size").scalar_one()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            # Later lines of the message may quote the row.
            cause = str(error.orig).partition("\n")[0]
            raise Unavailable(f"the database {self.name} cannot be used: {cause}.") from None

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A connection that keeps no writer waiting."""
        with self.explained(), self.engine.connect() as connection:
            yield connection.execution_options(reading=True)

    def writing(self) -> Connection:
        """A connection in a transaction, to be closed. With SQLite, it waits for other writers."""
        with ExitStack() as unless_begun:
            connection = unless_begun.enter_context(self.engine.connect())
            connection.begin()
            unless_begun.pop_all()
        return connection

    def writing_at_once(self) -> Connection | None:
        """The same, or None where that might mean waiting."""
        if not self.embedded:
            return None
        connection = self.engine.connect()
        if _at_once(connection, "BEGIN IMMEDIATE") is None:
            connection.close()
            return None
        connection.begin()
        return connection

    def drop_journal(self) -> bool:
        """Empty SQLite's write-ahead log, which holds erased values too. False if it is in use."""
        if not self.embedded:
            return True
        with self.engine.connect() as connection:
            rows = _at_once(connection, "PRAGMA wal_checkpoint(TRUNCATE)")
        return rows is not None and not rows[0][0]

    def is_at(self, path: Path) -> bool:
        return self.embedded and path.exists() and path.samefile(self.engine.url.database or "")

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self, connection: Connection) -> None:
        require("alembic", "server")
        from alembic import command, config, util

        if not self.embedded:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", "askwell.runtime.storage:migrations")
        try:
            command.upgrade(settings, "head")
        except util.CommandError as error:
            raise AskwellError(
                f"the database {self.name} was written by a newer askwell ({error}).", "Upgrade askwell."
            ) from None


def _parse(address: str) -> URL:
    try:
        url = make_url(address) if "://" in address else URL.create("sqlite", database=address)
    except ArgumentError, ValueError:
        raise AskwellError("the database's address cannot be read.", ADDRESSES) from None
    kind = url.get_backend_name()
    if kind in ("postgres", "postgresql"):
        return url.set(drivername="postgresql")
    if kind != "sqlite":
        raise AskwellError(f"conversations cannot be stored in {kind}.", ADDRESSES)
    if url.database in (None, "", ":memory:"):
        raise AskwellError("a database in memory would lose every conversation.", ADDRESSES)
    return url.set(drivername="sqlite")


def _sqlite(url: URL, create: bool) -> Engine:
    path = Path(url.database or "").expanduser().absolute()
    if not path.exists():
        if not create:
            raise AskwellError("there is no such database.", "Name the server's database with --db.", path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
    engine = create_engine(
        url.set(database=str(path)),
        hide_parameters=True,
        paramstyle="named",
        connect_args={"timeout": WAIT_SECONDS, "isolation_level": None},
    )

    @event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: object) -> None:
        for setting in SQLITE_SETTINGS:
            connection.execute(f"PRAGMA {setting}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # SQLite has no row locks, so a writer locks the whole file before it reads.
        if not (connection.get_execution_options().get("reading") or _driver(connection).in_transaction):
            connection.exec_driver_sql("BEGIN IMMEDIATE")

    return engine


def _driver(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)


def _at_once(connection: Connection, statement: str) -> list[Any] | None:
    """The rows of a statement to SQLite, or None if it fails or would wait for a lock."""
    driver = _driver(connection)
    driver.execute("PRAGMA busy_timeout = 0")
    try:
        return driver.execute(statement).fetchall()
    except sqlite3.Error:
        return None
    finally:
        driver.execute(f"PRAGMA busy_timeout = {WAIT_SECONDS * 1000}")


def _postgresql(url: URL) -> Engine:
    require("psycopg", "postgres")
    # Without these, a machine that vanished would keep its locks, and its peers waiting, for hours.
    waits = {"connect_timeout": WAIT_SECONDS, "tcp_user_timeout": WAIT_SECONDS * 1000}
    engine = create_engine(
        url.set(drivername="postgresql+psycopg"),
        hide_parameters=True,
        connect_args={name: value for name, value in waits.items() if name not in url.query},
    )

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, _: object) -> None:
        connection.execute(f"SET lock_timeout = '{WAIT_SECONDS}s'")
        connection.execute("SET idle_in_transaction_session_timeout = '60s'")
        connection.commit()

    return engine
