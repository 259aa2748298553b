"""The comprehension check."""

from coordlab.engine import Question

QUESTIONS = (
    Question(
        "task",
        "What do you do in each round?",
        ("Send a colour", "Guess which colour will arrive", "Switch the scrambler on"),
        answer=1,
        hint="You are the receiver: you guess first, and then the signal arrives.",
    ),
    Question(
        "scrambler",
        "Is the colour that arrives always the one that was sent?",
        ("Yes, always", "No, never", "No, on some rounds it is scrambled"),
        answer=2,
        hint="The scrambler changes the colour on some rounds, but not on all.",
    ),
    Question(
        "bonus",
        "What does the final question ask?",
        (
            "Which colour the sender was trying to send",
            "Which colour arrived last",
            "How many rounds were scrambled",
        ),
        answer=0,
        hint="The bonus is for naming the colour that the sender meant all along.",
    ),
)
