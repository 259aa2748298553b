"""Which sessions belong to a preregistration, and how each stands to it."""

import json
from collections.abc import Sequence
from typing import Any

import pandas as pd

from models.analysis.pooling import EXPORTED_SOURCES, pool, require_agreement
from models.analysis.tables import Layout, Table, with_rows
from models.errors import InputError
from models.predictions.frozen import Frozen, departures
from models.spreadsheet import restore
from models.validation import Strict

SESSIONS = Layout("sessions.csv", ("preregistration", "departures"))
ANALYSED = "analysed"


def read_sessions(
    tables: Sequence[Table], frozen: Frozen, kind: type[Strict], source: str | None
) -> pd.DataFrame:
    """A row for each session. Its `status` is ANALYSED, or why it is left out.

    Only if none records the file's hash are the study's other sessions analysed.
    """
    rows = pool(with_rows(tables, SESSIONS), _read)
    require_agreement(rows, ["session"], ["source", "preregistration", "settings"])
    rows = rows.drop_duplicates("session").reset_index(drop=True)
    rows["registered"] = rows["preregistration"] == frozen["hash"]
    same_game = rows["game"] == frozen["game"]
    rows["departures"] = ""
    rows.loc[same_game, "departures"] = [
        "\n".join(departures(frozen, _validated(kind, given), json.loads(rules)))
        for given, rules in rows.loc[same_game, ["settings", "rules"]].to_numpy()
    ]
    own = same_game & (rows["registered"] | (rows["study"] == frozen["study"].lower()))
    if not own.any():
        raise InputError(
            f"no session here records this file's hash or is of its study, {frozen['study']}; "
            f"the studies here are {', '.join(rows['study'].unique())}"
        )
    sources = [one for one in EXPORTED_SOURCES if one in set(rows.loc[own, "source"])]
    if source and source not in sources:
        raise InputError(f"this study has no {source} session here, only {' and '.join(sources)}")
    chosen = own & (rows["source"] == (source or sources[0]))
    if rows.loc[chosen, "registered"].any():
        chosen &= rows["registered"]

    rows["status"] = "another preregistration"
    rows.loc[rows["preregistration"] == "", "status"] = "no preregistration"
    rows.loc[rows["source"] != (source or sources[0]), "status"] = rows["source"] + " data"
    rows.loc[~own, "status"] = "another study"
    rows.loc[chosen, "status"] = ANALYSED
    return rows.drop(columns=["settings", "rules"])


def only(tables: Sequence[Table], sessions: set[str]) -> list[Table]:
    """The tables that have rows of these sessions, cut down to them."""
    cut = [
        table.only(table.codes("session").isin(sessions)) for table in tables if len(table.cells)
    ]
    return [table for table in cut if len(table.cells)]


def _read(table: Table) -> pd.DataFrame:
    columns: dict[str, Any] = {name: table.codes(name) for name in ("session", "study", "game")}
    return pd.DataFrame(columns).assign(
        source=table.choices("source", EXPORTED_SOURCES),
        preregistration=table.optional_codes("preregistration"),
        code_version=table.labels("code_version"),
        deviation=table.parse("deviation", lambda cell: "" if cell == "NA" else restore(cell)),
        settings=table.parse("settings", _settings),
        rules=table.parse("rules", _rules) if "rules" in table.cells else "{}",
    )


def _settings(cell: str) -> str:
    try:
        return json.dumps(json.loads(cell), sort_keys=True)
    except ValueError, RecursionError:
        raise ValueError("expected the settings in JSON, as they were exported") from None


def _rules(cell: str) -> str:
    rules = json.loads(text := _settings(cell))
    if not (isinstance(rules, dict) and all(isinstance(source, str) for source in rules.values())):
        raise ValueError("expected the rules in JSON, as they were exported")
    return text


def _validated(kind: type[Strict], text: str) -> Strict:
    try:
        return kind.checked(json.loads(text))
    except InputError as error:
        raise InputError(f"{SESSIONS.name}: {error}") from None
