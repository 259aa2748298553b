"""Finds models by name: ours, a researcher's rules and fitted files, and mixtures of them."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from models.colors.rules import RULES as COLOR_RULES
from models.errors import InputError, did_you_mean
from models.learners.fit_files import SUFFIX, FitFile, is_fit, parse_fit
from models.learners.mixtures import shares
from models.learners.options import new_mind
from models.learners.own_files import own_file, own_files, own_folder, own_sources
from models.learners.own_rules import load_rule
from models.learners.rules import RULES, Rule
from models.text_files import check_is_own

type Model = Mapping[Rule, float]  # each person follows one of the rules; these shares add up to 1


def model_names(*, tipping: bool = False) -> list[str]:
    """Our models, then the researcher's own. `tipping` adds those that are only for tipping."""
    names = [name for name, rule in RULES.items() if tipping or not rule.tipping_only]
    for name, path in own_files().items():
        with suppress(InputError):  # a rule may keep other data beside it
            if name not in RULES and (path.suffix != SUFFIX or find_fit(name).chooses == "names"):
                names.append(name)
    return names


def find_model(model: str | Rule | Model) -> Model:
    """As the files now stand."""
    if not isinstance(model, str):
        return {model: 1.0} if isinstance(model, Rule) else model
    found = defaultdict[Rule, float](float)
    for name, share in shares(model).items():
        if (path := own_file(name)) and name in RULES:
            raise InputError(f"rules/{path.name} has the name of a built-in model; rename it")
        sources = own_sources([name])
        for needed, source in sources.items():
            if not is_fit(source):
                check_is_own(own_folder() / f"{needed}.py")
        for rule, part in _load(name, sources).items():
            found[rule] += share * part
    return dict(found)


def find_fit(name: str) -> FitFile:
    return parse_fit(name, own_sources([name]).get(name, ""))


def check_usable(file: Path) -> None:
    """Of a fitted file that is about to be written. In the rules folder, its name must be free."""
    if file.suffix != SUFFIX:
        raise InputError(f"--out names a {SUFFIX} file, such as rules/pilot{SUFFIX}")
    name = file.stem.lower()
    if file.resolve().parent != own_folder():
        return
    if not name.isidentifier() or name[0] == "_":
        raise InputError(f"a model's name is a letter, then letters, digits or _; not {name!r}")
    if name in {*RULES, *COLOR_RULES} or own_files().get(name, file).suffix != SUFFIX:
        raise InputError(f"there is already a rule called {name}; choose another name for --out")


def carried_model(model: str, sources: Mapping[str, str]) -> Model:
    """A session's model, whatever the files now say. One of format 1 carries no sources."""
    return _load(model, sources) if model in sources or model in RULES else kept_model(model)


def kept_model(model: str | Rule | Model) -> Model:
    """The model as this process first found it, so that no edit changes a learner at play."""
    return _first_found(own_folder(), model) if isinstance(model, str) else find_model(model)


def is_tipping_only(model: Model) -> bool:
    return any(rule.tipping_only for rule in model)


def stock_of(model: str) -> int:
    """How many names its rules can think of, or 0 if they leave that to the study."""
    return max(rule.stock for rule in find_model(model))


@cache
def _first_found(folder: Path, model: str) -> Model:
    return find_model(model)


def _load(name: str, sources: Mapping[str, str]) -> Model:
    if not is_fit(sources.get(name, "")):
        return {_rule(name, sources): 1.0}
    fit = parse_fit(name, sources[name])
    if fit.chooses != "names":
        raise InputError(f"{name} was fitted to the colour game, and chooses no names")
    found, total = defaultdict[Rule, float](float), sum(one.share for one in fit.rules)
    try:
        for one in fit.rules:
            rule = _rule(one.rule, sources).having(one.values)
            new_mind(rule)
            found[rule] += one.share / total
    except InputError as error:
        raise InputError(f"the fitted model {name} cannot be used: {error}") from None
    return dict(found)


def _rule(name: str, sources: Mapping[str, str]) -> Rule:
    if name in sources and not is_fit(sources[name]):
        return load_rule(own_folder() / f"{name}.py", sources[name])
    if name not in RULES:
        raise InputError(f"unknown model {name!r}; {did_you_mean(name, model_names(tipping=True))}")
    return RULES[name]
