import csv

import pytest

from models.spreadsheet import protect


@pytest.fixture
def game():
    """One person's rows of the export. `guesses` has R for the target, and ends with the answer."""

    def rows(participant, guesses, signals="RRB", target="red", **changes):
        colors = {"R": target, "B": "blue" if target == "red" else "red"}
        return [
            {
                "session": "s1",
                "source": "live",
                "participant": participant,
                "condition": "3",
                "sequence": 1,
                "signals": signals,
                "target": target,
                "round": number,
                "final": int(number > len(signals)),
                "guess": colors[guess],
                "attention": "passed",
                "flags": "",
            }
            | changes
            for number, guess in enumerate(guesses, 1)
        ]

    return rows


@pytest.fixture
def save(tmp_path):
    """Write rows as the export does."""

    def write(rows, name="mind_reading_guesses.csv"):
        path = tmp_path / name
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(rows[0])
            for row in rows:
                writer.writerow(protect(x) if isinstance(x, str) else x for x in row.values())
        return path

    return write
