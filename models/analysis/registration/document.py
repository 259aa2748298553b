"""A frozen file as a document to attach to a registration."""

import json
from functools import partial

import pandas as pd

from models.analysis.registration import figures, wording
from models.analysis.registration.protocol import Protocol
from models.analysis.results import Results
from models.predictions.frozen import Frozen


def document(frozen: Frozen, protocol: Protocol) -> Results:
    plan, sample, unit = frozen["plan"], frozen["sample"], protocol.unit
    size = wording.sample_size(unit, sample["size"], sample["participants"])
    results = Results(
        title=f"Preregistration of {frozen['study']}",
        source="plan",
        headline=f"The plan is {size}, to test {', '.join(protocol.models)}.",
        summary={key: frozen[key] for key in ("study", "game", "hash", "created_utc", "sample")},
        notes=[
            f"Hash: {frozen['hash']}",
            f"Frozen at {frozen['created_utc']} by coordlab {frozen['code_version']}.",
            wording.PROOF,
            wording.OURS,
        ],
    )
    results.notes += [
        f"Too small a sample to {aim}: the power is {rate:.0%}."
        for aim, rate in frozen["power"].items()
        if rate < plan["power"]
    ]
    usual = f"People choose as the model {protocol.models[0]} does."
    if protocol.arms:
        names = "; ".join(map(protocol.name_of, protocol.arms))
        usual = f"These treatments differ in {protocol.outcome_words[protocol.outcome]}: {names}."
        results.headline = f"The plan is {size}, to compare treatments: {names}."
    results.add_section("question", "Hypothesis", plan["hypothesis"] or usual)
    results.add_section("design", "Design", protocol.describe())
    results.add_section(
        "analysis",
        "Measure and analysis",
        f"The measure is {frozen['measure']}. {wording.models(protocol)}",
        *frozen["tests"],
        "Any other analysis is exploratory.",
    )
    results.add_section(
        "exclusions", "What is left out", *(f"{rule}." for rule in frozen["exclusions"])
    )
    results.add_section("sample", "Sample size", f"Collection stops at {size}, after exclusions.")
    if frozen["power"]:
        table = pd.DataFrame(frozen["power"].items(), columns=["aim", "power"])
        text = "A rival that is not listed predicts the same as the first model, in this design."
        results.add_table("power", table, "Power at that size", text)
    simulated = f"They come from {plan['runs']:,} runs of each model, with seed {plan['seed']}."
    results.add_section(
        "predicted", "Predictions", "They are exact." if unit == "people" else simulated
    )
    ranges = pd.DataFrame.from_dict(frozen["predictions"], orient="index")[["mean", "low", "high"]]
    results.add_table(
        "predictions",
        ranges.reset_index(names="model"),
        "The measure under each model",
        "If that model is true, 95% of studies of the planned size fall from low to high.",
    )
    draw = partial(figures.draw_bands, frozen["bands"], {})
    results.add_figure("bands", draw, "What each model predicts", describe_bands(protocol))
    results.add_section("appendix", "Settings", "A session that departs from these must say why.")
    rows = [(name, json.dumps(v, ensure_ascii=False)) for name, v in frozen["settings"].items()]
    table = pd.DataFrame(rows, columns=["setting", "value"])
    results.add_table("settings", table, "Every setting", "As frozen.", printed=False)
    results.add_section("references", "References", *wording.references(protocol))
    return results


def describe_bands(protocol: Protocol) -> str:
    if protocol.unit == "people":
        return "Each model's prediction, and the range of 95% of studies of the planned size."
    return f"Each model's mean, dashed, and the range of 95% of single {protocol.unit}."
