"""Streamlit sends everybody to the first page after sign-in. Someone who followed a link wants the link."""

from urllib.parse import quote, unquote, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_COOKIE = "studio_way_back"
_ATTRIBUTES = "Path=/; HttpOnly; SameSite=Lax"


class WayBackMiddleware:
    def __init__(self, app: ASGIApp, origin: str) -> None:
        self._app = app
        self._origin = origin

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_amended(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._amend(Request(scope), MutableHeaders(scope=message))
            await send(message)

        await self._app(scope, receive, send_amended)

    def _amend(self, request: Request, response: MutableHeaders) -> None:
        path = request.scope["path"]
        if path.endswith("/auth/login"):
            page = quote(request.headers.get("referer", ""), safe="")
            response.append("Set-Cookie", f"{_COOKIE}={page}; Max-Age=900; {_ATTRIBUTES}")
        elif path.endswith("/oauth2callback") and "location" in response:
            page = unquote(request.cookies.get(_COOKIE, ""))
            if page.startswith(f"{self._origin}/") and page.isascii():
                response["Location"] = urlsplit(page).geturl()
            response.append("Set-Cookie", f"{_COOKIE}=; Max-Age=0; {_ATTRIBUTES}")
