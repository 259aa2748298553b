"""The mind-reading game's table."""

from typing import Any

from coordlab.engine import (
    ATTENTION,
    FLAGS,
    PARTICIPANT,
    Column,
    GroupLog,
    Qualities,
    ResponseQuality,
    StudySettings,
    Table,
    Tables,
)

from .messages import Answered, Asked, Attended, Guessed, Revealed


def read(game: GroupLog, settings: StudySettings, everyone: Qualities) -> Tables:
    [person] = game.started.people
    guesses = _guesses(game, everyone[person])
    common = {"participant": person, **game.started.treatment, **everyone[person].cells()}
    yield GUESSES, (common | guess for guess in guesses)


def _guesses(game: GroupLog, quality: ResponseQuality) -> list[dict[str, Any]]:
    """What they show of the player's quality is noted on the way."""
    target = game.started.treatment["target"]
    rows: list[dict[str, Any]] = []
    for record, event in game.events:
        match event:
            case Asked():
                shown = record
            case Guessed() | Answered():
                server_ms = round(record.seconds_since(shown) * 1000)
                quality.note(event.response_ms, server_ms)
                rows.append(
                    {
                        "round": event.round,
                        "final": isinstance(event, Answered),
                        "guess": event.color,
                        "response_ms": event.response_ms,
                        "server_ms": server_ms,
                        "shown_utc": shown.time,
                        "answered_utc": record.time,
                    }
                )
                if isinstance(event, Answered):
                    rows[-1] |= {"correct": event.color == target, "earned": event.earned}
            case Revealed():
                hit = event.signal == rows[-1]["guess"]
                rows[-1] |= {"signal": event.signal, "correct": hit, "earned": event.earned}
            case Attended():
                quality.attention = "passed" if event.passed else "failed"
    return rows


GUESSES = Table(
    "mind_reading_guesses",
    "a guess, or the final answer",
    (
        PARTICIPANT,
        Column("condition", "word", "The condition's name. The published ones are their rounds."),
        Column("sequence", "integer", "The sequence's number within its condition, from 1."),
        Column("signals", "word", "The whole sequence. R is the target and B the other colour."),
        Column("target", "word", "The colour that R stood for on this participant's screen."),
        Column("round", "integer", "From 1. The final answer is the round after the last."),
        Column("final", "yes_no", "Whether this is the final answer."),
        Column("guess", "word", "The colour chosen: red or blue."),
        Column("signal", "word", "The colour then shown. Empty if none was."),
        Column("correct", "yes_no", "The guess matched the signal, or the answer the target."),
        Column("earned", "money", "Gained or lost by this choice."),
        Column(
            "response_ms", "integer", "From showing the question to the choice, by the browser."
        ),
        Column(
            "server_ms",
            "integer",
            "The same by the server, with any reload but no outage or pause.",
        ),
        Column("shown_utc", "time", "When the server asked."),
        Column("answered_utc", "time", "When the server got the answer."),
        ATTENTION,
        FLAGS,
    ),
)
