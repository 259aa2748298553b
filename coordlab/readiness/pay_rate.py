"""How long a study takes and what it pays an hour, from one scripted run on a fake clock."""

from math import ceil, sqrt
from random import Random
from statistics import median

from coordlab.readiness.finding import Finding
from models.games import commands
from models.games.autoplay import autoplay
from models.games.events import Left, Opened
from models.games.session import Session, Step
from models.games.settings import StudySettings
from models.money import to_cents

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
    values = settings.model_dump(mode="json")
    if "manual_start" in values:
        values["manual_start"] = False
    session, rng = Session(Opened("", settings.game, values, people, "rehearsal", "")), Random(0)
    entry = (commands.Arrive(), commands.Consent(agreed=True))
    for person in map(str, range(people)):
        for form in (*entry, commands.AnswerQuiz(answers={}, wrong=[])):
            session.run(person, form, Step(0.0, rng))
    finishers = []
    for now, person, command in autoplay(session, rng, think=lambda: THINK_SECONDS):
        step = Step(now, rng)
        if command:
            session.run(person, command, step)
        else:
            session.tick(step)
        leaving = (event for _, event in step.events if isinstance(event, Left))
        finishers += [(now, left.earned) for left in leaving if left.outcome == "finished"]
    return finishers
