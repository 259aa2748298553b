"""The frozen bands that a session's charts are drawn over."""

import json
from typing import Any
from weakref import WeakKeyDictionary

from coordlab.engine.charts import Chart
from coordlab.engine.session import Session
from coordlab.server.materials import PLAN, file_of
from coordlab.server.runtime import store
from models.errors import InputError
from models.predictions.frozen import shipped_for

HOW_TO_ADD = (
    "No predictions to draw. To add them, run: coordlab preregister {0} --out {0}.json. Then give "
    'the study preregistration = "{0}.json" before you create a session.'
)
SHIPPED = "Bands are coordlab's own computation for this preset, not a registration of yours."

_read_once = WeakKeyDictionary[Session, dict[str, Any]]()


def predictions(session: Session, charts: list[Chart]) -> dict[str, Any]:
    """The `bands` by chart, and a `note` on where they come from."""
    if session not in _read_once:
        bands, note = _find(session)
        if session.opened.source == "rehearsal":  # it may run on a faster clock
            for chart in charts:
                if chart.band in bands and len(bands[chart.band]["x"]) == len(chart.x):
                    bands[chart.band]["x"] = chart.x
        _read_once[session] = {"bands": bands, "note": note}
    return _read_once[session]


def _find(session: Session) -> tuple[dict[str, Any], str]:
    opened = session.opened
    if not session.game.protocol:
        return {}, ""
    if not opened.preregistration:
        frozen = shipped_for(session.settings)
        return (frozen["bands"], SHIPPED) if frozen else ({}, HOW_TO_ADD.format(opened.study))
    try:
        frozen = json.loads(file_of(store, opened.files, session.settings, PLAN).content)
    except InputError as error:
        return {}, f"No predictions to draw: {error}."
    if frozen["hash"] != opened.preregistration:
        return {}, "No predictions to draw: the file is not the one that this session began with."
    note = f"Bands are from {session.settings.preregistration} ({frozen['hash'][:19]}…)."
    if opened.departures:
        note += f" This session departs from it: {'; '.join(opened.departures)}."
    return frozen["bands"], note
