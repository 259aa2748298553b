"""Puts the reproduction together, figure by figure, from whatever data there is."""

from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import pandas as pd

from models.analysis import mind_reading
from models.analysis.comparison import analyse_path
from models.analysis.name_game import analysis, published
from models.analysis.name_game.trials import Trials
from models.analysis.options import Options
from models.analysis.reproduction import (
    choices,
    colors,
    dynamics,
    figures,
    final_answers,
    whole_networks,
)
from models.analysis.reproduction.claims import STANDARD_ERRORS, Claim
from models.analysis.results import Results
from models.analysis.tables import Table, find_tables, with_rows
from models.errors import InputError
from models.simulation.batches import check_effort

PAPERS = (
    'Figs. 2 to 5 are those of Guilbeault, Caplan and Yang, "A simple threshold captures the '
    'social learning of conventions". The colour game is from "Collective intelligence: '
    'aggregation of information from neighbors in a guessing game".'
)
GET_DATA = (
    "Figs. 2, 3 and 4A, and the people in Fig. 5, need the authors' data. To add them, run "
    "git clone https://github.com/scaplan/name-game and then coordlab reproduce name-game."
)
COLUMNS = ["figure", "quantity", "paper", "ours", "agrees"]


class Reproduction(Results):
    """Results, with each figure's claims under it and all of them together at the end."""

    def __init__(self, source: str) -> None:
        super().__init__("The papers' results beside ours", source, "", {}, [PAPERS])
        self.claims: list[pd.DataFrame] = []

    def borrow(self, other: Results, name: str, figure: str) -> None:
        caption = other.captions[name]
        self.add_figure(name, other.figures[name], f"{figure}. {caption.title}", caption.text)

    def check(self, name: str, figure: str, title: str, text: str, claims: list[Claim]) -> None:
        table = pd.DataFrame(map(asdict, claims)).assign(figure=figure)
        table["why"] = table["why"].mask(table["agrees"], "")
        self.claims.append(table)
        shown = COLUMNS[1:] if table["agrees"].all() else [*COLUMNS[1:], "why"]
        self.add_table(name, table[shown], f"{figure}. {title}", text, printed=False)

    def finish(self) -> None:
        claims = pd.concat(self.claims)[[*COLUMNS, "why"]]
        agreed = int(claims["agrees"].sum())
        self.summary = {"checked": len(claims), "agreed": agreed}
        self.headline = (
            f"Of {len(claims)} published numbers and statements, {agreed} agree with ours "
            f"and {len(claims) - agreed} differ."
        )
        self.add_table("claims", claims, "All of the above", "In one table.", printed=False)


def reproduce_papers(folder: Path | None, options: Options) -> Results:
    check_effort(options.runs, options.jobs)
    report, trials, minds = Reproduction("published" if folder else "simulation"), None, None
    if folder:
        data, tables = _find_data(folder)
        minds = analyse_path(data / "MR", Options(), {"mind_reading": mind_reading})
        as_the_paper = replace(options, blanks="name", models=dynamics.MODELS, runs=0)
        trials = Trials(tables, as_the_paper)
        _add_choices(report, trials)
    report.notes += [
        analysis.CREDIT if folder else GET_DATA,
        f"Each simulation has {options.runs:,} runs, from seed {options.seed}. A number agrees if "
        f"it rounds to the paper's or, where sampled, is within {STANDARD_ERRORS} standard errors.",
    ]
    _add_dynamics(report, trials, options)
    if trials:
        _add_whole_networks(report, trials, options)
    _add_mind_reading(report, minds)
    _add_colors(report, options)
    report.finish()
    return report


def _find_data(folder: Path) -> tuple[Path, list[Table]]:
    if not folder.is_dir():
        raise InputError(f"there is no folder {folder}")
    data = folder / "data" if (folder / "data" / "MR").is_dir() else folder
    layouts = [published.INTERACTIONS, published.FLIPPING]
    tables = with_rows(find_tables(data, layouts)[0], *layouts)
    lacking = [kind.name for kind in layouts if not with_rows(tables, kind)]
    if not (data / "MR").is_dir():
        lacking.append("the folder MR")
    if lacking:
        raise InputError(
            f"{folder} lacks {' and '.join(lacking)}; "
            "give a clone of github.com/scaplan/name-game, or its data folder"
        )
    return data, tables


def _add_choices(report: Reproduction, trials: Trials) -> None:
    flipped = trials.stated.index[trials.stated["published_flipped"]]
    if absent := set(flipped) - set(trials.networks.index):
        raise InputError(f"the name-game file lacks the trial {min(absent)}")
    found = analysis.present(trials)
    report.borrow(found, "threshold", "Fig. 2")
    report.check(
        "fig_2",
        "Fig. 2",
        "Coordination around the threshold",
        "As in the paper's numbers, no answer counts as a name in memory, and all trials count. "
        f"That includes {(trials.networks['mixing'] == 'sparse').sum()} on sparse networks, though "
        "the text speaks only of fully connected ones.",
        choices.coordination(trials),
    )
    for name, panel in [
        ("accuracy_by_memory", "A"),
        ("memory_and_use", "B"),
        ("accuracy_by_round", "C"),
    ]:
        report.borrow(found, name, f"Fig. 3{panel}")
    report.check(
        "fig_3",
        "Fig. 3",
        "Predicting the next name",
        "Each rate but luce's is for the choices on which that model commits to one name.",
        choices.prediction(trials),
    )
    report.check(
        "fig_3_memory",
        "Fig. 3",
        "Memory and choice",
        "The test at 7 of 12 starts from round 22, as in the authors' code.",
        choices.memory_use(trials),
    )
    report.add_table(
        "same_choices",
        trials.same_choices,
        "Not in the paper: all models on the same choices",
        found.captions["models"].text,
    )


def _add_dynamics(report: Reproduction, trials: Trials | None, options: Options) -> None:
    report.check(
        "emergence",
        "Emergence",
        "The mean round of convergence",
        "Among runs in which all but two say one name within 75 rounds.",
        dynamics.emergence(options),
    )
    if trials:
        times = dynamics.flip_times(trials.stated, trials.networks, options)
        report.add_figure(
            "flip_times",
            partial(figures.draw_flip_times, times),
            "Fig. 4A. When does a convention flip?",
            "Means and one SD, over the runs that reach the trial's peak within "
            f"{dynamics.LONGEST} rounds. Peaks and their rounds are from the authors' table.",
        )
        report.check(
            "fig_4a",
            "Fig. 4A",
            "The time to flip",
            "The authors' simulations take the confederates from the column CM times the seats, "
            "which can be more than the moves show. Both counts are tried.",
            dynamics.flip_errors(times),
        )
        report.add_table("flip_rounds", times, "Times to flip", "As drawn.", printed=False)
    curves = dynamics.tipping_curves(options)
    report.add_figure(
        "tipping",
        partial(figures.draw_tipping, curves),
        "Fig. 4B. How many confederates tip a convention?",
        "Everyone starts with a memory full of the old name.",
    )
    report.check(
        "fig_4b",
        "Fig. 4B",
        "Tipping points",
        "The confederates' share at which mean adoption reaches a half.",
        dynamics.tipping(curves),
    )
    report.add_table("adoption", curves, "Adoption", "As drawn.", printed=False)


def _add_whole_networks(report: Reproduction, trials: Trials, options: Options) -> None:
    with options.progress("Whole networks", len(trials.networks) + len(trials.flipping)) as advance:
        networks = whole_networks.by_network(trials, options, advance)
    means = whole_networks.by_topology(networks)
    text = (
        "Each real network is simulated at its own size, with its own neighbours. The leading "
        "name's share and matching are for rounds 21 to 25, or the last five before confederates "
        "turned. Flipping starts from full agreement, and lasts as long as the trial did. fitted "
        "is our model, fitted to single choices in these same trials."
    )
    title = "Not in the paper: the models against whole networks"
    report.add_figure("networks", partial(figures.draw_whole_networks, means), title, text)
    text = "leading_error is the mean distance from each real network's leading share."
    report.add_table("topologies", means, title, text)
    report.add_table("whole_networks", networks, "Network by network", text, printed=False)


def _add_mind_reading(report: Reproduction, found: Results | None) -> None:
    if found:
        report.borrow(found, "final_answers", "Fig. 5")
        text = "P is from the paper's two-sample test."
        report.check("fig_5", "Fig. 5", "The mind-reading game", text, final_answers.claims(found))
    report.add_table(
        "predictions",
        final_answers.predictions(),
        "Fig. 5. The models' predictions",
        "The exact chance of answering with the target colour.",
        printed=not found,
    )


def _add_colors(report: Reproduction, options: Options) -> None:
    table = colors.final_accuracy(options)
    report.add_figure(
        "color_rules",
        partial(figures.draw_colors, table),
        "Colour game. Which rule finds the code?",
        "After the end points of that paper's Fig. 7, with 20 players. Bars are 95% intervals.",
    )
    report.check(
        "color_claims",
        "Colour game",
        "The rules compared",
        "The paper states these in words. We take alike to mean within "
        f"{colors.ALIKE} positions. Its measured table of probabilities is not published, so "
        "bayes, its fit to that table, stands in.",
        colors.claims(table),
    )
    report.add_table("color_accuracy", table, "Right positions", "As drawn.", printed=False)
