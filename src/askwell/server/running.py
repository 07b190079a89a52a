"""Listens on an address, with one worker or several."""

import gc
import os
import re
import socket
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from askwell.errors import AskwellError
from askwell.runtime import commits
from askwell.runtime.agent import Agent
from askwell.runtime.storage.records import StoredAgent
from askwell.server import agents, talking
from askwell.server.app import create_app
from askwell.server.guard import is_loopback

BACKLOG = 2048
YOUNG_OBJECTS = 6000  # more than requests under way hold, which a collection would search in vain
TAKING_TURNS = 0.001  # seconds for which the event loop may keep the database's thread waiting
KEEP_ALIVE = 75  # seconds: longer than a caller's pause, and than most proxies wait


def listen(host: str, port: int, token: str | None) -> socket.socket:
    """Take the address first, so that a mistake shows before any learning."""
    if token and not re.fullmatch("[!-~]+", token):
        raise AskwellError("the token has a character that a header cannot carry.", "Use letters and digits.")
    if not token and not is_loopback(host):
        raise AskwellError(
            f"other machines could reach {host}, so it needs a token.",
            "Set ASKWELL_TOKEN to a long random string, which clients send as Authorization: Bearer TOKEN.",
        )
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host.strip("[]"), port), family=family, backlog=BACKLOG)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise AskwellError(
            f"cannot listen on {host}:{port}: {cause}.", "Choose another --port or --host."
        ) from None


def run(app: FastAPI | Callable[[], FastAPI], listener: socket.socket, workers: int = 1) -> None:
    """Serve until interrupted. Each of several workers calls `app`, which must be picklable, for its own."""
    host, port = listener.getsockname()[:2]
    print(f"Listening on http://{f'[{host}]' if ':' in host else host}:{port}", file=sys.stderr, flush=True)
    config = uvicorn.Config(
        app,
        factory=not isinstance(app, FastAPI),
        workers=workers,
        log_level="warning",
        access_log=False,
        server_header=False,
        ws="none",
        lifespan="on",
        backlog=BACKLOG,
        timeout_keep_alive=KEEP_ALIVE,
        timeout_graceful_shutdown=10,
    )
    if workers == 1:
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
        return
    with tempfile.TemporaryDirectory(prefix="askwell-metrics-") as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        Multiprocess(config, [listener]).run()


def serve(
    agent: Agent, db: str | Path, listener: socket.socket, workers: int, speech: bool, **options: Any
) -> None:
    """`options` are those of `create_app`. With `speech`, the models load now rather than on first use."""
    if workers == 1:
        helper = (os.process_cpu_count() or 1) > 1
        return run(_prepare(agent, db, speech, options | {"helper": helper}), listener)
    # Whatever would stop every worker is reported once, here.
    _prepare(agent, db, speech, options).state.conversations.store.database.close()
    run(partial(_prepare, agents.snapshot(agent), db, speech, options), listener, workers)


def _prepare(agent: Agent | StoredAgent, db: str | Path, speech: bool, options: dict[str, Any]) -> FastAPI:
    agent = agents.restore(agent) if isinstance(agent, StoredAgent) else agent
    app = create_app(agent, db, **options)
    agents.warm(agent)
    commits.warm()
    if speech:
        talking.warm(agent)
    # A full collection over all that has been imported would stall every call for a tenth of a second.
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)
    sys.setswitchinterval(TAKING_TURNS)
    return app
