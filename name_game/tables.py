"""The name game's tables."""

import json
from collections import defaultdict
from itertools import combinations
from statistics import fmean
from typing import Any

from coordlab.engine import (
    FLAGS,
    GROUP,
    NETWORKS,
    PARTICIPANT,
    SEAT,
    Column,
    Event,
    GroupLog,
    Left,
    Qualities,
    Record,
    Row,
    Started,
    Table,
    Tables,
    flags_of,
)

from . import messages as m
from .settings import NameGameSettings


class Network:
    """One game's moves and summary, read from its events."""

    def __init__(self, settings: NameGameSettings, started: Started, quality: Qualities) -> None:
        self.settings = settings.treated(started.treatment)
        self.started, self.quality = started, quality
        self.seated = m.Seated([], [], [], [], [])
        self.moves: list[dict[str, Any]] = []
        self.summary: dict[str, Any] = {"dropouts": 0}
        self._open: dict[int, dict[str, Any]] = {}
        self._paired: dict[int, Record] = {}
        self._freed: dict[int, float] = {}
        self._rounds = defaultdict[int, int](int)

    def read(self, record: Record, event: Event) -> None:
        match event:
            case m.Freed():
                for seat in event.seats:
                    self._freed.setdefault(seat, record.clock)
            case m.Paired():
                for seat in event.seats:
                    self._begin(seat, record)
            case m.Named():
                self._name(event, record)
            case m.Resolved():
                self._resolve(event, record)
            case m.Seated():
                self.seated, self._start = event, record.clock
                self._roles, self._people = list(event.roles), list(event.people)
                self.summary["started_utc"] = record.time
            case Left():
                self.summary["dropouts"] += event.is_dropout
                seat = self._people.index(event.person)
                if event.outcome == "finished":
                    fewest = self.summary.get("min_rounds", self._rounds[seat])
                    self.summary["min_rounds"] = min(fewest, self._rounds[seat])
                self._roles[seat] = self._people[seat] = None
            case m.Replaced():
                self._roles[event.seat] = "bot"
            case m.Triggered():
                self._trigger(event, record)
            case m.Closed():
                self.summary["end_reason"] = event.reason

    def _occupant(self, seat: int) -> dict[str, Any]:
        return {"role": self._roles[seat], "participant": self._people[seat]}

    def _begin(self, seat: int, record: Record) -> None:
        self._rounds[seat] += 1
        self._paired[seat] = record
        self._open[seat] = {
            "group": self.started.game,
            "seat": seat + 1,
            **self._occupant(seat),
            "round": self._rounds[seat],
            "name": None,
            "committed": False,
            "wait_ms": round((record.clock - self._freed.pop(seat)) * 1000),
        }

    def _name(self, named: m.Named, record: Record) -> None:
        server_ms = round(record.seconds_since(self._paired[named.seat]) * 1000)
        self._open[named.seat] |= vars(named) | self._occupant(named.seat)
        self._open[named.seat] |= {"seat": named.seat + 1, "server_ms": server_ms}
        if person := self._people[named.seat]:
            self.quality[person].note(named.response_ms, server_ms)
            self.quality[person].pasted |= named.pasted

    def _resolve(self, resolved: m.Resolved, record: Record) -> None:
        sides = [self._open.pop(seat) for seat in resolved.seats]
        for own, partner, earned in zip(sides, sides[::-1], resolved.earned, strict=True):
            own |= {f"partner_{key}": partner[key] for key in ("seat", "role", "round", "name")}
            own |= {
                "interaction": len(self.moves) // 2 + 1,
                "timed_out": own["name"] is None,
                "matched": own["name"] is not None and own["name"] == partner["name"],
                "earned": earned,
                "seconds": record.clock - self._start,
                "resolved_utc": record.time,
            }
        self.moves += sides

    def _trigger(self, triggered: m.Triggered, record: Record) -> None:
        occupied = [role for role in self._roles if role]
        self.summary |= {
            "trigger": triggered.reason,
            "trigger_seconds": record.clock - self._start,
            "trigger_utc": record.time,
            "trigger_interaction": len(self.moves) // 2,
            "trigger_round": triggered.mean_round,
            "incumbent": triggered.incumbent,
            "challenger": triggered.challenger,
            "realised_confederate_share": occupied.count("confederate") / len(occupied),
        }

    def row(self) -> Row:
        settings, roles = self.settings, self.seated.roles
        since_trigger = self.moves[2 * self.summary.get("trigger_interaction", len(self.moves)) :]
        met = [move["partner_role"] for move in since_trigger if move["role"] == "human"]
        return {
            "group": self.started.game,
            "treatment": json.dumps(self.started.treatment),
            "network": settings.network,
            "degree": None if settings.network in ("complete", "custom") else settings.degree,
            "pairing": settings.pairing,
            "players": len(roles),
            "humans": roles.count("human"),
            "bots": roles.count("bot"),
            "confederates": roles.count("confederate"),
            "confederate_share": settings.confederate_seats / settings.players,
            "confederate_exposure": _share([role == "confederate" for role in met]),
            "bot_share": _share([move["role"] != "human" for move in self.moves]),
            "rounds": settings.rounds,
            "interactions": len(self.moves) // 2,
            **self.summary,
        }


def _share(flags: list[bool]) -> float | None:
    return fmean(flags) if flags else None


def read(game: GroupLog, settings: NameGameSettings, everyone: Qualities) -> Tables:
    network = Network(settings, game.started, everyone)
    for record, event in game.events:
        network.read(record, event)
    flags = flags_of(game.started.people, everyone)
    yield MOVES, (move | {"flags": flags.get(move["participant"])} for move in network.moves)
    yield GROUPS, [network.row()]
    seated = network.seated
    everyone_meets = combinations(range(len(seated.roles)), 2)
    yield NETWORKS, game.edge_rows(everyone_meets if seated.edges is None else seated.edges)


MOVES = Table(
    "name_game_moves",
    "one seat's side of an interaction",
    (
        GROUP,
        Column("interaction", "integer", "From 1, in order of ending. Both sides share it."),
        SEAT,
        Column("role", "word", "Who made this move: human, bot or confederate."),
        PARTICIPANT,
        Column("round", "integer", "This seat's own round, from 1."),
        Column("partner_seat", "integer", "The partner's seat."),
        Column("partner_role", "word", "The partner's role."),
        Column("partner_round", "integer", "The partner's own round."),
        Column(
            "name",
            "text",
            "The name in folded case, as its group first spelt it. Empty for no answer.",
        ),
        Column("partner_name", "text", "The partner's name, likewise."),
        Column("typed", "text", "The name exactly as a person typed it."),
        Column("timed_out", "yes_no", "This seat gave no answer."),
        Column("matched", "yes_no", "Both gave the same name."),
        Column("committed", "yes_no", "A confederate said the challenger, after the trigger."),
        Column("earned", "money", "Gained or lost by a person in this round."),
        Column("wait_ms", "integer", "From the end of the last result's pause to being paired."),
        Column("response_ms", "integer", "From the round's start to the answer, by the browser."),
        Column(
            "server_ms",
            "integer",
            "The same by the server, with any reload but no outage or pause.",
        ),
        Column("seconds", "number", "Game time at the interaction's end. Outages do not count."),
        Column("resolved_utc", "time", "When the interaction ended."),
        FLAGS,
    ),
)

GROUPS = Table(
    "name_game_groups",
    "a network",
    (
        GROUP,
        Column("treatment", "text", "The settings that its treatment changed, in JSON."),
        Column("network", "word", "complete, lattice, random, small_world or custom."),
        Column("degree", "integer", "The setting, where it applies."),
        Column("pairing", "word", "free or lockstep."),
        Column("players", "integer", "Its seats. Fewer than the setting if it started smaller."),
        Column("humans", "integer", "People seated at the start."),
        Column("bots", "integer", "Ordinary bots seated at the start."),
        Column("confederates", "integer", "Confederates seated at the start."),
        Column("confederate_share", "number", "Confederates divided by seats, as planned."),
        Column(
            "realised_confederate_share",
            "number",
            "Confederates divided by the seats still occupied at the trigger.",
        ),
        Column(
            "confederate_exposure",
            "number",
            "Share of people's rounds after the trigger that were with a confederate.",
        ),
        Column("bot_share", "number", "Share of all moves made by bots and confederates."),
        Column("dropouts", "integer", "People who dropped out."),
        Column("rounds", "integer", "The rounds that everyone had to play."),
        Column("min_rounds", "integer", "The fewest rounds played by anyone who finished."),
        Column("interactions", "integer", "Pairs that played."),
        Column("trigger", "word", "What turned the confederates: consensus or round."),
        Column("trigger_seconds", "number", "Game time at the trigger."),
        Column("trigger_utc", "time", "When the trigger came."),
        Column("trigger_interaction", "integer", "Interactions that had ended by then."),
        Column("trigger_round", "number", "Mean rounds played by then, confederates apart."),
        Column("incumbent", "text", "The leading name at the trigger."),
        Column("challenger", "text", "The confederates' name."),
        Column(
            "end_reason",
            "word",
            "rounds, max_rounds, time_limit or nobody_left. Empty if cut short.",
        ),
        Column("started_utc", "time", "When its players were seated."),
    ),
)
