"""The compiled simulator against the same learners in plain Python."""

import tracemalloc
from random import Random

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.learners import RULES, Learner, draw_memory
from models.learners.mind import add, clear, forget
from models.learners.options import new_mind
from models.networks import draw_network, neighbor_lists
from models.simulation.compiler import compiled
from models.simulation.compiler.native import DICE, mind_record
from models.simulation.name_game import Setup, simulate_runs
from models.simulation.name_game.matching import meet
from models.simulation.name_game.redrawing import drawer
from models.simulation.name_game.seating import new_seating, take_seats


def plain_adoption(setup, rng):
    learners = []
    for model, count in setup.mixture.items():
        for _ in range(count):
            memory = draw_memory(rng, setup.memory, setup.memory_sd)
            options = setup.learner_options | {"memory": memory}
            learners.append(Learner(model, seed=rng.getrandbits(32), **options))
            learners[-1].establish("old")
    seats = rng.sample([*learners, *[None] * setup.confederates], setup.players)
    edges = draw_network(setup.network, setup.players, rng, setup.degree)
    near, played = neighbor_lists(setup.players, edges), [0] * setup.players
    for _ in range(setup.rounds):
        said = [learner.choose(rng) if learner else "new" for learner in seats]
        free = set(range(setup.players))
        for a in sorted(rng.sample(sorted(free), len(free)), key=played.__getitem__):
            if a in free and (choices := [b for b in near[a] if b in free]):
                b = rng.choice(choices)
                free -= {a, b}
                for own, other in ((a, b), (b, a)):
                    played[own] += 1
                    if seats[own]:
                        seats[own].hear(said[own], said[other])
    return (said.count("new") - setup.confederates) / setup.learners


@pytest.mark.parametrize(
    "changes",
    [
        {"players": 7},
        {"network": "lattice", "degree": 2},
        {"network": "random", "degree": 3},
        {"network": "small_world", "players": 9},
        {"memory": 7, "memory_sd": 3},
        {"update": "buffer"},
        {"update": "bag", "model": "two_thirds"},
        {"model": "optimize", "ties": "random", "memory": 4},
        {"threshold_noise": 3},
        {"random_pick": 0.3},
        {"runner_up": 0.2},
        {"model": "bayes", "learning_rate": 0.5},
        {"model": "optimize:2+imitate:1"},
    ],
    ids=str,
)
def test_adoption_is_that_of_plain_learners(changes):
    base = {"start": "established", "players": 8, "confederates": 2, "memory": 6, "rounds": 12}
    setup, rng = Setup(**base | changes), Random(0)
    plain = [plain_adoption(setup, rng) for _ in range(400)]
    fast = simulate_runs(setup, runs=1500).adoption
    assert 0.02 < fast.mean() < 0.98
    assert abs(fast.mean() - np.mean(plain)) < 4 * fast.std() * (1 / 400 + 1 / 1500) ** 0.5


def _edit(minds, names, leaving):
    for name in names[::-1]:
        add(minds[0], name)
    clear(minds[0])
    for name in names:
        add(minds[0], name)
    forget(minds[0], leaving)


@given(st.lists(st.integers(0, 20), min_size=1, max_size=64), st.integers(0, 63))
def test_compiled_memory_changes_as_plain_memory_does(names, place):
    plain, records = new_mind(RULES["tp"], 21, memory=64), np.zeros(1, mind_record(64, 21))
    arguments = np.array(names), names[place % len(names)]
    _edit([plain], *arguments)
    compiled(_edit, records, *arguments)(records, *arguments)
    assert records["queue"][0, : records["size"][0]].tolist() == plain.queue[: plain.size]
    assert records["counts"][0, :21].tolist() == plain.counts


def _partners(seating, dice, found):
    take_seats(seating, dice[0])
    for player in range(len(seating.said)):
        seating.said[player] = player
    for round_ in range(len(found)):
        meet(seating, round_, dice[0])
        for player in range(len(seating.said)):
            found[round_, player] = seating.heard[player]


@pytest.mark.parametrize("network", ["complete", "lattice", "random"])
def test_a_round_is_a_maximal_matching_and_sitting_out_is_shared(network):
    seating = new_seating(Setup(players=11, network=network), Random(1))
    arguments = seating, np.ones(1, np.uint64).view(DICE), np.zeros((44, 11), np.int64)
    compiled(_partners, *arguments)(*arguments)
    near = {
        player: set(seating.player_in[seating.neighbors[start:end]]) or set(range(11)) - {player}
        for player, start, end in zip(
            seating.player_in, seating.starts, seating.starts[1:], strict=False
        )
    }
    for partners in arguments[2]:
        for a, b in enumerate(partners):
            assert (
                (b in near[a] and partners[b] == a) if b >= 0 else min(partners[list(near[a])]) >= 0
            )
    assert np.ptp((arguments[2] < 0).sum(axis=0)) <= (network != "complete") * 2


@pytest.mark.parametrize(
    ("network", "degree"), [("random", 3), ("random", 5), ("small_world", 2), ("small_world", 4)]
)
def test_redrawn_networks_are_like_the_live_games(network, degree):
    def measures(edges):
        graph = nx.Graph(edges)
        assert nx.is_connected(graph)
        assert (len(graph), len(graph.edges), nx.number_of_selfloops(graph)) == (12, 6 * degree, 0)
        degrees = [count for _, count in graph.degree]
        return np.var(degrees), sum(nx.triangles(graph).values()), graph.has_edge(0, 1)

    def listed(seating):
        seats = np.repeat(range(12), np.diff(seating.starts)).tolist()
        edges = set(zip(seats, seating.neighbors.tolist(), strict=True))
        assert edges == {(b, a) for a, b in edges}
        return list(edges)

    draw, rng = (
        drawer(Setup(players=12, network=network, degree=degree, rewiring=0.3), 0),
        Random(0),
    )
    ours = np.array([measures(listed(draw())) for _ in range(300)])
    live = np.array([measures(draw_network(network, 12, rng, degree, 0.3)) for _ in range(300)])
    assert (abs(ours.mean(0) - live.mean(0)) <= 3.5 * live.std(0) * (2 / 300) ** 0.5).all()


@pytest.mark.parametrize(
    "changes", [{}, {"start": "established", "confederates": 7}, {"network": "small_world"}]
)
def test_only_the_seed_changes_the_result(changes):
    first = simulate_runs(runs=1500, jobs=1, **changes)
    for same in ({"jobs": 3}, {"curves": True}):
        again = simulate_runs(runs=1500, **same, **changes)
        assert all(map(np.array_equal, first[:2], again[:2], strict=True))
    other = simulate_runs(runs=1500, seed=1, **changes)
    assert not np.array_equal(first.converged_round, other.converged_round)


def test_curves_agree_with_chance_and_with_convergence():
    found = simulate_runs(runs=2000, names=5, curves=True)
    weights = 1 / np.arange(1, 6)
    by_chance = (weights**2).sum() / weights.sum() ** 2
    assert found.coordination_curve[:, 0].mean() == pytest.approx(by_chance, abs=0.012)
    agreed = found.leading_curve > 21.5 / 24
    assert np.array_equal(found.converged_round, (agreed.argmax(axis=1) + 1) * agreed.any(axis=1))


def test_memory_grows_only_by_the_results():
    simulate_runs(runs=1)
    tracemalloc.start()
    simulate_runs(runs=50_000, jobs=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50_000 * 40 + 500_000
