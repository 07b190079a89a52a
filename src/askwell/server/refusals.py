"""Every error leaves the server in one shape: a status, and {"error": cause and fix}."""

import logging

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from askwell.errors import AskwellError
from askwell.runtime.storage.database import Unavailable

log = logging.getLogger("askwell")
RETRY = {"Retry-After": "1"}
HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: RETRY, 503: RETRY}


class Refusal(HTTPException):
    def __init__(self, status: int, cause: str, fix: str = "") -> None:
        super().__init__(status, f"{cause}\n{fix}".strip(), HEADERS.get(status))


def answer(refusal: HTTPException) -> JSONResponse:
    return JSONResponse({"error": refusal.detail}, refusal.status_code, refusal.headers)


def explain_errors(app: FastAPI) -> None:
    async def explain(request: Request, error: Exception) -> JSONResponse:
        return answer(_as_refusal(error))

    for kind in (HTTPException, AskwellError, RequestValidationError, ValidationError, ClientDisconnect):
        app.add_exception_handler(kind, explain)
    app.add_exception_handler(Exception, explain)  # the traceback still reaches the log


def _as_refusal(error: Exception) -> HTTPException:
    match error:
        case HTTPException():
            return error
        case Unavailable():
            log.error("%s", error)
            return Refusal(503, "the database is busy or out of reach.", "Send the same request again.")
        case AskwellError():
            return Refusal(422, error.cause, error.fix)
        case RequestValidationError() | ValidationError():
            first = error.errors()[0]
            return Refusal(422, f"{'.'.join(map(str, first['loc'])) or 'body'}: {first['msg']}.")
        case ClientDisconnect():
            return Refusal(400, "the request was cut short.")
    return Refusal(500, "the server failed; its log says why.")
