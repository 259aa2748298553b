"""What can be fitted in a model of names, and the likelihood of people's moves under it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from models.analysis.fitting.jackknife import Array
from models.analysis.fitting.likelihood import Likelihood, Values
from models.analysis.name_game.replay import LEAST, Histories
from models.errors import InputError, did_you_mean
from models.learners.catalog import Model, is_tipping_only
from models.learners.mind import Parameter, parameters
from models.learners.rules import Rule

MOST_MEMORY = 30
SLIPS = ("random_pick", "lapse")
ANY_RULE = {
    "habit": Parameter(0.2, 0, 1),
    "random_pick": Parameter(0.1, 0, 1),
    "lapse": Parameter(0.05, 0, 1),
    "runner_up": Parameter(0.05, 0, 1),
    "threshold_noise": Parameter(1.0, 0, 20),
}


class Candidate:
    """A model with some numbers left free. In a mixture they are named like `tp.habit`.

    `choices` are the scored moves, indexed by their place in `histories`.
    """

    def __init__(
        self,
        model: Model,
        histories: Histories,
        choices: pd.DataFrame,
        learner: Mapping[str, Any],
        free: Sequence[str] | None,
    ) -> None:
        if is_tipping_only(model):
            raise InputError("bayes is for simulated tipping only, and cannot replay people")
        self.histories, self.rows = histories, choices.index.to_numpy()
        self.said = lru_cache(4 * len(model))(self._said)  # a step changes one rule of a mixture
        self.rules = [_given(rule, learner) for rule in model]
        names = [rule.name for rule in model]
        self.labels = [
            f"{name}{names[:place].count(name) + 1 if name in names[:place] else ''}."
            for place, name in enumerate(names)
        ]
        if len(model) == 1:
            self.labels = [""]
        ranges, left = dict[str, Parameter](), 1.0
        for label, rule, share in zip(self.labels, self.rules, model.values(), strict=True):
            if rule is not self.rules[-1]:
                ranges[f"{label}share"] = Parameter(min(share / max(left, LEAST), 1.0), 0, 1)
                left -= share
            ranges |= {label + name: one for name, one in self._free(rule, free).items()}
        known = sorted({name for rule in self.rules for name in _ranges(rule)})
        for name in sorted(set(free or ()) - set(known)):
            raise InputError(f"there is no parameter {name!r} to fit; {did_you_mean(name, known)}")
        self.likelihood = Likelihood(self._losses, choices["unit"].to_numpy(), ranges)

    def model(self, values: Values) -> list[tuple[Rule, float]]:
        """Each rule's `share` is of the people whom the rules before it leave."""
        found, left = [], 1.0
        for label, rule in zip(self.labels, self.rules, strict=True):
            own = {k.removeprefix(label): v for k, v in values.items() if k.startswith(label)}
            share = left * own.pop("share", 1)
            found.append((rule.having(own), share))
            left -= share
        return found

    def chances(self, values: Values, asked: Any = None) -> Array:
        """For each choice: of the name said, or of another."""
        rules, shares = zip(*self.model(values), strict=True)
        walk = self.histories.walk
        other = [] if asked is None else [walk(rule, {}, asked)["chance"] for rule in rules]
        chances = self.histories.blend(list(map(self.said, rules)), shares, other)
        return np.asarray(chances[self.rows])

    def _losses(self, values: Values) -> Array:
        return np.asarray(-np.log(self.chances(values).clip(LEAST)))

    def _said(self, rule: Rule) -> Array:
        return np.array(self.histories.walk(rule, {})["chance"])

    def _free(self, rule: Rule, wanted: Sequence[str] | None) -> dict[str, Parameter]:
        """Slips are added wherever some choice would otherwise be impossible."""
        ranges = _ranges(rule)
        usual = list(parameters(rule.mind)) or ["memory", "habit", *SLIPS]
        free = {name: ranges[name] for name in wanted or usual if name in ranges}
        for extra in (SLIPS, ["habit"]):  # which alone reaches one's own name, once forgotten
            start = {name: one.usual for name, one in free.items()}
            if not self.said(rule.having(start))[self.rows].all():
                free |= {name: ranges[name] for name in extra}
        return free


def _given(rule: Rule, learner: Mapping[str, Any]) -> Rule:
    usual = {name: one.usual for name, one in parameters(rule.mind).items()}
    return rule.having(dict(learner) | usual | dict(rule.values))


def _ranges(rule: Rule) -> dict[str, Parameter]:
    """Each starts from the rule's own value, if it has one."""
    values = dict(rule.values)
    memory = Parameter(values["memory"], rule.least_memory, max(MOST_MEMORY, values["memory"]))
    ranges = {"memory": memory} | ANY_RULE | parameters(rule.mind)
    return {
        name: one._replace(usual=type(one.usual)(values.get(name, one.usual)))
        for name, one in ranges.items()
    }
