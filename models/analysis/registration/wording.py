"""The words that the frozen file, its document and the report share."""

from models.analysis.registration.plan import EXCLUSIONS
from models.analysis.registration.protocol import Protocol

PROOF = (
    "The hash shows that the file has not changed. It proves a date only once the file or its "
    "hash is lodged with a registry, such as OSF or AsPredicted."
)
OURS = "The predictions are coordlab's computation, not a registration by the papers' authors."
VERDICT = (
    "Of the models that are not rejected, the verdict favours the one whose chances have the "
    "lowest mean squared error (Brier score) over all scored choices."
)

OTREE = (
    "Chen, D. L., Schonger, M. and Wickens, C. (2016). oTree: An open-source platform for "
    "laboratory, online, and field experiments. Journal of Behavioral and Experimental Finance 9, "
    "88-97."
)
THRESHOLD = (
    "Guilbeault, D., Caplan, S. and Yang, C. (2026). A simple threshold captures the social "
    "learning of conventions. PNAS. doi:10.1073/pnas.2508061123"
)


def references(protocol: Protocol) -> list[str]:
    return sorted([OTREE, *protocol.citations()])


def sample_size(unit: str, size: int, participants: int) -> str:
    if unit == "people":
        return f"{size:,} people"
    return f"{size:,} {unit} ({participants:,} participants)"


def models(protocol: Protocol) -> str:
    variant = ", ".join(
        f"{name} = {value:g}" if isinstance(value, float) else f"{name} = {value}"
        for name, value in protocol.variant().items()
    )
    return f"The models are {', '.join(protocol.models)}, with {variant}."


def tests(protocol: Protocol) -> list[str]:
    plan = protocol.plan
    listed = [
        f"{protocol.test} The test is two-sided, and rejects a model if P is below {plan.alpha:g}. "
        "At most one of the different models can be true, so there is no correction for their "
        f"number. {VERDICT}"
    ]
    if plan.treatments:
        listed.append(
            f"Treatments {' and '.join(plan.treatments)} are compared on {protocol.outcome}, by "
            f"Welch's two-sided t test across {protocol.unit}, at {plan.alpha:g}."
        )
    return listed


def exclusions(protocol: Protocol) -> list[str]:
    rules = [
        rule for rule in protocol.plan.exclude if rule == "flagged" or protocol.unit == "people"
    ]
    return [
        "Rehearsals, pilots, demos and sessions that do not record this file's hash",
        protocol.incomplete,
        *(EXCLUSIONS[rule] for rule in rules),
        f"Any {protocol.unit} beyond the planned number, in order of arrival",
    ]
