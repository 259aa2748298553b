"""The colour game's rules, on a fake clock."""

import json
from collections import Counter
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from color_guess.messages import Dealt, Proposed, Scored
from color_guess.tables import CLUES, GAMES, PROPOSALS
from coordlab.engine.events import Started
from coordlab.engine.tables import NETWORKS
from coordlab.server.exports.participants import PARTICIPANTS
from coordlab.studies import resolve
from coordlab.testing import Table
from models.errors import InputError
from models.networks import neighbor_lists

BLUE, RED = "B" * 10, "R" * 10
TWO_SHARED = {"games": ["lattice", "random"], "order": "listed"}


class Group(Table):
    def __init__(self, people=8, seed=0, **changes):
        super().__init__("color_guess", seed=seed, **{"players": people} | changes)
        self.everyone = [f"p{n}" for n in range(people)]
        self.enter(*self.everyone)
        for person in self.everyone:
            self.send(person, type="ready")

    def playing(self):
        return [person for person in self.everyone if self.person(person).stage == "playing"]

    def until(self, phase):
        while (view := self.view(self.playing()[0]))["phase"] != phase:
            self.wait(view["seconds_left"] + 0.01)
        return self

    def proposal(self, person, code):
        view = self.view(person)
        showing = [other["number"] for other in view["team"] if other]
        numbers = {"game": view["round"], "number": view["sent"] + 1, "showing": showing}
        return {"type": "propose", "code": code, **numbers}

    def propose(self, person, code=BLUE, **changes):
        return self.send(person, **self.proposal(person, code) | changes)

    def all_propose(self, code=BLUE):
        for person in self.playing():
            assert self.propose(person, code) is None

    def board(self):
        return self.events(Dealt)[-1].boards[0]

    def neighbors(self, person):
        board, people = self.board(), self.events(Started)[0].people
        seated = [people[seat["player"]] for seat in board["seats"]]
        return [
            seated[n] for n in neighbor_lists(len(seated), board["edges"])[seated.index(person)]
        ]


def test_a_whole_session_follows_the_paper():
    group = Group(17, order="listed")
    group.play_out()
    group.check_refold()
    assert group.now == pytest.approx(6 * (60 + 10 + 225 + 10 + 10))
    boards = Counter((r["game"], r["network"], r["colors"], r["seats"]) for r in group.rows(GAMES))
    assert boards == {
        ("1", "automata", "RB", "5"): 17,
        ("2", "random", "RBY", "17"): 1,
        ("3", "lattice", "RBY", "17"): 1,
        ("4", "lattice", "RBY", "17"): 1,
        ("5", "random", "RBY", "17"): 1,
        ("6", "automata", "RB", "5"): 17,
    }
    assert {(r["completed"], r["clue_gaps"]) for r in group.rows(GAMES)} == {("1", "0")}
    seats = group.rows(CLUES)
    assert all(r["clue"].count(".") == (5 if r["game"] in "16" else 7) for r in seats)
    assert {r["clue_seen"] for r in seats if r["role"] == "human"} == {"1"}
    assert len({r["menu"] for r in seats if r["game"] == "2"}) > 3
    ends = [
        (r["game"], r["board"], r[end])
        for r in group.rows(NETWORKS)
        for end in ("seat_a", "seat_b")
    ]
    assert set(Counter(ends).values()) == {4}
    for role in ("human", "automaton"):
        proposals = sum(r["role"] == role for r in group.rows(PROPOSALS))
        assert 7.5 < proposals / sum(r["role"] == role for r in seats) < 9.5
    assert 7 < fmean(int(r["right"]) for r in seats if r["game"] in "2345") < 9
    for person in group.rows(PARTICIPANTS):
        points = sum(int(r["points"]) for r in seats if r["participant"] == person["participant"])
        cents = (points * 50 + 500) // 1000
        assert person["game_pay"] == f"{cents // 100}.{cents % 100:02}"


def test_groups_that_fill_at_once_get_their_own_order_network_and_code():
    group = Group(16, players=8, games=["random", "lattice"])
    group.play_out()
    games = group.rows(GAMES)
    assert sorted(len(started.people) for started in group.events(Started)) == [8, 8]
    assert {r["network"] for r in games if r["game"] == "1"} == {"random", "lattice"}
    assert len({r["code"] for r in games}) == 4


def test_the_order_crosses_treatments_unless_it_is_fixed():
    treatments = [{"clues": 3}, {"clues": 4}]
    for order, expected in ("balanced", ["listed", "swapped"]), ("swapped", ["swapped"]):
        variants = resolve("color_guess", {"treatments": treatments, "order": order}).variants()
        assert [(v.clues, v.order) for v in variants] == [(n, o) for n in (3, 4) for o in expected]


def test_a_proposal_touches_only_neighbours_who_have_submitted():
    group = Group(**TWO_SHARED).until("play")
    *watching, late = group.neighbors("p0")
    for person in set(group.everyone) - {late}:
        group.propose(person)
    command = group.session.game.parse(json.dumps(group.proposal("p0", RED)))
    assert group.do("p0", command).touched == {"p0", *watching}
    assert {p for p in group.everyone if RED in json.dumps(group.view(p))} == {"p0", *watching}
    assert group.view(late)["team"] == [None] * 4


def test_the_export_holds_the_codes_that_the_screen_showed():
    group = Group(**TWO_SHARED).until("play")
    first, second, *_ = group.neighbors("p0")
    for person in (first, "p0"):
        group.propose(person)
    lagging = group.proposal("p0", RED)
    group.propose(first, RED)
    group.propose(second, RED)
    assert group.send("p0", **lagging) is None
    group.propose("p0")
    seen = [r["neighbor_codes"] for r in group.rows(PROPOSALS) if r["participant"] == "p0"]
    assert seen == ["", f"{BLUE} . . .", f"{RED} {RED} . ."]
    for impossible in ([3, 1, 0, 0], [1, 1, 0, 0], [2, 1, 0], []):
        assert "out of date" in group.propose("p0", showing=impossible)


def test_a_repeated_late_or_incomplete_proposal_changes_nothing():
    group = Group(**TWO_SHARED).until("play")
    for code in ("B" * 9, "B" * 9 + ".", "G" * 10):
        assert "every position" in group.propose("p0", code)
    proposal = group.proposal("p0", BLUE)
    assert [group.send("p0", **proposal) for _ in range(2)] == [None, ""]
    late = group.proposal("p0", RED)
    assert group.until("score").send("p0", **late) == ""
    assert len(group.events(Proposed)) == 1

    group = Group(**TWO_SHARED, silent_games_to_drop=2).until("score").until("play")
    assert group.send("p0", **proposal) == ""


def test_proposals_are_limited_to_one_a_second_after_a_burst():
    group = Group(**TWO_SHARED).until("play")
    assert [group.propose("p0") is None for _ in range(22)] == [True] * 20 + [False] * 2
    for _ in range(50):
        group.wait(1.01)
        assert group.propose("p0") is None


def test_the_clue_is_sent_until_it_is_seen_and_never_again():
    group = Group(**TWO_SHARED)
    assert "clue" not in group.view("p0")
    clue = group.until("clue").view("p0")["clue"]
    assert group.send("p0", type="seen", game=1) is None
    group.close_tab("p0")
    group.connect("p0")
    group.restart()
    group.connect(*group.everyone)
    assert ("clue" in group.view("p0"), "clue" in group.view("p1")) == (False, True)
    for phase in ("play", "score", "ranking"):
        if phase == "score":
            group.all_propose()
        group.until(phase)
        assert not any("clue" in group.view(person) for person in group.everyone)
        assert clue not in json.dumps(group.view("p0"))


@pytest.mark.parametrize("reveal", [False, True])
def test_the_secret_code_is_sent_only_with_the_score_and_only_if_asked(reveal):
    group = Group(**TWO_SHARED, reveal_code=reveal).until("clue")
    for phase in ("clue", "play", "score", "ranking"):
        group.until(phase)
        if phase == "play":
            group.all_propose()
        sent = group.board()["code"] in json.dumps([group.view(p) for p in group.everyone])
        assert sent == (reveal and phase == "score")


def test_views_have_one_shape_among_people_bots_and_automata_at_any_size():
    def shapes(group):
        for phase in ("briefing", "clue", "play", "score", "ranking"):
            if group.until(phase).view("p0").get("sent") == 0:
                group.all_propose()
            view = group.view("p0")
            yield {key: len(v) if isinstance(v, list | dict) else 0 for key, v in view.items()}

    among_people = list(shapes(Group(**TWO_SHARED)))
    assert list(shapes(Group(games=["automata"]))) == among_people
    assert list(shapes(Group(1, players=200, bots=199, **TWO_SHARED))) == among_people


def test_scores_ranking_and_pay():
    group = Group(**TWO_SHARED, pay_per_1000_points="0.35").until("play")
    code = group.board()["code"]
    wrong = code.translate(str.maketrans("RBY", "BYR"))
    group.all_propose(code)
    for person in group.everyone[2:]:
        group.propose(person, wrong[:3] + code[3:])
    group.propose("p7", wrong)
    group.until("ranking")
    views = [group.view(person) for person in group.everyone]
    assert [view["total"] for view in views] == [2010] * 2 + [710] * 5 + [10]
    assert [view["rank"] for view in views] == [1] * 2 + [3] * 5 + [8]
    assert views[7]["leaders"] == [[1, 2010]] * 2 + [[3, 710]] * 3
    assert (views[0]["earned"], group.person("p0").game_pay) == ("$0.70", 70)


@pytest.mark.parametrize("stand_ins", [False, True])
def test_a_dropouts_code_stays_and_the_next_network_is_redrawn(stand_ins):
    group = Group(**TWO_SHARED, stand_ins=stand_ins, absence_seconds=60).until("play")
    group.all_propose()
    group.propose("p0", RED)
    group.close_tab("p0")
    group.wait(100)
    assert (group.person("p0").reason, group.person("p0").stage) == ("absent", "debrief")
    assert RED in [other["code"] for other in group.view(group.neighbors("p0")[0])["team"]]
    group.until("score").play_out()
    [left] = [r for r in group.rows(CLUES) if r["participant"] == "p0"]
    assert (left["final_code"], left["points"], round(float(left["left_seconds"]))) == (
        RED,
        "0",
        60,
    )
    roles = Counter(r["role"] for r in group.rows(CLUES) if r["game"] == "2")
    assert roles == Counter(human=7, bot=stand_ins)
    assert any(r["role"] == "bot" for r in group.rows(PROPOSALS)) == stand_ins


def test_the_silent_are_dropped_and_a_player_left_alone_finishes():
    group = Group(**TWO_SHARED).until("play")
    group.propose("p0", group.board()["code"])
    group.wait(300)
    exits = [(p.outcome, p.reason, p.game_pay) for p in map(group.person, group.everyone)]
    assert exits == [("finished", "no_neighbors", 101)] + [("dropped", "silent", 0)] * 7


def test_when_every_browser_closes_the_game_ends_and_all_keep_their_pay():
    group = Group(**TWO_SHARED).until("play")
    group.all_propose(group.board()["code"])
    group.until("score").until("play").close_tab(*group.everyone)
    group.wait(181)
    assert {(p.stage, p.game_pay) for p in map(group.person, group.everyone)} == {("debrief", 101)}
    assert len(group.session.machines) == 1
    assert [r["completed"] for r in group.rows(GAMES)] == ["1", "0"]


def test_an_outage_costs_no_time_and_no_seat():
    group = Group(**TWO_SHARED).until("play")
    group.wait(100)
    group.all_propose()
    before = [group.view(person) for person in group.everyone]
    group.now += 90
    group.restart()
    group.connect(*group.everyone)
    assert [group.view(person) for person in group.everyone] == before


def test_conflicting_clues_all_mislead_and_are_owned_up_to():
    group = Group(20, games=["automata", "random"], order="listed", conflicting_share=0.25)
    group.until("play").all_propose()
    group.until("score").until("clue")
    game, seats = group.rows(GAMES)[-1], group.rows(CLUES)
    assert [r["game"] for r in seats if r["conflicting"] == "1"] == ["2"] * 5
    assert all(a != b for a, b in zip(game["code"], game["conflicting_code"], strict=True))
    for seat in seats[-20:]:
        source = game["conflicting_code" if seat["conflicting"] == "1" else "code"]
        assert all(shown in (".", color) for shown, color in zip(seat["clue"], source, strict=True))
    assert group.session.settings.disclosures()["conflicting"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"degree": 3}, "degree must be even"),
        ({"players": 4}, "degree must be"),
        ({"clues": 11}, "clues must be"),
        ({"clues": 1}, "max_clue_distance"),
        ({"code_length": 4}, "automata_clues"),
        ({"colors": 7}, "setting colors"),
        ({"games": ["ring"]}, "setting games"),
        ({"bot_model": "bays"}, "did you mean bayes"),
        ({"conflicting_share": 0.01}, "conflicting_share"),
        ({"reveal_code": True, "treatments": [{"conflicting_share": 0.2}]}, "reveal_code"),
    ],
)
def test_an_impossible_setting_is_named(changes, message):
    with pytest.raises(InputError, match=message):
        resolve("color_guess", changes)


ACTS = st.sampled_from(
    ["propose"] * 4 + ["repeat", "seen", "wait", "close", "open", "leave", "restart"]
)


@settings(max_examples=30)
@given(
    st.lists(st.tuples(ACTS, st.integers(0, 4), st.floats(0, 3)), min_size=20, max_size=70),
    st.integers(0, 2),
    st.booleans(),
    st.permutations(["automata", "random", "lattice"]),
)
def test_whatever_happens_the_games_end_and_the_log_tells_all(acts, bots, stand_ins, games):
    times = {"briefing_seconds": 1, "clue_seconds": 3, "game_seconds": 20, "absence_seconds": 15}
    times |= {"score_seconds": 1, "ranking_seconds": 0, "bot_seconds": 8, "silent_games_to_drop": 2}
    group = Group(5, players=5 + bots, bots=bots, stand_ins=stand_ins, games=games, **times)
    accepted, last = Counter(), {}
    for act, number, pause in acts:
        group.wait(pause)
        person = group.everyone[number]
        if act == "propose" and group.view(person)["phase"] == "play":
            last[person] = group.proposal(person, "".join(group.rng.choices("RB", k=10)))
            assert group.send(person, **last[person]) is None
            accepted[person] += 1
        elif act == "repeat" and person in last:
            assert group.send(person, **last[person]) == ""
        elif act == "seen":
            group.send(person, type="seen", game=group.view(person).get("round", 0))
        elif act == "leave":
            group.send(person, type="leave")
        elif act in ("close", "open"):
            (group.close_tab if act == "close" else group.connect)(person)
        elif act == "restart":
            group.restart()
            group.connect(*group.everyone[number:])
    group.check_refold()
    group.wait(3 * 25)
    assert not group.playing() and len(group.session.machines) == 1
    assert Counter(r["participant"] for r in group.rows(PROPOSALS) if r["participant"]) == accepted
    for number, person in enumerate(group.events(Started)[0].people):
        own, rules = (
            [r for r in group.rows(CLUES) if r["participant"] == person],
            group.session.settings,
        )
        points = sum(int(r["points"] or 0) for r in own)
        sent = [int(r["right"]) for r in own if r["final_code"]]
        paid_for = sum(
            rules.finish_points + rules.position_points * n + rules.code_points * (n == 10)
            for n in sent
        )
        assert group.person(person).game_pay == rules.cents_for(paid_for)
        assert stand_ins or points == sum(scored.points[number] for scored in group.events(Scored))
