"""Who can meet whom. Seats count from 0 here, and from 1 in files that people read."""

from collections.abc import Collection, Sequence
from itertools import combinations
from random import Random
from typing import Any, Literal

from models.errors import InputError

Topology = Literal["complete", "lattice", "random", "small_world", "custom"]
Edges = list[list[int]]  # pairs of seats, as the log stores them
Neighbors = Sequence[Sequence[int]]  # by seat


def check_network(topology: Topology, seats: int, degree: int) -> None:
    """Raise an InputError, naming the setting, if no such network exists."""
    if topology in ("complete", "custom"):
        return
    if not 2 <= degree < seats:
        raise InputError(f"degree must be at least 2 and below players ({seats}), not {degree}")
    if degree % 2 and topology != "random":
        raise InputError(f"degree must be even in a {topology} network, not {degree}")
    if degree * seats % 2:
        raise InputError(f"with degree {degree}, players must be even, not {seats}")


def check_edges(seats: int, edges: Collection[Sequence[int]]) -> None:
    """The same for a researcher's own network, whose seats count from 1."""
    if (found := {seat for edge in edges for seat in edge}) != set(range(1, seats + 1)):
        raise InputError(
            f"edges must join seats 1 to players ({seats}), but have {len(found)} seats"
        )
    if any(a == b for a, b in edges):
        raise InputError("edges: a seat cannot be its own neighbour")


def seats_for(share: float, seats: int) -> int:
    """To the nearest seat, with halves rounded up."""
    return int(share * seats + 0.5)


def draw_network(
    topology: Topology, seats: int, rng: Random, degree: int = 4, rewiring: float = 0.1
) -> Edges:
    """A connected network: a ring lattice, a random regular graph, or Watts and Strogatz's.

    Dropouts can leave too few seats for the degree. Everyone then neighbours everyone, and where
    only the count's parity is at fault, one seat of a random network has a neighbour fewer.
    """
    import networkx as nx

    if topology == "complete" or seats <= degree + 1:
        return [list(pair) for pair in combinations(range(seats), 2)]
    while True:
        if topology != "random":
            moved = 0 if topology == "lattice" else rewiring
            graph = nx.watts_strogatz_graph(seats, degree, moved, rng)
        elif degree == 2:  # the only connected one is a ring
            graph = nx.cycle_graph(rng.sample(range(seats), seats))
        elif degree * seats % 2:
            graph = _regular(degree, seats - 1, rng)
            for a, b in rng.sample(sorted(nx.maximal_matching(graph)), degree // 2):
                graph.remove_edge(a, b)
                graph.add_edges_from([(a, seats - 1), (b, seats - 1)])
        else:
            graph = _regular(degree, seats, rng)
        if nx.is_connected(graph):
            return sorted(sorted(edge) for edge in graph.edges)


def _regular(degree: int, seats: int, rng: Random) -> Any:
    """A dense graph takes very long to draw, so its sparse complement is drawn instead."""
    import networkx as nx

    if 2 * degree < seats:
        return nx.random_regular_graph(degree, seats, rng)
    return nx.complement(nx.random_regular_graph(seats - 1 - degree, seats, rng))


def neighbor_lists(seats: int, edges: Sequence[Sequence[int]]) -> list[list[int]]:
    neighbors: list[list[int]] = [[] for _ in range(seats)]
    for a, b in edges:
        neighbors[a].append(b)
        neighbors[b].append(a)
    return neighbors


def within(neighbors: Neighbors, seat: int, steps: int) -> set[int]:
    """The seats that are at most so many steps from this one."""
    reached, frontier = {seat}, {seat}
    for _ in range(steps):
        if not (frontier := {other for near in frontier for other in neighbors[near]} - reached):
            break
        reached |= frontier
    return reached


def unreachable_seat(seats: int, edges: Edges) -> int | None:
    """A seat that no path joins to the first, if there is one."""
    return min(set(range(seats)) - within(neighbor_lists(seats, edges), 0, seats), default=None)


def draw_joined_seats(seats: int, edges: Edges, count: int, rng: Random) -> list[int]:
    """Some seats of a connected network, grown from a random one so that they are connected too."""
    neighbors, chosen, frontier = neighbor_lists(seats, edges), list[int](), {rng.randrange(seats)}
    while len(chosen) < count:
        chosen.append(rng.choice(sorted(frontier)))
        frontier = frontier.union(neighbors[chosen[-1]]).difference(chosen)
    return chosen
