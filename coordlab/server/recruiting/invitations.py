"""The links that a researcher hands out."""

from collections.abc import Iterable
from typing import Any

from coordlab.server.links import Kind, signer
from coordlab.server.recruiting.entry import PLAIN
from coordlab.server.recruiting.sheets import csv_file
from models.errors import InputError

PROLIFIC_QUERY = (
    "?PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
)
SEATS_SHOWN = 100


def study_links(address: str, study: str, seats: int) -> dict[str, Any]:
    """For the admin's pages: what each link is for, and that link. A lab has seats."""
    site = address.rstrip("/")
    if seats:
        labels = [f"A{number}" for number in range(1, min(seats, SEATS_SHOWN) + 1)]
        links = [(f"Seat {s}", site + signer().own_link(study, "seat", s)) for s in labels]
    else:
        shared = site + signer().study_path(study)
        links = [
            ("Prolific", shared + PROLIFIC_QUERY),
            ("A site that fills in long, random IDs", f"{shared}?id="),
        ]
    return {"study": study, "links": links, "kind": "seat" if seats else "id"}


def own_links_file(address: str, study: str, kind: Kind, labels: Iterable[str]) -> bytes:
    rows = [[kind, "link"]]
    for label in dict.fromkeys(labels):
        if not PLAIN.fullmatch(label):  # so none is a formula, and each is written as given
            raise InputError(f"{label!r} is not up to 64 letters, digits, dashes and underscores")
        rows.append([label, address.rstrip("/") + signer().own_link(study, kind, label)])
    return csv_file(rows)
