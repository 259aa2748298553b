"""The last word on how someone leaves, whichever machine or button sends them away.

- Nobody drops out by an outage of ours.
- Nobody finishes without having answered.
- Someone who has vanished is paid no better than someone who chose to leave.
"""

from dataclasses import replace

from coordlab.engine.events import OUTAGE, Left
from coordlab.engine.person import Person

# We cannot see who is reading the instructions or reloading. They show it by coming back this soon.
BACK_WITHIN_SECONDS = 600
UNHEARD = ("absent", "silent", "idle")


def judge(left: Left, person: Person, ignored: bool, last_heard: float) -> Left:
    """`ignored`: they let their time to answer run out where they are, and never answered."""
    if left.outcome == "finished" and ignored:
        left = replace(left, outcome="dropped", reason="silent")
    if left.outcome == "dropped" and left.reason in UNHEARD and person.cut_off:
        return replace(left, outcome="interrupted", reason=OUTAGE)
    if left.outcome not in ("not_seated", "interrupted") or person.cut_off or not person.consented:
        return left
    if left.outcome == "not_seated" and ignored:
        return replace(left, back_by=0.0)
    return left if person.present else replace(left, back_by=last_heard + BACK_WITHIN_SECONDS)
