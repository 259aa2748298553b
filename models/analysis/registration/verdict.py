"""The preregistered tests on a table of units, and what follows from them."""

import numpy as np
import pandas as pd

from models.analysis.contrasts import Arms
from models.analysis.registration.protocol import Protocol

FAVOURED, STANDING, REJECTED, UNTESTED = "favoured", "not rejected", "rejected", "not tested"


def judge_models(protocol: Protocol, units: pd.DataFrame) -> pd.DataFrame:
    sums = units.sum(numeric_only=True)
    tests = pd.DataFrame(
        {
            "model": model,
            "observed": sums["hits"] / sums["trials"],
            "predicted": sums[f"expected_{model}"] / sums["trials"],
            "p_value": protocol.p_value(units, model),
            "brier": sums[f"loss_{model}"] / sums["choices"],
            "refuted_because": protocol.refutation(units, model),
        }
        for model in protocol.models
    )
    rejected = (tests["p_value"] < protocol.plan.alpha) | (tests["refuted_because"] != "")
    best = np.isclose(tests["brier"], tests.loc[~rejected, "brier"].min(), rtol=0, atol=1e-9)
    kinds = [rejected, best, tests["p_value"].isna()]
    return tests.assign(verdict=np.select(kinds, [REJECTED, FAVOURED, UNTESTED], STANDING))


def overruled(tests: pd.DataFrame, alpha: float) -> pd.DataFrame:
    """As deviations: the models that the frozen test alone would have left standing."""
    fallen = tests[(tests["verdict"] == REJECTED) & ~(tests["p_value"] < alpha)]
    details = [
        f"The frozen test spares {model}, but it is rejected because {why}."
        for model, why in zip(fallen["model"], fallen["refuted_because"], strict=True)
    ]
    return pd.DataFrame({"session": "All", "kind": "Test", "detail": pd.Series(details, dtype=str)})


def arms_of(protocol: Protocol, units: pd.DataFrame, column: str = "outcome") -> Arms:
    """Each contrasted treatment's outcomes, under the name that reports give it."""
    return {
        protocol.name_of(arm): units.loc[units["treatment"] == arm, column] for arm in protocol.arms
    }


def named(tests: pd.DataFrame, verdict: str) -> list[str]:
    return list(tests.loc[tests["verdict"] == verdict, "model"])


def closest(tests: pd.DataFrame) -> list[str]:
    return list(tests.loc[tests["brier"] <= tests["brier"].min() + 1e-9, "model"])


def in_words(tests: pd.DataFrame, unit: str) -> str:
    favoured, best = (" and ".join(names) for names in (named(tests, FAVOURED), closest(tests)))
    if not favoured:
        return f"Every model is rejected. The closest to the choices is {best}."
    if tests["p_value"].isna().all():
        return f"The choices favour {favoured}, but a test takes two or more {unit}."
    opening = (
        "The tests leave it open, and lean to" if named(tests, STANDING) else "The verdict favours"
    )
    parts = [f"{opening} {favoured}"]
    if len(named(tests, FAVOURED)) > 1:
        parts[0] += ", which predict the same here"
    for title, verdict in ("Also not rejected", STANDING), ("Rejected", REJECTED):
        if names := named(tests, verdict):
            parts.append(f"{title}: {', '.join(names)}")
    if best != favoured:
        parts.append(f"Although rejected, {best} has the lowest error")
    return ". ".join(parts) + "."
