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
    from models.studies import parse_change

    return dict(map(parse_change, args.set))


def add_data_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", metavar="DIR", help="the server's data folder (default: data)")


def add_overwrite_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--overwrite", action="store_true", help="replace earlier files in --out")
