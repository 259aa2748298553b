"""The admin's page for recruiting and paying, and each session's Payments tab."""

from collections.abc import Callable
from functools import partial
from typing import Any, get_args

from starlette.responses import RedirectResponse, Response

from coordlab.engine.settings import StudySettings
from coordlab.server.configs import setting, studies
from coordlab.server.links import Kind
from coordlab.server.markup import escaped
from coordlab.server.otree_internals.admin_pages import AdminRequest, Answer
from coordlab.server.recruiting import archives
from coordlab.server.recruiting.batches import issue_batch, last_batch
from coordlab.server.recruiting.blocklist import change_list
from coordlab.server.recruiting.forgetting import forget_person
from coordlab.server.recruiting.id_lists import parse_ids, parse_submissions
from coordlab.server.recruiting.invitations import own_links_file, study_links
from coordlab.server.recruiting.overview import overview, session_overview
from coordlab.server.runtime import store
from coordlab.server.workers import run_in_subprocess
from models.errors import InputError

PREFIX = "/recruiting"
SMALL_LAB = 12  # seats


def payments_tab(otree_session: Any) -> Any:
    currency = setting(otree_session, "currency")
    return escaped(session_overview(store, otree_session.code, currency))


def links_tab(otree_session: Any, address: str) -> Any:
    seats = otree_session.num_participants if setting(otree_session, "labels_are_seats") else 0
    return escaped({"row": study_links(address, otree_session.config["name"], seats)})


def _page(asked: AdminRequest, news: str = "", problem: str = "") -> Response:
    address = str(asked.request.base_url)
    listed = [
        study_links(address, name, _usual_seats(settings))
        for name, settings in studies().items()
        if not settings.demo
    ]
    values = {"studies": listed[::-1], "news": news, "problem": problem}
    values |= run_in_subprocess(overview, store)
    return asked.page("global/Recruiting.html", escaped(values), 400 if problem else 200)


def _usual_seats(settings: StudySettings) -> int:
    return max(settings.full_group(), SMALL_LAB) if settings.labels_are_seats else 0


def _links(asked: AdminRequest) -> Response:
    study, kind = asked.given.get("study", ""), asked.given.get("kind", "")
    if study not in studies() or kind not in get_args(Kind):
        raise InputError("choose a study, and whether the links are for seats or IDs")
    content = own_links_file(str(asked.request.base_url), study, kind, _ids(asked))
    return _attachment(f"{study}-links.csv", content)


def _issue(asked: AdminRequest) -> Response:
    """A second click, like the first, ends in the download of the batch."""
    session, seen = (str(asked.given.get(name, "")) for name in ("session", "last_batch"))
    sessions, export = [session] if session else None, _upload(asked)
    submissions = parse_submissions(export) if export else None
    number = run_in_subprocess(
        issue_batch, store, sessions, submissions, int(seen) if seen.isdecimal() else None
    )
    if number:
        return RedirectResponse(
            f"{PREFIX}/issued/{number}", 303
        )  # so that a reload issues no other
    newest = last_batch(store, sessions)
    if not newest or str(newest) == seen:
        raise InputError("nobody is due, or Prolific may yet approve them, so no batch was issued")
    return RedirectResponse(f"{PREFIX}/issued/{newest}?before=yes", 303)


def _issued(asked: AdminRequest) -> Response:
    """The files come at once, before forgetting someone could take a line out of them."""
    number = asked.given["number"]
    if not 0 < number <= last_batch(store):
        raise InputError(f"there is no batch {number}")
    news = f"Batch {number} is issued, and its files are being downloaded."
    if "before" in asked.given:
        news += " An earlier click issued it, and this one issued no other. Pay it only once."
    page = _page(asked, news)
    page.headers["Refresh"] = f"0; url={PREFIX}/batches/{number}"
    return page


def _upload(asked: AdminRequest) -> bytes:
    upload = getattr(asked.given.get("file"), "file", None)
    return bytes(upload.read()) if upload else b""


def _ids(asked: AdminRequest) -> list[str]:
    contents = [_upload(asked), str(asked.given.get("ids", "")).strip().encode()]
    if not any(contents):
        raise InputError("choose a file, or type some IDs")
    return [one for content in filter(None, contents) for one in parse_ids(content)]


def _block(asked: AdminRequest) -> Response:
    ids = _ids(asked)
    if asked.given.get("action") == "remove":
        return _page(asked, f"Taken off the list: {change_list(store, ids, remove=True):,}.")
    return _page(asked, f"IDs read: {len(ids):,}. New to the list: {change_list(store, ids):,}.")


def _forget(asked: AdminRequest) -> Response:
    given = asked.given
    forget = partial(forget_person, keep_blocked="keep_blocked" in given, unpaid="unpaid" in given)
    codes = run_in_subprocess(forget, store, str(given.get("who", "")))
    return _page(asked, f"Forgotten. Their participant codes: {', '.join(codes) or 'none'}.")


def _batch(asked: AdminRequest) -> Response:
    number = asked.given["number"]
    return _download(f"batch-{number}.zip", archives.batch_zip, number)


def _download(name: str, make: Callable[..., bytes], *arguments: Any) -> Response:
    return _attachment(name, run_in_subprocess(make, store, *arguments))


def _attachment(name: str, content: bytes) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type="application/octet-stream")


def _explained(answer: Answer) -> Answer:
    def attempt(asked: AdminRequest) -> Response:
        try:
            return answer(asked)
        except InputError as error:
            return _page(asked, problem=f"Nothing was changed: {error}.")

    return attempt


ANSWERS: dict[tuple[str, str], Answer] = {
    ("GET", ""): _page,
    ("POST", "/batches"): _explained(_issue),
    ("GET", "/issued/{number:int}"): _explained(_issued),
    ("GET", "/batches/{number:int}"): _explained(_batch),
    ("POST", "/links"): _explained(_links),
    ("POST", "/block"): _explained(_block),
    ("POST", "/forget"): _explained(_forget),
    ("GET", "/block-list.csv"): lambda _: _download("block-list.csv", archives.block_list_file),
    ("GET", "/everything.zip"): lambda _: _download("everything.zip", archives.everything_zip),
}
