"""Every revision of a position that the player was not shown, tallied by what they saw."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from models.analysis.color_guess.arrays import DOT, Array, letters, of_seats, proposed
from models.analysis.color_guess.clustering import ratio
from models.analysis.color_guess.export import CLUES
from models.analysis.color_guess.sample import Boards
from models.colors.rules import ColorRule

KINDS = ("stay", "switch")


@dataclass(frozen=True)
class Choices:
    """An option is a colour in a situation: some counts of neighbours, and one's current colour.

    `taken[player, option]` counts the times that it was chosen, and `offered` that it could be.
    """

    situations: list[tuple[list[int], int]]
    options: pd.DataFrame  # color, neighbors, kind
    taken: Array
    offered: Array

    def chances(self, rule: ColorRule) -> Array:
        return np.array([p for situation in self.situations for p in rule.chances(*situation)])

    @property
    def total(self) -> int:
        return int(self.taken.sum())

    def cells(self, keys: list[str]) -> tuple[pd.DataFrame, Array]:
        """The combinations of `keys`, and a matrix that adds options up into them."""
        groups = self.options.groupby(keys)
        return groups.size().index.to_frame(index=False), np.eye(groups.ngroups)[groups.ngroup()]

    def transitions(self, keys: list[str], rule: ColorRule | None = None) -> pd.DataFrame:
        """How often a colour was chosen, and what a rule expects in the same situations."""
        table, adder = self.cells(keys)
        offered, players = self.offered @ adder, np.arange(len(self.taken))
        table["offered"] = offered.sum(axis=0).astype(int)
        table = table.join(ratio("share", self.taken @ adder, offered, players, most=1))
        if rule:
            expected = (self.offered.sum(axis=0) * self.chances(rule)) @ adder
            table[rule.model] = expected / table["offered"]
        return table

    def measured_rule(self) -> ColorRule:
        """The table as a rule. A count that was never met borrows from those beside it."""
        table = self.transitions(["kind", "neighbors"])
        counts = np.arange(table["neighbors"].max() + 1)
        stay, switch = (
            tuple(np.interp(counts, rows["neighbors"], rows["share"]).tolist())
            for rows in (table[table["kind"] == kind] for kind in KINDS)
        )
        return ColorRule("measured", stay=stay, switch=switch)


def tally(people: Boards) -> Choices | None:
    """None if nobody made such a choice."""
    parts = [part for _, alike in people.split("length") for _, part in alike.split("colors")]
    counted = [_count(part) for part in parts if len(part.proposals)]
    if not any(map(len, counted)):
        return None
    rows = pd.concat(counted)
    player = pd.factorize(rows["player"], sort=True)[0]
    groups = rows.groupby(["colors", "counts", "current"])
    keys = groups.size().index.tolist()
    sizes = np.array([len(colors) for colors, _, _ in keys])
    situation = groups.ngroup().to_numpy()
    starts = sizes.cumsum() - sizes
    taken = np.zeros((player.max() + 1, sizes.sum()))
    np.add.at(taken, (player, starts[situation] + rows["chosen"]), rows["times"])
    options = [
        (color, counts[index], KINDS[index != current])
        for colors, counts, current in keys
        for index, color in enumerate(colors)
    ]
    return Choices(
        [(list(counts), current) for _, counts, current in keys],
        pd.DataFrame(options, columns=["color", "neighbors", "kind"]),
        taken,
        np.repeat(np.add.reduceat(taken, starts, axis=1), sizes, axis=1),
    )


def _count(people: Boards) -> pd.DataFrame:
    """How often each player went from one colour to another, beside each set of counts."""
    colors, length = people.seats["colors"].iloc[0], people.seats["length"].iloc[0]
    proposals, codes = people.proposals, proposed(people)
    before = np.roll(codes, 1, axis=0)
    follows = (proposals.groupby("at")["proposal"].diff() == 1).to_numpy()[:, None]
    if people.has(CLUES):
        free = of_seats(people, "clue")[proposals["at"]] == DOT
    else:
        # A position that has changed is no clue. Only later choices count, or changes are favoured.
        changed = pd.DataFrame((codes != before) & follows)
        free = (changed.groupby(proposals["at"]).cumsum() - changed).to_numpy() > 0
    row, position = np.nonzero(free & follows)

    width = max(proposals["seen"].str.len().max(), length + 1)
    seen = letters(proposals["seen"], width).reshape(len(codes), -1, length + 1)
    palette = np.array([ord(color) for color in colors])
    counts = {color: (seen == ord(color)).sum(axis=1)[row, position] for color in colors}
    choices = pd.DataFrame(counts).assign(
        player=people.seats["player"].to_numpy()[proposals["at"]][row],
        current=palette.searchsorted(before[row, position]),
        chosen=palette.searchsorted(codes[row, position]),
    )
    table = choices.value_counts(sort=False).rename("times").reset_index()
    tuples = list(table[list(colors)].itertuples(index=False, name=None))
    return table.drop(columns=list(colors)).assign(colors=colors, counts=pd.Series(tuples))
