"""The comprehension check."""

from coordlab.engine import Question

QUESTIONS = (
    Question(
        "goal",
        "When do you earn money in a round?",
        (
            "When I guess the person's real name",
            "When I give the same name as my partner",
            "When I give a name that nobody else gave",
        ),
        answer=1,
        hint="There is no real name. All that counts is matching your partner.",
    ),
    Question(
        "partner",
        "Who is your partner?",
        ("It can change from round to round", "The same player in every round"),
        answer=0,
        hint="You are paired afresh for each round, and are not told with whom.",
    ),
    Question(
        "seen",
        "When do you see your partner's name for the face?",
        ("Before I answer", "Never", "After we have both answered"),
        answer=2,
        hint="You both answer first, and then see both names.",
    ),
)
