"""Notices one browser that comes under several IDs.

Its cookie lists the places that it has opened. The log learns only that two of them share it.
"""

from collections.abc import MutableMapping
from contextlib import suppress
from typing import Any

from coordlab.engine.commands import ShareBrowser
from coordlab.server.hub import Broken
from coordlab.server.otree_internals.arrivals import places_with
from coordlab.server.recruiting.repeats import is_personal
from coordlab.server.runtime import TESTING
from coordlab.server.sessions import person_at, tell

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
