"""Who may come back to a place by its label.

Anyone can type a label into a link that is not signed for it. So a label leads back to a place only
on the kind of link by which it was taken.
"""

from collections.abc import Sequence
from typing import Any

from starlette.responses import Response

from coordlab.server.links import Reach
from coordlab.server.markup import notice
from coordlab.server.otree_internals.arrivals import send_to

TAKEN_BY = "coordlab_link"  # among a participant's vars
CODE_WITHHELD = "coordlab_code_withheld"  # they last came by a posting that their code is not for
# Whoever holds a shared link could have used a public one.
OPENS = {"own": ("own",), "shared": ("shared", "public"), "public": ("public",)}
OTHER_LINK = (
    "Please use your first link",
    "This ID already has a place, which was taken through a different link. Please open that one "
    "again. If it was not you, tell the researchers.",
    403,
)


def note_link(place: Any, reach: Reach) -> None:
    place.vars[TAKEN_BY] = reach


def taken_by(place: Any) -> Reach:
    reach: Reach = place.vars.get(TAKEN_BY, "shared")
    return reach


def places_for(places: Sequence[Any], reach: Reach) -> list[Any]:
    """Of places with one label, those that this kind of link opens, or else the rest."""
    return [place for place in places if opens(reach, place)] or list(places)


def send_back(place: Any, reach: Reach) -> Response:
    if not opens(reach, place):
        return notice(*OTHER_LINK)
    if place.vars.get(CODE_WITHHELD):
        place.vars[CODE_WITHHELD] = False
    return send_to(place)


def opens(reach: Reach, place: Any) -> bool:
    return taken_by(place) in OPENS[reach]
