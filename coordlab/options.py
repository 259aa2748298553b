"""Command-line options that several commands share."""

import argparse
from typing import Any


def add_set_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change one of the study's settings; may be repeated",
    )


def changes(args: argparse.Namespace) -> dict[str, Any]:
    from coordlab.studies import parse_change

    return dict(map(parse_change, args.set))


def add_data_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", metavar="DIR", help="the server's data folder (default: data)")


def add_overwrite_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--overwrite", action="store_true", help="replace earlier files in --out")


def add_learner_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--memory", type=float, default=12, metavar="M", help="memory size (default: 12)")
    add(
        "--memory-sd",
        type=float,
        default=2,
        metavar="SD",
        help="how much memory varies in the mind-reading game; 0 fixes the size (default: 2)",
    )
    add("--update", default="penalize", help="how memory changes: penalize (default), buffer, bag")
    add("--ties", default="recent", help="who leads a tie in memory: recent (default) or random")


def learner_options(args: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in ("memory", "memory_sd", "update", "ties")}


def add_plan_options(parser: argparse.ArgumentParser, models_help: str) -> None:
    add = parser.add_argument
    add("--models", metavar="A,B", help=models_help)
    add(
        "--treatments",
        metavar="A,B",
        help="two to compare: conditions' names, treatments' numbers from 1, or lattice,random",
    )
    add("--power", type=float, help="the chance of finding what is there (default: 0.8)")
    add("--alpha", type=float, help="the chance of rejecting what is true (default: 0.05)")
    add("--runs", type=int, help="networks or games simulated for each model (default: 500)")
    add("--seed", type=int, help="for simulation (default: 0)")
    add_learner_options(parser)
    add_set_option(parser)


def plan_options(args: argparse.Namespace) -> dict[str, Any]:
    names = ("models", "treatments", "power", "alpha", "runs", "seed")
    return {name: getattr(args, name) for name in names} | learner_options(args)
