"""Stores of any size, played on a fake clock. They are made up, and only for timing."""

from collections.abc import Sequence

from coordlab.engine.records import Record
from coordlab.rehearsal.server import LocalServer
from coordlab.server.log import open_log
from coordlab.server.store import Store
from coordlab.testing import Table

TOGETHER = {"mind_reading": 1, "name_game": 24, "color_guess": 20}
SPARE_PLACES = 10


def build(study: str, people: int, sessions: int, store: Store) -> None:
    """One session is played, and the others are its copies under other codes."""
    table = Table(study, places=people + SPARE_PLACES)
    for first in range(0, people, TOGETHER[study]):
        table.enter(*(f"p0x{number}" for number in range(first, first + TOGETHER[study])))
        table.play_out()
    with LocalServer(store) as server:
        codes = [
            server.create_session(study, people + SPARE_PLACES, {})["code"] for _ in range(sessions)
        ]
    with open_log(store) as log:
        for number, code in enumerate(codes):
            log.append(_copy(table.records, code, f"p{number}x"))


def _copy(records: Sequence[Record], session: str, prefix: str) -> list[Record]:
    return [
        record._replace(
            session=session,
            person=record.person and record.person.replace("p0x", prefix),
            data=record.data.replace("p0x", prefix),
        )
        for record in records
    ]
