from collections import Counter
from itertools import product
from random import Random

import networkx as nx
import pytest
from scipy.stats import chisquare

from models.colors.clues import check_clues, deal_clues, draw_conflicting_code
from models.errors import InputError
from models.networks import draw_network, neighbor_lists


def known_nearby(edges, hands, distance):
    graph = nx.Graph(edges)
    return [
        {position for other in nx.ego_graph(graph, seat, distance) for position in hands[other]}
        for seat in graph
    ]


@pytest.mark.parametrize("topology", ["lattice", "random"])
@pytest.mark.parametrize(
    ("seats", "clues", "distance"), [(4, 3, 2), (17, 3, 2), (20, 2, 2), (20, 3, 1), (300, 3, 2)]
)
def test_every_position_is_known_near_every_seat(topology, seats, clues, distance):
    rng = Random(seats)
    edges = draw_network(topology, seats, rng)
    hands = deal_clues(neighbor_lists(seats, edges), 10, clues, distance, rng)
    assert {len(set(hand)) for hand in hands} == {clues}
    assert all(known == set(range(10)) for known in known_nearby(edges, hands, distance))


def test_all_fitting_deals_are_equally_likely():
    edges, rng = [[0, 1], [1, 2], [2, 3], [3, 4], [4, 0]], Random(1)
    deals = product([(0,), (1,)], repeat=5)
    fitting = {deal for deal in deals if min(map(len, known_nearby(edges, deal, 1))) == 2}
    neighbors = neighbor_lists(5, edges)
    dealt = Counter(tuple(map(tuple, deal_clues(neighbors, 2, 1, 1, rng))) for _ in range(2000))
    assert set(dealt) == fitting
    assert chisquare(list(dealt.values())).pvalue > 0.001


@pytest.mark.parametrize(("seats", "distance", "covered"), [(30, 0, 30), (30, 1, 30), (7, 2, 7)])
def test_an_impossible_or_rare_deal_covers_all_that_it_can(seats, distance, covered):
    neighbors = neighbor_lists(seats, draw_network("lattice", seats, Random(0)))
    hands = deal_clues(neighbors, 30, 1, distance, Random(0))
    assert len({position for (position,) in hands}) == covered


def test_a_conflicting_code_differs_everywhere():
    assert draw_conflicting_code("RBBR", "RB", Random(0)) == "BRRB"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ((20, 4, "lattice", 10, 11, 2), "clues must be"),
        ((3, 2, "lattice", 10, 3, 0), "cannot cover 10"),
        ((20, 4, "lattice", 10, 1, 2), "max_clue_distance = 2"),
        ((17, 4, "lattice", 10, 2, 1), "max_clue_distance = 1"),
    ],
)
def test_impossible_settings_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        check_clues(*settings)
