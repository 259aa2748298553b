"""A researcher's own models: beside studies.toml, `rules/NAME.py` or `rules/NAME.json` is NAME."""

from collections.abc import Iterable
from pathlib import Path

from models.learners.fit_files import SUFFIX, is_fit, parse_fit
from models.learners.mixtures import shares
from models.text_files import read_text, studies_file

MAX_BYTES = 1_000_000


def own_folder() -> Path:
    return studies_file().parent / "rules"


def own_files() -> dict[str, Path]:
    """A rule comes before a fitted file of the same name."""
    paths = [path for end in (SUFFIX, ".py") for path in own_folder().glob(f"*{end}")]
    files = sorted({path.stem.lower(): path for path in paths}.items())
    return {name: path for name, path in files if name.isidentifier() and name[0] != "_"}


def own_file(model: str) -> Path | None:
    """A fitted file may also be named by its path, from here or from beside studies.toml."""
    if not model.endswith(SUFFIX):
        return own_files().get(model)
    return Path(model) if Path(model).is_file() else studies_file().parent / model


def own_sources(models: Iterable[str]) -> dict[str, str]:
    """The text of those models that have a file, and of the rules that fitted ones name.

    It is read as it now stands, and nothing is run.
    """
    sources, names = {}, [name for model in models for name in shares(model)]
    for name in names:
        if name not in sources and (path := own_file(name)):
            sources[name] = read_text(path, MAX_BYTES)
            if path.suffix == SUFFIX:
                names += [one.rule for one in parse_fit(name, sources[name]).rules]
    return dict(sorted(sources.items()))


def file_name(model: str, source: str) -> str:
    """Where a model with this text belongs."""
    if model.endswith(SUFFIX):
        return model
    return f"rules/{model}{SUFFIX if is_fit(source) else '.py'}"
