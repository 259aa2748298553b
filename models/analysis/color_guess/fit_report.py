"""What `coordlab fit` says of the colour game. `compare` shows the same fits beside the rest."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from models.analysis.color_guess import figures
from models.analysis.color_guess.choices import Choices, tally
from models.analysis.color_guess.fitting import PARAMETERS, Loss, all_fits, fit
from models.analysis.color_guess.sample import Boards, read_sample
from models.analysis.fitting.results import Fit
from models.analysis.name_game.resampling import FOLDS
from models.analysis.options import Options
from models.analysis.results import Results
from models.analysis.tables import Table
from models.colors.rules import ColorRule
from models.errors import InputError
from models.learners.fit_files import FitFile, FittedRule

NOTHING = "Nobody revised a position that they were not shown, so there is nothing to fit."


def fit_colors(tables: Sequence[Table], options: Options) -> Fit:
    model = options.model or "bayes"
    if model not in PARAMETERS or options.free:
        raise InputError("the colour game fits bayes (s and a) or bayes_flat (s), with no --free")
    sample, source, notes = read_sample(tables, options.source)
    people = sample.people()
    results = Fit(f"{model}, fitted", source, "", {"model": model}, notes)
    if not (choices := choices_of(people, results)):
        raise InputError(NOTHING)
    found, names = fit(choices, model), PARAMETERS[model]
    rows = [
        {"parameter": name, "estimate": found[name]}
        | {end: found[f"{name}_{end}"] for end in ("low", "high")}
        for name in names
    ]
    results.add_parameters(pd.DataFrame(rows), "players")
    add_fits(results, choices, people)
    values, counts = {name: found[name] for name in names}, _counts(choices)
    results.summary |= counts | {"loss": found["log_loss"]}
    results.summary["held_out_loss"] = held_out = _held_out_loss(choices, model)
    results.headline = _headline(found | counts, names)
    if not math.isnan(held_out):
        results.headline += f" With players held out, its log loss is {held_out:.3f}."
    if found["s"] > 0:
        rules, origin = [FittedRule(rule=model, values=dict(values))], {"source": source, **counts}
        results.model = FitFile(chooses="colors", rules=rules, fitted_to=origin)
    return results


def choices_of(people: Boards, results: Results) -> Choices | None:
    choices = tally(people.only(people.seats["network"] != "automata"))
    if not choices and (choices := tally(people)):
        results.notes.append("The fits use games against automata, for want of shared ones.")
    return choices


def _counts(choices: Choices) -> dict[str, int]:
    return {"choices": choices.total, "players": len(choices.taken)}


def _held_out_loss(choices: Choices, model: str) -> float:
    folds, total = np.arange(len(choices.taken)) % FOLDS, 0.0
    if len(folds) < 2:
        return math.nan
    for fold in set(folds):
        kept, held = (
            replace(choices, taken=choices.taken[rows], offered=choices.offered[rows])
            for rows in (folds != fold, folds == fold)
        )
        logs = Loss(kept, model, "likelihood").best()
        total += held.total * float(Loss(held, model, "likelihood").overall()(logs))
    return total / choices.total


def add_fits(results: Results, choices: Choices, people: Boards) -> list[ColorRule]:
    """Return the rules that these choices define."""
    fits = all_fits(choices)
    best, *_ = likeliest = fits[fits["method"] == "likelihood"].to_dict("records")
    results.summary["fit"] = {**best, **_counts(choices)}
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
    _add_fits_by_kind(results, people)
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


def _headline(found: dict[str, float], names: Sequence[str] = "sa") -> str:
    counts = f"{found['choices']:,} choices (players: {found['players']:,})"
    if math.isnan(found["s"]):
        return f"The {counts} are too few, or too uniform, to settle s and a."
    parts = []
    for name in names:
        low, high = found[f"{name}_low"], found[f"{name}_high"]
        interval = "" if math.isnan(low) else f" (95% CI {low:.3f} to {high:.3f})"
        parts.append(f"{name} = {found[name]:.3f}{interval}")
    return f"The Bayesian rule fits {counts} best with {' and '.join(parts)}."
