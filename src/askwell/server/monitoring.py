"""/health and /metrics."""

import asyncio
import os
import time
from collections.abc import Iterator

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from askwell.runtime.storage import history
from askwell.runtime.storage.database import Database
from askwell.server.routes import conversations_of

BUCKETS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 3.5, 10)

router = APIRouter(tags=["monitoring"])


class Metrics(Collector):
    def __init__(self, database: Database) -> None:
        self._database = database
        self.registry = CollectorRegistry()
        self.requests = Histogram(
            "askwell_request_seconds", "Time to answer.", ["route", "status"], buckets=BUCKETS, registry=None
        )
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
            MultiProcessCollector(self.registry)
        else:
            self.registry.register(self.requests)
        self.registry.register(self)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        """From the database, so they count for all workers and outlast restarts."""
        open_calls, by_status = history.counts(self._database)
        yield GaugeMetricFamily("askwell_open_conversations", "Calls that have not ended.", open_calls)
        commits = GaugeMetricFamily("askwell_commits", "Commits, by what became of them.", labels=["status"])
        for status, count in by_status.items():
            commits.add_metric([status], count)
        yield commits


class Timing:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self.app, self.metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        began, status = time.perf_counter(), 500

        async def noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self.app(scope, receive, noting_status)
        finally:
            route = getattr(scope.get("route"), "path", "other")
            self.metrics.requests.labels(route, status).observe(time.perf_counter() - began)


@router.get("/health")
async def health(request: Request) -> dict[str, str]:
    """200 if the database answers, and 503 if not. It needs no token."""
    await conversations_of(request).store.run(lambda each: each.abandoned(0, 1))
    return {"status": "ok"}


@router.get("/metrics", response_class=Response)
async def metrics(request: Request) -> Response:
    """In Prometheus's text format."""
    text = await asyncio.to_thread(generate_latest, request.app.state.metrics.registry)
    return Response(text, media_type=CONTENT_TYPE_LATEST)
