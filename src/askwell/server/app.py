"""Puts the server together."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path

from askwell.errors import AskwellError
from askwell.server.extra import require_server

require_server()

# ruff: noqa: E402
from fastapi import APIRouter, FastAPI, Request
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline

from askwell.runtime.agent import Agent
from askwell.runtime.storage.database import Database
from askwell.runtime.storage.records import Json
from askwell.runtime.storage.store import Store
from askwell.server import bodies, monitoring, routes, talking
from askwell.server.agents import Agents
from askwell.server.conversations import Conversations
from askwell.server.guard import OPEN_FOLDER, Guard
from askwell.server.ledger import Ledger
from askwell.server.limits import IDLE, RATE
from askwell.server.refusals import explain_errors

PAGE = Path(__file__).parent / "page"


def create_app(
    agent: Agent | Mapping[str, Agent],
    db: str | Path,
    *,
    token: str | None = None,
    webhook: str | bool = True,
    rate: float = RATE,
    idle: float = IDLE,
    keep: float | None = None,
    today: date | None = None,
    routers: Iterable[APIRouter] = (),
    page: Path = PAGE / "index.html",
    helper: bool = False,
) -> FastAPI:
    """The ASGI app for an agent, or for several by name.

    Commits go to the agent's `commit` function if it has one. Otherwise `webhook` decides: True for the
    task's own webhooks, a URL for all its commits, or False for none. `routers` come first, behind the
    same guard, and reach the calls through `routes.conversations_of(request)`. `page` is served at /.
    With `keep`, calls that have ended are deleted so many days after they began.
    With `helper`, a server that gets busy starts a second process to work replies out.
    """
    if isinstance(webhook, str) and not re.match("https?://[^/ ]", webhook, re.IGNORECASE):
        raise AskwellError("the webhook is not a URL.", "Begin it with http:// or https://.")
    if keep is not None and not keep >= 1:
        raise AskwellError("keep must be a day or more.", "Leave it out to keep every call.")
    agents = Agents(agent if isinstance(agent, Mapping) else {"default": agent})
    database = Database(db)
    store = Store(database, slow_jobs=agents.slow)
    conversations = Conversations(agents, store, Ledger(agents, idle, webhook), today, helper, keep)
    app = FastAPIOffline(
        title="askwell",
        version="1",
        summary=agents.named()[1].task.name,
        redoc_url=None,
        static_url=f"{OPEN_FOLDER}docs",
        lifespan=lambda _: conversations.running(),
        responses={"4XX": {"model": bodies.Problem, "description": "Refused; nothing has changed."}},
    )
    app.state.conversations, app.state.speech = conversations, talking.Speech()
    app.state.metrics = monitoring.Metrics(database)
    for router in (*routers, routes.router, talking.router, monitoring.router, _page(page)):
        app.include_router(router)
    app.mount(OPEN_FOLDER.rstrip("/"), StaticFiles(directory=PAGE))
    explain_errors(app)
    app.add_middleware(Guard, token=token, rate=rate)
    app.add_middleware(monitoring.Timing, metrics=app.state.metrics)
    if token:
        bearer = {"token": {"type": "http", "scheme": "bearer"}}
        app.openapi().update(security=[{"token": []}])
        app.openapi()["components"]["securitySchemes"] = bearer
    return app


def _page(file: Path) -> APIRouter:
    router = APIRouter(tags=["page"])

    @router.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(file)

    @router.get("/agent")
    async def describe_agent(request: Request) -> Json:
        """The task's name, the strategy that new calls get, and whether the server can hear and speak."""
        _, agent = routes.conversations_of(request).agents.named()
        return {"name": agent.task.name, "strategy": agent.strategy.name, "speech": talking.installed()}

    return router
