"""What the API's routes share: roles, threads, JSON and ETags. A route is a plain function that calls the league."""

import inspect
from collections.abc import Callable, Coroutine
from hashlib import sha256
from typing import Annotated, Any, get_args

from fastapi import APIRouter, Depends, Header, Query, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, ConfigDict

from season.api.league import League
from season.web import access, lanes, limits
from season.web.access import Caller, Role
from season.web.encoding import to_json
from season.web.gate import CHALLENGE, SLASH
from season.web.problems import Denied

# Who may call a route. Passed as `openapi_extra`, so the description and the check cannot differ.
ADMIN: dict[str, Any] = {"x-roles": ["admin"]}
STAFF: dict[str, Any] = {"x-roles": ["admin", "game"]}
ANY_KEY: dict[str, Any] = {"x-roles": [*get_args(Role)]}
READERS: dict[str, Any] = {"x-roles": [*get_args(Role), "public"]}
EVERYONE: dict[str, Any] = {"x-roles": [*get_args(Role), "anyone"]}


class Body(BaseModel):
    """A misspelt field is refused, and so is "3" for 3."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, use_attribute_docstrings=True)


class Route(APIRoute):
    """Reading is for `READERS` and writing for `ADMIN`, unless the route says otherwise."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        reads = set(options["methods"]) == {"GET"}
        options["openapi_extra"] = (READERS if reads else ADMIN) | (options.get("openapi_extra") or {})
        self._roles: list[str] = options["openapi_extra"]["x-roles"]
        if not inspect.iscoroutinefunction(endpoint):
            endpoint = on_lane(lanes.READING if reads else lanes.WRITING)(endpoint)
        super().__init__(path, endpoint, **options)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            # All of this comes before the body is read.
            names = request.path_params
            names.update({name: value.replace(SLASH, "/") for name, value in names.items()})
            await self._admit(request)
            response = await handle(request)
            return _tagged(request, response) if request.method == "GET" else response

        return guarded

    async def _admit(self, request: Request) -> None:
        league, caller = request.app.state.league, request.state.caller
        if "anyone" in self._roles:
            return
        if caller is None:
            calendar = self.path.endswith(".ics")
            challenge = {"WWW-Authenticate": 'Basic realm="calendar"'} if calendar else CHALLENGE
            if request.state.key is not None:
                raise Denied(401, "invalid-key", "that key is unknown, or has been revoked", challenge)
            if "public" not in self._roles or await lanes.READING.run(access.is_private, league):
                raise Denied(401, "key-needed", "send a key as `Authorization: Bearer KEY`", challenge)
            return
        if caller.role not in self._roles:
            needed = " or ".join(self._roles)
            raise Denied(403, "wrong-role", f"this needs the role {needed}, and the key's is {caller.role}")
        if self.body_field:
            request.state.body_limit = limits.CLUB_JSON_BYTES if caller.club else limits.JSON_BYTES
        if caller.club and "public" not in self._roles and "club" in request.path_params:
            if (named := request.path_params["club"]) != caller.club:
                require_own(caller, (await lanes.READING.run(league.club, named)).club)
            request.path_params["club"] = caller.club


def router(tag: str) -> APIRouter:
    return APIRouter(tags=[tag], route_class=Route, generate_unique_id_function=lambda route: route.name)


def answering(media_type: str) -> dict[str, Any]:
    """The options of a route whose answer is not JSON."""
    return {"response_class": Response, "responses": {200: {"content": {media_type: {}}}}}


def require_own(caller: Caller, club: str | None) -> None:
    if caller.club not in (None, club):
        raise Denied(403, "wrong-club", f"this key acts for {caller.club} alone")


def on_lane(
    lane: lanes.Lane, encode: Callable[[object], bytes] = to_json
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Runs a route, and the encoding of its answer, on one of the lane's threads."""

    def wrap(route: Callable[..., Any]) -> Callable[..., Any]:
        def respond(arguments: dict[str, Any]) -> Response:
            answer = route(**arguments)
            if isinstance(answer, Response):
                return answer
            return Response(encode(answer), media_type="application/json")

        async def endpoint(**arguments: Any) -> Response:
            return await lane.run(respond, arguments)

        # FastAPI would write amounts as strings, so only the description is told what the route answers.
        signature = inspect.signature(route)
        endpoint.__name__, endpoint.__doc__ = route.__name__, route.__doc__
        vars(endpoint).update(
            __signature__=signature.replace(return_annotation=Response), answers=signature.return_annotation
        )
        return endpoint

    return wrap


def _tagged(request: Request, response: Response) -> Response:
    """The tag is a hash of the answer, since an answer can change with the clock alone."""
    if response.status_code != 200 or not hasattr(response, "body"):
        return response
    tag = f'"{sha256(response.body).hexdigest()[:32]}"'
    headers = {"etag": tag, "cache-control": "private, no-cache" if request.state.caller else "no-cache"}
    known = request.headers.get("if-none-match")
    if known and {tag, "*"} & {one.strip().removeprefix("W/") for one in known.split(",")}:
        return Response(status_code=304, headers=headers)
    response.raw_headers += [(name.encode(), value.encode()) for name, value in headers.items()]
    return response


async def _league(request: Request) -> League:
    league: League = request.app.state.league
    return league


async def _caller(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


async def _acting(
    request: Request,
    idempotency_key: Annotated[
        str | None,
        Header(
            alias="Idempotency-Key",
            pattern=r"^[!-~]{1,128}$",
            description="A request sent again under its key is not done again, and gets its first answer.",
        ),
    ] = None,
) -> League:
    league, caller = await _league(request), await _caller(request)
    return league.acting(actor=caller.actor, retry_key=idempotency_key and f"{caller.name}/{idempotency_key}")


Reader = Annotated[League, Depends(_league)]
Writer = Annotated[League, Depends(_acting)]
Who = Annotated[Caller, Depends(_caller)]

Season = Annotated[int | None, Query(ge=1, le=10**9)]
Week = Annotated[int | None, Query(ge=1, le=10**9)]
Island = Annotated[str | None, Query(description="An island's id or name.")]
Club = Annotated[str | None, Query(min_length=1, description="A club's id, or its name if that is unique.")]
Moment = Annotated[str | None, Query(description="ISO 8601. Without an offset it is in the league's zone.")]
Follow = Annotated[bool, Query(description="With false, the stream ends once it has caught up.")]
LastEventId = Annotated[int | None, Header(alias="Last-Event-ID", ge=0, le=10**14)]
