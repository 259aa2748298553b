"""Scripted players in the live machine against the simulator's copy of its schedule."""

import numpy as np
import pytest

from coordlab.studies import resolve
from coordlab.testing import Table
from models.simulation.name_game import simulate_runs
from models.simulation.name_game.running import simulate_histories
from name_game import messages as m
from name_game.simulated_study import study_setup

GAMES = 80
SMALL = {"players": 8, "rounds": 12, "min_people": 2, "bots_keep_pace": False, "bot_memory": 5}
TIPPING = {"confederates": 2, "trigger_round": 7}


def played_out(changes, seed):
    table = Table("name_game", seed=seed, **changes)
    table.admit(*(f"p{number}" for number in range(table.session.settings.people_seats)))
    table.play_out("tp", think=lambda: 3.5 * table.rng.uniform(0.5, 1.5))
    return table


def live_game(changes, seed):
    """Each measure, as its mean over people and their own rounds."""
    table = played_out(changes, seed)
    settings = table.session.settings
    names, challenger, moves = {}, None, {}
    for event in table.events((m.Seated, m.Named, m.Resolved, m.Triggered)):
        match event:
            case m.Seated():
                moves = {seat: [] for seat, role in enumerate(event.roles) if role == "human"}
            case m.Named():
                names[event.seat] = event.name
            case m.Triggered():
                challenger = event.challenger
            case m.Resolved():
                for a, b in (event.seats, event.seats[::-1]):
                    moves.get(a, []).append((names[a], names[b]))
    said, heard = np.array([own[: settings.rounds] for own in moves.values()]).T
    leading = [np.unique(round_, return_counts=True)[1].max() / len(round_) for round_ in said]
    return (said == heard).mean(), np.mean(leading), (said == challenger).mean()


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"network": "lattice", "degree": 2},
        {"pairing": "lockstep", "players": 7, "bots": 2},
        TIPPING,
        TIPPING | {"name_list": ["ann", "bea", "cat"], "consensus_share": 0.6, "network": "random"},
    ],
    ids=str,
)
def test_the_live_machine_agrees_with_the_simulator(changes):
    changes = SMALL | changes
    live = np.array([live_game(changes, seed) for seed in range(GAMES)])
    setup = study_setup(resolve("name_game", changes), memory=5)
    simulated = np.mean(simulate_runs(setup, runs=2000, curves=True)[2:5], axis=2).T
    error = simulated.std(axis=0) * (1 / GAMES + 1 / 2000) ** 0.5
    assert (abs(live.mean(axis=0) - simulated.mean(axis=0)) <= 3.5 * error).all()


def test_the_round_cap_closes_the_game_for_everyone():
    changes = SMALL | {"network": "lattice", "degree": 2, "rounds": 8, "max_rounds": 8}
    live = [2 * len(list(played_out(changes, seed).events(m.Resolved))) for seed in range(GAMES)]
    _, _, heard = simulate_histories(study_setup(resolve("name_game", changes)), 1000, seed=0)
    moves = (heard >= 0).sum(axis=(1, 2))
    assert moves.mean() < 8 * 8 - 2
    assert abs(np.mean(live) - moves.mean()) < 3.5 * moves.std() * (1 / GAMES + 1 / 1000) ** 0.5


@pytest.mark.parametrize("max_rounds", [0, 5])
def test_the_round_cap_falls_on_the_same_round_as_live(max_rounds):
    """A star's hub is in every pair, so its cap is the number of rounds that the others share."""
    star = {"network": "custom", "edges": [[1, seat] for seat in range(2, 9)]}
    changes = SMALL | star | {"rounds": 4, "max_rounds": max_rounds}
    (pairs,) = {len(played_out(changes, seed).events(m.Resolved)) for seed in range(5)}
    _, _, heard = simulate_histories(study_setup(resolve("name_game", changes)), 20, seed=0)
    hubs_recorded = changes["rounds"]  # as are nobody's later ones, should one take most turns
    assert (heard >= 0).sum(axis=(1, 2)).max() - hubs_recorded == pairs


def test_time_running_out_leaves_later_rounds_unplayed():
    setup = study_setup(resolve("name_game", {"game_seconds": 30}))
    played = ~np.isnan(simulate_runs(setup, runs=50, curves=True).coordination_curve)
    assert played[:, :3].all()
    assert not played[:, 8:].any()
