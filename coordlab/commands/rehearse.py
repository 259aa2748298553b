"""Send scripted participants through a study, over real pages and sockets.

It starts a throwaway server on this computer, and ignores DATABASE_URL, which may hold a real
study. Afterwards it checks that every acknowledged move and every total shown is in the log, and
exits with status 1 if not. Its data is marked as a rehearsal in every table.

--pace fast has no think time and short waits; human thinks for 2 to 5 s. --kills uses SIGKILL and
SIGTERM in turn, and from 2, stops the server in the lobby and at the end too.

example: coordlab rehearse my_study --players 36 --pace fast --out out
"""

import signal
import sys
from argparse import Namespace

from coordlab.catalog import find_game
from coordlab.output import reply
from coordlab.rehearsal.audit import went_wrong
from coordlab.rehearsal.run import TITLE, rehearse
from coordlab.signatures import call
from coordlab.studies import resolve


def run(args: Namespace) -> int:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the server is stopped too
    done = call(rehearse, args)
    lines = [f"  {name:22}{value}" for name, value in done.readable().items()]
    if args.out:
        analysed = find_game(resolve(args.study).game).analysis
        step = f" Next: coordlab compare {args.out}" if analysed else ""
        lines.append(f"\nThe export is in {args.out}.{step}")
    for error in done.summary["errors"]:
        print(f"coordlab: an error ended a game: {error}", file=sys.stderr)
    reply(args, done.summary, TITLE, *lines)
    return int(went_wrong(done.summary))
