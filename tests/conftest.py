import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from webhooks import Webhook

# A shell starts background jobs deaf to Ctrl-C, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    if not os.environ.get("ASKWELL_CORPORA"):
        pytest.skip("set ASKWELL_CORPORA to the folder of public corpora")
    return Path(os.environ["ASKWELL_CORPORA"])


@pytest.fixture(scope="session")
def cli():
    """Runs `askwell` as a user would, and returns the finished process."""

    def run(*arguments, input=None, **options):
        command = [sys.executable, "-m", "askwell", *map(str, arguments)]
        return subprocess.run(command, input=input or "", capture_output=True, text=True, **options)

    return run


@pytest.fixture
def webhook():
    with Webhook() as server:
        yield server
        server.answering.set()
        server.shutdown()
