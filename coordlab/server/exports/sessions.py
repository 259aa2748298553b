"""The table of sessions, which records exactly what was run."""

import json

from coordlab.engine.tables import Column, Row, Table
from coordlab.server.history import History


def session_row(history: History) -> Row:
    opened, settings = history.session.opened, history.session.settings
    return {
        **vars(opened),
        "departures": "; ".join(opened.departures),
        "pilot": settings.pilot,
        "deviation": settings.deviation,
        "opened_utc": history.first.time,
        "settings": json.dumps(opened.settings, ensure_ascii=False),
        "rules": json.dumps(opened.rules, ensure_ascii=False),
        "files": json.dumps(opened.files),
    }


SESSIONS = Table(
    "sessions",
    "a session",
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
        Column("rules", "text", "The source of any rule of your own that its bots had, in JSON."),
        Column("files", "text", "The SHA-256 of each file that it stored, by setting, in JSON."),
    ),
)
