"""Fig. 5 of the threshold paper: the mind-reading game."""

from statistics import mean

import pandas as pd

from models.analysis.proportions import two_sample_test
from models.analysis.reproduction.claims import Claim, number
from models.analysis.results import Results
from models.sequences import PUBLISHED
from models.simulation.exact import MODELS, target_curve

ERRORS = {"tp": "0.04", "two_thirds": "0.07", "luce": "0.12", "optimize": "0.19"}
SIMULATED = (
    "The paper's predictions were simulated, and ours are exact. Moving ours by less than 0.002 "
    "would give the paper's figure."
)
NUDGE = 0.002


def predictions() -> pd.DataFrame:
    return pd.DataFrame(
        {"condition": condition}
        | {model: mean(target_curve(signals, model)[-1] for signals in own) for model in MODELS}
        for condition, own in PUBLISHED.items()
    )


def claims(found: Results) -> list[Claim]:
    models = found["models"].set_index("model")
    people, hits = int(found.summary["participants"]), int(found.summary["chose_target"])
    rows = [
        number("Participants", "800", people).because(
            f"The paper gives the number assigned to conditions. The files have {people} rows."
        )
    ]
    for model, paper in ERRORS.items():
        error = models["mean_abs_error"][model]
        claim = number(f"Mean absolute error, {model}", paper, error)
        rows.append(_unless_nudged(claim, error - NUDGE, error + NUDGE))
    predicted, p_values = models["p_target"]["tp"], models["p_value_two_sample"]
    nudged = (two_sample_test(hits, people, predicted + step) for step in (NUDGE, -NUDGE))
    rows.append(_unless_nudged(number("P for tp", "0.51", p_values["tp"]), *sorted(nudged)))
    largest = p_values.drop("tp").max()
    return [
        *rows,
        Claim("Largest P for the others", "below 0.01", f"{largest:.4f}", largest < 0.01),
    ]


def _unless_nudged(claim: Claim, low: float, high: float) -> Claim:
    """Blame the paper's sampling only if a prediction that close to ours rounds to its figure."""
    close = low - 0.005 <= float(claim.paper) <= high + 0.005
    return claim.because(SIMULATED) if close else claim
