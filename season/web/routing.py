"""What the API's routes share: roles, threads, JSON and ETags. A route is a plain function that calls the league."""

import re
from collections.abc import Callable, Coroutine
from functools import cached_property
from hashlib import sha256
from typing import Annotated, Any, get_args

from fastapi import APIRouter, Depends, Header, Query, Request, Response
from pydantic import AfterValidator, BaseModel, ConfigDict
from starlette.requests import HTTPConnection

from season import League
from season.api.doors import sessions
from season.api.doors.access import Caller, Role
from season.web import limits, threads
from season.web.gate import SLASH
from season.web.lookout import glance_for
from season.web.problems import Denied
from season.web.shortcut import QuickRoute, Shortcut, Supplier
from season.web.threads import Work
from season.web.writes import Writes

# Who may call a route. Passed as `openapi_extra`, so the description and the check cannot differ.
ADMIN: dict[str, Any] = {"x-roles": ["admin"]}
STAFF: dict[str, Any] = {"x-roles": ["admin", "game"]}
ANY_KEY: dict[str, Any] = {"x-roles": [*get_args(Role)]}
READERS: dict[str, Any] = {"x-roles": [*get_args(Role), "public"]}
EVERYONE: dict[str, Any] = {"x-roles": [*get_args(Role), "anyone"]}
RETRY_KEY = r"^[!-~]{1,128}$"
_is_retry_key = re.compile(RETRY_KEY).fullmatch


class Body(BaseModel):
    """A misspelt field is refused, and so is "3" for 3."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, use_attribute_docstrings=True)


class Route(QuickRoute):
    """Reading is for `READERS` and writing for `ADMIN`, unless the route says otherwise."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        reads = set(options["methods"]) == {"GET"}
        options["openapi_extra"] = (READERS if reads else ADMIN) | (options.get("openapi_extra") or {})
        self._roles: list[str] = options["openapi_extra"]["x-roles"]
        pool = threads.READING if reads else threads.WRITING
        self.work = endpoint if isinstance(endpoint, Work) else Work(endpoint, pool)
        super().__init__(path, self.work.as_endpoint(), **options)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def answer(request: Request) -> Response:
            arguments = await self._shortcut.arguments(request)
            return await (handle(request) if arguments is None else self.endpoint(**arguments))

        async def guarded(request: Request) -> Response:
            # All of this comes before the body is read.
            state = request.app.state
            if request.scope["query_string"]:
                state.parameters.check(self, request.query_params)
            names = request.path_params
            names.update({name: value.replace(SLASH, "/") for name, value in names.items()})
            await self._admit(request)
            if request.method != "GET":
                return await answer(request)

            async def read() -> Response:
                return _tagged(await state.queues.in_turn(request, self.work, lambda: answer(request)))

            if self.work.kept:
                version = (await glance_for(request)).tables
                return _unless_known(request, await state.kept.answer(request, version, read))
            return _unless_known(request, await read())

        return guarded

    @cached_property
    def _shortcut(self) -> Shortcut:
        return Shortcut(self, _SUPPLIERS)

    async def _admit(self, request: Request) -> None:
        league, caller = request.app.state.league, request.state.caller
        if "anyone" in self._roles:
            return
        if caller is None:
            await require_reader(request, keyless="public" in self._roles)
            return
        if caller.role not in self._roles:
            needed = " or ".join(self._roles)
            raise Denied(403, "wrong-role", f"this needs the role {needed}, and the key's is {caller.role}")
        if self.body_field:
            request.state.body_limit = limits.CLUB_JSON_BYTES if caller.club else limits.JSON_BYTES
        if caller.club and "public" not in self._roles and "club" in request.path_params:
            if (named := request.path_params["club"]) != caller.club:
                require_own(caller, (await threads.ADMITTING.run(league.club, named)).club)
            request.path_params["club"] = caller.club


async def _may_read(request: HTTPConnection) -> bool:
    """Without a key. A session opens what would be public, and none of its key's other rights."""
    if not (await glance_for(request)).private:
        return True
    # Any site can open a socket with its visitor's cookie, and read what comes.
    token = request.scope["type"] == "http" and request.cookies.get(sessions.COOKIE)
    return bool(token and await threads.ADMITTING.run(sessions.find, request.app.state.league, token))


def router(tag: str) -> APIRouter:
    return APIRouter(tags=[tag], route_class=Route, generate_unique_id_function=lambda route: route.name)


def answering(media_type: str) -> dict[str, Any]:
    """The options of a route whose answer is not JSON."""
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}


async def require_reader(request: HTTPConnection, keyless: bool = True) -> None:
    """`keyless` is whether anyone may, in a league that is not private."""
    if request.state.caller is None:
        scheme = 'Basic realm="calendar"' if request.scope["path"].endswith(".ics") else "Bearer"
        challenge = {"WWW-Authenticate": scheme}
        if request.state.key is not None:
            raise Denied(401, "invalid-key", "that key is unknown, or has been revoked", challenge)
        if not keyless or not await _may_read(request):
            raise Denied(401, "key-needed", "send a key as `Authorization: Bearer KEY`", challenge)


def require_own(caller: Caller, club: str | None) -> None:
    if caller.club not in (None, club):
        raise Denied(403, "wrong-club", f"this key acts for {caller.club} alone")


def _tagged(response: Response) -> Response:
    """The tag is a hash of the answer, since an answer can change with the clock alone."""
    if response.status_code == 200 and hasattr(response, "body"):
        response.headers["etag"] = f'"{sha256(response.body).hexdigest()[:32]}"'
    return response


def _unless_known(request: Request, response: Response) -> Response:
    if (tag := response.headers.get("etag")) is None:
        return response
    known = request.headers.get("if-none-match")
    if known and {tag, "*"} & {one.strip().removeprefix("W/") for one in known.split(",")}:
        response = Response(status_code=304, headers={"etag": tag})
    known_caller = request.state.caller or "cookie" in request.headers
    response.raw_headers.append((b"cache-control", b"private, no-cache" if known_caller else b"no-cache"))
    return response


async def _league(request: Request) -> League:
    league: League = request.app.state.league
    return league


async def _writes(request: Request) -> Writes:
    writes: Writes = request.app.state.writes
    return writes


async def _caller(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


async def _acting(
    request: Request,
    idempotency_key: Annotated[
        str | None,
        Header(
            alias="Idempotency-Key",
            pattern=RETRY_KEY,
            description="A request sent again under its key is not done again, and gets its first answer.",
        ),
    ] = None,
) -> League:
    return _as_caller(request)


def _as_caller(request: Request) -> League:
    key = request.headers.get("idempotency-key")
    if key is not None and not _is_retry_key(key):
        raise ValueError(key)
    return acting_for(request.app.state.league, request.state.caller, key)


def acting_for(league: League, caller: Caller, retry_key: str | None) -> League:
    return league.acting(actor=caller.actor, retry_key=retry_key and f"{caller.name}/{retry_key}")


_SUPPLIERS: dict[Any, Supplier] = {
    _league: lambda request: request.app.state.league,
    _writes: lambda request: request.app.state.writes,
    _caller: lambda request: request.state.caller,
    _acting: _as_caller,
}


def _with_its_plus(moment: str | None) -> str | None:
    """A time that is pasted from an answer into a query arrives with a space for the plus of its offset."""
    return moment and re.sub(r"(:\d\d(?:\.\d{1,9})?) (\d\d:\d\d)$", r"\1+\2", moment)


Reader = Annotated[League, Depends(_league)]
Writer = Annotated[League, Depends(_acting)]
Together = Annotated[Writes, Depends(_writes)]
Who = Annotated[Caller, Depends(_caller)]

Season = Annotated[int | None, Query(ge=1, le=10**9)]
Week = Annotated[int | None, Query(ge=1, le=10**9)]
Island = Annotated[str | None, Query(description="An island's id or name.")]
Club = Annotated[str | None, Query(min_length=1, description="A club's id, or its name if that is unique.")]
Moment = Annotated[
    str | None,
    AfterValidator(_with_its_plus),
    Query(description="ISO 8601. Without an offset it is in the league's zone."),
]
Types = Annotated[
    list[str] | None, Query(description="A type such as `club.registered`, or a family such as `club`.")
]
Follow = Annotated[bool, Query(description="With false, the stream ends once it has caught up.")]
LastEventId = Annotated[int | None, Header(alias="Last-Event-ID", ge=0, le=10**14)]
