"""The monitor's addresses. Each is behind the admin's login."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from starlette.responses import FileResponse, JSONResponse, Response

from models.games import commands
from models.games.lobby.messages import StartNow
from models.games.session import Session, Step
from study.monitor.predictions import predictions
from study.monitor.snapshot import running
from study.otree_internals.arrivals import labels_of
from study.runtime import hub
from study.sessions import hosted_session

# Not among the static files, which participants can read.
ASSETS = {path.name: path for path in (Path(__file__).parent / "assets").iterdir()}
TYPES = {".js": "text/javascript", ".css": "text/css"}


def asset(otree_session: Any, given: Mapping[str, str]) -> Response:
    path = ASSETS.get(given["name"])
    return FileResponse(str(path), media_type=TYPES[path.suffix]) if path else Response(None, 404)


def state(otree_session: Any, given: Mapping[str, str]) -> Response:
    hosted = hosted_session(otree_session)
    labels = labels_of(otree_session) if hosted.session.settings.labels_are_seats else {}
    # Until it is asked for, a preregistered session's outcomes do not even leave the server.
    blind = given.get("outcomes", "hide" if hosted.session.opened.preregistration else "") == "hide"

    def look(session: Session, step: Step) -> dict[str, Any]:
        tally = hosted.watch.tally
        return {
            **running(hosted, step.now, labels, given.get("search", "").strip().lower()),
            "science": None if blind else tally.science(step.now) if tally else {"charts": []},
        }

    snapshot = hub.ask(hosted, look)
    if snapshot["science"]:
        snapshot["science"] |= predictions(hosted.session)
    return Response(json.dumps(snapshot, default=vars), media_type="application/json")


def act(otree_session: Any, given: Mapping[str, str]) -> Response:
    command = {
        "start": StartNow(),
        "pause": commands.Pause(paused=True),
        "resume": commands.Pause(paused=False),
        "remove": commands.Remove(person=given.get("person", "")),
        "end": commands.EndSession(),
    }.get(given.get("action", ""))
    if command is None:
        return Response("unknown action", 400)

    def direct(session: Session, step: Step) -> str | None:
        session.direct(command, step)
        return step.refusal

    return JSONResponse({"refused": hub.ask(hosted_session(otree_session), direct)})
