"""Kills the server at random moments in every game, on both databases, and audits the result.

example: python -m benchmarks.kills 100
"""

import sys
from itertools import product
from math import ceil
from typing import Any

import coordlab
from coordlab.rehearsal.audit import went_wrong
from tests.support.postgres import Cluster, find_binaries

STUDIES: dict[str, tuple[int, dict[str, Any]]] = {
    "mind_reading": (60, {}),
    "name_game_tipping": (18, {}),
    "color_guess": (17, {"players": 17}),
}
SHOWN = "kills players finished moves_acknowledged moves_lost moves_doubled earnings_mismatched"


def main(kills: int) -> bool:
    sound = True
    with Cluster(find_binaries()) as cluster:
        runs = list(product(STUDIES, ("sqlite", "postgres")))
        for seed, (study, database) in enumerate(runs):
            players, changes = STUDIES[study]
            url = cluster.new_database() if database == "postgres" else ""
            share = ceil(kills / len(runs))
            summary = coordlab.rehearse(
                study, players, changes=changes, kills=share, seed=seed, database_url=url
            ).summary
            figures = "  ".join(f"{name} {summary[name]}" for name in SHOWN.split())
            print(f"{study:19}{database:10}{figures}", flush=True)
            sound &= summary["finished"] == players and not went_wrong(summary)
    return sound


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 100))
