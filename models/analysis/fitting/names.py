"""Fits a model of names to people's moves, in either game that has them, and reports on it."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from models.analysis.fitting import figures
from models.analysis.fitting.jackknife import Array
from models.analysis.fitting.learners import Candidate
from models.analysis.fitting.likelihood import Mask, Values
from models.analysis.fitting.results import Fit
from models.analysis.name_game.moves import people
from models.analysis.name_game.replay import LEAST, Histories
from models.analysis.name_game.resampling import FEWEST_NETWORKS, FOLDS, Resampler
from models.analysis.options import Options
from models.errors import InputError
from models.learners.catalog import find_model
from models.learners.fit_files import FitFile, FittedRule
from models.learners.mind import NO_NAME

BINS = 10


@dataclass(frozen=True)
class Sample:
    moves: pd.DataFrame  # as `name_game.moves` describes; `network` is the independent unit
    unit: str  # its name, in the plural
    usual_model: str
    notes: list[str]
    names: int | None = None  # how many there are, where the game fixes that


def fit_names(sample: Sample, options: Options) -> Fit:
    name, seed = options.model or sample.usual_model, options.seed % 2**63
    moves, source = sample.moves, sample.moves["source"].iloc[0]
    histories = Histories(
        moves, seed=seed, remember_first=options.remember_first, names=sample.names
    )
    choices = people(moves[histories.memories()["size"] > 0])
    if choices.empty:
        raise InputError(f"nobody in the {source} data has answered after hearing a name")
    number, units = pd.factorize(choices["network"])
    choices, resampler = choices.assign(unit=number), Resampler(len(units), seed)
    candidate = Candidate(find_model(name), histories, choices, options.learner, options.free)
    likelihood = candidate.likelihood
    with options.progress("Fitting", 3) as advance:
        found = likelihood.maximise()
        advance()
        ends = likelihood.intervals(found, resampler)
        advance()
        folds = likelihood.folds(found)

    def predict(asked: Any = None) -> Array:
        return _held_out(candidate, folds or [(number >= 0, found.values)], asked)

    counts = resampler.totals(number)
    losses = {"loss": likelihood.by_unit(found.values)}
    if folds:
        losses["held_out_loss"] = resampler.totals(number, -np.log(predict().clip(LEAST)))
    scores = {"choices": len(choices), sample.unit: len(units), "held_out_loss": np.nan}
    for kind, totals in losses.items():
        scores |= resampler.ratio(kind, totals, counts)
    estimates = _estimates(found.values, ends, candidate)
    fit = Fit(
        title=f"{name}, fitted",
        source=source,
        headline=_headline(name, scores, sample.unit),
        summary={"model": name, **scores},
        notes=sample.notes + _notes(estimates, sample.unit, len(units)),
        model=FitFile(
            rules=[
                FittedRule(rule=rule.name, share=share, values=dict(rule.values))
                for rule, share in candidate.model(found.values)
                if share > 0
            ],
            fitted_to={"source": source, "choices": len(choices), sample.unit: len(units)},
        ),
    )
    fit.add_parameters(estimates, sample.unit)
    each = pd.DataFrame({"unit": units, "choices": counts.astype(int)})
    each = each.assign(**{kind: totals / counts for kind, totals in losses.items()})
    text = f"For held_out_loss, the model is fitted on other {sample.unit}, in up to {FOLDS} folds."
    fit.add_table("losses", each, "Log loss for each choice", text, printed=False)
    answers = [
        choices[["unit", "round"]].assign(answer=kind, observed=given, predicted=predict(asked))
        for kind, (asked, given) in _kinds_of_answer(histories, choices).items()
    ]
    _add_checks(fit, pd.concat(answers), resampler, sample.unit if folds else "")
    return fit


def _held_out(candidate: Candidate, folds: list[tuple[Mask, Values]], asked: Any) -> Array:
    return np.sum([held * candidate.chances(values, asked) for held, values in folds], axis=0)


def _estimates(values: Values, ends: dict[str, Any], candidate: Candidate) -> pd.DataFrame:
    return pd.DataFrame(
        {"parameter": name, "estimate": float(values[name])}
        | dict(zip(["low", "high", "least", "most"], [*ends[name], *one[1:]], strict=True))
        for name, one in candidate.likelihood.parameters.items()
    )


def _kinds_of_answer(histories: Histories, choices: pd.DataFrame) -> dict[str, tuple[Any, Any]]:
    """For each kind: the name that would be one at each move, and which choices were."""
    both = pd.DataFrame({side: histories.moves[side] for side in ("said", "heard")})
    last = both.mask(both == NO_NAME).groupby(histories.player).ffill()
    last = last.groupby(histories.player).shift().fillna(NO_NAME).astype(int)
    kinds = {"One's own last answer": last["said"], "The partner's last answer": last["heard"]}
    return {kind: (own, (own == both["said"])[choices.index]) for kind, own in kinds.items()}


def _add_checks(fit: Fit, answers: pd.DataFrame, resampler: Resampler, held_out: str) -> None:
    basis = f"Each chance comes from a fit to other {held_out}." if held_out else ""
    rounds = answers.groupby(["answer", "round"], sort=False).agg(
        choices=("unit", "size"), observed=("observed", "mean"), predicted=("predicted", "mean")
    )
    rounds = rounds.reset_index().sort_values(["answer", "round"])
    text = f"How often people gave each kind of answer, and the model's mean chance of it. {basis}"
    fit.add_figure("fit", partial(figures.draw_by_round, rounds), "Fit, round by round", text)
    fit.add_table("rounds", rounds, "Answers by round", "As drawn.", printed=False)

    bins = (answers["predicted"] * BINS).astype(int).clip(upper=BINS - 1).to_numpy()
    calibration = pd.DataFrame(
        {"answer": kind, "choices": len(own), "predicted": own["predicted"].mean()}
        | resampler.ratio(
            "observed",
            resampler.totals(own["unit"], own["observed"]),
            resampler.totals(own["unit"]),
        )
        for (kind, _), own in answers.groupby([answers["answer"].to_numpy(), bins])
    )
    text = f"A well-judged chance lies on the diagonal. Bars are 95% intervals. {basis}"
    draw = partial(figures.draw_calibration, calibration)
    fit.add_figure("calibration", draw, "Calibration", text)
    fit.add_table("chances", calibration, "Answers by chance", "As drawn.", printed=False)


def _headline(model: str, scores: dict[str, Any], unit: str) -> str:
    text = (
        f"On {scores['choices']:,} choices ({unit}: {scores[unit]:,}), {model} has a log loss of "
    )
    if np.isnan(scores["held_out_loss"]):
        return f"{text}{scores['loss']:.3f}."
    return f"{text}{scores['loss']:.3f}, and {scores['held_out_loss']:.3f} with {unit} held out."


def _notes(estimates: pd.DataFrame, unit: str, units: int) -> list[str]:
    notes = []
    if units < FEWEST_NETWORKS:
        notes.append(f"Intervals need at least {FEWEST_NETWORKS} {unit}, and held-out loss 2.")
    if loose := estimates.query("low == least and high == most")["parameter"].tolist():
        notes.append(f"These data do not settle {', '.join(loose)}.")
    if estimates["parameter"].str.endswith(".share").sum() > 1:
        notes.append("Each rule's share is of the people whom the rules before it leave.")
    return notes
