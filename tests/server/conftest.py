import pytest
from databases import database, postgresql  # noqa: F401
from servers import BOOKING, serving

import askwell
from askwell.server.app import create_app


@pytest.fixture(scope="session")
def task_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("task") / "booking.yaml"
    path.write_text(BOOKING)
    return path


@pytest.fixture(scope="session")
def agent(task_file):
    return askwell.load(task_file, strategy="handcrafted")


@pytest.fixture
def client(agent, database, webhook):  # noqa: F811
    """A server on each kind of database."""
    with serving(create_app(agent, database, webhook=webhook.url)) as client:
        yield client


@pytest.fixture(scope="module")
def shared(agent, tmp_path_factory):
    """One server, for tests in which the database plays no part."""
    with serving(create_app(agent, tmp_path_factory.mktemp("db") / "calls.db")) as client:
        yield client
