import json

import pytest

import coordlab
from models.analysis.reproduction.claims import UNEXPLAINED, number


def test_a_number_agrees_to_the_papers_last_digit():
    assert number("", "87.9%", 0.8786).agrees
    assert not number("", "87.9%", 0.8784).agrees
    assert not number("", "8,893", 8894).agrees
    assert number("", "21.79", 22.0, error=0.1).agrees
    assert not number("", "21.79", 22.2, error=0.1).agrees


def test_an_explanation_must_lead_to_the_papers_number():
    claim = number("", "75.2%", 0.748)
    assert claim.because("Ties.", 0.7516).why == "Ties. That way we get 75.16%."
    assert claim.because("Ties.", 0.76).why == UNEXPLAINED


def test_without_data_it_simulates_and_says_where_the_rest_is(cli, tmp_path):
    status, output, _ = cli("reproduce", "--runs", 20, "--out", tmp_path, "--json")
    found = json.loads(output)
    assert (status, found["source"]) == (0, "simulation")
    claims = found["tables"]["claims"]
    assert {claim["figure"] for claim in claims} == {"Emergence", "Fig. 4B", "Colour game"}
    assert found["agreed"] == sum(claim["agrees"] for claim in claims) > 0.8 * len(claims)
    assert "github.com/scaplan/name-game" in (tmp_path / "report.html").read_text("utf-8")
    assert (tmp_path / "figures" / "tipping.pdf").exists()
    assert "--overwrite" in cli("reproduce", "--out", tmp_path)[2]


def test_a_clone_gives_the_papers_numbers_and_explains_the_rest(human_data, tmp_path):
    (tmp_path / "data").symlink_to(human_data / "published")
    found = coordlab.reproduce(tmp_path, runs=10)
    people = found["topologies"].query("model == 'people'").set_index("topology")
    assert people["networks"].tolist() == [3, 3, 5, 5, 5, 11]
    shares = people.loc[["lattice", "random", "complete"], "leading_share"]
    assert shares.round(2).tolist() == [0.32, 0.28, 0.87]
    claims = found["claims"].query("figure in ['Fig. 2', 'Fig. 3', 'Fig. 5']")
    differing = claims[~claims["agrees"]]
    assert differing["paper"].tolist() == [
        *["75.2%", "59.1%", "10,630", "60%", "0.84", "48%", "61%", "949"],
        *["800", "0.12", "0.51"],
    ]
    assert UNEXPLAINED not in set(differing["why"])
    assert len(found.figure("flip_times").axes) == 2


@pytest.mark.parametrize(("name", "message"), [(".", "lacks"), ("absent", "no folder")])
def test_another_folder_is_refused(cli, tmp_path, name, message):
    status, _, error = cli("reproduce", tmp_path / name)
    assert status == 2
    assert message in error
