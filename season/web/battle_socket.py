"""One WebSocket on a battle: actions come in, and their answers and the battle's events go out."""

import asyncio
import logging
from collections.abc import Iterable
from typing import Annotated, Any, NamedTuple

from fastapi import WebSocket, WebSocketDisconnect
from fastapi.exceptions import RequestValidationError
from pydantic import Field, ValidationError

from season import Acted, Action, Refusal
from season.api.doors import crowds
from season.api.doors.access import Caller
from season.web import limits, problems
from season.web.captaincy import Captaincy
from season.web.encoding import to_json
from season.web.problems import Denied
from season.web.routing import RETRY_KEY, Body, acting_for
from season.web.streams import Listener

logger = logging.getLogger("season.web")
SUBPROTOCOL = "season"
Id = Annotated[int, Field(ge=0, le=2**53)] | Annotated[str, Field(max_length=128)] | None


class _Named(Body, extra="ignore"):
    id: Id = None


class _Message(_Named, extra="forbid"):
    action: Action
    key: Annotated[str, Field(pattern=RETRY_KEY)] | None = None


class _Begun(NamedTuple):
    id: Id
    call: "crowds.Call[Acted] | Exception"
    done: asyncio.Future[None] | None = None


class _Barred(Exception):
    """Its key was revoked, or the league has become private."""


class BattleSocket:
    def __init__(self, socket: WebSocket, battlefield: str) -> None:
        self._socket, self._battlefield, self._app = socket, battlefield, socket.app.state
        self._key: str | None = socket.state.key
        self._inbox = asyncio.Queue[str | bytes](limits.SOCKET_BACKLOG)
        club = socket.state.caller and socket.state.caller.club
        self._captaincy = Captaincy(self._app.league, club, battlefield) if club else None

    async def serve(self, after: int | None) -> None:
        """Without `after` it is told no events but its own actions'."""
        await self._socket.accept(SUBPROTOCOL if SUBPROTOCOL in self._socket.scope["subprotocols"] else None)
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._receive())
                tasks.create_task(self._answer())
                if after is not None:
                    tasks.create_task(self._tell(after))
        except* (WebSocketDisconnect, TimeoutError):
            pass
        except* _Barred:
            await self._socket.close(1008, "a valid key is needed")

    async def _receive(self) -> None:
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            await self._inbox.put(message.get("text") or message.get("bytes") or "")
        raise WebSocketDisconnect

    async def _tell(self, position: int) -> None:
        while news := await self._app.battle_news.after((self._battlefield, position), Listener(self._key)):
            await self._send([f'{{"type":"events","events":{news.array}}}'])
            position = news.reached
        raise _Barred

    async def _answer(self) -> None:
        """All that has come shares a look at the key, and a commit."""
        while True:
            texts = [await self._inbox.get(), *(self._inbox.get_nowait() for _ in range(self._inbox.qsize()))]
            caller = await self._caller()
            begun = [await self._begin(text, caller) for text in texts]
            for one in begun:
                if one.done:
                    await one.done
            await self._send(map(_reply, begun))

    async def _caller(self) -> Caller | Exception:
        if self._key is None:
            return Denied(401, "key-needed", "to act, connect with a key")
        try:
            found: Caller | None = (await self._app.lookout.glance([self._key], False)).callers.get(self._key)
        except Refusal as failure:
            return failure
        if found is None:
            raise _Barred
        return found

    async def _begin(self, text: str | bytes, caller: Caller | Exception) -> _Begun:
        state = self._socket.state
        try:
            self._app.rate.charge(state.sender, limits.STAFF_FACTOR if state.staff else 1)
            message = _Message.model_validate_json(text)
            if isinstance(caller, Exception):
                return _Begun(message.id, caller)
            action = await self._captaincy.over(message.action) if self._captaincy else message.action
            call = crowds.action(acting_for(self._app.league, caller, message.key), self._battlefield, action)
            return _Begun(message.id, call, self._app.writes.add(call))
        except ValidationError as error:
            faults = [
                {**fault, "loc": ("message", *fault["loc"])} for fault in error.errors(include_input=False)
            ]
            return _Begun(_id_in(text), RequestValidationError(faults))
        except (Denied, Refusal) as error:
            return _Begun(_id_in(text), error)

    async def _send(self, texts: Iterable[str]) -> None:
        async with asyncio.timeout(limits.SEND_SECONDS):
            for text in texts:
                await self._socket.send_text(text)


def _id_in(text: str | bytes) -> Id:
    try:
        return _Named.model_validate_json(text).id
    except ValidationError:
        return None


def _reply(begun: _Begun) -> str:
    outcome: Any = begun.call if isinstance(begun.call, Exception) else begun.call.outcome
    if isinstance(outcome, Acted):
        return to_json({"type": "answer", "id": begun.id, "events": outcome.events}).decode()
    if (problem := problems.describe(outcome)).status == 500:
        logger.error("an action failed", exc_info=outcome)
    return to_json({"type": "refusal", "id": begun.id, "problem": problem}).decode()
