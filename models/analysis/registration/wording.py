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
MEANINGS = {
    "tp": "say the commonest of the last M answers heard once it has M - M / ln M of them, and "
    "until then draw one of them at random (the tolerance principle)",
    "two_thirds": "say the commonest remembered answer once it fills two thirds of memory, and "
    "until then draw from memory",
    "optimize": "always say the commonest remembered answer",
    "luce": "draw an answer from memory, in proportion to how often it was heard",
    "imitate": "say any name on a list, and on hearing a listed name drop all the others",
    "fitted": "weigh names by how often they were lately said and heard, as fitted to people in "
    "the published trials",
    "bayes": "favour a colour by a fixed factor for each neighbour who shows it, and one's own by "
    "another",
    "bayes_flat": "favour a colour by a fixed factor for each neighbour who shows it",
    "majority": "take the colour that most neighbours show",
    "voter": "copy one of the colours on show",
    "random": "pick any colour",
}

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
        return f"{size:,} {'person' if size == 1 else 'people'}"
    return f"{size:,} {unit} ({participants:,} participants)"


def models(protocol: Protocol) -> str:
    variant = ", ".join(
        f"{name} = {value:g}" if isinstance(value, float) else f"{name} = {value}"
        for name, value in protocol.variant().items()
    )
    meant = [f" {model}: {MEANINGS[model]}." for model in protocol.models if model in MEANINGS]
    return f"The models are {', '.join(protocol.models)}, with {variant}.{''.join(meant)}"


def tests(protocol: Protocol) -> list[str]:
    plan = protocol.plan
    listed = [
        f"{protocol.test} The test is two-sided, and rejects a model if P is below {plan.alpha:g}. "
        "At most one of the different models can be true, so there is no correction for their "
        f"number. {VERDICT}"
    ]
    if protocol.arms:
        names = "; ".join(map(protocol.name_of, protocol.arms))
        listed.append(
            f"Each pair of these treatments is compared: {names}. The outcome is "
            f"{protocol.outcome_words[protocol.outcome]}. The test is Welch's two-sided t test "
            f"across {protocol.unit}, at {plan.alpha:g} divided by the number of pairs."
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
