"""Holds what the scripted participants were told against what the log says."""

from collections import Counter
from statistics import quantiles
from typing import Any

from coordlab.engine.events import OUTAGE
from coordlab.engine.records import Record
from coordlab.rehearsal.crowd import Crowd
from coordlab.server.history import History


def audit(crowd: Crowd, records: list[Record]) -> dict[str, Any]:
    session, tally = History(records).refold(), crowd.tally
    settings, people = session.settings, session.people.values()
    outcomes = Counter(person.outcome for person in people)
    # A scripted dropout who goes just as the server does looks like the outage's victim.
    cut_off = sum(person.reason == OUTAGE and person.code in crowd.quit for person in people)
    moves = {event.kind for event in session.game.moves}
    stored = Counter((record.person, record.request) for record in records if record.kind in moves)
    return {
        "source": "rehearsal",
        "study": session.opened.study,
        "session": records[0].session,
        "model": crowd.model,
        "players": len(people),
        "finished": outcomes["finished"],
        "dropped": outcomes["dropped"] + cut_off,
        "not_seated": outcomes["not_seated"],
        "interrupted": outcomes["interrupted"] - cut_off,
        "errors": sorted({error for _, error in session.faults}),
        "kills": len(crowd.stops),
        "stops": dict(Counter(crowd.stops)),
        "moves_acknowledged": len(tally.acknowledged),
        "moves_lost": sum(move not in stored for move in tally.acknowledged),
        "moves_doubled": sum(stored[move] > 1 for move in tally.acknowledged),
        "earnings_mismatched": sum(
            crowd.shown_totals.get(person.code) != settings.money(person.total(settings))
            for person in people
            if person.consented
        ),
        "latency_ms": percentiles(tally.latencies_ms()),
    }


def went_wrong(summary: dict[str, Any]) -> bool:
    faults = ("interrupted", "moves_lost", "moves_doubled", "earnings_mismatched")
    return any(summary[fault] for fault in faults)


def percentiles(values: list[float]) -> dict[str, float | None]:
    if len(values) < 2:
        return {"p50": None, "p99": None}
    cuts = quantiles(values, n=100, method="inclusive")
    return {"p50": round(cuts[49], 1), "p99": round(cuts[98], 1)}
