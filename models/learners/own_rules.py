"""Turns the text of a researcher's own rule into a `Rule`, and tries it out."""

import random
import sys
from dataclasses import dataclass, fields
from functools import cache, partial
from inspect import get_annotations
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from models.errors import InputError, blame
from models.learners.dice import RandomDice, distribution
from models.learners.mind import NEW_NAME, Mind, knows, own_fields
from models.learners.options import Options, new_mind
from models.learners.rules import Rule, listen, speak, weighing_rule

MUST_SAY = "say must give a name from memory, the learner's own last name, or NEW_NAME"


@cache
def load_rule(path: Path, source: str) -> Rule:
    """`path` only names it."""
    module = ModuleType(f"own_rule_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # numba imports it by name when reading its cache
    try:
        exec(compile(source, path, "exec"), vars(module))
        rule = _rule_of(path.stem, module)
        _try_out(rule, new_mind(rule, names=3))
    except (Exception, SystemExit) as error:  # whatever the file raises is its author's to fix
        raise InputError(blame(f"rules/{path.name}", error, path)) from error
    return rule


def _rule_of(name: str, module: ModuleType) -> Rule:
    def given(*names: str) -> dict[str, Any]:
        found = {name: getattr(module, name, None) for name in names}
        return {name: value for name, value in found.items() if isinstance(value, FunctionType)}

    if given("say", "threshold"):
        return Rule(name=name, mind=_mind_of(module), **given("say", "hear", "threshold"))
    if given("weigh"):
        return weighing_rule(name, mind=_mind_of(module), **given("weigh", "weigh_new", "hear"))
    raise InputError("define say(mind, dice), weigh(mind, name) or threshold(capacity)")


def _mind_of(module: ModuleType) -> type[Mind]:
    kinds = [one for one in vars(module).values() if isinstance(one, type) and Mind in one.__mro__]
    if not (kinds := [kind for kind in kinds if kind is not Mind]):
        return Mind
    kind = max(kinds, key=lambda kind: len(kind.__mro__))
    taken = {*(one.name for one in fields(Mind)), *Options.model_fields, "rule", "share"}
    if clash := taken & get_annotations(kind).keys():
        raise InputError(f"{min(clash)} already has a meaning; give that number another name")
    kind = kind if "__dataclass_fields__" in vars(kind) else dataclass(kind)
    for one in own_fields(kind):
        if not (one.metadata or isinstance(one.default, int | float)):
            raise InputError(f"{one.name} must be a number, parameter(...) or per_name()")
    return kind


def _try_out(rule: Rule, mind: Mind) -> None:
    """Play a short game, so that a mistake shows now and not in the middle of a study."""
    dice, before = RandomDice(random.Random(0)), random.getstate()
    for heard in [0, 1, 2, 1, 0, 0, 1] * 3 + [2] * 14:
        said = speak(rule.say, mind, dice)
        listen(rule.hear, mind, (heard + 1) % 3 if said == NEW_NAME else said, heard, dice)
        state = repr(mind)
        if not 0 < mind.size <= mind.capacity:
            raise InputError("hear must leave at least one name in memory")
        for name in distribution(partial(rule.say, mind)):
            if name != NEW_NAME and not (name in range(3) and knows(mind, name)):
                raise InputError(MUST_SAY)
        if repr(mind) != state:
            raise InputError("say must leave the mind as it is; change it in hear")
    if random.getstate() != before:
        raise InputError("take all chance from dice.roll and dice.flip, not from random")
