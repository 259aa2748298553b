"""Assembles the colour game's comparison: what is shown, in which order and in which words."""

import math
from collections.abc import Sequence
from functools import partial

from models.analysis.color_guess import activity, figures
from models.analysis.color_guess.export import BOARD, CLUES, GAMES, NETWORKS
from models.analysis.color_guess.fit_report import NOTHING, add_fits, choices_of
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
        headline=NOTHING,
        summary={
            "participants": people.seats["player"].nunique(),
            "proposals": len(people.proposals),
            "fit": UNFITTED,
        },
        notes=notes + _notes(sample, people),
    )
    rules = [ColorRule(model) for model in ("majority", "voter", "random")]
    if choices := choices_of(people, results):
        rules = add_fits(results, choices, people) + rules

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
