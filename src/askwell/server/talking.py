"""Recordings in, and replies aloud."""

import asyncio
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, Query, Request, Response

from askwell.errors import AskwellError
from askwell.runtime import plain
from askwell.runtime.agent import Agent
from askwell.runtime.storage.records import Json
from askwell.server import bodies
from askwell.server.refusals import Refusal
from askwell.server.routes import as_response, checked, conversations_of, receipt_of

if TYPE_CHECKING:
    from askwell.speech.voice import Voice

MAX_WAITING = 16
SENTENCE_END = re.compile(r"(?<=\w{3}[.?!])\s+(?=[A-Z])|(?<=[?!])\s+")  # not after "St." or "p.m."

router = APIRouter(prefix="/conversations", tags=["speech"])


class Speech:
    """Runs the models one job at a time, since each job uses every core."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "askwell-speech")
        self._waiting = 0

    async def run[T](self, work: Callable[[], T]) -> T:
        if self._waiting >= MAX_WAITING:
            raise Refusal(503, f"{MAX_WAITING} recordings or replies are already waiting.", "Send it again.")
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        finally:
            self._waiting -= 1


@cache
def installed() -> bool:
    return all(map(find_spec, ("faster_whisper", "piper_tts")))


def warm(agent: Agent) -> None:
    agent.recogniser.warm()
    _voice().wav("Hello.")


@router.post(
    "/{id}/audio",
    response_model=bodies.Reply,
    openapi_extra=bodies.documented({"type": "string", "format": "binary"}, "audio/*"),
)
async def take_recording(id: str, request: Request, interrupted: bool = False) -> Response:
    """A spoken turn. The body is the recording itself, and the reply also has what was `heard`."""
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise Refusal(415, "the body must be the recording itself.", "With curl, use --data-binary @FILE.")
    recording, conversations = await request.body(), conversations_of(request)
    _, agent, call = await conversations.read(checked(id))

    def listen() -> Json:
        _loading(lambda: agent.recogniser.warm())
        return call.listen(recording)

    turn = await request.app.state.speech.run(listen)
    reply = await conversations.turn(
        id, turn | {"interrupted": interrupted}, receipt=receipt_of(request, recording)
    )
    confidence = turn["nbest"][0]["confidence"] if turn.get("nbest") else None
    return as_response(plain.load(reply) | {"heard": {"text": turn["words"], "confidence": confidence}})


@router.get("/{id}/voice", response_class=Response, responses={200: {"content": {"audio/wav": {}}}})
async def last_reply_aloud(
    id: str, request: Request, sentence: Annotated[int | None, Query(ge=0)] = None
) -> Response:
    """As WAV. One `sentence` at a time, from 0, starts the sound sooner; after the last comes 204."""
    text = await conversations_of(request).last_words(checked(id))
    if sentence is not None:
        text = "".join(SENTENCE_END.split(text)[sentence : sentence + 1])
    if not text:
        return Response(status_code=204)
    return Response(
        await request.app.state.speech.run(lambda: _loading(_voice).wav(text)), media_type="audio/wav"
    )


@cache
def _voice() -> Voice:
    from askwell.speech.voice import Voice

    return Voice()


def _loading[T](load: Callable[[], T]) -> T:
    """A missing extra or model is the server's lack, not a fault in the request."""
    try:
        return load()
    except AskwellError as error:
        raise Refusal(501, error.cause, error.fix) from None
