"""The `coordlab` command. A command's module is imported only to run it, so help is instant."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from coordlab.processes import collect_seldom
from models.errors import InputError
from models.version import VERSION

COMMANDS = {
    "serve": "run the server",
    "new": "start a game of your own",
    "export": "write the collected data as tidy CSV files, with a codebook",
    "pay": "show what is owed, and write payment files",
    "block": "keep the list of IDs that are turned away",
    "forget": "remove what identifies one person",
    "predict": "compute each model's exact prediction",
    "simulate": "simulate a game or a study many times",
    "power": "work out the sample that a study needs, and its cost",
    "preregister": "freeze a study's design, predictions and tests",
    "compare": "compare data with the models",
    "fit": "estimate a model's parameters from people's choices",
    "reproduce": "set the papers' figures and numbers beside ours",
    "rehearse": "send scripted participants through a real server",
    "check": "list what is not ready for launch",
    "backup": "save all the data and secrets in one file",
    "restore": "put a backup into an empty store",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def build_parser(chosen: str | None) -> Parser:
    parser = Parser(
        prog="coordlab",
        description="Online experiments on how groups coordinate.",
        epilog="example: coordlab rehearse my_study --players 36 --out out",
    )
    parser.add_argument("--version", action="version", version=VERSION)
    commands = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if name == chosen:
            from coordlab.signatures import add_command

            add_command(command, name)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    collect_seldom()
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows code page may lack a sign or a name
        sys.stdout.reconfigure(errors="backslashreplace")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle ones spin, on matrices this small
    try:
        args = build_parser(argv[0] if argv else None).parse_args(argv)
        from coordlab.signatures import call

        return call(import_module(f"coordlab.commands.{args.command}").run, args) or 0
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError) as error:
        print("coordlab:", " ".join(str(error).splitlines()), file=sys.stderr)
        return 2
    except UnicodeEncodeError as error:  # an argument's bytes were in another encoding
        print(f"coordlab: {error.object!a:.60} is not valid text", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
