"""Keep a list of distinct names and say any of them. Hearing a listed name leaves only that one.

This is the minimal naming game, as Centola and Baronchelli (2015) used it.
"""

from models.learners.dice import Dice, pick
from models.learners.mind import Mind, add, clear, forget


def say(mind: Mind, dice: Dice) -> int:
    return mind.queue[pick(dice, mind.size)]


def hear(mind: Mind, said: int, heard: int, dice: Dice) -> None:
    if mind.counts[heard] > 0:
        clear(mind)
    elif mind.size == mind.capacity:
        forget(mind, mind.queue[0])
    add(mind, heard)
