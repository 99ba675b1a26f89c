"""Sending webhooks: in the log's order, at least once, and from one server at a time.

A server takes a turn at a webhook under the writer's lock, sends, and writes down how far it got. If it dies,
its turn runs out and another starts from the last position written.
"""

import logging
import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import cache
from http.client import HTTPConnection, HTTPException, HTTPSConnection

from standardwebhooks import Webhook as Signer

from season import HistoryRow, League, Refusal, RewardRow, StorageFailure
from season.api.doors import log, webhooks
from season.api.doors.webhooks import Failure, Hook
from season.text.plain import printable
from season.web import addresses
from season.web.encoding import to_json

POLL_SECONDS = 0.2
ANSWER_SECONDS = 10
# No message is begun after SENDING, so the last has ended well before the TURN does.
SENDING = timedelta(seconds=5)
TURN = timedelta(seconds=30)
_BATCH = 500
logger = logging.getLogger("season.webhooks")


class NotAccepted(Exception):
    def __init__(self, status: int, retry_after: str) -> None:
        self.failure = Failure(
            f"the receiver answered {status}", _asked_wait(retry_after.strip()), status == 410
        )


def _asked_wait(retry_after: str) -> timedelta:
    """Seconds or a date (RFC 9110, 10.2.3). Anything else asks for nothing."""
    with suppress(ValueError, OverflowError):
        if retry_after.isdecimal():
            return timedelta(seconds=min(float(retry_after), 10**9))
        moment = parsedate_to_datetime(retry_after)
        return moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)
    return timedelta(0)


class WebhookSender:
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
                for name in webhooks.waiting(self._league) - self._turns.keys():
                    self._turns[name] = threading.Thread(target=self._work, args=[name], daemon=True)
                    self._turns[name].start()

    def _work(self, name: str) -> None:
        try:
            while not self._stopping.is_set() and (hook := webhooks.take_turn(self._league, name, TURN)):
                try:
                    position, failure = self._send(hook)
                except StorageFailure as error:
                    # A damaged event, say, which the list of webhooks should show.
                    position, failure = hook.position, Failure(str(error))
                if webhooks.end_turn(self._league, hook, position, failure) and failure:
                    outlook = "is disabled until it is put again" if failure.gone else "will be tried again"
                    logger.warning("webhook %s failed, and %s: %s", name, outlook, failure.cause)
                if position - hook.position < _BATCH:
                    return
        except Refusal as refusal:
            logger.error("webhook %s waits: %s", name, refusal)

    def _send(self, hook: Hook) -> tuple[int, Failure | None]:
        """How far it got, and what stopped it."""
        assert hook.not_before
        position, last_start = hook.position, hook.not_before - TURN + SENDING
        rewrites = log.rewrites(self._league)
        rows, reached = log.events_after(self._league, position, log.Filter(types=hook.types), _BATCH)
        ids = webhooks.message_ids(self._league, hook, reached)
        with closing(_Receiver(hook, self._allow_private)) as receiver:
            for row in rows:
                if self._stopping.is_set() or (datetime.now(UTC) > last_start and position > hook.position):
                    return position, None
                if log.rewrites(self._league) != rewrites:
                    return position, None
                try:
                    receiver.post(ids[row.position], row, log.rewards_in(self._league, row))
                except NotAccepted as answer:
                    return position, answer.failure
                except (OSError, HTTPException, addresses.PrivateAddress) as error:
                    return position, Failure(printable(str(error) or type(error).__name__)[:300])
                position = row.position
        return reached, None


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

    def post(self, message: str, row: HistoryRow, rewards: list[RewardRow] | None) -> None:
        if self._http.sock is None:
            self._http.sock = self._connect()
        now = datetime.now(UTC)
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
            | ({} if rewards is None else {"rewards": rewards})
        )
        with _cut_off(self._http.sock):
            self._http.request("POST", self._target.path, body, self._headers(message, body, now))
            with self._http.getresponse() as answer:
                answer.read(65_536)
                if not answer.isclosed():
                    self._http.close()
        if not 200 <= answer.status < 300:
            raise NotAccepted(answer.status, answer.getheader("retry-after", ""))

    def _headers(self, message: str, body: bytes, now: datetime) -> dict[str, str]:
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
