"""Groups' treatments, from the live machines on a fake clock to the registered comparison."""

import numpy as np
import pytest

from coordlab.catalog import find_game
from coordlab.protocols import protocol_for
from coordlab.server.exports.files import write_export
from coordlab.studies import resolve
from coordlab.testing import Table
from models.analysis.contrasts import contrasts
from models.analysis.outcomes import PARTICIPANTS
from models.analysis.registration.cohort import Cohort
from models.analysis.registration.freezing import freeze
from models.analysis.registration.sessions import SESSIONS
from models.analysis.registration.verdict import arms_of
from models.analysis.tables import find_tables

NAMES = {"players": 8, "confederates": 1, "rounds": 40, "trigger_round": 20}
NAMES["treatments"] = [{"players": 9}, {"players": 16, "confederates": 8}]
COLORS = {"players": 6, "bots": 2, "games": ["lattice", "lattice"], "order": "listed"}
COLORS["treatments"] = [{"clues": 3}, {"clues": 9}]


@pytest.mark.parametrize(
    ("study", "changes", "model", "arms", "people", "each"),
    [
        ("name_game", NAMES, "tp", "1,2", 48, 3),
        ("color_guess", COLORS, "random", "lattice/1,lattice/2", 16, 4),
    ],
)
def test_observed_outcomes_are_those_simulated(tmp_path, study, changes, model, arms, people, each):
    plan = {"models": model, "treatments": arms, "sample": 2 * each, "runs": 500}
    protocol = protocol_for(resolve(study, changes), plan)
    frozen, table = freeze(study, protocol), Table(study, **changes)
    table.enter(*(f"p{n}" for n in range(people)))
    table.play_out(model, lambda: 3.5 * table.rng.uniform(0.5, 1.5))  # the simulated pace
    write_export([table.history().source], tmp_path, False)
    layouts = find_game(study).load("analysis").LAYOUTS
    tables, _ = find_tables(tmp_path, [SESSIONS, *layouts, PARTICIPANTS])
    sample = Cohort(tables, frozen, protocol, None)
    [found] = contrasts(arms_of(protocol, sample.planned), "", 0.05).to_dict("records")

    assert (found["n_a"], found["n_b"], found["verdict"]) == (each, each, "they differ")
    assert frozen["bands"].keys() <= sample.curves.keys()
    for arm, name in zip("ab", protocol.plan.treatments, strict=True):
        means = (
            np.random.default_rng(0).choice(protocol.outcomes(model, name), (5000, each)).mean(1)
        )
        low, high = np.quantile(means, [0.001, 0.999])  # adoption is far from normal
        assert low <= found[f"mean_{arm}"] <= high
