"""The confirmatory sample, and the flow of people into it."""

from collections.abc import Sequence
from datetime import UTC, datetime

import pandas as pd

from models.analysis.outcomes import OUTCOMES, PARTICIPANTS
from models.analysis.pooling import PERSON, identify, pool
from models.analysis.registration.plan import EXCLUSIONS, UNNAMED
from models.analysis.registration.protocol import GROUP, Protocol
from models.analysis.registration.sessions import ANALYSED, SESSIONS, only, read_sessions
from models.analysis.tables import Table
from models.errors import InputError
from models.predictions.frozen import Frozen

UNPLAYED = {"no_consent": "Declined consent", "not_seated": "Got no place in a game"}


class Cohort:
    """`units` are all that count, in order of arrival, and `planned` those that the plan takes."""

    def __init__(
        self, tables: Sequence[Table], frozen: Frozen, protocol: Protocol, source: str | None
    ) -> None:
        self.frozen, self.protocol = frozen, protocol
        for layout in SESSIONS, PARTICIPANTS, *protocol.layouts:
            if not any(table.layout == layout and len(table.cells) for table in tables):
                raise InputError(
                    f"--prereg needs a whole export, and {layout.name} is missing or empty"
                )
        self.sessions = read_sessions(tables, frozen, type(protocol.settings), source)
        self.analysed = self.sessions[self.sessions["status"] == ANALYSED]
        self.source: str = self.analysed["source"].iloc[0]
        self.tables = only(tables, set(self.analysed["session"]))
        if not {table.layout for table in self.tables} >= {PARTICIPANTS, *protocol.layouts}:
            raise InputError(f"nobody has played yet in this study's {self.source} sessions")

        everyone = pool([t for t in tables if t.layout == PARTICIPANTS and len(t.cells)], _read)
        everyone = everyone.sort_values("stage").drop_duplicates(PERSON, keep="last")
        self.flow: list[tuple[str, int, str]] = []
        people = self._follow(everyone.merge(self.sessions[["session", "status"]], how="left"))
        excluded = set(map(tuple, everyone[PERSON].values)) - set(map(tuple, people[PERSON].values))
        observed = protocol.observe(self.tables, excluded, frozen)
        if observed.units.empty:
            raise InputError(
                f"after exclusions, the {self.source} data has no finished {protocol.unit} to test"
            )
        self.curves = observed.curves
        key = PERSON if "participant" in observed.units else GROUP
        arrived = everyone.groupby(key)["arrived"].min()
        self.units = observed.units.join(arrived, key).sort_values("arrived", kind="stable")
        self.planned = self.units.head(frozen["sample"]["size"])
        self._count_units(people, observed.unfinished)

    def _follow(self, people: pd.DataFrame) -> pd.DataFrame:
        """Returns those who played and are not excluded."""

        def leave_out(reason: str, out: pd.Series[bool], always: bool = False) -> pd.DataFrame:
            if out.any() or always:
                self.flow.append(
                    (f"Left out: {reason[0].lower()}{reason[1:]}", out.sum(), "people")
                )
            return people[~out]

        self.flow.append(("Opened a study in this export", len(people), "people"))
        people = people.fillna({"status": f"not in {SESSIONS.name}"})
        for status in sorted(set(people["status"]) - {ANALYSED}):
            people = leave_out(status, people["status"] == status)
        for outcome, reason in UNPLAYED.items():
            people = leave_out(reason, people["stage"] == OUTCOMES.index(outcome))
        people = leave_out("Did not reach a game", people["group"].isna())
        self.flow.append(("Played", len(people), "people"))
        for rule in self.protocol.plan.exclude:
            people = leave_out(
                EXCLUSIONS[rule], people[rule], EXCLUSIONS[rule] in self.frozen["exclusions"]
            )
        return people

    def _count_units(self, people: pd.DataFrame, unfinished: int) -> None:
        unit, why = self.protocol.unit, self.protocol.incomplete.lower()
        if unit == "people":
            unfinished = len(people) - len(self.units)  # with those who never made a guess
        else:
            dropped = int((people["stage"] == OUTCOMES.index("dropped")).sum())
            self.flow.append(("Dropped out, with their earlier choices kept", dropped, "people"))
            self.flow.append(("Begun", len(self.units) + unfinished, unit))
        self.flow += [
            (f"Left out: {why}", unfinished, unit),
            ("Left out: beyond the planned sample", len(self.units) - len(self.planned), unit),
            ("In the preregistered tests", len(self.planned), unit),
        ]

    @property
    def mended_outcome(self) -> str | None:
        """The usual outcome, where a plan that could not choose has a misleading one."""
        usual = next(iter(self.protocol.outcome_words))
        unchosen = self.protocol.arms and self.protocol.plan.outcome == UNNAMED
        return usual if unchosen and self.protocol.outcome != usual else None

    def deviations(self) -> pd.DataFrame:
        """Every way in which the data is not what was planned."""
        found, size, unit = [], self.frozen["sample"]["size"], self.protocol.unit
        if (count := len(self.units)) != size:
            more = (
                "Only the first are in the tests." if count > size else "Power is below the plan's."
            )
            found.append(
                ("All", "Sample", f"{count:,} {unit}, where {size:,} were planned. {more}")
            )
        if self.mended_outcome:
            detail = (
                f"Treatments are compared on {self.mended_outcome}. The frozen outcome, "
                f"{self.protocol.outcome}, averages over curves that cross. Both are in the table."
            )
            found.append(("All", "Test", detail))
        for row in self.analysed.to_dict("records"):
            session, version = row["session"], row["code_version"]
            if not row["registered"]:
                found.append((session, "Not registered", "It does not record this file's hash."))
            if row["deviation"]:
                found.append((session, "Marked deviation", row["deviation"]))
            if version != self.frozen["code_version"]:
                found.append((session, "Code", f"Run by coordlab {version}."))
            found += [(session, "Setting", text) for text in row["departures"].split("\n") if text]
        return pd.DataFrame(found, columns=["session", "kind", "detail"])

    def as_planned(self) -> pd.DataFrame:
        """The tested units, without those of sessions that depart or are marked as deviating."""
        rows = self.analysed
        clean = rows.loc[(rows["deviation"] == "") & (rows["departures"] == ""), "session"]
        return self.planned[self.planned["session"].isin(clean)]


def _read(table: Table) -> pd.DataFrame:
    return identify(table).assign(
        stage=table.choices("outcome", OUTCOMES).map(OUTCOMES.index),
        group=table.numbers("group"),
        arrived=table.parse("arrived_utc", _moment),
        failed_attention=table.optional_codes("attention") == "failed",
        flagged=table.optional_codes("flags") != "",
    )


def _moment(cell: str) -> float:
    try:
        moment = datetime.fromisoformat(cell)
    except ValueError:
        raise ValueError("expected a time such as 2030-01-31T09:00:00Z") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
