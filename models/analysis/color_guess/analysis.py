"""Assembles the colour game's comparison: what is shown, in which order and in which words."""

import math
from collections.abc import Sequence
from functools import partial

import pandas as pd

from models.analysis.color_guess import activity, figures
from models.analysis.color_guess.choices import Choices, tally
from models.analysis.color_guess.export import BOARD, CLUES, GAMES, NETWORKS
from models.analysis.color_guess.fitting import all_fits, fit
from models.analysis.color_guess.outcome_sections import Section, add_outcomes
from models.analysis.color_guess.sample import Boards, read_sample
from models.analysis.options import Options
from models.analysis.results import Results
from models.analysis.tables import Table
from models.colors.rules import ColorRule

WITHOUT = {
    GAMES: "there is no accuracy, distance or re-run",
    CLUES: "there is no clue keeping, distance or re-run, dropouts count like the rest, and a "
    "position enters the fits only after its first change shows it to be no clue",
    NETWORKS: "there is no distance or re-run",
}
UNFITTED = dict.fromkeys(["s", "s_low", "s_high", "a", "a_low", "a_high"], math.nan)


def analyse(tables: Sequence[Table], options: Options) -> Results:
    sample, source, notes = read_sample(tables, options.source)
    people = sample.people()
    results = Results(
        title="The colour game against the models",
        source=source,
        headline="Nobody revised a position that they were not shown, so there is nothing to fit.",
        summary={
            "participants": people.seats["player"].nunique(),
            "proposals": len(people.proposals),
            "fit": UNFITTED,
        },
        notes=notes + _notes(sample, people),
    )
    choices = tally(people.only(people.seats["network"] != "automata"))
    if not choices and (choices := tally(people)):
        results.notes.append("The fits use games against automata, for want of shared ones.")
    rules = [ColorRule(model) for model in ("majority", "voter", "random")]
    if choices:
        rules = _add_fits(results, choices) + rules
        _add_fits_by_kind(results, people)

    shared = sample.only((sample.seats["network"] != "automata") & sample.seats["finished"])
    designs = list(shared.split("design"))
    for number, (design, games) in enumerate(designs, 1):
        suffix = f"_{number}" if number > 1 else ""
        section = Section(results, suffix, f": {design}" if len(designs) > 1 else "")
        add_outcomes(section, games, rules, options.seed)
    if len(designs) > 1:
        results.notes.append("Games with different settings are scored apart, and fitted together.")
    sizes = shared.seats.groupby(BOARD).size()
    if sizes.nunique() > 1:
        span = f"{sizes.min()} to {sizes.max()}"
        results.notes.append(f"Networks of {span} seats are pooled. The table of games has each.")
    results.notes = list(dict.fromkeys(results.notes))
    _add_adaptation(results, people.only(people.seats["finished"]))
    return results


def _add_fits(results: Results, choices: Choices) -> list[ColorRule]:
    """Return the rules that these choices define."""
    fits = all_fits(choices)
    best, *_ = likeliest = fits[fits["method"] == "likelihood"].to_dict("records")
    results.summary["fit"] = {**best, "choices": choices.total, "players": len(choices.taken)}
    results.headline = _headline(results.summary["fit"])
    rules = {
        row["model"]: ColorRule(row["model"], row["s"], row["a"] if row is best else None)
        for row in likeliest
        if row["s"] > 0
    }
    results.add_table(
        "fits",
        fits,
        "The Bayesian rule, fitted",
        "Each neighbour who shows a colour multiplies its odds by 1 / s, and a discounts all but "
        "one's own. The paper found s = 0.57 and a = 0.19 by RMSE. Likelihood is the more precise. "
        "Intervals are 95%, clustered by player. bayes_flat fixes a at 1, and its RMSE is over "
        "other cells, so compare the two models by log_loss.",
    )
    by_kind = choices.transitions(["kind", "neighbors"], rules.get("bayes"))
    by_color = choices.transitions(["color", "neighbors"], rules.get("bayes"))
    results.add_figure(
        "choices",
        partial(figures.draw_transitions, by_color, by_kind),
        "How neighbours sway a choice",
        "After Fig. 5 of Pérez, Zamora and Eguíluz (2016), for positions that the player was not "
        "shown, and neighbours' codes as the player saw them. Bars are 95% intervals.",
    )
    text = "The share of times that a colour was chosen when so many neighbours showed it."
    results.add_table("transitions", by_kind, "Keeping a colour, and changing to one", text)
    results.add_table("transitions_by_color", by_color, "Choices by colour", text, printed=False)
    if "bayes" in rules:
        text = "After Fig. 6. Bars are 95% intervals, clustered by player."
        draw = partial(figures.draw_fit, choices, fits)
        results.add_figure("fit", draw, "Fitting s and a", text)
    return [*rules.values(), choices.measured_rule()]


def _add_fits_by_kind(results: Results, people: Boards) -> None:
    rows = [
        {"network": network, "design": design, "choices": choices.total} | fit(choices)
        for network, games in sorted(people.split("network"))
        for design, part in games.split("design")
        if (choices := tally(part))
    ]
    title, text = "Fits by kind of game", "The Bayesian rule by maximum likelihood, within each."
    results.add_table("fits_by_kind", pd.DataFrame(rows), title, text, printed=False)


def _add_adaptation(results: Results, people: Boards) -> None:
    between = activity.automata_gaps(people)
    if between["stage"].nunique() < 2:
        return
    table = activity.adaptation(between)
    results.add_figure(
        "first_and_last",
        partial(figures.draw_adaptation, table, activity.paired_gaps(between)),
        "The first and last games against automata",
        "After Fig. S2. At most 200 players have a line.",
    )
    results.add_table(
        "adaptation",
        table,
        "Seconds between proposals against automata",
        "p_value is from Wilcoxon's test, on the means of those who revised in both games.",
    )


def _headline(found: dict[str, float]) -> str:
    counts = f"{found['choices']:,} choices (players: {found['players']:,})"
    if math.isnan(found["s"]):
        return f"The {counts} are too few, or too uniform, to settle s and a."
    parts = []
    for name in "sa":
        low, high = found[f"{name}_low"], found[f"{name}_high"]
        interval = "" if math.isnan(low) else f" (95% CI {low:.3f} to {high:.3f})"
        parts.append(f"{name} = {found[name]:.3f}{interval}")
    return f"The Bayesian rule fits {counts} best with {' and '.join(parts)}."


def _notes(sample: Boards, people: Boards) -> list[str]:
    notes = [f"Without {layout.name}, {WITHOUT[layout]}." for layout in sample.missing]
    if {GAMES, CLUES} <= set(sample.missing):
        notes.append("Without both, a game that was cut short cannot be told from a finished one.")
    seats, numbers = people.seats, people.proposals.groupby("at")["proposal"]
    counts = {
        "Seats of bots and automata, which are seen but never scored": (
            len(sample.seats) - len(seats)
        ),
        "Seats whose player left mid-game, used for fits and activity only": (
            (seats["left"] < math.inf).sum()
        ),
        "Seats whose player sent no code, which are not scored": len(seats) - numbers.ngroups,
        "Seats in games cut short or still under way, used for fits only": (
            (~seats["finished"]).sum()
        ),
        "Proposals missing from the table": (numbers.max() - numbers.size()).sum(),
    }
    return notes + [f"{what}: {count:,}." for what, count in counts.items() if count]
