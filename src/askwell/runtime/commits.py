"""Making a goal's commit, through a webhook or a Python callback, and reading the answer."""

import enum
import json
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, Final, Literal

from askwell.runtime.plain import copied
from askwell.task.model import Row, Value

if TYPE_CHECKING:
    import ssl

    import httpx

PATIENCE = 3.0  # seconds that a caller is kept waiting
LARGEST_ANSWER = 1_000_000  # bytes
_WORTH_RETRYING = (202, 408, 425, 429)
_PLAIN_SUCCESS = (b"", b"ok", b"created", b"success")
_idle_clients: list[httpx.Client] = []

type Callback = Callable[[dict[str, Any]], object]


class Deferred(enum.Enum):
    DEFERRED = "the host makes each commit, and then settles it"


DEFERRED: Final = Deferred.DEFERRED


@dataclass(frozen=True)
class Commit:
    id: str  # the idempotency key: the same however often this commit is tried
    goal: str
    values: dict[str, Value]
    row: Row | None
    # The values and row of each goal finished before it in a sequence: the restaurant that a booking is for.
    earlier: dict[str, dict[str, Any]] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        return {key: copied(part) for key, part in vars(self).items() if part or key != "earlier"}


@dataclass(frozen=True)
class Verdict:
    """`pending` is not known either way, and may be tried again under the same key. The others are final."""

    status: Literal["done", "rejected", "pending", "failed"]
    result: Any = None  # of `done`
    slot: str | None = None  # of `rejected`: the slot to ask for again
    say: str = ""  # of `rejected` or `failed`: words for the caller
    cause: str = ""  # of `pending` or `failed`: words for the operator


def read_answer(answer: object) -> Verdict:
    """What a webhook or callback meant. Nothing that reads as a refusal counts as success."""
    if answer is None or answer is True:
        return Verdict("done")
    if not isinstance(answer, dict):
        return Verdict("failed", cause='the answer is neither {"result": ...} nor {"reject": ...}')
    if (reject := answer.get("reject")) is not None and reject is not False:
        slot, say = (reject.get("slot"), reject.get("say")) if isinstance(reject, dict) else (None, None)
        say = say if isinstance(say, str) else ""
        if isinstance(slot, str):
            return Verdict("rejected", slot=slot, say=say)
        return Verdict("failed", say=say, cause="the commit was rejected with no slot to ask for again")
    status = str(answer.get("status")).lower()
    if status in ("pending", "queued"):
        return Verdict("pending", cause=f"the answer's status is {status}")
    refused = status in ("error", "failed", "failure", "rejected") or False in (
        answer.get("ok"),
        answer.get("success"),
    )
    if refused or answer.get("result") is False or answer.get("error") or answer.get("errors"):
        return Verdict("failed", cause="the answer reports an error")
    return Verdict("done", answer.get("result"))


def call_back(callback: Callback, commit: Commit) -> Verdict:
    """One attempt at a Python callback. It raises TimeoutError to say that the commit is pending."""
    try:
        answer = callback(commit.as_json())
    except TimeoutError:
        return Verdict("pending", cause="the callback timed out")
    except Exception as error:
        # Where it went wrong, but not the message, which may quote a private value.
        place = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"the callback raised {type(error).__name__} at {place.filename}:{place.lineno}"
        return Verdict("failed", cause=cause)
    return read_answer(_decoded(json.dumps(_with_text_keys(answer), default=str)))


def _with_text_keys(answer: object) -> object:
    if isinstance(answer, dict):
        return {str(key): _with_text_keys(item) for key, item in answer.items()}
    return list(map(_with_text_keys, answer)) if isinstance(answer, list | tuple) else answer


def deliver(url: str, commit: Commit, timeout: float = PATIENCE, again: bool = False) -> Verdict:
    """One attempt at a webhook. `again`: it is not the first."""
    import httpx

    deadline, sent, body = time.monotonic() + timeout, json.dumps(commit.as_json()), b""
    headers = {"Idempotency-Key": commit.id, "Content-Type": "application/json"}
    try:
        with (
            _client() as client,
            client.stream("POST", url, content=sent, headers=headers, timeout=timeout) as response,
        ):
            # httpx's time-out is for each read, so an answer that trickles would never reach it.
            for chunk in response.iter_bytes():
                body += chunk
                if time.monotonic() > deadline or len(body) > LARGEST_ANSWER:
                    return Verdict("pending", cause="the webhook's answer was too slow or too long")
    except httpx.InvalidURL, httpx.UnsupportedProtocol:
        return Verdict("failed", cause="the webhook's address is not an http or https URL")
    except httpx.HTTPError as error:
        return Verdict("pending", cause=f"the webhook did not answer ({type(error).__name__})")
    return _read_response(response.status_code, body, again)


def deliver_patiently(url: str, commit: Commit, again: bool = False) -> Verdict:
    """Try a webhook, under one key, for as long as a caller can be kept waiting."""
    deadline, pause = time.monotonic() + PATIENCE, 0.25
    verdict = deliver(url, commit, again=again)
    while verdict.status == "pending" and (left := deadline - time.monotonic() - pause) > pause:
        time.sleep(pause)
        verdict, pause = deliver(url, commit, left, again=True), pause * 2
    return verdict


def warm() -> None:
    """httpx is slow to import and to set up, so that is not left until a caller is waiting."""
    with _client():
        pass


@contextmanager
def _client() -> Iterator[httpx.Client]:
    """One for each request under way. A shared one would poll all its connections twice for each request."""
    import httpx

    try:
        client = _idle_clients.pop()
    except IndexError:
        client = httpx.Client(verify=_certificates())
    try:
        yield client
    finally:
        _idle_clients.append(client)


@cache
def _certificates() -> ssl.SSLContext:
    import httpx

    return httpx.create_ssl_context()


def _read_response(status: int, body: bytes, again: bool) -> Verdict:
    cause = f"the webhook answered with status {status}"
    if status in _WORTH_RETRYING or status >= 500:
        return Verdict("pending", cause=cause)
    try:
        verdict = _read_body(body)
    except ValueError, RecursionError:
        verdict = Verdict("pending", cause="the webhook's answer is not JSON")
    if status < 300 or verdict.status == "rejected":
        return verdict
    # To a retry, a conflict may mean that the first attempt is still under way.
    return Verdict("pending" if again and status == 409 else "failed", say=verdict.say, cause=cause)


def _read_body(body: bytes) -> Verdict:
    if body.strip().strip(b'"').lower() in _PLAIN_SUCCESS:
        return Verdict("done")
    match _decoded(body):
        case [dict() as answer] | (dict() | bool() | None as answer):
            return read_answer(answer)
    return Verdict("pending", cause="the webhook's answer is not an object")


def _decoded(text: str | bytes) -> object:
    # NaN is not JSON, and would stop the reply that holds it from being sent.
    return json.loads(text, parse_constant=lambda _: None)
