"""The monitor's addresses. Each is behind the admin's login."""

import json
from pathlib import Path
from typing import Any

from starlette.responses import FileResponse, JSONResponse, Response

from coordlab.engine import commands
from coordlab.engine.lobby.messages import StartNow
from coordlab.engine.session import Session, Step
from coordlab.server.monitor.predictions import predictions
from coordlab.server.monitor.snapshot import running
from coordlab.server.otree_internals.admin_pages import AdminRequest, Answer
from coordlab.server.otree_internals.arrivals import labels_of
from coordlab.server.runtime import hub
from coordlab.server.sessions import live_session

PREFIX = "/monitor/"
# Not among the static files, which participants can read.
ASSETS = {path.name: path for path in (Path(__file__).parent / "assets").iterdir()}


def _asset(asked: AdminRequest) -> Response:
    path = ASSETS.get(asked.given["name"])
    return FileResponse(str(path)) if path else Response(None, 404)


def _state(asked: AdminRequest) -> Response:
    otree_session, given = asked.otree_session, asked.given
    live = live_session(otree_session)
    labels = labels_of(otree_session) if live.session.settings.labels_are_seats else {}
    # Until it is asked for, a preregistered session's outcomes do not even leave the server.
    blind = given.get("outcomes", "hide" if live.session.opened.preregistration else "") == "hide"

    def look(session: Session, step: Step) -> dict[str, Any]:
        drawn = live.watch.charts
        return {
            **running(live, step.now, labels, given.get("search", "").strip().lower()),
            "science": None
            if blind
            else {"charts": drawn.charts(step.now), "networks": drawn.networks()},
        }

    snapshot = hub.ask(live, look)
    if snapshot["science"]:
        snapshot["science"] |= predictions(live.session, snapshot["science"]["charts"])
    return Response(json.dumps(snapshot, default=vars), media_type="application/json")


def _act(asked: AdminRequest) -> Response:
    command = {
        "start": StartNow(),
        "pause": commands.Pause(paused=True),
        "resume": commands.Pause(paused=False),
        "remove": commands.Remove(person=str(asked.given.get("person", ""))),
        "end": commands.EndSession(),
    }.get(asked.given.get("action", ""))
    if command is None:
        return Response("unknown action", 400)

    def direct(session: Session, step: Step) -> str | None:
        session.direct(command, step)
        return step.refusal

    return JSONResponse({"refused": hub.ask(live_session(asked.otree_session), direct)})


ANSWERS: dict[tuple[str, str], Answer] = {
    ("GET", "{code}/assets/{name}"): _asset,
    ("GET", "{code}/state"): _state,
    ("POST", "{code}/act"): _act,
}
