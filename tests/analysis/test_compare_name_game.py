"""The name game's comparison, on games whose answers are known."""

import json
import shutil
from random import Random

import pytest

import coordlab
from models.errors import InputError
from models.learners import Learner

FILE = "name_game_moves.csv"
COLUMNS = "player=Who,round=Trial,name=Said,partner_name=Heard"


def side(seat, round_, name, partner_name, **changes):
    return {
        "session": "s1",
        "source": "live",
        "group": 1,
        "interaction": round_,
        "seat": seat,
        "role": "human",
        "round": round_,
        "partner_seat": 3 - seat,
        "partner_role": "human",
        "partner_round": round_,
        "name": name,
        "partner_name": partner_name,
        "committed": 0,
    } | changes


def pair(first, second, roles=("human", "human"), **changes):
    """Two seats that meet in every round. A dot is no answer."""
    said = [[name.strip(".") for name in names.split()] for names in (first, second)]
    return [
        side(own + 1, number, *names, role=roles[own], partner_role=roles[1 - own], **changes)
        for own in (0, 1)
        for number, names in enumerate(zip(said[own], said[1 - own], strict=True), 1)
    ]


def played_by(model, groups=4, seats=12, rounds=30, confederates=0, trigger=20, **options):
    rng, rows = Random(1), []
    for group in range(1, groups + 1):
        learners = {seat: Learner(model, **options) for seat in range(1, seats + 1)}
        role = {seat: "confederate" if seat <= confederates else "human" for seat in learners}
        for number in range(1, rounds + 1):
            pushing = {s for s in learners if s <= confederates and number > trigger}
            said = {s: one.choose(rng) or rng.choice("abcde") for s, one in learners.items()}
            said |= dict.fromkeys(pushing, "new")
            order = rng.sample(list(learners), seats)
            for place, seat in enumerate(order):
                other = order[place ^ 1]
                learners[seat].hear(said[seat], said[other])
                own = {"group": group, "role": role[seat], "committed": int(seat in pushing)}
                theirs = {"partner_seat": other, "partner_role": role[other]}
                rows.append(side(seat, number, said[seat], said[other], **own, **theirs))
    return rows


def compare(path, **options):
    return coordlab.compare(path, **{"runs": 0, "models": "optimize,luce"} | options)


def test_a_bot_is_heard_and_not_scored(save, cli):
    rows = pair("bo ann ann cy", "ann ann cy ann", roles=("human", "bot"))
    found = json.loads(cli("compare", save(rows, FILE), "--json", "--runs", 5)[1])
    assert (found["participants"], found["choices"]) == (1, 4)
    models = found["models"]
    assert (models["optimize"]["committed"], models["optimize"]["committed_hits"]) == (2, 2)
    assert models["luce"]["mean_probability"] == pytest.approx((1 + 1 + 1 / 2) / 3)
    assert models["repeat_own"]["mean_probability"] == pytest.approx(1 / 3)
    assert models["tp"]["accuracy"] is None


def test_a_memory_can_start_with_its_owners_first_name(save, cli):
    path = save(pair("ann ann ann", "ann bo cy", roles=("human", "bot")), FILE)
    asked = ("compare", path, "--json", "--runs", 0, "--models", "luce")
    empty, own = (json.loads(cli(*asked, *more)[1]) for more in ([], ["--remember-first"]))
    assert empty["models"]["luce"]["mean_probability"] == pytest.approx((1 + 0) / 2)
    assert own["models"]["luce"]["mean_probability"] == pytest.approx((1 + 1 / 2) / 2)


def test_a_stand_in_ends_its_seats_scoring(save):
    rows = pair("a a a a", "a a a a")
    for row in rows[2:4]:
        row["role"] = "bot"
    assert compare(save(rows, FILE)).summary["choices"] == 6


def test_blanks_are_skipped_but_the_name_na_is_not(save):
    path = save(pair("a . na na", ". na na .", roles=("human", "bot")), FILE)
    assert compare(path)["models"].iloc[0][["choices", "mean_probability"]].tolist() == [2, 1]
    assert compare(path, blanks="name")["models"]["choices"][0] == 3


def test_switches_are_told_apart(save):
    found = compare(save(pair("a b a c d d", "b x x x d x", roles=("human", "bot")), FILE))
    assert found["switches"][["to_a_name", "switches"]].values.tolist() == [
        ["said before", 1],
        ["only heard before", 1],
        ["new", 2],
    ]


@pytest.mark.parametrize(("model", "memory"), [("tp", 8), ("luce", 4), ("optimize", 5)])
def test_the_rule_and_memory_that_made_the_data_are_found(save, model, memory):
    found = compare(save(played_by(model, memory=memory), FILE), models=None, memory=memory)
    assert found["models"].set_index("model")["log_loss"].idxmin() == model
    assert found["memory_fit"].set_index("model")["best_memory"][model] == memory


def test_flipping_is_set_against_each_models_range(save):
    rows = played_by("imitate", rounds=60, confederates=2, trigger=25)
    found = compare(save(rows, FILE), models="imitate,optimize", runs=100)
    flips = found["flipping"][["confederates", "trigger_round", "challenger", "flipped"]]
    assert flips.values.tolist() == [[2, 25, "new", True]] * 4
    assert (found["networks"]["converged_round"] <= 25).all()
    within = found["predictions"].query("outcome == 'adoption'")
    assert within[["model", "within"]].values.tolist() == [["imitate", 4], ["optimize", 0]]


def test_a_researchers_rule_is_replayed(save, tmp_path, monkeypatch):
    (tmp_path / "rules").mkdir()
    rule = "def say(mind, dice):\n    return mind.queue[mind.size - 1 if dice.flip(0.75) else 0]\n"
    (tmp_path / "rules" / "echo.py").write_text(rule)
    monkeypatch.setenv("COORDLAB_STUDIES", str(tmp_path))
    found = compare(save(pair("x y b", "a b c", roles=("human", "bot")), FILE), models="echo")
    assert found["models"]["mean_probability"][0] == pytest.approx((0 + 0.75) / 2)


def test_a_rehearsal_is_labelled_and_never_pooled(save, tmp_path):
    save(played_by("tp", groups=1, confederates=2), "live.csv")
    save([row | {"source": "rehearsal", "session": "s2"} for row in played_by("tp")], FILE)
    assert compare(tmp_path).summary["networks"] == 1

    shutil.copy(tmp_path / FILE, tmp_path / "again.csv")
    found = compare(tmp_path, source="rehearsal", runs=5)
    assert found.summary["choices"] == 4 * 12 * 30
    assert all("Rehearsal data" in found.figure(name).get_suptitle() for name in found.figures)
    assert all(set(table["source"]) == {"rehearsal"} for table in found.tables.values())


def long_table(rows):
    headings = {"seat": "Who", "round": "Trial", "name": "Said", "partner_name": "Heard"}
    extra = {"group": "Net", "partner_seat": "With", "role": "Kind"}
    return [{theirs: row[ours] for ours, theirs in (headings | extra).items()} for row in rows]


def test_a_long_table_gives_what_our_export_does(save):
    rows = played_by("tp", confederates=3)
    ours = compare(save(rows, FILE))
    shouted = [row | {"name": row["name"].upper()} for row in reversed(rows)]
    theirs = compare(
        save(long_table(shouted), "s1.csv"), columns=COLUMNS + ",group=Net,partner=With,role=Kind"
    )
    for name in ours.tables:
        assert ours.readable(name).equals(theirs.readable(name)), name


def test_a_word_for_no_answer_must_be_settled(save):
    path = save(long_table(pair("a a a", "a zz a")), "run.csv")
    path.write_text(path.read_text("utf-8").replace("zz", "NaN"), "utf-8")
    with pytest.raises(InputError, match=r"row 6, column said.*--missing NaN"):
        compare(path, columns=COLUMNS)
    assert compare(path, columns=COLUMNS, missing="nan").summary["choices"] == 5
    assert compare(path, columns=COLUMNS, missing="").summary["choices"] == 6


def test_networks_are_not_simulated_unless_it_is_known_who_met(save):
    found = compare(save(long_table(played_by("tp", groups=1)), "a.csv"), columns=COLUMNS, runs=5)
    assert "predictions" not in found.tables
    assert any("partner=" in note for note in found.notes)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "use --columns"),
        (["--columns", "player=Who"], "also needs round and name and partner_name"),
        (["--columns", "Who,Trial"], "write --columns as"),
        (["--columns", COLUMNS + ",partnr=With"], "did you mean partner"),
        (["--columns", COLUMNS + ",partner=Nobody"], "no columns named nobody"),
        (["--columns", COLUMNS], "same network, player, round, but disagree"),
        (["--missing", "nan"], "goes with --columns"),
        (["--columns", COLUMNS + ",group=Net", "--memory", "7.5"], "whole number"),
        (["--columns", COLUMNS + ",group=Net", "--models", "bayes"], "tipping only"),
        (["--columns", COLUMNS + ",group=Net", "--blanks", "drop"], "skip or name"),
    ],
)
def test_bad_input_gets_one_line(save, cli, options, message):
    path = save(long_table(played_by("tp", groups=2, rounds=3)), "run.csv")
    status, output, error = cli("compare", path, *options)
    assert (status, output, error.count("\n")) == (2, "", 1)
    assert message in error


@pytest.mark.parametrize(
    ("rows", "message"),
    [(pair("a a", "a a", roles=("bot", "bot")), "nobody to score"), (pair("a", "b"), "hearing")],
)
def test_too_little_to_score(save, rows, message):
    with pytest.raises(InputError, match=message):
        compare(save(rows, FILE))


def test_the_headline_picks_no_winner_among_models_that_predict_alike(save):
    path = save(played_by("tp", memory=12), FILE)  # both thresholds are then 8
    assert "tied with two_thirds" in compare(path, models="tp,two_thirds,luce").headline
    assert "tied" not in compare(path, models="tp,luce").headline
