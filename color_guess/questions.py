"""The comprehension check."""

from coordlab.engine import Question

QUESTIONS = (
    Question(
        "clue",
        "When can you see your clue?",
        ("Whenever I like", "Once, briefly, before I start guessing", "At the end"),
        answer=1,
        hint="The clue is shown once, so you need to remember it.",
    ),
    Question(
        "team",
        "When do you see your team's codes?",
        ("Once I have sent a full code of my own", "From the start", "Never"),
        answer=0,
        hint="Send a full code first, guessing where you have to.",
    ),
    Question(
        "counts",
        "Which of your codes is scored?",
        ("The first that I sent", "The best that I sent", "The last that I sent"),
        answer=2,
        hint="You can send as many as you like. Only the last one counts.",
    ),
)
