"""Send scripted participants through a study, over real pages and sockets.

It starts a throwaway server on this computer, and ignores DATABASE_URL, which may hold a real
study. Afterwards it checks that every acknowledged move and every total shown is in the log, and
exits with status 1 if not. Its data is marked as a rehearsal in every table.

example: coordlab rehearse mind_reading --players 36 --pace fast --out out
"""

import argparse
import signal
import sys

from coordlab.options import add_overwrite_option, add_set_option, changes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("study", help="a preset, or a study in studies.toml")
    add("--players", type=int, required=True, metavar="N", help="how many arrive")
    add(
        "--pace",
        choices=["fast", "human"],
        default="fast",
        help="fast (default) has no think time and short waits; human thinks for 2 to 5 s",
    )
    add("--model", help="the rule that they play by (default: tp, or bayes in the colour game)")
    add("--dropouts", type=float, default=0.0, metavar="SHARE", help="share who close their tab")
    add(
        "--kills",
        type=int,
        default=0,
        metavar="K",
        help="stop and restart the server K times, by SIGKILL and SIGTERM in turn; "
        "from 2, in the lobby and at the end too",
    )
    add("--seed", type=int, help="fixes every draw, though not the order in which moves arrive")
    add("--database-url", default="", metavar="URL", help="PostgreSQL in place of SQLite")
    add("--out", metavar="DIR", help="folder for the export")
    add_overwrite_option(parser)
    add_set_option(parser)


def run(args: argparse.Namespace) -> int:
    from coordlab.output import print_json
    from coordlab.rehearsal.audit import went_wrong
    from coordlab.rehearsal.run import rehearse

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the server is stopped too
    passed_on = "pace model dropouts kills seed database_url out overwrite".split()  # noqa: SIM905
    options = {name: getattr(args, name) for name in passed_on}
    summary = rehearse(args.study, args.players, changes=changes(args), **options).summary
    if args.json:
        print_json(summary)
    else:
        print("Rehearsal with scripted participants")
        latency = {f"latency {name} (ms)": ms for name, ms in summary.pop("latency_ms").items()}
        summary["stops"] = ", ".join(f"{how}: {n}" for how, n in summary["stops"].items()) or "none"
        for name, value in (summary | latency).items():
            print(f"  {name.replace('_', ' '):22}{value}")
        if args.out:
            print(f"\nThe export is in {args.out}. Next: coordlab compare {args.out}")
    return int(went_wrong(summary))
