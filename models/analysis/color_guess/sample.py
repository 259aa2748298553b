"""Joins the tables into one sample of seats, their proposals and their links."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from models.analysis.color_guess import export
from models.analysis.color_guess.export import BOARD, CLUES, GAMES, NETWORKS, PROPOSALS, SEAT
from models.analysis.pooling import PERSON, choose_source, pool, require_agreement
from models.analysis.tables import Layout, Table, with_rows
from models.colors.clues import UNKNOWN
from models.errors import InputError

WHO = ["source", "role", "participant"]


@dataclass(frozen=True)
class Boards:
    """`seats` has a row for each seat on each board. The rest point to its rows by position."""

    seats: pd.DataFrame
    proposals: pd.DataFrame  # in order of `at`, the seat's row, and then of time
    links: pd.DataFrame  # each edge, from `at` to `to` and back
    missing: tuple[Layout, ...]

    def has(self, *layouts: Layout) -> bool:
        return not set(layouts) & set(self.missing)

    def only(self, kept: pd.Series[bool]) -> Boards:
        place = np.where(kept, kept.cumsum() - 1, -1)
        proposals = self.proposals.assign(at=place[self.proposals["at"]])
        links = pd.DataFrame(place[self.links.to_numpy()], columns=self.links.columns)
        return replace(
            self,
            seats=self.seats[kept].reset_index(drop=True),
            proposals=proposals[proposals["at"] >= 0].reset_index(drop=True),
            links=links[(links >= 0).all(axis=1)],
        )

    def people(self) -> Boards:
        return self.only(self.seats["role"] == "human")

    def split(self, column: str) -> Iterator[tuple[str, Boards]]:
        """A sample for each value in a column of `seats`, the commonest first."""
        for value in self.seats[column].value_counts().index:
            yield value, self.only(self.seats[column] == value)


def read_sample(tables: Sequence[Table], wanted: str | None) -> tuple[Boards, str, list[str]]:
    """The sample, its source, and notes on the sources left out."""

    def pooled(layout: Layout, read: Callable[[Table], pd.DataFrame]) -> pd.DataFrame | None:
        own = with_rows(tables, layout)
        return pool(own, read) if own else None

    proposals = pooled(PROPOSALS, export.read_proposals)
    if proposals is None or not (proposals["role"] == "human").any():
        raise InputError(f"found no player's proposals; give the folder with {PROPOSALS.name}")
    source, notes = choose_source(proposals[proposals["role"] == "human"], wanted)
    require_agreement(proposals, SEAT, [*WHO, "network"])
    require_agreement(proposals, [*SEAT, "proposal"], ["code", "seen"])
    proposals = proposals[proposals["source"] == source].drop_duplicates([*SEAT, "proposal"])

    games, clues = pooled(GAMES, export.read_games), pooled(CLUES, export.read_clues)
    edges = pooled(NETWORKS, export.read_networks)
    found = {GAMES: games, CLUES: clues, NETWORKS: edges}
    missing = tuple(layout for layout, rows in found.items() if rows is None or rows.empty)

    boards = _boards(proposals, games)
    seats = _seats(proposals, clues).merge(boards, on=BOARD).sort_values(SEAT, ignore_index=True)
    seats["finished"] &= seats.pop("completed")
    seats["player"] = seats.groupby(PERSON).ngroup()
    index = pd.MultiIndex.from_frame(seats[SEAT])
    proposals = proposals.assign(at=index.get_indexer(pd.MultiIndex.from_frame(proposals[SEAT])))
    _check_codes(seats, proposals)
    proposals = proposals.sort_values(["at", "proposal"])
    _require(
        proposals,
        ~(proposals.groupby("at")["seconds"].diff() < 0),
        "seconds is earlier than in this seat's proposal before",
    )
    proposals = proposals[["at", "proposal", "seconds", "code", "seen"]].reset_index(drop=True)
    links = _links(index, None if NETWORKS in missing else edges)
    seats["design"] = _designs(seats, links)
    return Boards(seats, proposals, links, missing), source, notes


def _boards(proposals: pd.DataFrame, games: pd.DataFrame | None) -> pd.DataFrame:
    """The boards on which anyone proposed. Without their table, proposals tell what they can."""
    if games is not None:
        require_agreement(games, BOARD, ["network", "colors", "secret", "duration"])
        _require(games, _within(games["secret"], games["colors"]), "code must use only `colors`")
        _require(proposals, _found(proposals, games, BOARD), f"this game is not in {GAMES.name}")
        # Of two downloads, the later may have seen the game end.
        played = games[_found(games, proposals, BOARD)].sort_values("completed", ascending=False)
        boards = played.drop_duplicates(BOARD)
        return boards.drop(columns="source").assign(length=boards["secret"].str.len())
    proposals = proposals.assign(alone=proposals["network"] == "automata")
    alike = proposals.groupby(["session", "alone"])
    boards = proposals.assign(
        colors=alike["code"].transform(lambda codes: "".join(sorted(set("".join(codes))))),
        duration=alike["seconds"].transform("max"),
        length=proposals["code"].str.len(),
    )
    known = [*BOARD, "network", "colors", "duration", "length"]
    return boards.drop_duplicates(BOARD)[known].assign(completed=True)


def _seats(proposals: pd.DataFrame, clues: pd.DataFrame | None) -> pd.DataFrame:
    if clues is None:
        return proposals.drop_duplicates(SEAT)[SEAT + WHO].assign(left=math.inf, finished=True)
    require_agreement(clues, SEAT, [*WHO, "clue", "conflicting"])
    _require(proposals, _found(proposals, clues, SEAT), f"this seat is not in {CLUES.name}")
    # Of two downloads, the later has the scores.
    seats = clues.sort_values(["scored", "left"], ascending=[False, True]).drop_duplicates(SEAT)
    stayed = seats["scored"] & (seats["left"] == math.inf)
    return seats.assign(finished=stayed.groupby([seats[key] for key in BOARD]).transform("any"))


def _designs(seats: pd.DataFrame, links: pd.DataFrame) -> pd.Series[str]:
    """Words for the settings that make games' scores incomparable.

    Counts are the most in any of a group's games, since dropouts only lower them.
    """
    parts = {"{} positions": seats["length"], "{} colours": seats["colors"].str.len()}
    if "clue" in seats:
        parts["{} clues"] = seats["clue"].str.replace(UNKNOWN, "", regex=False).str.len()
        parts["{} misled"] = seats.groupby(BOARD)["conflicting"].transform("sum")
    parts["degree {}"] = links["at"].value_counts().reindex(seats.index, fill_value=0)
    if "secret" in seats:
        parts["{:g} s"] = seats["duration"]
    alike = [seats["session"], seats["group"], seats["network"] == "automata"]
    most = pd.DataFrame(parts).groupby(alike).transform("max")
    words = [
        ", ".join(text.format(count) for text, count in zip(parts, row, strict=True) if count)
        for row in most.itertuples(index=False)
    ]
    return pd.Series(words, seats.index)


def _links(seats: pd.MultiIndex, edges: pd.DataFrame | None) -> pd.DataFrame:
    if edges is None:
        return pd.DataFrame({"at": [], "to": []}, dtype=int)
    a, b = (
        seats.get_indexer(pd.MultiIndex.from_frame(edges[[*BOARD, end]]))
        for end in ("seat_a", "seat_b")
    )
    links = pd.DataFrame({"at": np.r_[a, b], "to": np.r_[b, a]})
    return links[(links >= 0).all(axis=1)].drop_duplicates().sort_values(["at", "to"])


def _check_codes(seats: pd.DataFrame, proposals: pd.DataFrame) -> None:
    own = seats.take(proposals["at"].to_numpy()).set_axis(proposals.index)
    length = proposals["code"].str.len()
    _require(proposals, length == own["length"], "the code's length is not this game's")
    _require(proposals, _within(proposals["code"], own["colors"]), "a colour is not this game's")
    seen = proposals["seen"].str.replace(" ", "")
    _require(proposals, _within(seen, own["colors"]), "a neighbour's colour is not this game's")
    if "clue" in seats and len(odd := seats[seats["clue"].str.len() != seats["length"]]):
        raise InputError(f"{CLUES.name}: the clue {odd['clue'].iloc[0]} is not as long as its code")


def _within(codes: pd.Series[str], colors: pd.Series[str]) -> pd.Series[bool]:
    pairs = zip(codes.tolist(), colors.tolist(), strict=True)
    return pd.Series([not code.strip(letters) for code, letters in pairs], codes.index)


def _found(rows: pd.DataFrame, others: pd.DataFrame, key: list[str]) -> pd.Series[bool]:
    known = pd.MultiIndex.from_frame(others[key].drop_duplicates())
    return pd.Series(known.get_indexer(pd.MultiIndex.from_frame(rows[key])) >= 0, rows.index)


def _require(rows: pd.DataFrame, sound: pd.Series[bool], problem: str) -> None:
    if not sound.all():
        file, row = rows.index[int(sound.argmin())]
        raise InputError(f"{file}, row {row}: {problem}")
