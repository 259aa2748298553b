"""Assembles the answer to how many: the sample, the budget and the power curve."""

from functools import partial

import pandas as pd

from models.analysis.registration import figures, power, wording
from models.analysis.registration.budget import Allowances, budget
from models.analysis.registration.protocol import Protocol
from models.analysis.results import Results
from models.errors import InputError

POINTS = 30


def check_aim(protocol: Protocol) -> None:
    if len(protocol.plan.models) != 2 and not protocol.plan.treatments:
        raise InputError("name two models, as in --models tp,luce, or two --treatments")
    if len(protocol.plan.models) > 1 and protocol.plan.treatments:
        raise InputError("with --treatments, name the one model that people are taken to follow")


def plan_sample(study: str, protocol: Protocol, allow: Allowances) -> Results:
    plan, unit = protocol.plan, protocol.unit
    if plan.treatments:
        powers = power.finding_differences(protocol)
    elif protocol.alike(*plan.models):
        raise InputError(
            f"{' and '.join(plan.models)} predict the same here, so no sample tells them apart; "
            "change the design or --memory"
        )
    else:
        powers = power.telling_apart(protocol, *plan.models)
    size = (power.needed_for_contrasts if plan.treatments else power.needed)(protocol, powers)
    people = protocol.participants(size)
    costs = pd.DataFrame(budget(protocol, people, allow))
    recruits, cost = int(costs["people"].sum()), round(float(costs["cost"].sum()), 2)
    reached = {aim: rate(size) for aim, rate in powers.items()}
    sample = wording.sample_size(unit, size, people)
    some = "" if min(reached.values()) >= plan.power else ", though not for every contrast"
    results = Results(
        title=f"The sample for {study}",
        source="plan",
        headline=f"{sample} give {plan.power:.0%} power or more{some}. "
        f"Recruit {recruits:,}, for about {cost:,.0f} {protocol.settings.currency}.",
        summary={
            **{"study": study, "unit": unit, "sample": size, "participants": people},
            **{"recruits": recruits, "cost": cost, "currency": protocol.settings.currency},
            **{"alpha": plan.alpha, "power": min(reached.values()), "models": plan.models},
        },
        notes=[f"Power to {aim}: {rate:.1%}." for aim, rate in reached.items()],
    )
    if unit != "people":
        results.notes.append(
            "This takes everyone to follow one model. Real people differ, so you may need more."
        )
    every = power.sizes(protocol)
    shown = every[: max(2 * every.index(size) + 2, 8)]
    points = sorted({*shown[:: -(-len(shown) // POINTS)], size})
    curve = pd.DataFrame(
        {"sample": n, "participants": protocol.participants(n)}
        | {aim: rate(n) for aim, rate in powers.items()}
        for n in points
    )
    draw = partial(figures.draw_power, curve, unit, size, plan.power)
    text = f"The preregistered test, two-sided at {plan.alpha:g}."
    results.add_figure("power", draw, f"Power by number of {unit}", text)
    results.add_table(
        "budget",
        costs,
        f"Recruits and cost, in {protocol.settings.currency}",
        f"Earnings are those expected under {protocol.people}. Cost includes a platform's fee "
        f"of {allow.platform_fee:.0%}.",
    )
    results.add_table("curve", curve, "The power curve", "The figure's numbers.", printed=False)
    return results
