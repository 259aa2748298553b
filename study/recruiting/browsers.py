"""Notices one browser that comes under several IDs.

Its cookie lists the places that it has opened. The log learns only that two of them share it.
"""

from collections.abc import MutableMapping
from contextlib import suppress
from typing import Any

from models.games.commands import ShareBrowser
from study.hub import Broken
from study.otree_internals.arrivals import places_with
from study.recruiting.repeats import is_personal
from study.runtime import TESTING
from study.sessions import person_at, tell

PLACES = "places"
MOST_REMEMBERED = 30


def note_browser(place: Any, cookie: MutableMapping[str, Any]) -> None:
    known = cookie.get(PLACES, [])
    if place.code in known or TESTING or not is_personal(place.session):
        return
    for other in places_with(known) if known else ():
        together = other.session_id == place.session_id
        labels = {(one.label or "").lower() for one in (place, other)}
        one_id = len(labels) == 1 and all(labels)
        if not one_id and (together or all(labels)):
            with suppress(Broken):
                if person_at(other).reason != "moved":
                    for one, twin in ((place, other), (other, place)):
                        tell(one, ShareBrowser(twins=[twin.code] if together else []))
    cookie[PLACES] = [*known, place.code][-MOST_REMEMBERED:]
