"""A researcher's own rules: `rules/NAME.py`, beside studies.toml, is the model NAME."""

import random
import sys
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from types import FunctionType, ModuleType

from models.errors import InputError, blame
from models.learners import threshold
from models.learners.dice import RandomDice, distribution
from models.learners.mind import Mind, remember
from models.learners.rules import Rule, listen, speak
from models.text_files import read_text, studies_file

MAX_BYTES = 1_000_000


def own_rule_folder() -> Path:
    return studies_file().parent / "rules"


def own_rule_files() -> dict[str, Path]:
    files = {path.stem.lower(): path for path in sorted(own_rule_folder().glob("*.py"))}
    return {name: path for name, path in files.items() if name.isidentifier() and name[0] != "_"}


def own_sources(models: Iterable[str]) -> dict[str, str]:
    """The text of those models that have a file, as it now stands. Nothing is run."""
    files = own_rule_files()
    return {name: read_text(files[name], MAX_BYTES) for name in sorted(models) if name in files}


@cache
def load_rule(path: Path, source: str, new_mind: Callable[..., Mind]) -> Rule:
    """The rule, tried out on a new mind. `path` only names it."""
    module = ModuleType(f"own_rule_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # numba imports it by name when reading its cache
    try:
        exec(compile(source, path, "exec"), vars(module))
        rule = _rule_of(module)
        _try_out(rule, new_mind(rule, names=3))
    except (Exception, SystemExit) as error:  # whatever the file raises is its author's to fix
        raise InputError(blame(f"rules/{path.name}", error, path)) from error
    return rule


def _rule_of(module: ModuleType) -> Rule:
    defaults = {"say": threshold.say, "hear": remember, "threshold": threshold.never}
    given = {name: getattr(module, name, None) for name in defaults}
    own = {name: value for name, value in given.items() if isinstance(value, FunctionType)}
    if not own.keys() & {"say", "threshold"}:
        raise InputError("define say(mind, dice) or threshold(capacity)")
    return Rule(**defaults | own)  # type: ignore[arg-type]


def _try_out(rule: Rule, mind: Mind) -> None:
    """Play a short game, so that a mistake shows now and not in the middle of a study."""
    dice, before = RandomDice(random.Random(0)), random.getstate()
    for heard in [0, 1, 2, 1, 0, 0, 1] * 3 + [2] * 14:
        listen(rule.hear, mind, speak(rule.say, mind, dice), heard, dice)
        state = repr(mind)
        if not 0 < mind.size <= mind.capacity:
            raise InputError("hear must leave at least one name in memory")
        if not all(_can_say(mind, name) for name in distribution(partial(rule.say, mind))):
            raise InputError("say must give a name from memory, or the learner's own last name")
        if repr(mind) != state:
            raise InputError("say must leave the mind as it is; change it in hear")
    if random.getstate() != before:
        raise InputError("take all chance from dice.roll and dice.flip, not from random")


def _can_say(mind: Mind, name: object) -> bool:
    return name in mind.queue[: mind.size] or name == mind.said >= 0
