"""Uvicorn's fast HTTP parser, made safe to use."""

import asyncio

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from season.web import limits, problems


class Protocol(HttpToolsProtocol):
    """Connections and their heads are bounded, and an offer to upgrade is passed over without losing the body."""

    _since_body = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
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

    def on_body(self, body: bytes) -> None:
        self._since_body = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._since_body = 0
        if not self.parser.should_upgrade():
            super().on_message_complete()
