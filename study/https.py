"""Keeps the admin's cookie off plain HTTP wherever the site has HTTPS."""

from starlette.datastructures import URL, Headers
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from study.store import on_heroku


class Https:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_securely(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [
                    (name, value + b"; secure" if name == b"set-cookie" else value)
                    for name, value in message.get("headers", ())
                ]
            await send(message)

        if scope["type"] == "http" and scope["scheme"] == "https":
            await self.app(scope, receive, send_securely)
        elif (
            scope["type"] == "http" and on_heroku() and "x-forwarded-proto" in Headers(scope=scope)
        ):
            # Its router offers both schemes, and redirects nobody.
            await RedirectResponse(URL(scope=scope).replace(scheme="https"))(scope, receive, send)
        else:
            await self.app(scope, receive, send)
