"""Coordination and name shares by round, and who last said what."""

from collections import Counter, defaultdict
from typing import Any

from coordlab.engine import Chart, Charts, Event, Left, Started, share

from . import messages as m
from .settings import NameGameSettings

NAMES_SHOWN = 5
NETWORKS_SHOWN = 12
EDGES_SHOWN = 600


class NetworkTally:
    """Rounds are each seat's own. Only people count in the shares, as in the bands."""

    def __init__(self, seated: m.Seated, treatment: int) -> None:
        self.treatment, self.roles, self.people = treatment, list(seated.roles), seated.people
        self.edges = seated.edges if len(seated.edges or ()) <= EDGES_SHOWN else []
        self.rounds = [0] * len(self.roles)
        self.pending: dict[int, str] = {}
        self.last: list[str | None] = [None] * len(self.roles)
        self.played, self.matched = Counter[int](), Counter[int]()
        self.said = defaultdict[int, Counter[str]](Counter)
        self.total = Counter[str]()
        self.challenger: str | None = None

    def resolve(self, seats: list[int]) -> None:
        names = [self.pending.pop(seat, None) for seat in seats]
        for seat, name in zip(seats, names, strict=True):
            self.rounds[seat] += 1
            self.last[seat] = name or self.last[seat]
            self.total.update([name] if name else [])
            if name and self.roles[seat] == "human":
                self.said[self.rounds[seat]][name] += 1
                self.played[self.rounds[seat]] += 1
                self.matched[self.rounds[seat]] += names[0] == names[1]

    def curve(self, counts: list[int]) -> list[float | None]:
        return [share(count, self.played[n]) for n, count in enumerate(counts, 1)]

    def name_curve(self, name: str | None, rounds: range) -> list[float | None]:
        return self.curve([self.said[n][name or ""] for n in rounds])


class NameCharts(Charts):
    def __init__(self, settings: NameGameSettings) -> None:
        self.settings, self.rounds = settings, range(1, settings.rounds + 1)
        self.tipping = [variant.confederate_seats > 0 for variant in settings.variants()]
        self.treatments: dict[int, int] = {}
        self.groups: dict[int, NetworkTally] = {}

    def see(self, game: int, event: Event, now: float) -> None:
        match event:
            case m.Named():
                self.groups[game].pending[event.seat] = event.name
                self.moves += 1
                self.bot_moves += self.groups[game].roles[event.seat] != "human"
            case m.Resolved():
                self.groups[game].resolve(event.seats)
            case Started():
                self.treatments[event.game] = (self.settings.treatments or [{}]).index(
                    event.treatment
                )
            case m.Seated():
                self.groups[game] = NetworkTally(event, self.treatments[game])
            case m.Triggered():
                self.groups[game].challenger = event.challenger
            case m.Replaced():
                self.groups[game].roles[event.seat] = "bot"
            case Left(is_dropout=True) if network := self.groups.get(game):
                network.roles[network.people.index(event.person)] = None

    def charts(self, now: float) -> list[Chart]:
        return [chart for number in range(len(self.tipping)) for chart in self._charts(number)]

    def networks(self) -> list[dict[str, Any]]:
        return [_picture(*latest, self.rounds) for latest in self._latest()]

    def _latest(self) -> list[tuple[int, NetworkTally]]:
        return list(self.groups.items())[-NETWORKS_SHOWN:]

    def _charts(self, treatment: int) -> list[Chart]:
        rounds = self.rounds
        suffix = self.settings.describe((self.settings.treatments or [{}])[treatment])
        own = {f"Group {n}": net for n, net in self._latest() if net.treatment == treatment}

        def chart(band: str, title: str, curve: Any) -> Chart:
            observed = {label: curve(network) for label, network in own.items()}
            return Chart(
                title + suffix, "Round", list(rounds), observed, band=f"{band}/{treatment}"
            )

        matching = chart(
            "coordination",
            "Share who match",
            lambda net: net.curve([net.matched[n] for n in rounds]),
        )
        if self.tipping[treatment]:
            title = "Share saying the confederates' name"
            return [
                matching,
                chart("adoption", title, lambda net: net.name_curve(net.challenger, rounds)),
            ]
        leading = chart(
            "leading_share",
            "Share saying the leading name",
            lambda net: net.curve([max(net.said[n].values(), default=0) for n in rounds]),
        )
        return [matching, leading]


def _picture(group: int, network: NetworkTally, rounds: range) -> dict[str, Any]:
    common = [name for name, _ in network.total.most_common(NAMES_SHOWN)]
    if network.challenger and network.challenger not in common:
        common[-1:] = [network.challenger]
    names = [name for name in dict.fromkeys([*network.total, *common]) if name in common]
    shares = {name: network.name_curve(name, rounds) for name in names}
    return {
        "title": f"Group {group}: each seat's last name",
        "names": names,  # in order of first use, so that their colours hold still
        "last": list(network.last),
        "roles": list(network.roles),
        "edges": network.edges,
        "shares": Chart(f"Group {group}: share of each name", "Round", list(rounds), shares),
    }
