"""The short way for `POST /api/scores`: all the requests that wait are one command, on one thread.

It takes only what is plainly right. Any other request goes the ordinary way, which also words what is wrong with it.
"""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from time import perf_counter

import msgspec
from fastapi import Request, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from season import League, Refusal, Scored, ScoreInput
from season.api.doors import access
from season.web import limits, threads
from season.web.api.scores import routes
from season.web.encoding import flat_to_json
from season.web.metrics import Metrics
from season.web.problems import Denied
from season.web.rate import RateLimit
from season.web.routing import STAFF

logger = logging.getLogger("season.web")
_HEADERS = [(b"content-type", b"application/json"), (b"x-content-type-options", b"nosniff")]
_ROUTE = {"method": "POST", "route": routes.routes[0]}


class _Line(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    score: int | float
    club: str | None = None
    player: str | None = None
    key: str | None = None
    at: str | None = None
    member: str | None = None
    region: str | None = None


class _Batch(msgspec.Struct, forbid_unknown_fields=True):
    items: list[_Line]


_line, _batch = msgspec.json.Decoder(_Line).decode, msgspec.json.Decoder(_Batch).decode


@dataclass(slots=True)
class _Waiting:
    key: bytes
    lines: list[_Line]
    answers: "asyncio.Future[list[Scored] | Exception | None]"


class ScoreLane:
    def __init__(
        self,
        app: ASGIApp,
        league: League,
        rate: RateLimit,
        metrics: Metrics,
        refuse: Callable[[Request, Exception], Response],
    ) -> None:
        self._app, self._league, self._rate, self._metrics, self._refuse = app, league, rate, metrics, refuse
        # By `Authorization` header. Each is looked up again before every command.
        self._actors: dict[bytes, str] = {}
        self._queues: dict[asyncio.AbstractEventLoop, list[_Waiting]] = {}
        self._workers: set[asyncio.Task[None]] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("path") != "/api/scores" or scope.get("method") != "POST" or scope["query_string"]:
            return await self._app(scope, receive, send)
        began, headers = perf_counter(), dict(reversed(scope["headers"]))
        key, size = headers.get(b"authorization", b""), headers.get(b"content-length", b"")
        plain = (
            headers.get(b"content-type", b"").startswith(b"application/json")
            and b"idempotency-key" not in headers
        )
        if not (plain and size.isdigit() and int(size) <= limits.JSON_BYTES and await self._admits(key)):
            return await self._app(scope, receive, send)
        parts = [await receive()]
        while parts[-1].get("more_body"):
            parts.append(await receive())
        answer = await self._answer(key, b"".join(part.get("body", b"") for part in parts))
        if answer is None:
            return await self._app(scope, _again(parts, receive), send)
        if isinstance(answer, Exception):
            response = self._refuse(Request(scope), answer)
            self._metrics.answered(_ROUTE, response.status_code, perf_counter() - began)
            return await response(scope, receive, send)
        self._metrics.answered(_ROUTE, 200, perf_counter() - began)
        length = (b"content-length", b"%d" % len(answer))
        await send({"type": "http.response.start", "status": 200, "headers": [*_HEADERS, length]})
        return await send({"type": "http.response.body", "body": answer})

    async def _admits(self, key: bytes) -> bool:
        try:
            return key in self._actors or bool(await threads.ADMITTING.run(self._actor, key))
        except Refusal:
            return False

    def _actor(self, key: bytes) -> str | None:
        scheme, _, value = key.decode("latin-1").partition(" ")
        caller = access.find_caller(self._league, value) if scheme == "Bearer" else None
        if caller is None or caller.role not in STAFF["x-roles"]:
            self._actors.pop(key, None)
            return None
        self._actors[key] = caller.actor
        return caller.actor

    async def _answer(self, key: bytes, body: bytes) -> bytes | Exception | None:
        """None if nothing was changed, and the ordinary way is to say why."""
        many = b'"items"' in body
        try:
            lines = _batch(body).items if many else [_line(body)]
            self._rate.charge(self._actors[key], limits.STAFF_FACTOR)
        except (ValueError, RecursionError, KeyError, msgspec.MsgspecError, Denied):
            return None
        if len(lines) > limits.SCORES:
            return None
        loop = asyncio.get_running_loop()
        if loop not in self._queues:
            self._queues[loop] = []
            self._workers.add(worker := loop.create_task(self._work(loop)))
            worker.add_done_callback(self._workers.discard)
        self._queues[loop].append(waiting := _Waiting(key, lines, loop.create_future()))
        answers = await waiting.answers
        if not isinstance(answers, list):
            return answers
        if many:
            return flat_to_json({"items": answers, "cursor": None})
        return None if answers[0].code else flat_to_json(answers[0])

    async def _work(self, loop: asyncio.AbstractEventLoop) -> None:
        queue = self._queues[loop]
        try:
            while queue:
                group, rest, size = list[_Waiting](), list[_Waiting](), 0
                for one in queue:
                    joins = one.key == queue[0].key and size < limits.SCORES
                    (group if joins else rest).append(one)
                    size += len(one.lines) * joins
                queue[:] = rest
                found = await threads.WRITING.run(self._submit, group)
                for one, answers in zip(group, found, strict=True):
                    if not one.answers.done():
                        one.answers.set_result(answers)
                # Those who were answered are on their way back; without a pause the first would commit alone.
                seen, expected = -1, len(queue) + len(group)
                while len(group) > 1 and seen < len(queue) < expected:
                    seen = len(queue)
                    await asyncio.sleep(0.001)
        finally:
            del self._queues[loop]

    def _submit(self, group: list[_Waiting]) -> list[list[Scored] | Exception | None]:
        rows = (
            ScoreInput(s.player if s.club is None else s.club, s.score, s.key, s.at, s.member, s.region)
            for one in group
            for s in one.lines
        )
        try:
            if (actor := self._actor(group[0].key)) is None:
                return [None] * len(group)
            answers = iter(self._league.acting(actor=actor).submit_scores(rows))
        except Exception as error:
            if not isinstance(error, Refusal):
                logger.exception("scores failed")
            return [error] * len(group)
        return [list(islice(answers, len(one.lines))) for one in group]


def _again(parts: list[Message], receive: Receive) -> Receive:
    async def again() -> Message:
        return parts.pop(0) if parts else await receive()

    return again
