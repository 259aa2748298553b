"""The table of sessions, which records exactly what was run."""

import json
from collections.abc import Iterator

from study.exports.history import History
from study.exports.table import Column, Row, Table


def _rows(history: History) -> Iterator[Row]:
    yield {
        **vars(history.opened),
        "departures": "; ".join(history.opened.departures),
        "pilot": history.session.settings.pilot,
        "deviation": history.session.settings.deviation,
        "opened_utc": history.events[0][0].time,
        "settings": json.dumps(history.opened.settings, ensure_ascii=False),
    }


SESSIONS = Table(
    "sessions",
    "a session",
    (),
    (
        Column("study", "word", "The study's name."),
        Column("game", "word", "The game that the study plays."),
        Column("places", "integer", "How many participants it had room for."),
        Column("opened_utc", "time", "When it was first used."),
        Column("code_version", "word", "The version of coordlab at that time."),
        Column("preregistration", "word", "The hash of its study's frozen file, if it names one."),
        Column("departures", "text", "How its settings differ from that file's."),
        Column("pilot", "yes_no", "The researcher marked it as a pilot."),
        Column("deviation", "text", "The researcher's reason for a departure."),
        Column("settings", "text", "Every setting as it applied, in JSON."),
    ),
    _rows,
)
