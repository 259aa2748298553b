"""Simulate the name game: how a convention emerges, or how confederates overturn one.

Options take lists and ranges, such as tp,luce or 2..8 or 0..0.5:0.02, and every combination is
run. With a study's name in place of name_game, the defaults are that study's settings.

examples:
  coordlab simulate name_game --model tp,optimize,imitate,luce --players 24,48 --names 100
  coordlab simulate name_game --model fitted --network complete,lattice --rounds 25
  coordlab simulate name_game --start established --confederates 2..8 --out tipping
  coordlab simulate name_game --model tp:0.75+luce:0.25 --network lattice
  coordlab simulate name_game_tipping --model tp,luce --set players=30
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from coordlab.inputs import FileOrFrame, as_path
from coordlab.output import progress_bar
from coordlab.studies import amend
from models.edge_list import read_edge_list
from models.errors import InputError
from models.learners import RULES
from models.networks import seats_for
from models.simulation.sweep import Row, Sweep, grid

from .settings import NameGameSettings

if TYPE_CHECKING:  # numba would slow the help
    from models.simulation.name_game import Setup

OPTIONS = {
    "model": "tp (default), two_thirds, optimize, luce, imitate, bayes, fitted, your own, or a mix",
    "start": "blank (default), or established on an old name",
    "players": "seats, confederates included (default: 24)",
    "confederates": "seats that say a new name (default: 0)",
    "share": "or their share of the seats, rounded to the nearest seat",
    "names": "how many first names there are to draw from (default: 10; for fitted, 250)",
    "rounds": "default: 75",
    "dissenters": "converged means that all but this many agree (default: 2)",
    "network": "complete (default), lattice, random or small_world",
    "degree": "neighbours in those networks (default: 4)",
    "rewiring": "share of a small world's edges moved (default: 0.1)",
    "edge_list": "a file of your own network, with a pair of seats on each line",
    "pairing": "lockstep (default), or free as in a live game",
    "answer_seconds": "mean time to answer in a live game (default: 3.5)",
    "memory": "memory size (default: 12)",
    "memory_sd": "how much it varies between learners (default: 0)",
    "update": "penalize (default), buffer or bag",
    "ties": "recent (default) or random",
    "threshold_noise": "SD of noise on the threshold (default: 0)",
    "habit": "chance of repeating one's last name (default: 0)",
    "lapse": "chance of saying a new name (default: 0)",
    "random_pick": "chance of saying any remembered name (default: 0)",
    "runner_up": "chance of saying the second most frequent name (default: 0)",
    "prior": "bayes: first belief in the old name (default: 0.75)",
    "learning_rate": "bayes: step towards the posterior (default: 0.3)",
}
EMERGENCE = {
    "converged": "Share of runs that converge",
    "mean_round": "Mean round of convergence",
    "leading_share": "Leading name's share, last five rounds",
}
FORECAST = "docs/fitting.md says how near each model comes to real networks."
TIPPING = {"adoption": "Adoption of the new name", "flipped": "Share of runs in which most adopt"}


def sweep(
    study: NameGameSettings | None,
    *,
    runs: int,
    seed: int,
    jobs: int | None,
    edge_list: FileOrFrame | None = None,
    **options: Any,
) -> Sweep:
    from models.simulation.name_game import simulate_runs
    from models.simulation.name_game.summary import summarize, tipping_points

    cells, varied = grid(dict(sorted(options.items(), key=lambda item: item[0] != "model")))
    network = _own_network(edge_list)
    planned = [plan for cell in cells for plan in _plan(study, network | cell)]
    varied += ["treatment"] * bool(study and study.treatments)

    effort: dict[str, Any] = {"runs": runs, "seed": seed, "jobs": jobs}
    found: dict[Setup, Row] = {design: {} for design, _ in planned}  # two shares may be one design
    with progress_bar("Simulating", len(found) * runs) as advance:
        for design in found:
            played = simulate_runs(design, leading_share=True, advance=advance, **effort)
            found[design] = summarize(played)
    rows = [{**settings, "runs": runs, **found[design]} for design, settings in planned]

    tipping = [design.start == "established" or design.confederates > 0 for design in found]
    measures = (EMERGENCE if not all(tipping) else {}) | (TIPPING if any(tipping) else {})
    others = [name for name in varied if name not in ("confederates", "share")]
    points = tipping_points(rows, list(dict.fromkeys(["model", *others])))
    tables = {"tipping_points": points} if others != varied else {}
    notes = [_shared(rows[0], [*options], varied, study is not None) + f", seed {seed}."]
    notes += ["A tipping share is where mean adoption reaches a half."] * bool(tables)
    if study and "model" not in options:
        people = sweep(study, edge_list=edge_list, model="fitted", **effort, **options)
        columns = dict.fromkeys(["model", *varied, *measures])
        tables["fitted_forecast"] = [{name: row[name] for name in columns} for row in people.rows]
        notes.append(f"tp is the paper's rule, and fitted is fitted to people. {FORECAST}")
    elif all(row["model"] in RULES.keys() - {"fitted"} for row in rows):
        notes.append(f"To forecast people, use --model fitted. {FORECAST}")
    return Sweep("The name game, simulated", rows, varied, measures, notes, tables)


def _own_network(edge_list: FileOrFrame | None) -> Row:
    if edge_list is None:
        return {}
    edges = read_edge_list(as_path(edge_list))
    return {"network": "custom", "players": max(map(max, edges)), "edges": edges}


def _plan(study: NameGameSettings | None, cell: Row) -> Iterator[tuple[Setup, Row]]:
    """A cell's design, or one for each of a study's treatments, with the settings to report."""
    if "share" in cell and "confederates" in cell:
        raise InputError("give confederates or share, not both")
    share = _share(cell.pop("share")) if "share" in cell else None
    designs = _study_designs(study, cell, share) if study else [_paper_design(cell, share)]
    for number, design in enumerate(designs, 1):
        for name in cell:
            if all(name in dict(rule.values) for rule in design.mixture):
                raise InputError(f"{design.model} has its own fitted {name}; drop that option")
        settings = design.model_dump()
        row = {name: settings[name] for name in [*OPTIONS, *cell] if name in settings}
        row.pop("edges", None)
        row |= {"realised_share": design.confederates / design.players}
        row |= {} if share is None else {"share": share}
        yield design, row | ({"treatment": number} if study and study.treatments else {})


def _share(given: Any) -> float:
    try:
        if 0 <= float(given) < 1:
            return float(given)
    except ValueError:
        pass
    raise InputError(f"share must be at least 0 and below 1, not {given!r:.60}")


def _paper_design(cell: Row, share: float | None) -> Setup:
    from models.simulation.name_game import Setup

    design = Setup.checked(cell)
    if share is None:
        return design
    return Setup.checked(cell | {"confederates": seats_for(share, design.players)})


def _study_designs(study: NameGameSettings, cell: Row, share: float | None) -> list[Setup]:
    """Options that are also settings change the study, so that it is checked as a whole."""
    from .simulated_study import study_setup

    changes = {name: value for name, value in cell.items() if name in type(study).model_fields}
    people = {name: value for name, value in cell.items() if name not in changes}
    if share is not None or "confederates" in cell:
        changes["confederate_share"] = share and (
            share if seats_for(share, int(cell.get("players", study.players))) else 0
        )
    treated = {name for treatment in study.treatments for name in treatment}
    if clash := sorted(treated & changes.keys()):
        raise InputError(f"the study's treatments already set {clash[0]}")
    amended: Any = amend(study, changes)
    return [study_setup(variant, **people) for variant in amended.variants()]


def _shared(row: Row, given: list[str], varied: list[str], is_study: bool) -> str:
    main = ["start", "players", "confederates", "network", "pairing", "rounds", "memory"]
    hidden = {*varied, *["confederates"] * ("share" in varied), *["start"] * is_study}
    hidden |= set(main) if "treatment" in varied else set()
    names = [
        name for name in dict.fromkeys(["model", *main, *given]) if name in row.keys() - hidden
    ]
    text = ", ".join(f"{name.replace('_', ' ')} {row[name]}" for name in [*names, "runs"])
    return f"With {text}"
