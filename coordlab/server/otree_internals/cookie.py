"""oTree's one cookie, and the login that we keep in it."""

import json
from base64 import b64decode
from typing import Any

import otree.common
import otree.views.admin
from itsdangerous import TimestampSigner
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse, Response

from coordlab.server.gateway.logins import Login
from coordlab.server.otree_internals import patch
from coordlab.server.store import Store

PREFIX = b"session="  # a common name, so a browser may send other sites' under it too
MOST_TRIED = 10
_signer = TimestampSigner(otree.common._SECRET)  # as Starlette's session middleware makes it


def own_cookie(header: bytes) -> bytes:
    """The one that we signed, if any. Starlette fails on others."""
    cookies = (cookie.strip() for cookie in header.split(b";") if PREFIX in cookie)
    named = [cookie for cookie in cookies if cookie.startswith(PREFIX) and cookie.isascii()]
    signed = (c for c in named[-MOST_TRIED:] if _signer.validate(c.removeprefix(PREFIX)))
    return next(signed, b"")


def login_in(request: HTTPConnection) -> Login | None:
    """This browser's last, which may have ended. The request has only `own_cookie` left."""
    if not (cookie := request.headers.get("cookie", "").encode()):
        return None
    kept = json.loads(b64decode(_signer.unsign(cookie.removeprefix(PREFIX))))
    return Login(*kept["login"]) if "login" in kept else None


def keep_logins(store: Store) -> None:
    """oTree's Log out only asks the browser to forget a cookie that stays good."""

    def log_in(view: Any, form: Any) -> Any:
        earlier = login_in(view.request)
        if not (earlier and earlier.lasts(store)):  # else Log out would miss that one
            view.request.session["login"] = Login.begin()
        view.request.session[otree.common.AUTH_COOKIE_NAME] = otree.common.AUTH_COOKIE_VALUE
        return view.redirect("Sessions")  # on oTree's Demo page, a click starts a demonstration

    def log_out(view: Any, request: Any) -> Response:
        if login := login_in(request):
            login.end(store)
        request.session.pop(otree.common.AUTH_COOKIE_NAME, None)
        return RedirectResponse(request.url_for("Login"), status_code=302)

    patch(otree.views.admin.Login, "form_valid", log_in)
    patch(otree.views.admin.Logout, "get", log_out)
