"""Decides who may ask, how often and how much, before any route sees the request."""

import hmac
import ipaddress
import time
from functools import lru_cache

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from askwell.server.limits import MAX_AUDIO, MAX_BODY
from askwell.server.refusals import Refusal, answer

type Headers = dict[str, str]  # the first of each name

MAX_CLIENTS = 100_000

# What a browser must fetch before it can ask for the token. None of it tells of the task or its callers.
OPEN_PATHS = frozenset({"/", "/health", "/docs", "/openapi.json"})
OPEN_FOLDER = "/page/"

POLICY = b"default-src 'self'; img-src 'self' data:; media-src blob:; frame-ancestors 'none'; base-uri 'none'"
DOCS_POLICY = POLICY + b"; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"
HEADERS = [(b"x-content-type-options", b"nosniff"), (b"cache-control", b"no-store")]


class Guard:
    def __init__(self, app: ASGIApp, token: str | None, rate: float) -> None:
        self.app, self.token, self.rate = app, token, rate
        self._allowances: dict[str, tuple[float, float]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        path = scope["path"].removeprefix(scope.get("root_path", ""))
        client = scope["client"][0] if scope.get("client") else ""
        headers = {name.decode("latin-1"): text.decode("latin-1") for name, text in scope["headers"][::-1]}
        is_open = path in OPEN_PATHS or path.startswith(OPEN_FOLDER)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = b"content-security-policy", DOCS_POLICY if path == "/docs" else POLICY
                message["headers"] = [*message.get("headers", ()), *HEADERS, policy]
            await send(message)

        try:
            _check_site(headers, is_open)
            if not self.token:
                _check_local(headers, client)
            self._check_rate(client)
            if self.token and not is_open:
                _check_token(headers, self.token)
            receive = _limited(receive, headers, MAX_AUDIO if path.endswith("/audio") else MAX_BODY)
        except Refusal as refusal:
            return await answer(refusal)(scope, receive, send_with_headers)
        await self.app(scope, receive, send_with_headers)

    def _check_rate(self, client: str) -> None:
        now, burst = time.monotonic(), 2 * self.rate
        allowance, then = self._allowances.get(client, (burst, now))
        allowance = min(burst, allowance + (now - then) * self.rate)
        if allowance < 1:
            cause = f"more than {self.rate:g} requests a second came from this address."
            raise Refusal(429, cause, "Send fewer, or raise --rate.")
        if len(self._allowances) >= MAX_CLIENTS:
            self._allowances.clear()
        self._allowances[client] = allowance - 1, now


@lru_cache(1024)
def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return host.lower() == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def _check_site(headers: Headers, is_open: bool) -> None:
    origin, site = headers.get("origin"), headers.get("sec-fetch-site")
    if origin is not None:
        # A proxy may change Host, so the browser's own verdict comes first.
        foreign = (
            site != "same-origin" and origin.partition("://")[2].lower() != headers.get("host", "\n").lower()
        )
    else:
        # Images and links carry no Origin. A link to the page itself is welcome.
        foreign = not is_open and site in ("cross-site", "same-site")
    if foreign:
        raise Refusal(403, "requests from another site's pages are refused.", "Call from your own server.")


def _check_local(headers: Headers, client: str) -> None:
    """A site can point its own name at 127.0.0.1, and so pass as the same origin; its Host gives it away."""
    host = headers.get("host", "")
    name = host if host.endswith("]") else host.rsplit(":", 1)[0]
    if not is_loopback(name) or (client and not is_loopback(client)):
        cause = "this server has no token, so it answers only on this machine, as localhost or 127.0.0.1."
        raise Refusal(403, cause, "To reach it otherwise, start it with ASKWELL_TOKEN set.")


def _check_token(headers: Headers, token: str) -> None:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not hmac.compare_digest(given.strip().encode(), token.encode()):
        raise Refusal(401, "the token is missing or wrong.", "Send the header Authorization: Bearer TOKEN.")


def _limited(receive: Receive, headers: Headers, limit: int) -> Receive:
    def check(size: int) -> None:
        if size > limit:
            raise Refusal(413, f"the request's body is larger than the limit of {limit // 10**6} MB.")

    check(int(headers.get("content-length", 0)))
    received = 0

    async def counting() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        check(received)
        return message

    return counting
