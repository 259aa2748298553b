"""Run the server, and print the admin link, its password and links that start a demo.

Studies are read from studies.toml in the current folder. Data and secrets are kept in --data, or
the data in PostgreSQL if DATABASE_URL is set.

example: coordlab serve --host 0.0.0.0 --port 8000
"""

import argparse

from coordlab.options import add_data_option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host", default="127.0.0.1", help="address to listen on (default: this computer only)"
    )
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    add_data_option(parser)


def run(args: argparse.Namespace) -> None:
    from coordlab.serving import serve

    serve(args.host, args.port, args.data, as_json=args.json)
