"""The last word on how someone leaves, whichever machine or button sends them away.

- Nobody drops out by an outage of ours.
- Nobody finishes without having answered, and whoever has done it all finishes.
- Someone who has vanished is paid no better than someone who chose to leave.
"""

from dataclasses import replace

from coordlab.engine.events import OUTAGE, Left
from coordlab.engine.machine import Machine
from coordlab.engine.person import Person

# We cannot see who is reading the instructions or reloading. They show it by coming back this soon.
BACK_WITHIN_SECONDS = 600
UNHEARD = ("absent", "silent", "idle")


def judge(left: Left, person: Person, machine: Machine | None, last_heard: float) -> Left:
    """`machine` is the one that they are in, if any."""
    went = left.outcome == "dropped" and left.reason != "removed"
    if went and machine and machine.was_completed_by(person.code):
        return replace(left, outcome="finished")
    ignored = machine is not None and machine.was_ignored_by(person.code)
    if left.outcome == "finished" and ignored:
        left = replace(left, outcome="dropped", reason="silent")
    if left.outcome == "dropped" and left.reason in UNHEARD and person.cut_off:
        return replace(left, outcome="interrupted", reason=OUTAGE)
    if left.outcome == "dropped" or person.cut_off or not person.consented:
        return left
    if left.outcome == "not_seated" and ignored:
        return replace(left, back_by=0.0)
    if person.present or left.back_by is not None:
        return left
    return replace(left, back_by=last_heard + BACK_WITHIN_SECONDS)
