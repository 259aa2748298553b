"""Assembles the name-game comparison: what is shown, in which order and in which words."""

from functools import partial
from math import isclose

import pandas as pd

from models.analysis.name_game import model_figures, network_figures, predictions
from models.analysis.name_game.effects import add_effects
from models.analysis.name_game.moves import BLANK, PLAYER
from models.analysis.name_game.resampling import FEWEST_NETWORKS
from models.analysis.name_game.scores import BASELINE, by_round
from models.analysis.name_game.thresholds import threshold
from models.analysis.name_game.trials import Trials
from models.analysis.results import Results

CREDIT = (
    "The trials are those of Centola and Baronchelli (2015) and of Centola, Becker, Brackbill and "
    "Baronchelli (2018), as published at github.com/scaplan/name-game."
)
PRINTED_NETWORKS = 40


def present(trials: Trials) -> Results:
    options = trials.options
    committed = trials.committed()
    scores = committed.merge(trials.same_choices)
    results = Results(
        title="The name game against the models",
        source=trials.source,
        headline=_headline(trials, scores),
        summary={
            "networks": len(trials.networks),
            "participants": int(trials.networks["people"].sum()),
            "choices": len(trials.choices),
            "learner": trials.learner
            | {"blanks": options.blanks, "remember_first": options.remember_first},
            "models": scores.set_index("model").to_dict("index"),
        },
        notes=trials.notes + _notes(trials),
    )
    add_effects(results, trials)
    _add_scores(results, trials, committed, scores)
    _add_memory(results, trials)
    _add_threshold(results, trials)
    _add_networks(results, trials)
    if options.runs:
        _add_predictions(results, trials)
    return results


def _add_scores(
    results: Results, trials: Trials, committed: pd.DataFrame, scores: pd.DataFrame
) -> None:
    results.add_figure(
        "scores",
        partial(model_figures.draw_scores, scores),
        "How well does each model predict the next name?",
        "On the left each model picks the choices that it is scored on. The other panels score "
        "all on the same choices. Bars are 95% intervals that resample networks.",
    )
    results.add_table(
        "models",
        trials.same_choices,
        "All models on the same choices",
        "Every choice made with a name in memory. mean_probability is the chance given to the name "
        "said, and favours bold models. log_loss favours well-judged chances, after allowing for "
        "a fitted share of lapses. repeat_own just says the person's last name again.",
    )
    results.add_table(
        "committed",
        committed,
        "Accuracy when committed, the paper's measure",
        "A model is committed when it predicts one name, with no draw and no tie. Each rate rests "
        "on different choices, so these rates cannot rank the models.",
    )
    results.add_table(
        "committed_late",
        trials.committed(after_round=trials.memory),
        f"The same after round {trials.memory}",
        "Memories can be full by then. The paper's headline rates are of this kind.",
        printed=False,
    )
    results.add_table(
        "differences",
        trials.scorer.differences(trials.replays),
        "Gaps in log loss",
        "A gap whose interval excludes zero holds up across networks.",
        printed=False,
    )
    rounds = by_round(trials.choices, trials.replays)
    results.add_figure(
        "accuracy_by_round",
        partial(model_figures.draw_by_round, rounds),
        "Prediction, round by round",
        "The left panel is after Fig. 3C of Guilbeault, Caplan and Yang. Rounds with few choices "
        "are not drawn. Models that predict alike hide each other.",
    )
    results.add_table("rounds", rounds, "Scores by round", "As drawn.", printed=False)


def _add_memory(results: Results, trials: Trials) -> None:
    by_size, fits = trials.by_memory, trials.memory_fits
    results.add_figure(
        "accuracy_by_memory",
        partial(model_figures.draw_by_memory, by_size),
        "Prediction by memory size",
        "The left panel is after the paper's Fig. 3A. A larger memory makes a threshold model "
        "commit less often, and so on easier choices.",
    )
    results.add_table(
        "memory_fit",
        fits,
        "Memory size, fitted",
        "best_memory has the lowest log loss on all networks. For held_out_loss, each network is "
        "scored with a size and lapse rate fitted on others, in up to ten folds.",
    )
    results.add_table("memory_sizes", by_size, "Scores by memory size", "As drawn.", printed=False)


def _add_threshold(results: Results, trials: Trials) -> None:
    curve, sweep = trials.around_threshold, trials.threshold_sweep
    count, memory = threshold(trials.memory), trials.memory
    if len(curve):
        results.add_figure(
            "threshold",
            partial(model_figures.draw_threshold, curve, sweep, count),
            "Coordination around the threshold",
            "After the paper's Fig. 2. Only meetings of two people who both answered are counted. "
            "Matching cannot pass 100%, so some flattening is expected of any learner.",
        )
        results.add_table(
            "around_threshold", curve, "Matches around the threshold", "As drawn.", printed=False
        )
        results.add_table(
            "threshold_sweep",
            sweep,
            "Change of slope at each possible threshold",
            f"Least squares on each round's share, for {memory} rounds on either side.",
            printed=False,
        )
    if len(trials.just_below):
        results.add_table(
            "just_below",
            trials.just_below,
            f"Choices with the leader at {count - 1} of {memory}",
            "How often people say any other name, beside the shares that tp and optimize expect.",
        )
    if len(trials.early_use):
        results.add_figure(
            "memory_and_use",
            partial(model_figures.draw_early_use, trials.early_use),
            f"Share of memory and share of use, up to round {memory}",
            "After the paper's Fig. 3B, but within each person's memory. Larger points hold more "
            "choices. Ties are left out. A share of 100% includes memories of just one entry.",
        )
        results.add_table("early_use", trials.early_use, "Early use", "As drawn.", printed=False)
    results.add_table(
        "switches",
        trials.switches,
        "Switching back",
        "Of all changes of name, those to one that the person had said, only heard, or never met.",
    )


def _add_networks(results: Results, trials: Trials) -> None:
    networks, few = trials.networks, len(trials.networks) <= PRINTED_NETWORKS
    if len(trials.convergence):
        results.add_figure(
            "convergence",
            partial(network_figures.draw_convergence, trials.convergence, networks),
            "Conventions emerging",
            "Thin lines are networks and thick ones their mean. A round is each person's own, and "
            "counts if at least half of the people answered in it.",
        )
        results.add_figure(
            "name_shares",
            partial(network_figures.draw_name_shares, trials.name_shares, networks),
            "Each name's share of people's answers",
            "Grey is all other names, and a dashed line is the confederates' trigger. "
            f"Up to {network_figures.MAX_NETWORKS} networks are drawn.",
        )
    results.add_table(
        "networks",
        networks.rename_axis("network").reset_index(),
        "Networks",
        "A network has converged when all but at most two of its people say one name, before any "
        "trigger. peak_share is the most that any name had in one round.",
        printed=few,
    )
    if len(trials.flipping):
        results.add_table(
            "flipping",
            trials.flipping.rename_axis("network").reset_index(),
            "Flipping",
            "adoption is the challenger's share of the last answers given, as many as there are "
            "people. A network has flipped if that is over half.",
            printed=few,
        )
    for name, table, title in [
        ("network_rounds", trials.convergence, "Convergence by round"),
        ("names", trials.name_shares, "Name shares by round"),
    ]:
        results.add_table(name, table, title, "As drawn, for all networks.", printed=False)


def _add_predictions(results: Results, trials: Trials) -> None:
    steps = len(trials.networks) + len(trials.flipping)
    with trials.options.progress("Predicted ranges", steps) as advance:
        twins = predictions.Twins(trials, advance, trials.models, trials.options)
        convergence, flipping = twins.convergence(), twins.flipping(trials.flipping)
    ranges = f"Markers are medians, and lines hold 95% of {trials.options.runs:,} lockstep runs. "
    if len(convergence):
        results.add_figure(
            "convergence_ranges",
            partial(network_figures.draw_predicted_convergence, convergence),
            "Convergence against each model's range",
            ranges + "Each starts with about as many names as that network's first answers had. "
            "A model that invents names has its own stock.",
        )
    if len(flipping):
        results.add_figure(
            "flipping_ranges",
            partial(network_figures.draw_predicted_flipping, flipping, trials.flipping),
            "Flipping against each model's range",
            ranges + "Each starts from full agreement, and lasts the rounds after the trigger.",
        )
    for name, table, title in [
        ("predictions", predictions.summarise(convergence, flipping), "Networks within range"),
        ("predicted_convergence", convergence, "Predicted convergence"),
        ("predicted_flipping", flipping, "Predicted flipping"),
    ]:
        if len(table):
            text = "A wide range is easy to fall within, so read the ranges beside the count."
            results.add_table(name, table, title, text, printed=name == "predictions")
    if unknown := int((trials.networks["mixing"] == "unknown").sum()):
        results.notes.append(
            f"Networks not simulated, since who met whom is unknown: {unknown}. "
            "Add partner=HEADING to --columns."
        )


def _headline(trials: Trials, scores: pd.DataFrame) -> str:
    losses = scores.set_index("model")["log_loss"]
    models = losses.drop(BASELINE)
    lowest = models.min()
    best, *tied = (model for model, loss in models.items() if isclose(loss, lowest))
    tie = f", tied with {' and '.join(map(str, tied))}" if tied else ""
    return (
        f"On the same {scores['choices'].iloc[0]:,} choices, the model with the lowest log loss is "
        f"{best} ({lowest:.3f}){tie}. Repeating one's own last name has {losses[BASELINE]:.3f}."
    )


def _notes(trials: Trials) -> list[str]:
    moves, blanks = trials.moves, trials.options.blanks
    own = moves[moves["human"]]
    assumed = ", ".join(f"{name} = {value}" for name, value in trials.learner.items())
    start = "with its owner's first name" if trials.options.remember_first else "empty"
    notes = [
        f"Networks: {len(trials.networks):,}. Players scored: {len(own.groupby(PLAYER)):,}. "
        f"Their moves: {len(own):,}, of which {(own['name'] == BLANK).sum():,} gave no answer "
        f"({'skipped' if blanks == 'skip' else 'counted as a name'}). "
        f"Moves of bots and confederates, heard but not scored: {len(moves) - len(own):,}.",
        f"The models assume {assumed}. Each memory starts {start}.",
    ]
    if trials.source == "published" and "fitted" in trials.models:
        notes.append("fitted was fitted to these trials. coordlab fit gives its held-out loss.")
    if trials.source == "rehearsal" and not trials.options.remember_first:
        notes.append("To score scripted players exactly as they played, add --remember-first.")
    if len(trials.networks) < FEWEST_NETWORKS:
        notes.append(f"Intervals resample networks, so they need at least {FEWEST_NETWORKS}.")
    return [*notes, CREDIT] if trials.source == "published" else notes
