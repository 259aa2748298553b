"""How long a study takes and what it pays an hour, from one scripted run on a fake clock."""

from math import ceil, sqrt
from statistics import median

from coordlab.engine.events import Left
from coordlab.engine.money import to_cents
from coordlab.engine.settings import StudySettings
from coordlab.readiness.finding import Finding
from coordlab.testing import Table

PROLIFIC_MINIMUM = {"GBP": 600, "USD": 800}  # an hour, from the fee alone
THINK_SECONDS = 3.5
READING_MINUTES = 4  # consent, instructions, survey and debrief
FEWEST_PLAYERS = 12  # enough to meet each condition of a game that is played alone


def check_time_and_pay(settings: StudySettings, piloted: float | None = None) -> list[Finding]:
    if not (finishers := _play(settings)):
        return [Finding("pay", "fail", "no scripted player finished; rehearse it to see why")]
    busy = READING_MINUTES + median(seconds for seconds, _ in finishers) / 60
    lobby, bonus = settings.lobby_allowance() / 60, median(cents for _, cents in finishers)
    minutes = piloted or ceil(busy + lobby)
    return [_check_time(settings, minutes, busy, lobby), _check_pay(settings, minutes, bonus)]


def _check_time(settings: StudySettings, minutes: float, busy: float, lobby: float) -> Finding:
    parts = f"about {busy:.1f} to read and play" + (
        f", and up to {lobby:.1f} in the lobby" if lobby else ""
    )
    if settings.labels_are_seats:
        return Finding("time", "ok", f"allow {ceil(minutes)} minutes: {parts}")
    allowed = 2 + minutes + 2 * sqrt(minutes)  # Prolific's formula for when it times people out
    if allowed < busy + lobby:
        advice = f"tell Prolific {ceil(busy + lobby)} minutes, or it may time people out"
        return Finding("time", "warn", f"{advice} after {allowed:.0f}: {parts}")
    return Finding("time", "ok", f"tell Prolific {ceil(minutes)} minutes: {parts}")


def _check_pay(settings: StudySettings, minutes: float, bonus: float) -> Finding:
    fee = to_cents(settings.participation_fee)
    rate = (
        f"at {minutes:.1f} minutes the fee is {settings.money(int(fee * 60 / minutes))} an hour, "
        f"or about {settings.money(int((fee + bonus) * 60 / minutes))} with earnings"
    )
    if settings.labels_are_seats:
        return Finding("pay", "ok", rate)
    if not (minimum := PROLIFIC_MINIMUM.get(settings.currency)):
        return Finding("pay", "warn", f"{rate}; Prolific pays only in GBP or USD")
    if fee < (needed := ceil(minimum * minutes / 60)):
        advice = f"{settings.money(minimum)} needs a participation_fee of {settings.money(needed)}"
        return Finding("pay", "fail", f"{rate}; Prolific's minimum of {advice}")
    return Finding("pay", "ok", rate)


def _play(settings: StudySettings) -> list[tuple[float, int]]:
    """The seconds in play and the cents earned, for each player who finishes."""
    people = settings.full_group() if settings.full_group() > 1 else FEWEST_PLAYERS
    changes = settings.model_dump(mode="json")
    if "manual_start" in changes:
        changes["manual_start"] = False
    table = Table(settings.game, people, **changes)
    table.enter(*map(str, range(people)))
    table.play_out(think=lambda: THINK_SECONDS)
    leaving = table.history().of(Left)
    return [(record.clock, left.earned) for record, left in leaving if left.outcome == "finished"]
