"""The HTTP interface to conversations."""

import re
from functools import lru_cache
from random import Random

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from starlette.types import Receive, Scope, Send

from askwell.errors import AskwellError
from askwell.runtime import plain
from askwell.runtime.storage.records import Json
from askwell.server import bodies
from askwell.server.conversations import Conversations
from askwell.server.garbling import Garbler
from askwell.server.ledger import Receipt
from askwell.server.refusals import Refusal
from askwell.task.acts import check_turn


class Direct(APIRoute):
    """For an endpoint that takes the request and its path's strings, and makes its own response."""

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] not in (self.methods or ()):
            return await super().handle(scope, receive, send)
        response = await self.endpoint(request=Request(scope, receive), **scope["path_params"])
        await response(scope, receive, send)


router = APIRouter(prefix="/conversations", tags=["conversations"], route_class=Direct)
NOISE = {"type": "number", "minimum": 0, "maximum": 1, "description": "Garble the text, to show repairs."}
_garbler = lru_cache(4)(Garbler)


# The busiest route comes first. Routes read their own bodies, so that every host gives the same errors.
@router.post(
    "/{id}/turns",
    response_model=bodies.Reply,
    openapi_extra=bodies.documented(bodies.Turn.model_json_schema(), noise=NOISE),
)
async def take_turn(id: str, request: Request) -> Response:
    """The turn is stored before the reply is sent. A turn that is refused changes nothing."""
    turn = bodies.read_turn(await request.body())
    receipt, conversations = receipt_of(request, bodies.canonical(turn)), conversations_of(request)
    if not (level := _noise(request)):
        return as_response(await conversations.turn(checked(id), turn, receipt=receipt))
    check_turn(turn)
    if "text" not in turn:
        raise AskwellError("noise can be added only to text.", "Leave noise out.")
    garbler = _garbler((await conversations.read(checked(id))).agent.task)
    text, confidence = garbler(turn["text"], level, Random(receipt and receipt.key))
    heard = {"text": text, "confidence": confidence}
    reply = await conversations.turn(id, turn | heard, {"garbled": True}, receipt)
    return as_response(plain.load(reply) | {"heard": heard})


@router.post(
    "", response_model=bodies.Reply, openapi_extra=bodies.documented(bodies.Start.model_json_schema())
)
async def start(request: Request) -> Response:
    """Begin a call. The reply is the opening, and has the conversation's `id`."""
    content = bodies.read_json(await request.body())
    receipt, arguments = receipt_of(request, bodies.canonical(content)), bodies.Start.model_validate(content)
    return as_response(await conversations_of(request).start(receipt=receipt, **dict(arguments)))


@router.get("/{id}", response_model=bodies.History)
async def last_reply(id: str, request: Request) -> Response:
    """The last reply, with the caller's turns so far."""
    return as_response(await conversations_of(request).last(checked(id)))


@router.get("/{id}/replies", response_model=list[bodies.Reply])
async def replies(id: str, request: Request) -> Response:
    """Every reply so far, the opening first, with private values masked."""
    return as_response(await conversations_of(request).replies(checked(id)))


@router.get("/{id}/commits", response_model=list[Json])
async def commits(id: str, request: Request) -> Response:
    """What became of each commit: its `status` is pending, done, rejected or failed."""
    return as_response(await conversations_of(request).commits(checked(id)))


@router.post("/{id}/hangup", response_model=bodies.Reply)
async def hang_up(id: str, request: Request) -> Response:
    """End a call whose caller has gone, and erase its private values. It commits nothing."""
    return as_response(await conversations_of(request).hang_up(checked(id)))


def conversations_of(request: Request) -> Conversations:
    return request.app.state.conversations


def receipt_of(request: Request, body: bytes) -> Receipt | None:
    key = request.headers.get("idempotency-key")
    return Receipt.of(key, body) if key else None


def checked(id: str) -> str:
    """Keeps from the database what it could not hold, such as a NUL."""
    if not re.fullmatch("[0-9a-f]{32}", id):
        raise Refusal(404, "there is no such conversation.", "Use the id from POST /conversations.")
    return id


def as_response(content: object) -> Response:
    """A string is JSON already."""
    return Response(
        content if isinstance(content, str) else plain.dump(content), media_type="application/json"
    )


def _noise(request: Request) -> float:
    try:
        level = float(request.query_params.get("noise", 0)) if request.scope["query_string"] else 0
    except ValueError:
        level = -1
    if not 0 <= level <= 1:
        raise AskwellError("noise must be a number from 0 to 1.")
    return level
