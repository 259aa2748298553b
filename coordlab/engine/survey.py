"""The optional survey's questions: what the form accepts and the export describes."""

from dataclasses import dataclass

MAX_CHARS = 2000


@dataclass(frozen=True)
class Item:
    name: str
    question: str
    options: tuple[str, ...] = ()  # none for free text


SURVEY = (
    Item(
        "age_group",
        "How old are you?",
        ("18 to 24", "25 to 34", "35 to 44", "45 to 54", "55 to 64", "65 or older"),
    ),
    Item("gender", "What is your gender?", ("Woman", "Man", "Another gender")),
    Item("strategy", "How did you make your choices?"),
    Item("comments", "Did anything seem odd or go wrong? Is there anything else to tell us?"),
)
