"""The exported table, and the monitor's chart."""

from collections import defaultdict
from statistics import fmean

from coordlab import engine
from coordlab.engine import GROUP, PARTICIPANT, SEAT, Chart, Charts, Column, Event, Table

from .machine import Contributed, RoundEnded, Seated
from .settings import Settings

COLUMNS = (
    Column("round", "integer", "From 1."),
    Column("amount", "integer", "Tokens given. Empty if the seat gave no answer."),
    Column("earned", "money", "In this round. A bot's seat has no participant, and is not paid."),
)
CONTRIBUTIONS = Table(
    f"{Settings.game}_contributions", "a seat's round", (GROUP, SEAT, PARTICIPANT, *COLUMNS)
)


def rows(log: engine.GroupLog, settings: Settings, qualities: engine.Qualities) -> engine.Tables:
    [seated], group = log.of(Seated), log.started.game
    given = {(event.round, event.seat): event.amount for event in log.of(Contributed)}
    for number, ended in enumerate(log.of(RoundEnded), 1):
        for seat, person in enumerate(seated.people):
            row = {"group": group, "seat": seat + 1, "participant": person, "round": number}
            row |= {"amount": given.get((number, seat)), "earned": ended.earned[seat]}
            yield CONTRIBUTIONS, [row]
    yield engine.NETWORKS, log.edge_rows(seated.edges)


class MeanContribution(Charts):
    def __init__(self, settings: Settings) -> None:
        self.tokens, self.given = settings.tokens, defaultdict[int, list[int]](list)

    def see(self, game: int, event: Event, now: float) -> None:
        if isinstance(event, Contributed):
            self.given[event.round].append(event.amount)

    def charts(self, now: float) -> list[Chart]:
        means = {"All seats": [fmean(amounts) for amounts in self.given.values()]}
        return [Chart("Mean contribution", "Round", list(self.given), means, y_max=self.tokens)]
