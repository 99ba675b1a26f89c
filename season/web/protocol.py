"""Uvicorn's fast HTTP parser, made safe to use."""

import asyncio
import socket
import sys
from typing import Any

import httptools
import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from season.web import limits, problems


class _HeadWithBody:
    """Sends an answer's head together with what follows it, which saves both ends a system call."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._head: bytes | None = None
        self.close, self.is_closing = transport.close, transport.is_closing

    def write(self, data: bytes) -> None:
        if self._head is None and data.startswith(b"HTTP/1.1 200"):
            self._head = data
        elif self._head:
            self._transport.writelines((self._head, data))
            self._head = b""
        else:
            self._transport.write(data)


class Protocol(HttpToolsProtocol):
    """Connections and their heads are bounded, and an offer of HTTP/2 is passed over without losing the body."""

    _since_body = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if sys.platform == "linux":
            # Closing waits for what is still to be sent, which is for ever if the other end has stopped reading.
            patience = socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1_000 * limits.SEND_SECONDS
            transport.get_extra_info("socket").setsockopt(*patience)
        if len(self.connections) > limits.connections():
            refusal = problems.overloaded()
            answer = problems.as_response(problems.describe(refusal))
            answer.headers.update({**problems.headers_for(refusal), "Connection": "close"})
            headers = b"".join(b"%s: %s\r\n" % header for header in answer.raw_headers)
            transport.write(b"HTTP/1.1 503 Service Unavailable\r\n%s\r\n%s" % (headers, answer.body))
            transport.close()

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        self._since_body += len(data)
        try:
            while data:
                data = self._parse(data)
        except httptools.HttpParserError:
            self.send_400_response("Invalid HTTP request received.")
        else:
            if self._since_body > limits.HEAD_BYTES:
                self.send_400_response("The request's address and headers are too long.")

    def _parse(self, data: bytes) -> bytes:
        """What must be parsed again. Java's client and `curl --http2` offer HTTP/2 with their first request."""
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserUpgrade as offer:
            if self._should_upgrade():
                self.handle_websocket_upgrade()
                return b""
            method, version = self.parser.get_method(), self.parser.get_http_version().encode()
            if method == b"CONNECT":
                raise httptools.HttpParserError from offer
            headers = b"".join(b"%s: %s\r\n" % header for header in self.headers if header[0] != b"upgrade")
            self.parser = httptools.HttpRequestParser(self)
            self.parser.set_dangerous_leniencies(lenient_data_after_close=True)
            return b"%s %s HTTP/%s\r\n%s\r\n%s" % (method, self.url, version, headers, data[offer.args[0] :])
        return b""

    def on_headers_complete(self) -> None:
        if not self.parser.should_upgrade():
            super().on_headers_complete()
            if self.scope["method"] != "HEAD":
                self.cycle.transport = _HeadWithBody(self.transport)  # type: ignore[assignment]
        elif self._should_upgrade():
            super().on_headers_complete()

    def _should_upgrade(self) -> bool:
        return self.url.partition(b"?")[0].endswith(b"/socket") and super()._should_upgrade()

    def on_body(self, body: bytes) -> None:
        self._since_body = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._since_body = 0
        if not self.parser.should_upgrade():
            super().on_message_complete()


def configured(app: ASGIApp, **options: Any) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        http=Protocol,
        ws="websockets-sansio",
        ws_max_size=limits.SOCKET_MESSAGE_BYTES,
        # It would compress the same events again for each listener.
        ws_per_message_deflate=False,
        log_config=None,
        **options,
    )
