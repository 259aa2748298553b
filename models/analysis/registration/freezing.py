"""Makes a preregistration's content, and checks a file by making it again."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from models.analysis.registration import power, wording
from models.analysis.registration.protocol import Protocol
from models.errors import InputError
from models.learners.own_files import file_name, own_sources
from models.predictions.frozen import FORMAT, Frozen, content_hash, design_of
from models.version import VERSION

DECIMALS = {"predictions": 6, "power": 3, "bands": 3}


def freeze(study: str, protocol: Protocol) -> Frozen:
    rules = own_sources(protocol.rule_names())
    powers = _powers(protocol)
    size = protocol.plan.sample or _default_size(protocol, powers)
    plan = protocol.plan.model_dump(exclude={"outcome", "people"})
    plan |= {"outcome": protocol.outcome, "people": protocol.people} if protocol.arms else {}
    frozen = {
        "format": FORMAT,
        "note": f"{wording.OURS} {wording.PROOF}",
        "study": study,
        "game": protocol.settings.game,
        "created_utc": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "code_version": VERSION,
        "settings": design_of(protocol.settings),
        "plan": plan | {"models": protocol.models, "sample": size},
        **({"rules": rules} if rules else {}),
        "model_variant": protocol.variant(),
        "sample": {
            "unit": protocol.unit,
            "size": size,
            "participants": protocol.participants(size),
        },
        "exclusions": wording.exclusions(protocol),
        "measure": protocol.measure,
        "tests": wording.tests(protocol),
        **_computed(protocol, powers, size),
    }
    return {"hash": content_hash(frozen), **frozen}


def differences(frozen: Frozen, protocol: Protocol) -> list[str]:
    """Where today's code predicts otherwise than the file, by more than its rounding."""
    fresh = _computed(protocol, _powers(protocol), frozen["sample"]["size"])
    return [
        place
        for part, decimals in DECIMALS.items()
        for place in _unlike(frozen[part], fresh[part], 1.5 * 10**-decimals, part)
    ]


def check_own_rules(frozen: Frozen, protocol: Protocol) -> None:
    """A rule may read other files, and an older plan lacks its source. So it must recompute."""
    own = own_sources(protocol.models)
    if own and (found := differences(frozen, protocol)):
        files = ", ".join(file_name(*one) for one in own.items())
        raise InputError(f"the plan's predictions do not recompute from {files}: {found[0]}")


def as_text(frozen: Frozen) -> str:
    """JSON with each list of numbers on one line."""
    text = json.dumps(frozen, indent=1, allow_nan=False)
    numbers = r"\[\n(?: +(?:[-+\d.e]+|null),?\n)+ *\]"
    return re.sub(numbers, lambda found: "".join(found[0].split()), text) + "\n"


def _default_size(protocol: Protocol, powers: power.Powers) -> int:
    """Enough for every aim within reach. The file states the power of the others too."""
    if protocol.arms:  # they are the question, so a plan that cannot answer it is refused
        contrasts = {aim: powers[aim] for aim in power.finding_differences(protocol)}
        size = power.needed_for_contrasts(protocol, contrasts)
        if not protocol.plan.models:
            return size
    if not powers:
        raise InputError("no rival model predicts otherwise, so name one, or give --sample")
    most, wanted = power.sizes(protocol)[-1], protocol.plan.power
    if not (within_reach := power.within_reach(protocol, powers)):
        raise InputError(
            f"no test here has {wanted:.0%} power even with {most:,} {protocol.unit}; "
            "give --sample, or other --models"
        )
    return power.needed(protocol, within_reach)


def _powers(protocol: Protocol) -> power.Powers:
    first, *rivals = protocol.models
    powers = power.finding_differences(protocol) if protocol.plan.treatments else {}
    for rival in rivals:
        if not protocol.alike(first, rival):
            powers |= power.telling_apart(protocol, first, rival)
    return powers


def _computed(protocol: Protocol, powers: power.Powers, size: int) -> dict[str, Any]:
    parts = {
        "predictions": {model: protocol.predict(model, size) for model in protocol.models},
        "power": {aim: rate(size) for aim, rate in powers.items()},
        "bands": protocol.bands(size),
    }
    return {part: _rounded(parts[part], decimals) for part, decimals in DECIMALS.items()}


def _rounded(value: Any, decimals: int) -> Any:
    if isinstance(value, Mapping):
        return {key: _rounded(item, decimals) for key, item in value.items()}
    if isinstance(value, list):
        return [_rounded(item, decimals) for item in value]
    if isinstance(value, float):
        return None if math.isnan(value) else round(float(value), decimals)
    return value


def _unlike(old: Any, new: Any, tolerance: float, place: str) -> Iterator[str]:
    if isinstance(old, list) and isinstance(new, list):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from _unlike(old.get(key), new.get(key), tolerance, f"{place}.{key}")
    elif isinstance(old, int | float) and isinstance(new, int | float):
        if abs(old - new) > tolerance:
            yield f"{place} is {old} in the file, and now {new}"
    elif old != new:
        yield f"{place} is {old!s:.40} in the file, and now {new!s:.40}"
