"""oTree's templates do not escape, so everything is escaped on its way to one."""

import re
from html import escape
from typing import Any

from starlette.responses import HTMLResponse

AGAIN = "Please open the study again from where you signed up, or ask the researchers."
BUSY = (
    "One moment, please",
    "The server could not answer just now. Nothing is lost: please wait a moment, then reload "
    "this page. If that does not help, tell the researchers.",
    503,
)
DELETED = (
    "This page is no longer here",
    "The researchers have closed this session. If you think that you are still owed anything, "
    "please tell them.",
    404,
)


def escaped(value: Any) -> Any:
    match value:
        case str():
            return escape(value)
        case dict():
            return {key: escaped(item) for key, item in value.items()}
        case list() | tuple():
            return [escaped(item) for item in value]
    return value


def paragraphs(text: str) -> list[str]:
    return [paragraph.strip() for paragraph in re.split(r"\n\s*\n", text) if paragraph.strip()]


def notice(heading: str, text: str, status: int, onward: str = "") -> HTMLResponse:
    """A page that says what happened and what to do next, in place of a bare error."""
    link = f'<p><a href="{escape(onward)}">Go on with your earlier visit</a></p>' if onward else ""
    page = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(heading)}</title>
<link rel="stylesheet" href="/static/global/study.css">
<main class="card alone"><h1>{escape(heading)}</h1><p>{escape(text)}</p>{link}</main>
</html>"""
    return HTMLResponse(page, status)
