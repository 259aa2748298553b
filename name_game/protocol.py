"""The name game's test: how often people say the name that leads in their own memory."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from models.analysis.name_game import export
from models.analysis.name_game.moves import BLANK, MOVE, PLAYER
from models.analysis.name_game.replay import Histories
from models.analysis.pooling import pool, require_agreement
from models.analysis.registration.groups import GroupProtocol, Simulated
from models.analysis.registration.plan import UNNAMED
from models.analysis.registration.protocol import GROUP, Array, Observed, score, without
from models.analysis.registration.wording import THRESHOLD
from models.analysis.tables import Table
from models.errors import InputError
from models.learners.mind import NO_NAME
from models.simulation.name_game.outcomes import LATE
from models.simulation.name_game.running import simulate_histories

from .settings import NameGameSettings
from .simulated_study import study_setup

EMERGENCE = (
    "Centola, D. and Baronchelli, A. (2015). The spontaneous emergence of conventions: An "
    "experimental study of cultural evolution. PNAS 112(7), 1989-1994."
)
TIPPING = (
    "Centola, D., Becker, J., Brackbill, D. and Baronchelli, A. (2018). Experimental evidence for "
    "tipping points in social convention. Science 360(6393), 1116-1119."
)
ADOPTION = {"adoption": "the share saying the confederates' name in the last round"}
OUTCOMES = {
    "leading_share": "the commonest name's share of answers, averaged over the last five rounds",
    "late_matching": "the share of answers that match, averaged over the last five rounds",
    "matching": "the share of answers that match, averaged over rounds",
}
TITLES = {
    "coordination": "Share who match",
    "leading_share": "Share saying the leading name",
    "adoption": "Share saying the confederates' name",
}


class Replay:
    """People's moves, with each one's first name put in their memory, as in the simulation."""

    def __init__(self, moves: pd.DataFrame, learner: dict[str, Any], blank: Any) -> None:
        moves = moves.reset_index(drop=True)
        self.learner, self.histories = learner, Histories(moves, blank=blank, remember_first=True)
        memories = self.histories.memories(**learner)
        self.leaders = memories["leading_name"].to_numpy()
        self.scored = (moves["name"] != blank) & (memories["size"] > 0)
        self.choices = moves.assign(hit=memories["said_leader"], tested=True)[self.scored]

    def chances(self, model: str) -> Array:
        chances = self.histories.chances_of(self.leaders, model, **self.learner)
        return np.asarray(chances[self.scored])


class NameGameProtocol(GroupProtocol):
    unit = "networks"
    usual_models = ("tp", "two_thirds", "optimize", "luce", "imitate")
    usual_people = "fitted"
    telling_miss = 0.2
    measure = "the share of answers that are the leading name in the speaker's memory"
    test = (
        "Each person's own history is replayed, with their first name as the first entry in their "
        "memory. For each later answer, up to the study's number of rounds, a model gives the "
        "chance that it is the commonest name in that memory. A t test across networks asks "
        "whether the number of such answers differs from the sum of those chances. Bots, "
        "confederates and missing answers are not scored."
    )
    incomplete = "Networks cut short, or with nobody to score"
    layouts = (export.MOVES, export.GROUPS)
    settings: NameGameSettings

    def list_cells(self) -> list[str]:
        if self.settings.rounds < 2:
            raise InputError("the test scores answers from round 2, so rounds must be 2 or more")
        tipping = all(variant.confederate_seats for variant in self.variants)
        self.outcome_words = (ADOPTION if tipping else {}) | OUTCOMES | ADOPTION
        return [str(number) for number, _ in enumerate(self.variants, 1)]

    def choose_outcome(self) -> str:
        """A plan without one was frozen for mean matching, unless it is about tipping."""
        usual = super().choose_outcome()
        return "matching" if self.plan.outcome == UNNAMED and usual != "adoption" else usual

    def cell_of(self, name: str) -> str:
        """By its number, or by its network where no other has that."""
        alike = [cell for cell in self.cells if self.variants[int(cell) - 1].network == name]
        return alike[0] if len(alike) == 1 else name

    def name_of(self, cell: str) -> str:
        """By what sets it apart from the others."""
        varied = dict.fromkeys(name for change in self.changes for name in change)
        own = self.variants[int(cell) - 1]
        words = (f"{name} {getattr(own, name)!s:.20}".removeprefix("network ") for name in varied)
        name = ", ".join(words)
        return f"{name} ({cell})" if "edges" in varied else name

    def variant(self) -> dict[str, Any]:
        if not float(self.plan.memory).is_integer():
            raise InputError(f"in the name game, memory is a whole number, not {self.plan.memory}")
        return {"memory": int(self.plan.memory), "update": self.plan.update, "ties": self.plan.ties}

    def describe(self) -> str:
        it = self.settings
        networks, seats = (
            " or ".join(dict.fromkeys(str(getattr(one, name)) for one in self.variants))
            for name in ("network", "players")
        )
        networks = networks.replace("_", "-")
        machines = {"bots": it.bots, "confederates": it.confederate_seats}
        return (
            "Participants are paired with neighbours in a network to name a face, and earn money "
            "when their names match (Centola and Baronchelli, 2015). Networks are "
            f"{networks} with {seats} seats, pairing is {it.pairing}, and "
            f"everyone plays at least {it.rounds} rounds."
            + "".join(f" Seats held by {who}: {count}." for who, count in machines.items() if count)
            + self.describe_treatments()
        )

    def citations(self) -> list[str]:
        if self.settings.disclosures().get("confederates"):
            return [THRESHOLD, EMERGENCE, TIPPING]
        return [THRESHOLD, EMERGENCE]

    def participants(self, size: int) -> int:
        return int(np.dot(self.allocation(size), [one.people_seats for one in self.variants]))

    def simulate(self, model: str, treatment: str) -> Simulated:
        number, learner = int(treatment) - 1, self.variant()
        settings = self.variants[number]
        setup = study_setup(settings, model=model, **learner)
        runs, said, heard = simulate_histories(setup, self.plan.runs, self.seed(treatment))
        network, player, round_ = np.indices(said.shape).reshape(3, -1)
        place = {"network": network, "player": player, "round": round_ + 1}
        moves = pd.DataFrame(place | {"name": said.ravel(), "partner_name": heard.ravel()})
        replay = Replay(moves[moves["partner_name"] != NO_NAME], learner, NO_NAME)

        def totals(values: Any) -> Array:
            return np.bincount(replay.choices["network"], values, len(said))

        curves = {f"coordination/{number}": runs.coordination_curve}
        if settings.confederate_seats:
            curves[f"adoption/{number}"] = runs.adoption_curve
        else:
            curves[f"leading_share/{number}"] = runs.leading_curve
        matching = np.nanmean(runs.coordination_curve, axis=1, dtype=float)
        late = pd.DataFrame(runs.coordination_curve).ffill(axis=1).iloc[:, -LATE:].mean(axis=1)
        outcomes = {"leading_share": runs.leading_share, "late_matching": late.to_numpy(float)}
        outcomes |= {"matching": matching, "adoption": runs.adoption}
        each = float(settings.reward) * matching - float(settings.penalty) * (1 - matching)
        return Simulated(
            trials=totals(None),
            hits=totals(replay.choices["hit"]),
            outcome=outcomes[self.outcome],
            pay=(each * settings.rounds).clip(0),
            curves=curves,
            expected=cache(lambda model: totals(replay.chances(model))),
        )

    def chart(self, band: str) -> dict[str, Any]:
        kind, number = band.split("/")
        title, rounds = TITLES[kind] + self.suffix(int(number)), self.settings.rounds
        return {"title": title, "x_label": "Round", "x": list(range(1, rounds + 1))}

    def observe(
        self, tables: Sequence[Table], excluded: set[tuple[str, str]], frozen: dict[str, Any]
    ) -> Observed:
        moves = pool([one for one in tables if one.layout == export.MOVES], _read_moves)
        require_agreement(moves, MOVE, ["human", "name", "partner_name"])
        moves = moves.drop_duplicates(MOVE).sort_values(MOVE)
        moves = moves[moves["human"] & (moves["round"] <= self.settings.rounds)]
        moves = moves[without(moves, excluded)]
        groups = pool([one for one in tables if one.layout == export.GROUPS], _read_groups)
        groups = groups.sort_values("ended").drop_duplicates("network", keep="last")
        moves = moves[moves["network"].isin(groups.loc[groups["ended"], "network"])]
        if moves.empty:
            return Observed(pd.DataFrame(), len(groups))

        replay = Replay(moves[[*PLAYER, "round", "name", "partner_name"]], self.variant(), BLANK)
        chances = {f"chance_{model}": replay.chances(model) for model in self.models}
        terms = score(replay.choices.assign(**chances), self.models)
        units = groups.join(terms.groupby(replay.choices["network"]).sum(), "network", how="inner")
        units = units.sort_values(GROUP, ignore_index=True)
        observed = Observed(units[[*GROUP, *terms]].copy(), len(groups) - len(units))
        answers, added = dict(list(moves[moves["name"] != BLANK].groupby("network"))), []
        for row, unit in enumerate(units.to_dict("records")):
            curves = self._curves(answers[unit["network"]], unit["challenger"])
            number = self.number_of(unit["change"])
            for kind, curve in curves.items():
                observed.curves.setdefault(f"{kind}/{number}", {})[row] = curve.to_numpy()
            added.append(
                {"treatment": "other" if number is None else str(number + 1)}
                | {"leading_share": curves["leading_share"].dropna().tail(LATE).mean()}
                | {"late_matching": curves["coordination"].dropna().tail(LATE).mean()}
                | {"matching": curves["coordination"].mean()}
                | {"adoption": curves["adoption"].dropna().iloc[-1]}
            )
        observed.units = observed.units.join(pd.DataFrame(added))
        observed.units["outcome"] = observed.units[self.outcome]
        return observed

    def _curves(self, answers: pd.DataFrame, challenger: str) -> dict[str, pd.Series[float]]:
        names, rounds = answers["name"], answers["round"]
        shares = names.groupby(rounds).value_counts(normalize=True)
        curves: dict[str, Any] = {
            "coordination": (names == answers["partner_name"]).groupby(rounds).mean(),
            "leading_share": shares.groupby("round").max(),
            "adoption": (names == challenger).groupby(rounds).mean(),
        }
        return {
            kind: one.reindex(range(1, self.settings.rounds + 1)) for kind, one in curves.items()
        }


def _read_moves(table: Table) -> pd.DataFrame:
    who = {"session": table.codes("session"), "participant": table.optional_codes("participant")}
    return export.read_moves(table).assign(**who)


def _read_groups(table: Table) -> pd.DataFrame:
    return export.read_groups(table).assign(
        session=table.codes("session"),
        group=table.integers("group"),
        change=table.parse("treatment", lambda cell: json.loads(cell or "{}")),
        challenger=table.parse("challenger", export.read_name),
        ended=~table.optional_codes("end_reason").isin(export.CUT_SHORT),
    )
