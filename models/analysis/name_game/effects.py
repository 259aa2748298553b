"""What the treatments did to whole networks, and where conventions tipped."""

from functools import partial
from typing import Any

import pandas as pd

from models.analysis import contrasts
from models.analysis.name_game import tipping
from models.analysis.name_game.trials import Trials
from models.analysis.results import Results
from models.shares import ALPHA
from models.simulation.name_game.outcomes import LATE

MOST_TREATMENTS = 12


def add_effects(results: Results, trials: Trials) -> None:
    """Networks with confederates are compared on adoption, and the rest on the leading share."""
    networks, flips, curves = trials.networks, trials.flipping, trials.convergence
    # Conventions spread with time, so networks with no stated length stop where the shortest did.
    shortest = networks.loc[networks["confederates"] == 0, "rounds"].astype(float).min()
    planned = curves["network"].map(trials.stated.get("planned_rounds", {})).astype(float)
    planned = planned.fillna(shortest)
    late = curves[~(curves["round"] > planned)].groupby("network").tail(LATE)
    leading = late.groupby("network")["leader_share"].mean()
    outcomes = {
        "leading_share": leading[networks["confederates"].reindex(leading.index) == 0],
        "adoption": flips["adoption"],
    }
    cut_short = [name for name, cut in trials.stated.get("cut_short", {}).items() if cut]
    tables, answers = [], []
    for outcome, values in outcomes.items():
        whole = values.drop(cut_short, errors="ignore")
        arms: Any = dict(list(whole.groupby(networks["treatment"])))
        if len(arms) > MOST_TREATMENTS:
            results.notes.append(f"Over {MOST_TREATMENTS} treatments are not contrasted.")
        elif len(arms) > 1:
            tables.append(contrasts.contrasts(arms, outcome, ALPHA))
            text = "Each point is a network, and each bar a mean."
            title = f"{outcome.replace('_', ' ').capitalize()}, by treatment"
            draw = partial(contrasts.draw_arms, arms, outcome)
            results.add_figure(f"{outcome}_by_treatment", draw, title, text)
    results.summary["contrasts"] = [row for table in tables for row in table.to_dict("records")]
    if tables:
        text = (
            "The leading share is over the last five of the study's rounds or, where the data do "
            f"not give those, of the shortest network's. {contrasts.METHOD}"
        )
        results.add_table("contrasts", table := pd.concat(tables), "Treatments compared", text)
        answers.append(contrasts.in_words(table.head(3), "networks", ALPHA))
    if len(flips := flips.drop(cut_short, errors="ignore")):
        found = results.summary["tipping"] = tipping.tipping_point(flips)
        text = "Each point is a network. The band is the tipping point's 95% interval."
        draw = partial(tipping.draw_flips, flips, found)
        results.add_figure("flips", draw, "Flipping against the confederates' share", text)
        text = "The trend's test is Mann and Whitney's, of the shares that flipped and that held."
        results.add_table("tipping", pd.DataFrame([found]), "The tipping point", text)
        answers.append(tipping.in_words(found))
    results.headline = " ".join([*answers, results.headline])
