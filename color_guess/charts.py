"""People's mean number of right positions over time, by kind of network."""

from dataclasses import dataclass, field
from itertools import accumulate
from math import ceil

from coordlab.engine import Chart, Charts, Event, Left, Started, share

from . import messages as m
from .scores import count_right
from .settings import ColorGuessSettings

STEPS = 45


@dataclass
class GameTally:
    """How the sum of right positions, and the number with a code, changed at each step."""

    network: str
    treatment: int
    began: float | None = None
    gained: list[int] = field(default_factory=lambda: [0] * (STEPS + 1))
    joined: list[int] = field(default_factory=lambda: [0] * (STEPS + 1))


@dataclass
class GroupTally:
    people: list[str | None]
    boards: list[m.BoardDeal] = field(default_factory=list)
    right: dict[int, int] = field(default_factory=dict)  # by player
    game: GameTally = field(default_factory=lambda: GameTally("", 0))


class AccuracyCharts(Charts):
    def __init__(self, settings: ColorGuessSettings) -> None:
        self.settings, self.step = settings, settings.game_seconds / STEPS
        self.treatments = settings.treatments or [{}]
        played = {network for variant in settings.variants() for network in variant.schedule()}
        self.shared = sorted(played - {"automata"})
        self.treatment_of: dict[int, int] = {}
        self.groups: dict[int, GroupTally] = {}
        self.games: list[GameTally] = []

    def see(self, game: int, event: Event, now: float) -> None:
        match event:
            case m.Proposed():
                self._propose(self.groups[game], event, now)
            case Started():  # the order of games is crossed with the researcher's treatments
                unordered = [one | {"order": None} for one in self.treatments]
                self.treatment_of[event.game] = unordered.index(event.treatment | {"order": None})
            case m.Enrolled():
                self.groups[game] = GroupTally(list(event.people))
            case m.Dealt():
                people, tally = (
                    self.groups[game].people,
                    GameTally(event.network, self.treatment_of[game]),
                )
                self.groups[game] = GroupTally(people, event.boards, game=tally)
                self.games.append(self.groups[game].game)
            case m.Reached(phase="play"):
                self.groups[game].game.began = now
            case Left() if group := self.groups.get(game):
                group.people[group.people.index(event.person)] = None

    def _propose(self, group: GroupTally, proposed: m.Proposed, now: float) -> None:
        board, game = group.boards[proposed.board], group.game
        if (player := board["seats"][proposed.seat]["player"]) is None:
            return  # automata are part of the design, not bots in people's seats
        self.moves += 1
        if not group.people[player] or game.began is None:
            self.bot_moves += 1
            return
        step = min(ceil((now - game.began) / self.step), STEPS)
        right = count_right(proposed.code, board["code"])
        game.joined[step] += player not in group.right
        game.gained[step] += right - group.right.get(player, 0)
        group.right[player] = right

    def charts(self, now: float) -> list[Chart]:
        seconds = [round(step * self.step, 2) for step in range(STEPS + 1)]
        return [
            Chart(
                f"Right positions, {network} networks{self.settings.describe(treatment)}",
                "Seconds",
                seconds,
                {"Observed": self._accuracy(network, number, now)},
                y_max=treatment.get("code_length", self.settings.code_length),
                band=f"accuracy/{network}/{number}",
            )
            for number, treatment in enumerate(self.treatments)
            for network in self.shared
        ]

    def _accuracy(self, network: str, treatment: int, now: float) -> list[float | None]:
        right, players = [0] * (STEPS + 1), [0] * (STEPS + 1)
        for game in self.games:
            if (game.network, game.treatment) == (network, treatment) and game.began is not None:
                totals = zip(accumulate(game.gained), accumulate(game.joined), strict=True)
                for step, (gained, joined) in enumerate(totals):
                    if step * self.step <= now - game.began + 1e-6:
                        right[step] += gained
                        players[step] += joined
        return list(map(share, right, players, strict=True))
