import json
import re

import pandas as pd
import pytest

import coordlab


def test_a_rehearsals_report_is_complete_marked_and_harmless(cli, game, save, tmp_path):
    condition = r"=<b>$\x$"
    save(game("a", "RRRR", source="rehearsal", condition=condition))
    status, before, _ = cli("compare", tmp_path, "--out", tmp_path, "--json")
    assert (status, json.loads(before)["source"]) == (0, "rehearsal")

    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert re.findall(r'(?:src|href)="(\w*)', page) == ["data", "data"]
    assert "not people" in page
    assert "<b>" not in page
    for name in ("final_answers", "learning"):
        files = {file.suffix: file for file in (tmp_path / "figures").glob(f"{name}.*")}
        assert set(files) == {".svg", ".pdf", ".png"}
        assert "Rehearsal data" in files[".svg"].read_text(encoding="utf-8")
    tables = {file.stem: pd.read_csv(file) for file in (tmp_path / "tables").iterdir()}
    assert {source for table in tables.values() for source in table["source"]} == {"rehearsal"}
    assert tables["sequences"]["condition"].tolist() == ["'" + condition]
    assert cli("compare", tmp_path, "--json")[1] == before


def test_a_notebook_shows_the_results_with_peoples_text_escaped(game, save, tmp_path):
    save(game("a", "RRRR", source="pilot", condition="<script>"))
    (tmp_path / "r&d.csv").write_text("mine")
    results = coordlab.compare(tmp_path)
    html = results._repr_html_()
    assert "<script>" not in html and "&lt;script&gt;" in html and "r&amp;d.csv" in html
    assert results.warning in html and html.count("<table") == len(results.printed)
    assert results.headline in repr(results) and len(repr(results).splitlines()) == 5


def test_nothing_is_overwritten_unasked(game, save, tmp_path):
    path = save(game("a", "RRRR"))
    mine = tmp_path / "out" / "tables" / "rounds.csv"
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    with pytest.raises(coordlab.InputError, match="already exists"):
        coordlab.compare(path, out=tmp_path / "out")
    assert [file.read_text() for file in (tmp_path / "out").rglob("*.*")] == ["mine"]
    coordlab.compare(path, out=tmp_path / "out", overwrite=True)
    assert len(pd.read_csv(mine)) == 4
