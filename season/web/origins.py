"""Scripts on any site may read what is public. They can send no key, and browsers send them no cookie's answer."""

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

_SHARED = ("/api/", "/calendar.ics", "/openapi.json")


class OtherOrigins:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._sharing = CORSMiddleware(
            app,
            allow_origins=["*"],
            allow_methods=["GET", "HEAD"],
            allow_headers=["If-None-Match", "Last-Event-ID", "Cache-Control"],
            expose_headers=["ETag", "Retry-After"],
            max_age=86_400,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        shared = scope.get("method") in ("GET", "HEAD", "OPTIONS") and scope["path"].startswith(_SHARED)
        await (self._sharing if shared else self._app)(scope, receive, send)
