"""Whether a request holds what its route needs."""

import asyncio
import os
from urllib.parse import parse_qsl

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse

from coordlab.server.demo import demo_paths
from coordlab.server.gateway.guessing import Turnstile
from coordlab.server.gateway.refusals import LOGGED_OUT, Refused, invalid_link
from coordlab.server.gateway.routes import Needs
from coordlab.server.links import code_in, same_secret, signer
from coordlab.server.markup import notice
from coordlab.server.otree_internals.arrivals import is_room, is_session_link
from coordlab.server.otree_internals.cookie import login_in
from coordlab.server.otree_internals.static_files import static_files
from coordlab.server.recruiting.entry import read_link
from coordlab.server.runtime import DEVELOPING, store

_passwords, _rest_keys = Turnstile("password"), Turnstile("REST key")
_known_browsers = Turnstile("password")  # no stranger can queue ahead of one that logged in before


async def check_credential(needs: Needs, request: HTTPConnection, parts: dict[str, str]) -> None:
    """All but the password, which comes in the body."""
    path = request.scope["path"]
    match needs:
        case Needs.LOGIN:
            await _check_login(request)
        case Needs.REST_KEY:
            await _check_rest_key(request)
        case Needs.TICKET:
            _require(same_secret(parts["ticket"], signer().ticket(code_in(parts["ticket"]))), 403)
        case Needs.DEMO_LINK:
            _require(same_secret(path, demo_paths().get(parts["study"], "")), 403)
        case Needs.STUDY_LINK:
            _require(await asyncio.to_thread(read_link, request) is not None, 404)
        case Needs.SESSION_LINK:
            _require(await asyncio.to_thread(is_session_link, parts["code"]), 404)
        case Needs.ROOM:
            _require(is_room(parts["room"]) if parts else _waits_in_room(request), 404)
        case Needs.SHIPPED_FILE:
            _require(path.removeprefix("/static/") in static_files(), 404)
        case Needs.DEVSERVER:
            _require(DEVELOPING, 404)
        case _:
            _require(needs in (Needs.NOTHING, Needs.PASSWORD), 404)


async def slow_wrong_password(request: HTTPConnection, form: bytes) -> None:
    """oTree then checks it again, and shows the form or logs them in."""
    given = [value for name, value in parse_qsl(form.decode("latin-1")) if name == "password"]
    turnstile = _known_browsers if login_in(request) else _passwords
    password = os.environ["OTREE_ADMIN_PASSWORD"]
    await turnstile.check(_address(request), given[0] if len(given) == 1 else "", password)


async def is_logged_in(request: HTTPConnection) -> bool:
    login = login_in(request)
    return login is not None and await asyncio.to_thread(login.lasts, store)


async def _check_login(request: HTTPConnection) -> None:
    if not await is_logged_in(request):
        page = str(request.url.replace(path="/login", query=""))
        raise Refused(RedirectResponse(page, 302), LOGGED_OUT)
    if request.scope.get("method") != "GET" and _from_another_site(request):
        text = "The admin takes orders only from its own pages. A proxy must pass on Host."
        raise Refused(notice("That came from another site", text, 403))


def _from_another_site(request: HTTPConnection) -> bool:
    """A browser sends the admin's cookie from any page on the same university's domain."""
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin, host = request.headers.get("origin", "").lower(), request.url.netloc.lower()
    return bool(origin) and origin.partition("://")[2] != host


async def _check_rest_key(request: HTTPConnection) -> None:
    given, key = request.headers.get("otree-rest-key", ""), os.environ["OTREE_REST_KEY"]
    if not (given and await _rest_keys.check(_address(request), given, key)):
        raise Refused(PlainTextResponse("The header otree-rest-key is missing or wrong", 403))


def _waits_in_room(request: HTTPConnection) -> bool:
    query = request.query_params
    expected = query.keys() - {"participant_label"} == {"room_name", "tab_unique_id"}
    return (
        expected and bool(query["tab_unique_id"]) and all(map(is_room, query.getlist("room_name")))
    )


def _require(valid: bool, status: int) -> None:
    if not valid:
        raise invalid_link(status)


def _address(request: HTTPConnection) -> str:
    return str(request.client.host)
