"""Reads a researcher's own network: a text file or a DataFrame, with two seats in each row."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from models.errors import InputError
from models.networks import Edges
from models.text_files import read_text, split_cells

if TYPE_CHECKING:
    import pandas as pd

MAX_BYTES = 20_000_000
NUMBER = re.compile(r"\d{1,9}(\.\d*)?(e\+0\d)?")  # NumPy saves 12 as 1.2e+01
COMMENT = re.compile(r"#(?![A-Z/0]+[!?]|N/A).*")  # a spreadsheet's #REF! or #N/A is none
FIRST_NAMES = {"source", "from", "seat_a"}
SECOND_NAMES = {"target", "to", "seat_b"}


def read_edge_list(given: Path | pd.DataFrame) -> Edges:
    """Edges between seats from 1, however they were numbered. Each stands once."""
    edges = _from_file(given) if isinstance(given, Path) else _from_frame(given)
    seats = {seat: place for place, seat in enumerate(sorted(set().union(*edges)), 1)}
    return sorted([seats[a], seats[b]] for a, b in edges)


def _from_frame(frame: pd.DataFrame) -> set[tuple[int, int]]:
    columns, width = _columns([str(heading).strip().lower() for heading in frame])
    if frame.empty or frame.shape[1] != width:
        raise InputError("the edge list needs rows, in two columns or under source and target")
    pairs = (list(map(str, pair)) for pair in frame.iloc[:, list(columns)].to_numpy())
    return {_edge(pair, f"the edge list, row {n}", ",".join(pair)) for n, pair in enumerate(pairs)}


def _from_file(path: Path) -> set[tuple[int, int]]:
    edges, columns, width = set[tuple[int, int]](), (0, 1), 2
    headed, doubtful = False, 0
    for number, line in enumerate(read_text(path, MAX_BYTES).splitlines(), 1):
        cells = _cells(COMMENT.sub("", line))
        if not any(cells):
            continue
        if not edges:
            named = FIRST_NAMES & set(cells) and SECOND_NAMES & set(cells)
            if named or (not headed and _is_heading(cells)):
                (columns, width), headed = _columns(cells), len(cells) > 1
                continue
            doubtful = number if cells == ["0", "1"] and not (headed or "{}" in line) else 0
        pair = [cells[column] for column in columns] if len(cells) == width else []
        edges.add(_edge(pair, f"{path.name}, line {number}", line.strip()))
    if not edges:
        raise InputError(f"{path.name} has no line with two seat numbers")
    if doubtful and sum(0 in edge for edge in edges) == 1:
        raise InputError(
            f"{path.name}, line {doubtful}: 0,1 could be an edge or the header that pandas writes. "
            "Begin the file with the header source,target."
        )
    return edges


def _edge(pair: list[str], where: str, written: str) -> tuple[int, int]:
    if len(pair) != 2 or not all(map(_is_seat, pair)):
        raise InputError(
            f"{where}: expected two seat numbers, not {written!r:.60}. "
            "With more columns, head the two source and target."
        )
    a, b = sorted(int(float(cell)) for cell in pair)
    if a == b:
        raise InputError(f"{where}: seat {a} cannot be its own neighbour")
    return a, b


def _cells(line: str) -> list[str]:
    cells = split_cells(line.strip(" ").removesuffix("{}"))  # networkx ends each line so
    words = cells[0].split()
    spaced = len(cells) == 1 and words and (_is_seat(words[0]) or words[0] in FIRST_NAMES)
    return words if spaced else cells


def _is_seat(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell)) and float(cell).is_integer()


def _is_heading(cells: list[str]) -> bool:
    """A title or a header, and not a damaged edge."""
    worded = any(character.isalpha() for character in "".join(cells)) and "#" not in cells[0]
    return cells == ["", "0", "1"] or (worded and not any(map(_is_seat, cells)))


def _columns(header: list[str]) -> tuple[tuple[int, int], int]:
    """Which two cells of a row are the seats, and how many cells a row has."""
    first = [place for place, name in enumerate(header) if name in FIRST_NAMES]
    second = [place for place, name in enumerate(header) if name in SECOND_NAMES]
    if first and second:
        return (first[0], second[0]), len(header)
    if len(header) == 3 and not header[0]:  # R and pandas number their rows
        return (1, 2), 3
    return (0, 1), 2
