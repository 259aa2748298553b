"""Mass simulation of the name game. The rules in `models.learners` are compiled as they stand."""

from models.simulation.name_game.outcomes import NEVER, Runs
from models.simulation.name_game.running import simulate_runs
from models.simulation.name_game.setups import Setup

__all__ = ["NEVER", "Runs", "Setup", "simulate_runs"]
