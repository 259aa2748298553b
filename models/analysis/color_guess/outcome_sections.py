"""The report's sections on what happened in the shared games of one design."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from models.analysis.color_guess import accuracy, activity, figures, sources
from models.analysis.color_guess.export import CLUES, GAMES, NETWORKS
from models.analysis.color_guess.sample import Boards
from models.analysis.results import Results
from models.colors.rules import ColorRule
from models.errors import InputError

RANK_TESTS = "The paper's rank tests reject too often; t_test_of_games allows for copying."


@dataclass(frozen=True)
class Section:
    """Adds to the results under names and titles that tell one design from another."""

    results: Results
    suffix: str
    design: str

    def table(self, name: str, table: pd.DataFrame, title: str, text: str = "") -> None:
        """A table with no text is a figure's numbers, and too long for a terminal."""
        caption = text or "The figure's numbers."
        name, title = name + self.suffix, title + self.design
        self.results.add_table(name, table, title, caption, printed=bool(text))

    def figure(self, name: str, draw: Callable[[Any], None], title: str, text: str) -> None:
        self.results.add_figure(name + self.suffix, draw, title + self.design, text)


def add_outcomes(add: Section, games: Boards, rules: Sequence[ColorRule], seed: int) -> None:
    stayed = (games.seats["role"] == "human") & (games.seats["left"] == np.inf)
    stayed &= games.seats.index.isin(games.proposals["at"])  # no code is not a wrong code
    people = games.only(stayed)
    if people.proposals.empty:
        return
    if games.has(GAMES):
        curves = _add_accuracy(add, people)
    add.table(
        "games",
        accuracy.by_game(people),
        "The end of each game",
        "solved is the share with the whole code. hamming is the mean number of positions in which "
        "two players differ.",
    )
    if games.has(GAMES, CLUES, NETWORKS):
        linked = games.seats.index.isin(games.links["at"])
        if not linked[stayed].all():
            where = "session {session}, game {game}, seat {seat}"
            seat = games.seats[stayed & ~linked].iloc[0]
            raise InputError(f"{NETWORKS.name} has no edge for {where.format(**seat)}")
        _add_distance(add, people, sources.distances(games)[stayed])
        _add_reruns(add, games, stayed, curves, rules, seed)
    if games.has(CLUES):
        add.table(
            "clues",
            sources.clue_keeping(people),
            "How well clues are kept",
            "kept is the share of shown positions that match the clue, over all proposals. changes "
            "counts the times that one was altered.",
        )
    _add_activity(add, games.people())


def _add_accuracy(add: Section, people: Boards) -> pd.DataFrame:
    curves = accuracy.over_time(people)
    tests = accuracy.topology_tests(people) if curves["network"].nunique() > 1 else None
    add.figure(
        "accuracy_over_time",
        partial(figures.draw_accuracy, curves, people.seats["length"].max(), tests),
        "Closing in on the code",
        "After Figs 4A and S1. A player with no code yet has no right positions. Bands are 95% "
        "intervals. The P values are the paper's tests, which overstate the evidence.",
    )
    add.table("accuracy", _at_end(curves), "Right positions at the end", "With 95% intervals.")
    add.table("accuracy_curves", curves, "Right positions over time")
    if tests is not None:
        add.table(
            "topology",
            accuracy.summarise_tests(tests),
            "Lattice against random network",
            "At the end, and averaged over time. The paper's two rank tests take neighbours to be "
            "independent, so their P is too small. Draw conclusions from the t test of games.",
        )
        add.results.notes.append(RANK_TESTS)
        add.table("topology_curves", tests, "P values over time")
    return curves


def _add_distance(add: Section, people: Boards, steps: Any) -> None:
    if not steps.any():
        return
    curves = sources.by_distance(people, steps)
    advantage = sources.advantage(curves)
    add.figure(
        "distance_over_time",
        partial(figures.draw_distance, curves, advantage),
        "Being near a source",
        "After Fig. 4B. A source is a player who was shown a position's true colour.",
    )
    add.table(
        "distance",
        _at_end(curves).assign(
            advantage=lambda t: np.where(t["distance"] == 1, advantage.mean() - 1, np.nan)
        ),
        "Accuracy by distance to the nearest source",
        "At the end, for positions that the player was not shown. advantage is how much likelier a "
        "position is to be right at one step than at two, averaged over time.",
    )
    add.table("distance_curves", curves, "Accuracy by distance over time")


def _add_reruns(
    add: Section,
    games: Boards,
    counted: pd.Series[bool],
    observed: pd.DataFrame,
    rules: Sequence[ColorRule],
    seed: int,
) -> None:
    from models.analysis.color_guess.reruns import rerun, runs_per_game  # numba is slow to load

    try:
        simulated = rerun(games, counted, rules, seed)
    except InputError as error:
        add.results.notes.append(f"The rules were not re-run: {error}.")
        return
    observed = observed.drop(columns=["games", "players"]).rename(columns={"accuracy": "observed"})
    curves = observed.merge(simulated)
    add.figure(
        "reruns_over_time",
        partial(figures.draw_reruns, curves, games.seats["length"].max()),
        "Each rule in the players' place",
        f"After Fig. 7. Each game is re-run {runs_per_game(games)} times for each rule, with its "
        "own network, clues, first guesses and times of proposing.",
    )
    text = "Right positions at the end. The Bayesian rules and the table are this data's own fits."
    add.table("reruns", _at_end(curves), "Each rule re-run on these games", text)
    add.table("reruns_curves", curves, "Re-runs over time")


def _add_activity(add: Section, people: Boards) -> None:
    fits, longer = activity.exponential_fits(people), activity.gap_distribution(people)
    if longer.empty:
        return
    bins = activity.proposals_over_time(people)
    add.figure(
        "activity_over_time",
        partial(figures.draw_activity, longer, fits["mean_gap"].iloc[0], bins),
        "How often players propose",
        "After Fig. 3. The fit is the paper's, to finished gaps.",
    )
    add.table(
        "activity",
        fits,
        "Seconds between proposals",
        "Exponential fits by maximum likelihood. The paper uses finished gaps, which run short, as "
        "the end of a game cuts long ones off. The second fit allows for that.",
    )
    add.table("gaps", longer, "Distribution of gaps")
    add.table("proposals", bins, "Proposals over time")


def _at_end(curves: pd.DataFrame) -> pd.DataFrame:
    last: pd.DataFrame = curves[curves["seconds"] == curves["seconds"].max()]
    return last.drop(columns="seconds")
