"""Which sessions and people reach the preregistered tests. Sessions are played on a fake clock."""

import pandas as pd
import pytest

import coordlab
from coordlab.protocols import protocol_for
from coordlab.server.exports.files import write_export
from coordlab.studies import resolve
from coordlab.testing import Table
from models.analysis.registration.freezing import as_text, freeze

SHORT = {"conditions": {"a": "RRBRRBR"}}


@pytest.fixture
def study(tmp_path):
    frozen = freeze("mind_reading", protocol_for(resolve("mind_reading", SHORT), {"sample": 6}))
    (tmp_path / "plan.json").write_text(as_text(frozen))

    class Study:
        def add(self, session, people, day=1, changes=None, **cells):
            """`cells` replace those columns in each table that has them."""
            table = Table("mind_reading", **SHORT | (changes or {}))
            table.enter(*(f"{session}{n}" for n in range(people)))
            table.play_out("optimize")
            write_export([table.history().source], tmp_path / session, False)
            arrived = f"2030-01-0{day}T09:00:00Z"
            cells = {
                "session": session,
                "preregistration": frozen["hash"],
                "arrived_utc": arrived,
            } | cells
            cells["code_version"] = coordlab.__version__
            for file in (tmp_path / session).glob("*.csv"):
                rows = pd.read_csv(file, dtype=str)
                rows = rows.assign(**{name: cell for name, cell in cells.items() if name in rows})
                rows.to_csv(tmp_path / f"{session}_{file.name}", index=False)

        def compare(self, **options):
            results = coordlab.compare(tmp_path, prereg=tmp_path / "plan.json", **options)
            self.flow = results["flow"].set_index("step")["count"].to_dict()
            return results

    return Study()


def test_only_real_registered_sessions_are_tested_and_the_rest_are_counted(study):
    study.add("real", 6)
    for people, source in enumerate(["rehearsal", "pilot", "demo"], 7):
        study.add(source, people, source=source)
    study.add("bare", 1, preregistration="")
    study.add("older", 2, preregistration="sha256:0")
    study.add("alien", 3, preregistration="", study="other")
    study.add("careless", 4, attention="failed")
    results = study.compare()
    assert results.summary["status"] == "confirmatory" and "deviations" not in results.tables
    assert {step[10:]: n for step, n in study.flow.items() if step[:4] == "Left" and n} == {
        **{"rehearsal data": 7, "pilot data": 8, "demo data": 9, "no preregistration": 1},
        **{"another preregistration": 2, "another study": 3, "failed the attention check": 4},
    }
    assert study.flow["Opened a study in this export"] == 40
    assert study.flow["In the preregistered tests"] == 6
    assert study.compare(source="pilot").summary["status"] == "not confirmatory"


def test_real_data_without_the_hash_is_never_confirmatory(study):
    study.add("real", 6, preregistration="")
    study.add("trial", 6, source="rehearsal")
    results = study.compare()
    assert (results.source, results.summary["status"]) == ("live", "not confirmatory")
    assert results["deviations"]["kind"].tolist() == ["Not registered"]


def test_short_long_and_deviating_samples_are_reported(study):
    study.add("z", 4, day=1, flags="too_fast")
    assert study.compare().summary["status"] == "interim"
    study.add("a", 5, day=2, changes={"conditions": {"a": "RRRB"}, "deviation": "Shorter"})
    results = study.compare()
    assert results.summary["status"] == "confirmatory with deviations"
    assert results["deviations"]["kind"].tolist() == ["Sample", "Marked deviation", "Setting"]
    assert study.flow["Left out: beyond the planned sample"] == 3
    sizes = results["other_samples"].groupby("sample")["size"].max().to_dict()
    assert sizes == {"beyond the plan too": 9, "without sessions that deviate": 4}


def test_data_of_another_study_and_changed_models_are_refused(study):
    study.add("alien", 3, preregistration="", study="other")
    with pytest.raises(coordlab.InputError, match="the studies here are other"):
        study.compare()
    with pytest.raises(coordlab.InputError, match="fixes the models"):
        study.compare(memory=10)
