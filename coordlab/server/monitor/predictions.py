"""The frozen bands that a session's charts are drawn over."""

import json
from typing import Any
from weakref import WeakKeyDictionary

from models.errors import InputError
from models.games.session import Session
from models.predictions.frozen import shipped_for
from study.materials import PLAN, file_of
from study.runtime import store

HOW_TO_ADD = (
    "No predictions to draw. To add them, run: coordlab preregister {0} --out {0}.json. Then give "
    'the study preregistration = "{0}.json" before you create a session.'
)
SHIPPED = "Bands are coordlab's own computation for this preset, not a registration of yours."

_read_once = WeakKeyDictionary[Session, dict[str, Any]]()


def predictions(session: Session) -> dict[str, Any]:
    """The `bands` by chart, and a `note` on where they come from."""
    if session not in _read_once:
        bands, note = _find(session)
        _read_once[session] = {"bands": bands, "note": note}
    return _read_once[session]


def _find(session: Session) -> tuple[dict[str, Any], str]:
    opened = session.opened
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
    if opened.source == "rehearsal" and opened.game == "color_guess":  # it runs on a faster clock
        speed = frozen["settings"]["game_seconds"] / opened.settings["game_seconds"]
        bands = frozen["bands"].items()
        return {key: band | {"x": [x / speed for x in band["x"]]} for key, band in bands}, note
    return frozen["bands"], note
