"""The colour game's test: how often people keep a colour, given what their neighbours show."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from models.analysis.color_guess import arrays, export
from models.analysis.color_guess.choices import Choices, tally
from models.analysis.color_guess.sample import read_sample
from models.analysis.pooling import pool
from models.analysis.registration.groups import GroupProtocol, Simulated
from models.analysis.registration.protocol import GROUP, Array, Observed, without
from models.analysis.tables import Table
from models.colors.rules import MODELS, PUBLISHED_A, PUBLISHED_S
from models.errors import InputError

from .settings import ColorGuessSettings
from .simulated_study import STEPS, simulate_games

GAME = [*GROUP, "game"]
PAPER = (
    "Pérez, T., Zamora, J. and Eguíluz, V. M. (2016). Collective intelligence: Aggregation of "
    "information from neighbors in a guessing game. PLoS ONE 11(4), e0153586."
)


class ColorGuessProtocol(GroupProtocol):
    unit = "games"
    usual_models = MODELS
    measure = "the share of revised positions that keep their colour"
    outcome_words = {"accuracy": "the mean number of right positions at the end"}  # noqa: RUF012
    test = (
        "A choice is one position outside a person's clue, in any proposal but their first. From "
        "the neighbours' codes on their screen, a model gives the chance that they keep their "
        "colour. A t test across shared games asks whether the number kept differs from the sum of "
        "those chances. Bots, and games against automata, are not scored."
    )
    incomplete = "Shared games cut short, or with nobody to score"
    layouts = (export.PROPOSALS, export.GAMES, export.CLUES)
    settings: ColorGuessSettings

    def list_cells(self) -> list[str]:
        """Both orders are listed only if they differ in how often each network comes up."""
        cells = []
        for number, variant in enumerate(self.variants):
            orders = {tuple(sorted(order.schedule())) for order in variant.variants()}
            cells += [(n, number) for order in sorted(orders) for n in order if n != "automata"]
        if not cells:
            raise InputError("this study has only games against automata, which are not tested")
        self.places = {self._label(*cell): cell for cell in cells}
        return [self._label(*cell) for cell in cells]

    def _label(self, network: str, number: int | None) -> str:
        if number is None:
            return "other"
        return f"{network}/{number + 1}" if len(self.changes) > 1 else network

    def rule_names(self) -> set[str]:
        return set()

    def rules(self) -> dict[str, Any]:
        return {model: self.settings.rule(model) for model in self.models}

    def variant(self) -> dict[str, Any]:
        s = {f"s of {model}": self.settings.bot_s or usual for model, usual in PUBLISHED_S.items()}
        return s | {"a of bayes": self.settings.bot_a or PUBLISHED_A}

    def describe(self) -> str:
        it = self.settings
        bots = f" Seats held by bots: {it.bots}." if it.bots else ""
        return (
            f"Groups of {it.players} guess a secret code of {it.code_length} positions in "
            f"{it.colors} colours (Pérez, Zamora and Eguíluz, 2016). Each player is shown "
            f"{it.clues} positions, and sees the proposals of {it.degree} neighbours for "
            f"{it.game_seconds:g} seconds. A group's games are {', '.join(it.games)}, in "
            f"{it.order} order.{bots}{self.describe_treatments()}"
        )

    def citations(self) -> list[str]:
        return [PAPER]

    def participants(self, size: int) -> int:
        shared = sum(network != "automata" for network in self.settings.games)
        groups = -(-size // shared)
        return sum(self.variants[n % len(self.variants)].people_seats for n in range(groups))

    def simulate(self, model: str, treatment: str) -> Simulated:
        network, number = self.places[treatment]
        settings, seed = self.variants[number], self.seed(treatment)
        games = simulate_games(settings, network, self.rules(), model, self.plan.runs, seed)
        right = games.accuracy[:, -1]
        points = settings.position_points * right + settings.code_points * games.solved
        points = (points + settings.finish_points) * len(settings.games)
        return Simulated(
            trials=games.choices,
            hits=games.kept,
            outcome=right,
            pay=points * float(settings.pay_per_1000_points) / 1000,
            curves={f"accuracy/{network}/{number}": games.accuracy},
            expected=lambda model: games.expected[model],
        )

    def chart(self, band: str) -> dict[str, Any]:
        _, network, number = band.split("/")
        seconds = np.linspace(0, self.settings.game_seconds, STEPS + 1).round(2).tolist()
        title = f"Right positions, {network} networks{self.suffix(int(number))}"
        return {"title": title, "x_label": "Seconds", "x": seconds}

    def observe(
        self, tables: Sequence[Table], excluded: set[tuple[str, str]], frozen: dict[str, Any]
    ) -> Observed:
        people = read_sample(tables, None)[0].people()
        games = pool([one for one in tables if one.layout == export.GAMES], _read_games)
        games = games[games["network"] != "automata"].drop_duplicates(GAME).sort_values(GAME)
        seats = people.seats
        counted = seats["finished"] & without(seats, excluded)
        rows: list[dict[Any, Any]] = []
        curves: dict[str, dict[int, Array]] = {}
        for game in games.to_dict("records"):
            own = people.only(counted & (seats[GAME] == [game[key] for key in GAME]).all(axis=1))
            if not (choices := tally(own)):
                continue
            latest = arrays.latest(own)[:, :: arrays.STEPS // STEPS]
            right = arrays.held(arrays.right_positions(own).sum(axis=1), latest).sum(axis=0)
            curve = (pd.Series(right) / (latest >= 0).sum(axis=0)).to_numpy()
            number = self.number_of(game["change"])
            curves.setdefault(f"accuracy/{game['network']}/{number}", {})[len(rows)] = curve
            rows.append(
                {key: game[key] for key in GAME}
                | {"treatment": self._label(game["network"], number), "outcome": curve[-1]}
                | self._sums(choices)
            )
        return Observed(pd.DataFrame(rows), len(games) - len(rows), curves)

    def number_of(self, change: dict[str, Any]) -> int | None:
        """The order of games is crossed with the treatments, unless one of them sets it."""
        fits = ({"order": change.get("order")} | one == change for one in self.changes)
        return next((number for number, fit in enumerate(fits) if fit), None)

    def _sums(self, choices: Choices) -> dict[str, Any]:
        stay = (choices.options["kind"] == "stay").to_numpy()
        kept, offered = choices.taken.sum(axis=0)[stay], choices.offered.sum(axis=0)[stay]
        sums: dict[str, Any] = dict.fromkeys(["choices", "trials"], choices.total)
        sums["hits"] = int(kept.sum())
        for model, rule in self.rules().items():
            chance = choices.chances(rule)[stay]
            sums[f"expected_{model}"] = offered @ chance
            sums[f"loss_{model}"] = kept @ (1 - chance) ** 2 + (offered - kept) @ chance**2
        return sums


def _read_games(table: Table) -> pd.DataFrame:
    return export.read_games(table).assign(change=table.parse("treatment", json.loads))
