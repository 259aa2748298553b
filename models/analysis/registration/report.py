"""Assembles the final report: flow, preregistered tests, exploration, deviations and methods."""

from dataclasses import replace
from functools import partial
from types import ModuleType

import numpy as np
import pandas as pd

from models.analysis import contrasts
from models.analysis.options import Options
from models.analysis.outcomes import PARTICIPANTS
from models.analysis.registration import figures, verdict, wording
from models.analysis.registration.cohort import Cohort
from models.analysis.registration.document import describe_bands
from models.analysis.registration.freezing import check_own_rules
from models.analysis.registration.protocol import Array, Protocol
from models.analysis.registration.sessions import SESSIONS
from models.analysis.results import Caption, Results
from models.analysis.tables import Data, find_tables, with_rows
from models.errors import InputError
from models.predictions.frozen import Frozen
from models.version import VERSION


def compare_registered(
    data: Data, frozen: Frozen, protocol: Protocol, analysis: ModuleType, options: Options
) -> Results:
    check_own_rules(frozen, protocol)
    tables, _ = find_tables(data, [SESSIONS, *analysis.LAYOUTS, PARTICIPANTS])
    sample = Cohort(tables, frozen, protocol, options.source)
    tests, deviations = verdict.judge_models(protocol, sample.planned), sample.deviations()
    deviations = pd.concat([deviations, verdict.overruled(tests, protocol.plan.alpha)])
    status, standing = _status(sample, deviations)
    results = Results(
        title=f"{frozen['study']} against its preregistration",
        source=sample.source,
        headline=verdict.in_words(tests, protocol.unit),
        summary={
            **{key: frozen[key] for key in ("study", "game", "hash")},
            "status": status,
            **{"unit": protocol.unit, "planned": frozen["sample"]["size"]},
            "analysed": len(sample.planned),
            "favoured": verdict.named(tests, verdict.FAVOURED),
            "rejected": verdict.named(tests, verdict.REJECTED),
            "closest": verdict.closest(tests),
            "tests": tests.set_index("model").to_dict("index"),
        },
        notes=[standing, f"Frozen at {frozen['created_utc']}, with the hash {frozen['hash']}."],
    )
    _add_flow(results, sample)
    _add_tests(results, sample, tests)
    results.add_section(
        "part_3",
        "3. Exploratory results",
        "Nothing here was preregistered, and no P value is corrected for the number of analyses.",
    )
    _add_other_samples(results, sample)
    _add_exploration(results, sample, analysis, options)
    results.add_section("part_4", "4. Deviations", "There are none." if deviations.empty else "")
    if len(deviations):
        text = "Sessions that deviate are in the tests."
        results.add_table("deviations", deviations, "How the data departs from the plan", text)
    _add_methods(results, sample)
    return results


def _status(sample: Cohort, deviations: pd.DataFrame) -> tuple[str, str]:
    size = f"{len(sample.planned):,} of the {sample.frozen['sample']['size']:,} planned"
    size = f"The tests have {size} {sample.protocol.unit}."
    if sample.source != "live":
        return "not confirmatory", f"Not confirmatory: this is {sample.source} data. {size}"
    if not sample.analysed["registered"].all():
        return "not confirmatory", f"Not confirmatory: no session records this file's hash. {size}"
    if len(sample.planned) < sample.frozen["sample"]["size"]:
        return "interim", f"Interim: the sample is short of the plan. {size}"
    if len(deviations):
        return "confirmatory with deviations", f"Confirmatory, with deviations. {size}"
    return "confirmatory", f"Confirmatory, as preregistered. {size}"


def _add_flow(results: Results, sample: Cohort) -> None:
    results.add_section("part_1", "1. Participants and exclusions")
    flow = pd.DataFrame(sample.flow, columns=["step", "count", "unit"])
    results.add_table(
        "flow", flow, "From arrival to the tests", "Each is counted at one exit only."
    )
    shown = sample.sessions[["session", "study", "source", "registered", "status"]]
    text = "Registered sessions recorded this file's hash when they were created."
    results.add_table(
        "sessions", shown.rename(columns={"source": "kind"}), "Sessions", text, printed=False
    )


def _add_tests(results: Results, sample: Cohort, tests: pd.DataFrame) -> None:
    protocol, frozen = sample.protocol, sample.frozen
    hypothesis = [f"Hypothesis: {protocol.plan.hypothesis}"] if protocol.plan.hypothesis else []
    results.add_section("part_2", "2. Preregistered tests", *hypothesis)
    if protocol.arms:
        _add_contrasts(results, sample)
    draw = partial(figures.draw_verdict, tests, protocol.measure)
    text = f"Each model's prediction for the very choices that were observed. {wording.VERDICT}"
    results.add_figure("verdict", draw, "The verdict", text)
    results.add_table("tests", tests, "Each model's test", frozen["tests"][0])
    text = f"{describe_bands(protocol)} Observed results are in black"
    if protocol.unit != "people":
        text += f": single {protocol.unit} thin, and their mean thick"
    if (
        sample.analysed["departures"].str.contains("game_seconds").any()
        and protocol.unit == "games"
    ):
        text += ". Games of another length are stretched to the planned one"
    draw = partial(figures.draw_bands, frozen["bands"], _observed(sample))
    results.add_figure("bands", draw, "Results over the frozen predictions", f"{text}.")


def _add_contrasts(results: Results, sample: Cohort) -> None:
    protocol, alpha, mended = sample.protocol, sample.protocol.plan.alpha, sample.mended_outcome
    outcome = mended or protocol.outcome
    arms = verdict.arms_of(protocol, sample.planned, mended or "outcome")
    table = contrasts.contrasts(arms, outcome, alpha)
    results.summary["contrasts"] = found = table.to_dict("records")
    named = dict(zip(["treatment_a", "treatment_b"], protocol.plan.treatments, strict=False))
    results.summary["treatments"] = named | found[0]
    results.headline = f"{contrasts.in_words(table, protocol.unit, alpha)} {results.headline}"
    text = f"The outcome is {protocol.outcome_words[outcome]}."
    if protocol.unit != "people":
        draw = partial(contrasts.draw_arms, arms, outcome)
        results.add_figure("outcomes", draw, "The treatments", f"{text} Bars are means.")
    if mended:
        as_frozen = verdict.arms_of(protocol, sample.planned)
        table = pd.concat([table, contrasts.contrasts(as_frozen, protocol.outcome, alpha)])
    results.add_table("treatments", table, "The treatments compared", f"{text} {contrasts.METHOD}")


def _observed(sample: Cohort) -> dict[str, Array]:
    units = sample.planned
    if sample.protocol.unit == "people":
        shares = units.groupby("treatment")["outcome"].mean()
        names = [name.lower() for name in sample.protocol.settings.conditions]
        return {"target_share": np.array([[*shares.reindex(names), units["outcome"].mean()]])}
    own = {
        key: [by_row[n] for n in units.index if n in by_row]
        for key, by_row in sample.curves.items()
    }
    return {key: np.array(curves) for key, curves in own.items() if curves}


def _add_other_samples(results: Results, sample: Cohort) -> None:
    others = {
        "beyond the plan too": sample.units,
        "without sessions that deviate": sample.as_planned(),
    }
    tables = [
        verdict.judge_models(sample.protocol, units).assign(sample=name, size=len(units))
        for name, units in others.items()
        if 0 < len(units) != len(sample.planned)
    ]
    if tables:
        title, text = "Exploratory: the tests in other samples", "The same tests as above."
        results.add_table("other_samples", pd.concat(tables), title, text)


def _add_exploration(results: Results, sample: Cohort, game: ModuleType, options: Options) -> None:
    tables = with_rows(sample.tables, *game.LAYOUTS)
    try:
        found = game.analyse(tables, replace(options, learner=sample.protocol.plan.learner))
    except InputError as error:
        results.add_section("exploration", "", f"There is too little data to explore: {error}")
        return
    results.summary = found.summary | results.summary
    whom = (
        "What follows has everyone in the analysed sessions, before the preregistered exclusions."
    )
    results.add_section("exploration", "", f"{whom} {found.headline}", " ".join(found.notes))
    for name, caption in found.captions.items():
        key = f"exploratory_{name}"
        results.captions[key] = Caption(f"Exploratory: {caption.title}", caption.text)
        if name in found.tables:
            results.tables[key] = found.tables[name]
        else:
            results.figures[key] = found.figures[name]


def _add_methods(results: Results, sample: Cohort) -> None:
    protocol, frozen = sample.protocol, sample.frozen
    who = "scripted players, not people" if sample.source == "rehearsal" else "participants"
    played = next(count for step, count, _ in sample.flow if step == "Played")
    versions = " and ".join(sample.analysed["code_version"].unique())
    paragraph = [
        f"The study was run with coordlab {versions}, on oTree (Chen, Schonger and Wickens, 2016).",
        f"The planned design is as follows. {protocol.describe()}",
        f"It was played by {played:,} {who} (sessions: {len(sample.analysed)}). {results.notes[0]}",
        f"The design, predictions, exclusions and tests were frozen at {frozen['created_utc']}.",
        f"The exclusions were: {'; '.join(rule.lower() for rule in frozen['exclusions'])}.",
        wording.models(protocol),
        *frozen["tests"],
        f"The analysis was made with coordlab {VERSION}.",
    ]
    results.add_section("part_5", "5. Methods", " ".join(paragraph), frozen["note"])
    results.add_section("references", "References", *wording.references(protocol))
