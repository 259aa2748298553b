import json

import pytest

import coordlab
from models.errors import InputError
from models.simulation.exact import target_curve


def counts(path, **options):
    summary = coordlab.compare(path, **options).summary
    return summary["chose_target"], summary["participants"]


def test_everyone_who_answered_is_counted_and_exclusions_stand_beside(cli, game, save):
    path = save(
        game("a", "RRRR")
        + game("b", "BBBR", target="blue")
        + game("c", "RRRB", attention="failed")
        + game("d", "RRRR", flags="too_fast")
        + game("e", "RR", attention=""),
        "any name.csv",
    )
    status, out, _ = cli("compare", path, "--json")
    found = json.loads(out)
    assert (status, found["chose_target"], found["participants"]) == (0, 3, 4)
    assert found["exclusions"] == {
        "failed_attention": 1,
        "repeats": 0,
        "flagged": 1,
        "no_final_answer": 1,
    }
    assert [row["participants"] for row in found["tables"]["exclusions"]] == [4, 3, 3, 2]
    assert [row["share"] for row in found["tables"]["rounds"]] == [0.75] * 4


def test_options_reach_the_models(cli, game, save):
    signals = "RRBRRBBRRBRRRBRB"
    path = save(game("a", "R" * 17, signals))
    flags = "--memory 8 --memory-sd 0 --update buffer --ties random --json"
    found = json.loads(cli("compare", path, *flags.split())[1])
    curve = target_curve(signals, "optimize", memory=8, memory_sd=0, update="buffer", ties="random")
    assert [row["optimize"] for row in found["tables"]["rounds"]] == pytest.approx(curve)


def test_sessions_that_number_different_signals_alike_get_their_own_predictions(game, save):
    rows = game("a", "RRRR", "RRR") + game("b", "RRRR", "RRR")
    results = coordlab.compare(save(rows + game("c", "BBBB", "BBB", session="s2")))
    assert results["sequences"][["signals", "participants"]].values.tolist() == [
        ["BBB", 1],
        ["RRR", 2],
    ]
    assert results.summary["models"]["tp"]["p_target"] == pytest.approx(2 / 3)
    assert any("different signals" in note for note in results.notes)


def test_two_downloads_count_each_person_once(game, save, tmp_path):
    save(game("a", "RRRR") + game("b", "RB", attention=""), "monday.csv")
    save(game("a", "RRRR") + game("b", "RBBB", attention="failed"), "tuesday.csv")
    person = {"session": "s1", "source": "live", "game": "mind_reading", "participant": "b"}
    save([person | {"outcome": "in_progress"}], "people 1.csv")
    save([person | {"outcome": "finished"}], "people 2.csv")
    results = coordlab.compare(tmp_path)
    assert counts(tmp_path) == (1, 2)
    assert results.summary["exclusions"]["failed_attention"] == 1
    assert results["outcomes"].values.tolist() == [["finished", 1, "live"]]


def test_downloads_that_disagree_are_refused(game, save, tmp_path):
    save(game("a", "RRRR"), "one.csv")
    save(game("a", "RRRB"), "two.csv")
    with pytest.raises(InputError, match=r"one.csv, row 5 and .*two.csv, row 5 .* disagree"):
        coordlab.compare(tmp_path)


def test_live_data_is_never_mixed_with_rehearsals(game, save):
    bots = [row for name in "bc" for row in game(name, "RRRR", session="s2", source="rehearsal")]
    path = save(game("a", "RRRB") + bots)
    assert counts(path) == (0, 1)
    assert "Left out: rehearsal data (participants: 2)" in coordlab.compare(path).notes[0]
    assert counts(path, source="rehearsal") == (2, 2)
    with pytest.raises(InputError, match="no demo data"):
        coordlab.compare(path, source="demo")


def test_a_sample_that_exclusions_empty_is_still_reported(cli, game, save):
    status, out, _ = cli("compare", save(game("a", "RRRR", flags="too_fast")))
    assert status == 0
    assert "1 of 1 answered" in out


def test_other_files_in_the_folder_are_named_and_left_alone(game, save, tmp_path):
    empty = save(game("a", "RRRR"), "empty.csv")
    empty.write_bytes(empty.read_bytes().splitlines()[0])
    with pytest.raises(InputError, match="nobody has played"):
        coordlab.compare(tmp_path)
    save(game("a", "RRRR"))
    save([{"table": "mind_reading_guesses", "column": "guess"}], "codebook.csv")
    assert "codebook.csv" in coordlab.compare(tmp_path).notes[-1]


@pytest.mark.parametrize(
    ("guesses", "changes", "message"),
    [
        ("RRRR", {"guess": "green"}, "row 2, column guess"),
        ("RRRR", {"final": 0}, "row 5: final must be 1"),
        ("RRRRR", {}, "row 6: the round is outside"),
        ("RR", {}, "nobody in the live data has a final answer"),
    ],
)
def test_bad_data_gets_one_line(cli, game, save, guesses, changes, message):
    status, out, error = cli("compare", save(game("a", guesses, **changes)))
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert message in error


def test_deleted_rows_are_pointed_out(game, save):
    results = coordlab.compare(save(game("a", "RRRR")[2:]))
    assert "missing from finished games, and from the learning curves: 2" in results.notes[0]
