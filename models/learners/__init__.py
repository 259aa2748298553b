"""How a player learns which name to say. Each rule is written once, for every use.

A rule is two plain functions of a `Mind`: `say` and `hear`. All their randomness comes from
`Dice`, so rolling real dice samples a rule, and following every roll gives its exact chances.

Rules keep to what numba can compile: whole numbers for names, loops, the `math` module and the
fields of `Mind`, with no allocation. This package imports neither numba nor NumPy.
"""

from models.learners.catalog import model_names
from models.learners.learner import Learner
from models.learners.memory_sizes import draw_memory, memory_chances
from models.learners.rules import RULES, Rule

__all__ = ["RULES", "Learner", "Rule", "draw_memory", "memory_chances", "model_names"]
