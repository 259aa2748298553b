from random import Random

import networkx as nx
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coordlab.studies import load_studies
from models.edge_list import read_edge_list
from models.errors import InputError
from models.networks import draw_network, neighbor_lists


@given(st.integers(2, 40), st.integers(2, 5), st.integers(0, 999))
def test_a_random_network_is_connected_and_as_regular_as_can_be(seats, degree, seed):
    graph = nx.Graph(draw_network("random", seats, Random(seed), degree))
    degrees = sorted(count for _, count in graph.degree)
    assert nx.is_connected(graph)
    assert degrees[1:] == [min(degree, seats - 1)] * (seats - 1)
    assert degrees[0] == degrees[1] - (degrees[1] * seats % 2)


def test_a_lattice_is_a_ring_and_a_small_world_rewires_some_of_it():
    lattice = draw_network("lattice", 25, Random(0))
    assert sorted(neighbor_lists(25, lattice)[0]) == [1, 2, 23, 24]
    small_world = draw_network("small_world", 25, Random(0), rewiring=0.2)
    assert len(small_world) == len(lattice)
    assert 0 < sum(edge not in lattice for edge in small_world) < 25


@pytest.mark.parametrize(
    "text",
    [
        "1,2\n2,3\n3,10\n",
        "\ufeffMy network 2\r\n\r\nFrom;To\r\n10;3\r\n 2.0 ; 1 \r\n;\r\n3;2\r\n2;3",
        "# from networkx\n0 1 {}\n1 2 {}\n2 3 {}\n",
        '"","V1","V2"\n"1",1,2\n"2",2,3\n"3",3,4\n',
        "Ring, wave A\nsource,target\n0,1\n1,2\n2,3\n",
        "8.0e+00 9.0e+00\n9.0e+00 1.0e+01\n1.0e+01 1.1e+01\n",
        "weight\ttarget\tsource\n5\t1\t2\n5\t2\t3\n5\t3\t4\n",
    ],
)
def test_an_edge_list_reads_the_same_however_it_was_saved(tmp_path, text):
    (tmp_path / "edges.csv").write_bytes(text.encode())
    assert read_edge_list(tmp_path / "edges.csv") == [[1, 2], [2, 3], [3, 4]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2\n2,2", "line 2"),
        ("1,2,3", "line 1"),
        ("x,2\n1,2", "line 1"),
        ("1,2\na,b", "line 2"),
        ("a,b", "no line"),
        ("a,b\nb,c\n1,2", "line 2"),
        ("from,to\n#REF!,2\n2,3", "line 2"),
        ("0,1\n1,2\n2,3", "pandas"),
        ("\nMy ring\n0;1\n1;2\n2;3\n3;1", "line 3: 0,1 could be"),
        ("1,2\n2.5,3", "line 2"),
        ("1-2\n2,3\n3,1", "line 1"),
    ],
)
def test_an_unclear_edge_list_is_refused(tmp_path, text, message):
    (tmp_path / "edges.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_edge_list(tmp_path / "edges.csv")


@pytest.mark.parametrize(
    "columns",
    [
        {0: [0, 1, 2], 1: [1, 2, 3]},
        {"Target": [1.0, 2.0, 3.0], "note": ["a, b", "", None], "Source": [2, 3, 10]},
        {"seat_a": pd.array([1, 2, 3]), "seat_b": pd.array([2, 3, 4])},
    ],
)
def test_a_dataframe_is_an_edge_list(columns):
    assert read_edge_list(pd.DataFrame(columns)) == [[1, 2], [2, 3], [3, 4]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "needs rows"),
        ([[1, 2, 3]], "source and target"),
        ([[1, 2], [2, None]], "row 1: expected two seat numbers"),
        ([[1, 1]], "its own neighbour"),
    ],
)
def test_an_unclear_dataframe_of_edges_is_refused(rows, message):
    with pytest.raises(InputError, match=message):
        read_edge_list(pd.DataFrame(rows))


def test_a_study_takes_its_size_from_its_edge_list(tmp_path):
    (tmp_path / "edges.csv").write_text("1,2\n2,3")
    (tmp_path / "studies.toml").write_text('[line]\npreset = "name_game"\nedge_list = "edges.csv"')
    line = load_studies(tmp_path / "studies.toml")["line"]
    assert (line.network, line.players, line.custom_edges()) == ("custom", 3, [[0, 1], [1, 2]])
