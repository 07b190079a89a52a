"""The shapes of requests and replies, and how a request's body is read."""

import json
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic_core import from_json

from askwell.errors import AskwellError, suggest
from askwell.runtime.storage.records import Json
from askwell.server.refusals import Refusal

Label = Annotated[str, Field(max_length=200)]


class Start(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"timezone": "Europe/Lisbon"}]})

    values: Json | None = Field(None, description="Known beforehand, as {goal: {slot: value}}.")
    now: str | None = Field(None, description="The caller's clock, as 2027-03-12T18:30.")
    timezone: str | None = Field(None, max_length=100, description="The caller's, as Europe/Lisbon.")
    rows: dict[str, list[Json]] | list[Json] | None = Field(
        None, description="Tables for this call, by goal."
    )
    agent: str | None = Field(None, description="Which, if the server has several.")
    labels: dict[Label, Label | int | bool] | None = Field(
        None, max_length=32, description="Your own, exported with the log."
    )


class Turn(BaseModel):
    """One of text, nbest, acts and dtmf."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": "cheap thai food", "confidence": 0.6}]}
    )

    text: str | None = None
    confidence: float | None = Field(None, ge=0, le=1)
    nbest: list[Json] | None = Field(None, description="Entries with text or acts, and a confidence.")
    acts: list[Json] | None = None
    dtmf: str | None = None
    interrupted: bool = Field(False, description="The last prompt was cut off, so it was not heard.")


class Reply(BaseModel):
    id: str
    text: str
    acts: list[Json] = Field(description="Until the end, the last is the question.")
    values: dict[str, Json] = Field(description="The best guess for each slot, by goal.")
    outcome: Literal["done", "handoff", "cancelled", "hangup"] | None
    why: Json = Field(description="The subtask, the beliefs, and the allowed actions with their costs.")
    expects_digits: bool


class History(Reply):
    turns: list[Json] = Field(description="The caller's turns so far, with private values masked.")


class Problem(BaseModel):
    error: str = Field(description="The cause, and on a second line the fix.")


TURN_FIELDS = tuple(Turn.model_fields)
_sorted_json = json.JSONEncoder(sort_keys=True, allow_nan=False).encode


def read_json(body: bytes) -> Json:
    """Whatever the Content-Type, since `curl -d` calls everything a form."""
    try:
        content = from_json(body.removeprefix(b"\xef\xbb\xbf").strip() or b"{}", allow_inf_nan=False)
    except ValueError as error:
        raise Refusal(400, f"the body is not JSON: {error}.") from None
    if not isinstance(content, dict):
        raise AskwellError("the body must be a JSON object.", "Put it in { }.")
    return content


def read_turn(body: bytes) -> Json:
    """What the fields hold is checked by the conversation, as it is for every other host."""
    turn = {field: part for field, part in read_json(body).items() if part is not None}
    if "audio" in turn:
        raise AskwellError("the server opens no files.", "Upload the recording to /conversations/{id}/audio.")
    for field in turn:
        if field not in TURN_FIELDS:
            raise AskwellError(f"a turn has no field {field[:100]}.", suggest(field[:100], TURN_FIELDS))
    if not isinstance(turn.get("interrupted", False), bool):
        raise AskwellError("interrupted must be true or false.")
    return turn


def canonical(content: Json) -> bytes:
    try:
        return _sorted_json(content).encode()
    except ValueError:
        raise AskwellError("the body has a number that is too large.") from None


def documented(schema: Json, media: str = "application/json", **query: Json) -> dict[str, Any]:
    """The OpenAPI description of a POST that reads its own body."""
    key = {"name": "Idempotency-Key", "in": "header", "schema": {"type": "string"}}
    key["description"] = "Sent again with the same key, a request changes nothing and gets the same reply."
    parameters = [{"name": name, "in": "query", "schema": each} for name, each in query.items()]
    return {"requestBody": {"content": {media: {"schema": schema}}}, "parameters": [key, *parameters]}
