"""Assembles the mind-reading comparison: what is shown, in which order and in which words."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from models.analysis.mind_reading import figures, scores
from models.analysis.mind_reading.reading import final_answers, read_guesses
from models.analysis.options import Options
from models.analysis.pooling import PERSON, choose_source
from models.analysis.results import Results
from models.analysis.tables import Table
from models.errors import InputError

CREDIT = "The data is Guilbeault, Caplan and Yang's, from github.com/scaplan/name-game."


def analyse(tables: Sequence[Table], options: Options) -> Results:
    guesses = read_guesses(tables)
    source, notes = choose_source(guesses, options.source)
    guesses = guesses[guesses["source"] == source]
    answers = final_answers(guesses)
    if answers.empty:
        raise InputError(" ".join([f"nobody in the {source} data has a final answer yet.", *notes]))

    finished = guesses.merge(answers[PERSON])
    if lost := answers["round"].sum() - len(finished):
        notes.append(f"Guesses missing from finished games, and from the learning curves: {lost}.")
    curves = scores.learning_curves(finished, options.learner)
    cells = scores.by_sequence(answers, curves)
    total = scores.overall(cells)
    conditions = pd.concat([total, scores.by_condition(cells)])
    models = scores.verdicts(cells)
    excluded = scores.exclusions(answers, guesses)

    results = Results(
        title="The mind-reading game against the models",
        source=source,
        headline=_headline(total, models),
        summary={
            **total.iloc[0][[*scores.COUNTS, "share", "low", "high"]],
            "exclusions": excluded,
            "learner": options.learner,
            "models": models.set_index("model").to_dict("index"),
        },
        notes=notes + _notes(excluded, cells, options),
    )
    if source == "published":
        results.notes.append(CREDIT)
    results.add_figure(
        "final_answers",
        partial(figures.draw_answers, conditions),
        "Who finds the target colour?",
        "After Fig. 5 of Guilbeault, Caplan and Yang. Bars and bands are Wilson 95% intervals. "
        "The predictions are exact, so they have none.",
    )
    results.add_table(
        "models",
        models,
        "Models",
        "p_target is the predicted share, and error is that less the observed share. "
        "mean_abs_error averages over conditions. p_value is from the exact two-sided test, which "
        "rejects below 0.05. p_value_two_sample is from the paper's more lenient test.",
    )
    results.add_table(
        "conditions",
        conditions,
        "Final answers by condition",
        "The observed share, its 95% interval from low to high, and each model's prediction.",
    )
    results.add_table("sequences", cells, "Final answers by sequence", "R is the target colour.")
    results.add_table(
        "exclusions",
        scores.after_exclusions(answers, curves),
        "The tests after exclusions",
        "Each row narrows the one above. Repeats are all games of anyone who played twice.",
    )
    results.add_figure(
        "learning",
        partial(figures.draw_curves, curves),
        "Learning, round by round",
        "Each guess comes before that round's signal. Ticks mark the rounds whose signal was not "
        "the target. Only those who gave a final answer are counted. "
        f"Sequences drawn: {min(len(cells), figures.MAX_PANELS)} of {len(cells)}.",
    )
    results.add_table(
        "models_by_condition",
        scores.verdicts_by_condition(cells),
        "Models by condition",
        "The same tests within each condition, with no correction for making several.",
        printed=False,
    )
    results.add_table(
        "rounds", curves, "Guesses by round", "The learning curves' numbers.", printed=False
    )
    return results


def _headline(total: pd.DataFrame, models: pd.DataFrame) -> str:
    standing = ", ".join(models.loc[~models["rejected"], "model"])
    return (
        "{chose_target:,} of {participants:,} answered with the target colour: "
        "{share:.1%} (95% CI {low:.1%} to {high:.1%}). "
    ).format(**total.iloc[0]) + (
        f"Not rejected: {standing}." if standing else "Every model is rejected."
    )


def _notes(excluded: dict[str, int], cells: pd.DataFrame, options: Options) -> list[str]:
    assumed = ", ".join(f"{name} = {value}" for name, value in options.learner.items())
    notes = [
        "Everyone who answered is counted, including: failed attention {failed_attention}, "
        "repeat games {repeats}, flagged {flagged}. "
        "Began but gave no final answer: {no_final_answer}.".format(**excluded),
        f"The models assume {assumed}.",
    ]
    reused = cells.loc[cells.duplicated(["condition", "sequence"]), "condition"].unique()
    return notes + [
        f"Condition {name} has different signals under one sequence number. They are listed "
        "apart, and pooled in the condition's row with each person's own prediction."
        for name in reused
    ]
