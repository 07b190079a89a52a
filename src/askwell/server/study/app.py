"""The server of a study: the usual one, with the study's page and routes in front."""

import json
from typing import Annotated

from fastapi import APIRouter, FastAPI, Request, Response
from pydantic import BaseModel, Field

from askwell.analysis.study.folder import Folder, Participant
from askwell.runtime.agent import Agent
from askwell.runtime.commits import DEFERRED
from askwell.runtime.storage.records import Json
from askwell.server import bodies, routes, talking
from askwell.server.agents import warm
from askwell.server.app import PAGE, create_app
from askwell.server.limits import RATE
from askwell.server.refusals import Refusal
from askwell.server.study.host import Host

IDLE = 7 * 24 * 3600.0  # seconds for which a participant may come back to a call
_SUFFIXES = {"audio/webm": ".webm", "audio/ogg": ".ogg", "audio/mp4": ".m4a", "audio/wav": ".wav"}

router = APIRouter(tags=["study"])


class Visit(BaseModel):
    secret: str = Field(min_length=16, max_length=200, description="Made up and kept by the browser.")


class Place(Visit):
    place: int = Field(description="Which of their calls, counting from 1.")


class Ratings(Place):
    answers: dict[str, Annotated[int, Field(ge=1, le=5, strict=True)]]


def create_study_app(folder: Folder, token: str | None = None, rate: float = RATE) -> FastAPI:
    """For the study in this folder. Its calls never commit anything."""
    study = folder.study()
    agents = {
        name: Agent(study.task, each.noise, each, commit=DEFERRED) for name, each in study.strategies.items()
    }
    app = create_app(
        agents,
        folder.database,
        token=token,
        webhook=False,
        rate=rate,
        idle=IDLE,
        routers=[router],
        page=PAGE / "study.html",
    )
    app.state.host = Host(study, folder, app.state.conversations)
    for agent in agents.values():
        warm(agent)
    if study.design.setting.spoken:
        for name in agents:
            talking.warm(app.state.conversations.agents.named(name)[1])
    return app


@router.post("/study/state")
async def state(visit: Visit, request: Request) -> Json:
    """Where a participant is in the study."""
    host: Host = request.app.state.host
    if not (person := host.find(visit.secret)):
        return await host.state(None)
    async with host.lock(person):
        return await host.state(person)


@router.post("/study/join")
async def join(visit: Visit, request: Request) -> Json:
    request.app.state.host.enrol(visit.secret)
    return await state(visit, request)


@router.post("/study/call")
async def start_call(visit: Place, request: Request) -> Json:
    host, person = _known(visit, request)
    async with host.lock(person):
        await host.start_call(person, visit.place)
        return await host.state(person)


@router.post("/study/answers")
async def rate(visit: Ratings, request: Request) -> Json:
    host, person = _known(visit, request)
    async with host.lock(person):
        await host.rate(person, visit.place, visit.answers)
        return await host.state(person)


@router.post("/conversations/{id}/turns", include_in_schema=False)
async def take_turn(id: str, request: Request) -> Response:
    host: Host = request.app.state.host
    async with host.lock(person := host.owner(id)):
        reply = json.loads(bytes((await routes.take_turn(id, request)).body))
        # What was typed is the transcript of what was heard, if that was garbled.
        typed = bodies.read_turn(await request.body())["text"].encode() if "heard" in reply else None
        return routes.as_response(await host.note_turn(person, reply, typed, ".txt"))


@router.post("/conversations/{id}/audio", include_in_schema=False)
async def take_recording(id: str, request: Request, interrupted: bool = False) -> Response:
    host: Host = request.app.state.host
    async with host.lock(person := host.owner(id)):
        reply = json.loads(bytes((await talking.take_recording(id, request, interrupted)).body))
        recording = await request.body() if host.design.setting.record else None
        suffix = _SUFFIXES.get(request.headers.get("content-type", "").partition(";")[0], ".audio")
        return routes.as_response(await host.note_turn(person, reply, recording, suffix))


def _known(visit: Visit, request: Request) -> tuple[Host, Participant]:
    host: Host = request.app.state.host
    if not (person := host.find(visit.secret)):
        raise Refusal(404, "you have not joined this study.", "Reload the page.")
    return host, person
