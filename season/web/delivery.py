"""Sending webhooks: in the log's order, at least once, and from one server at a time.

A server takes a turn at a webhook under the writer's lock, sends, and writes down how far it got. If it dies,
its turn runs out and another starts from the last position written.
"""

import logging
import secrets
import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache
from http.client import HTTPConnection, HTTPException, HTTPSConnection

from standardwebhooks import Webhook as Signer

from domain.errors import Refusal
from domain.text import printable
from season.api.league import League
from season.engine.store.errors import StorageFailure
from season.engine.store.tables import head_of
from season.engine.transaction import Reading, real_time
from season.league.rows import HistoryRow
from season.web import addresses, log, settings, webhooks
from season.web.encoding import to_json
from season.web.webhooks import Hook

POLL_SECONDS = 0.2
ANSWER_SECONDS = 10
FIRST_WAIT = timedelta(seconds=1)
LONGEST_WAIT = timedelta(minutes=10)
# No message is begun after SENDING, so the last has ended well before the TURN does.
SENDING = timedelta(seconds=5)
TURN = timedelta(seconds=30)
_BATCH = 500
logger = logging.getLogger("season.webhooks")


class NotAccepted(Exception):
    pass


class Courier:
    def __init__(self, league: League, *, allow_private: bool) -> None:
        self._league, self._allow_private = league, allow_private
        self._stopping = threading.Event()
        self._turns: dict[str, threading.Thread] = {}

    @contextmanager
    def running(self) -> Iterator[None]:
        watcher = threading.Thread(target=self._watch, name="season-webhooks", daemon=True)
        watcher.start()
        try:
            yield
        finally:
            self._stopping.set()
            watcher.join()
            for turn in self._turns.values():
                turn.join()

    def _watch(self) -> None:
        while not self._stopping.wait(POLL_SECONDS):
            self._turns = {name: turn for name, turn in self._turns.items() if turn.is_alive()}
            # Requests and the scheduler report a database that is down; this would only repeat it.
            with suppress(StorageFailure):
                for name in settings.read(self._league, _waiting) - self._turns.keys():
                    self._turns[name] = threading.Thread(target=self._work, args=[name], daemon=True)
                    self._turns[name].start()

    def _work(self, name: str) -> None:
        try:
            while not self._stopping.is_set() and (hook := self._claim(name)):
                position, error = self._send(hook)
                self._release(hook, position, error)
                if position - hook.position < _BATCH:
                    return
        except Refusal as failure:
            logger.error("webhook %s waits: %s", name, failure)

    def _claim(self, name: str) -> Hook | None:
        with settings.changing(self._league) as tx:
            hook = webhooks.load(tx, name)
            if hook is None or not _is_due(hook, tx.head):
                return None
            hook = replace(hook, holder=secrets.token_hex(8), not_before=real_time() + TURN)
            webhooks.save(tx, hook)
            return hook

    def _send(self, hook: Hook) -> tuple[int, str | None]:
        """How far it got, and what stopped it."""
        assert hook.not_before
        position, last_start = hook.position, hook.not_before - TURN + SENDING
        rows, reached = log.events_after(self._league, position, log.Filter(types=hook.types), _BATCH)
        with closing(_Receiver(hook, self._allow_private)) as receiver:
            for row in rows:
                if self._stopping.is_set() or (real_time() > last_start and position > hook.position):
                    return position, None
                try:
                    receiver.post(row)
                except (OSError, HTTPException, NotAccepted, addresses.PrivateAddress) as error:
                    return position, printable(str(error) or type(error).__name__)[:300]
                position = row.position
        return reached, None

    def _release(self, claimed: Hook, position: int, error: str | None) -> None:
        with settings.changing(self._league) as tx:
            hook = webhooks.load(tx, claimed.name)
            if hook is None or hook.holder != claimed.holder:
                return
            # If an admin has changed it meanwhile, what they set stands.
            changed = (hook.position, hook.url) != (claimed.position, claimed.url)
            hook = replace(hook, holder=None, not_before=None)
            if not changed:
                failures = (hook.failures if position == hook.position else 0) + 1 if error else 0
                until = real_time() + back_off(failures) if error else None
                hook = replace(hook, position=position, failures=failures, error=error, not_before=until)
            webhooks.save(tx, hook)
        if error:
            logger.warning("webhook %s failed, and will be tried again: %s", claimed.name, error)


def back_off(failures: int) -> timedelta:
    return min(FIRST_WAIT * (1 << min(failures - 1, 20)), LONGEST_WAIT)


def _is_due(hook: Hook, head: int) -> bool:
    return hook.position < head and (hook.not_before is None or hook.not_before <= real_time())


def _waiting(tx: Reading) -> set[str]:
    return {hook.name for hook in webhooks.load_all(tx) if _is_due(hook, head_of(tx.db)[0])}


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


class _Receiver:
    """One connection, to an address that has been checked. It follows no redirect and uses no proxy."""

    def __init__(self, hook: Hook, allow_private: bool) -> None:
        self._hook, self._allow_private = hook, allow_private
        self._target = target = addresses.target_of(hook.url)
        self._http = (
            HTTPSConnection(target.host, target.port, context=_tls())
            if target.secure
            else HTTPConnection(target.host, target.port)
        )
        self._http.auto_open = False

    def close(self) -> None:
        self._http.close()

    def post(self, row: HistoryRow) -> None:
        if self._http.sock is None:
            self._http.sock = self._connect()
        now = real_time()
        if self._hook.not_before and now + timedelta(seconds=ANSWER_SECONDS) > self._hook.not_before:
            raise TimeoutError("connecting took too long")
        body = to_json(
            {
                "type": row.type,
                "timestamp": row.at,
                "position": row.position,
                "stream": row.stream,
                "data": row.data,
                "text": row.text,
            }
        )
        with _cut_off(self._http.sock):
            self._http.request("POST", self._target.path, body, self._headers(row, body, now))
            with self._http.getresponse() as answer:
                answer.read(65_536)
                if not answer.isclosed():
                    self._http.close()
        if not 200 <= answer.status < 300:
            raise NotAccepted(f"the receiver answered {answer.status}")

    def _headers(self, row: HistoryRow, body: bytes, now: datetime) -> dict[str, str]:
        message = f"msg_{self._hook.tag}_{row.position}"
        return {
            "content-type": "application/json",
            "user-agent": "grandline",
            "webhook-id": message,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Signer(self._hook.secret).sign(message, now, body.decode()),
        }

    def _connect(self) -> socket.socket:
        target, failure = self._target, OSError(f"{self._target.host} has no address")
        for address in addresses.resolve(target, allow_private=self._allow_private):
            try:
                plain = socket.create_connection((address, target.port), ANSWER_SECONDS / 2)
            except OSError as error:
                failure = error
                continue
            plain.settimeout(ANSWER_SECONDS)
            plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return _tls().wrap_socket(plain, server_hostname=target.host) if target.secure else plain
        raise failure


@contextmanager
def _cut_off(connection: socket.socket) -> Iterator[None]:
    """A socket's own timeout starts again with every byte, so a receiver that drips could hold a turn for ever."""
    late = threading.Event()

    def cut() -> None:
        late.set()
        with suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(ANSWER_SECONDS, cut)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        if late.is_set():
            raise TimeoutError(f"no answer within {ANSWER_SECONDS} seconds")
