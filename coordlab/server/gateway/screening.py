"""The shapes of request that the product needs. Old parsers behind us never see another."""

import asyncio
import json
import re
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope

from coordlab.server.gateway.refusals import RETRY, Refused, malformed, too_large
from coordlab.server.gateway.routes import Needs, Route
from coordlab.server.markup import notice
from coordlab.server.otree_internals.cookie import own_cookie
from coordlab.server.recruiting.recruits import LABEL

RawHeaders = list[tuple[bytes, bytes]]

PASSED_ON = {
    *(b"host", b"origin", b"sec-fetch-site", b"x-forwarded-proto", b"x-forwarded-for"),
    *(b"content-type", b"content-length", b"if-none-match", b"if-modified-since"),
    b"otree-rest-key",
}
HOST = re.compile(r"([A-Za-z0-9_.-]{1,253}|\[[0-9A-Fa-f:.]{2,45}\])(:[0-9]{1,5})?")
MAX_ADDRESS_BYTES, MAX_PARAMETERS = 8000, 100

FORM = re.compile(r'application/x-www-form-urlencoded( *; *charset="?utf-?8"?)?', re.IGNORECASE)
UPLOAD = re.compile(r'multipart/form-data *; *boundary=("?)([\w\'+.=-]{1,70})\1', re.ASCII)
PART = re.compile(
    rb'\r\nContent-Disposition: form-data; name="\w+"(; filename="[^"\\\r\n]{0,1000}")?'
    rb"(\r\nContent-(Type|Length): [\w ./+;=-]{1,200}){0,2}\r\n\r\n",
    re.IGNORECASE,
)
MAX_PARTS = 20


class Limits(NamedTuple):
    bytes: int
    fields: int
    seconds: float


STRANGER = Limits(4_000, 20, 8)
LIMITS = {
    Needs.TICKET: Limits(100_000, 100, 30),  # a survey's answers, at 12 bytes to a character
    Needs.LOGIN: Limits(2_000_000, 5_000, 30),
    Needs.REST_KEY: Limits(2_000_000, 0, 30),
}


def needed_headers(headers: RawHeaders) -> RawHeaders:
    """Other sites on a university's domain leave cookies of any size, with any name."""
    kept = [(name, value) for name, value in headers if name in PASSED_ON]
    cookie = own_cookie(b";".join(value for name, value in headers if name == b"cookie"))
    return [*kept, (b"cookie", cookie)] if cookie else kept


def check_address(scope: Scope) -> None:
    """Starlette glues these together and parses them again, so one could pose as another."""
    host, query = dict(scope["headers"]).get(b"host", b"localhost"), scope["query_string"]
    plain = _is_host(host.decode("latin-1")) and scope["path"].startswith("/")
    if not plain or scope["scheme"] not in ("http", "https", "ws", "wss"):
        raise malformed("Its address is not a valid one.")
    if len(scope["path"]) + len(query) > MAX_ADDRESS_BYTES or query.count(b"&") >= MAX_PARAMETERS:
        raise malformed("Its address is too long.", 414)
    labels = (value for name, value in parse_qsl(query.decode()) if name == "participant_label")
    if not all(map(LABEL.fullmatch, labels)):
        text = (
            "The ID in your link is not valid. An ID has up to 100 letters, digits, dots, dashes "
            "or underscores. Please open the link that you were given again, or ask the "
            "researchers."
        )
        raise Refused(notice("This link is damaged", text, 400))


def _is_host(host: str) -> bool:
    try:
        return bool(HOST.fullmatch(host)) and urlsplit(f"//{host}").port != 0
    except ValueError:  # in brackets is no IPv6 address, or the port is too high
        return False


async def read_body(scope: Scope, receive: Receive, route: Route) -> bytes:
    """All of it, since oTree would hold its lock while a slow one trickles in."""
    limits, headers = LIMITS.get(route.needs, STRANGER), dict(scope["headers"])
    kind = headers.pop(b"content-type", b"").decode("latin-1")
    if not (body := await _whole(receive, int(headers.pop(b"content-length", 0)), limits)):
        kind = ""
    elif route.body == "json":  # oTree reads it as JSON, whatever it is called
        kind = _check_json(body)
    elif route.body == "upload" and (upload := UPLOAD.fullmatch(kind)):
        kind = _check_upload(body, upload[2])
    elif FORM.fullmatch(kind):
        body = body.replace(b";", b"%3B")  # python-multipart would start a new field there
        if body.count(b"&") >= limits.fields:
            raise too_large(f"{limits.fields:,} fields")
        kind = "application/x-www-form-urlencoded"
    else:
        raise malformed("This address takes an ordinary form, in UTF-8.", 415)
    scope["headers"] = [*headers.items(), (b"content-type", kind.encode())]
    return body


async def _whole(receive: Receive, announced: int, limits: Limits) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(limits.seconds):
            while max(announced, len(body)) <= limits.bytes:
                if (message := await receive())["type"] != "http.request":
                    raise ClientDisconnect
                body += message.get("body", b"")
                if not message.get("more_body") and len(body) <= limits.bytes:
                    return bytes(body)
    except TimeoutError:
        late = notice("That did not arrive", f"It took too long to send. {RETRY}", 408)
        late.headers["Connection"] = "close"
        raise Refused(late) from None
    raise too_large(f"{limits.bytes:,} bytes")


def _check_json(body: bytes) -> str:
    try:
        value = json.loads(body)
        json.dumps(value, ensure_ascii=False).encode()  # an escape can spell half a character
    except ValueError, RecursionError:
        value = None
    if not isinstance(value, dict):
        raise malformed("This address takes a JSON object of ordinary text.")
    return "application/json"


def _check_upload(body: bytes, boundary: str) -> str:
    before, *parts = body.split(b"--" + boundary.encode(), MAX_PARTS + 1)
    if before or not parts or parts.pop() not in (b"--", b"--\r\n"):
        raise malformed("The form is cut short, or has too many parts.")
    if not all(map(PART.match, parts)):
        raise malformed("Please give the file a plainer name.")
    return f'multipart/form-data; boundary="{boundary}"'
