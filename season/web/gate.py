"""What every request passes first: who sends it, how often, and how much."""

from base64 import b64decode
from collections.abc import Callable
from ipaddress import ip_address, ip_network
from time import perf_counter
from urllib.parse import unquote_to_bytes

from fastapi import Response
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from season import Refusal
from season.text.plain import size_in_words
from season.web import limits
from season.web.lookout import glance_for
from season.web.metrics import Metrics
from season.web.problems import Denied, overloaded
from season.web.rate import RateLimit

# Routing happens after %2F is decoded, so a slash in an id travels as a character that no id may hold.
SLASH = "\x1f"


class Gate:
    """Leaves `caller`, `key`, `sender`, `staff` and `body_limit` in `request.state`. A route may lower the last."""

    def __init__(
        self,
        app: ASGIApp,
        rate: RateLimit,
        metrics: Metrics,
        refuse: Callable[[HTTPConnection, Exception], Response],
    ) -> None:
        self._app, self._rate, self._metrics, self._refuse = app, rate, metrics, refuse
        self._held = {True: 0, False: 0}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        began, scope = perf_counter(), _for_routing(scope)
        request = HTTPConnection(scope)

        async def answer(message: Message) -> None:
            if message["type"] == "http.response.start":
                if not any(name == b"x-content-type-options" for name, _ in message["headers"]):
                    message["headers"] = [*message["headers"], (b"x-content-type-options", b"nosniff")]
                self._metrics.answered(scope, message["status"], perf_counter() - began)
            await send(message)

        try:
            await self._admit(request)
        except (Denied, Refusal) as error:
            return await self._refuse(request, error)(scope, receive, answer)
        if scope["type"] == "websocket":
            return await self._app(scope, receive, send)
        body = _Body(request, receive, self._held)
        try:
            return await self._app(scope, body.receive, answer)
        except Exception:
            # Its answer is sent from further out.
            self._metrics.answered(scope, 500, perf_counter() - began)
            raise
        finally:
            body.let_go()

    async def _admit(self, request: HTTPConnection) -> None:
        state, key = request.state, _key(request)
        state.key, state.caller, state.body_limit = key, None, limits.FILE_BYTES
        if key is not None:
            state.caller = (await glance_for(request)).callers.get(key)
        state.sender = state.caller.actor if state.caller else _address(request)
        state.staff = staff = state.caller is not None and state.caller.role != "club"
        # The open pages of a hall full of phones must not use up what its address may ask.
        account = f"{state.sender} live" if "x-seen" in request.headers else state.sender
        self._rate.charge(account, limits.STAFF_FACTOR if staff else 1)


def _for_routing(scope: Scope) -> Scope:
    raw = scope.get("raw_path") or b""
    if raw.startswith(b"/api/") and b"%2f" in raw.lower():
        parts = (unquote_to_bytes(part).decode(errors="replace") for part in raw.split(b"/"))
        scope = {**scope, "path": "/".join(part.replace("/", SLASH) for part in parts)}
    if scope.get("method") == "HEAD" and not is_stream(scope["path"]):
        # The server leaves the body out, since its own scope still says HEAD.
        scope = {**scope, "method": "GET"}
    return scope


def is_stream(path: str) -> bool:
    return path == "/api/events" or path.endswith("/live")


def _key(request: HTTPConnection) -> str | None:
    scheme, _, value = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return value.strip()
    # Calendar programs can only send a password. Browsers resend one unasked, so it opens nothing else.
    if scheme.lower() == "basic" and request.scope["path"] == "/calendar.ics":
        try:
            return b64decode(value).decode().partition(":")[2]
        except ValueError:
            return ""
    # A browser can give a WebSocket no header but this one.
    offered = request.scope.get("subprotocols", ())
    return next((name.removeprefix("key.") for name in offered if name.startswith("key.")), None)


def _address(request: HTTPConnection) -> str:
    host = request.client.host if request.client else ""
    if ":" not in host:
        return host
    try:
        # One subscriber has a whole /64.
        return str(getattr(ip_address(host), "ipv4_mapped", None) or ip_network(f"{host}/64", strict=False))
    except ValueError:
        return host


class _Body:
    """Held to its own limit, and with all the others under way to theirs. `held` counts staff's bytes apart."""

    def __init__(self, request: HTTPConnection, receive: Receive, held: dict[bool, int]) -> None:
        self._request, self._receive, self._held, self._received = request, receive, held, 0
        self._staff: bool = request.state.staff

    async def receive(self) -> Message:
        self._check(int(self._request.headers.get("content-length", 0)))
        message = await self._receive()
        if size := len(message.get("body", b"")):
            self._received += size
            self._held[self._staff] += size
            self._check(self._received)
            if self._held[self._staff] > limits.BODIES_BYTES:
                raise overloaded()
        return message

    def let_go(self) -> None:
        self._held[self._staff] -= self._received

    def _check(self, size: int) -> None:
        if size > (limit := self._request.state.body_limit):
            detail = f"the body is larger than the limit of {size_in_words(limit)}; send it in parts"
            raise Denied(413, "body-too-large", detail)
