"""Run the server, and print the admin link, its password and links that start a demo.

Studies are read from studies.toml in the current folder. Data and secrets are kept in --data, or
the data in PostgreSQL if DATABASE_URL is set.

example: coordlab serve --host 0.0.0.0 --port 8000
"""

from argparse import Namespace

from coordlab.serving import serve


def run(args: Namespace) -> None:
    serve(args.host, args.port, args.data, as_json=args.json)
