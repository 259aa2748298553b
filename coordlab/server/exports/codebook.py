"""The codebook, generated from the tables' own descriptions."""

from collections.abc import Iterable, Iterator

from coordlab.engine.tables import Kind, Table

KINDS: dict[Kind, str] = {
    "word": "category",
    "text": "text",
    "integer": "integer",
    "number": "number",
    "yes_no": "1 or 0",
    "money": "amount",
    "time": "UTC time",
}

PREAMBLE = """\
# Codebook

Files are comma-separated UTF-8, with a byte-order mark so that Excel reads every script. A missing
value is an empty cell. Times are UTC, in ISO 8601. No file holds a recruitment ID.

Text that a program would misread starts with an apostrophe: a formula such as `'=1+1`, a word that
means missing such as `'NA`, a bare number, and text that itself starts with an apostrophe. To get
the original back, remove one leading apostrophe. Line breaks within text become spaces.
"""


def codebook_rows(tables: Iterable[Table]) -> Iterator[list[str]]:
    yield ["table", "column", "type", "description"]
    for table in tables:
        yield from ([table.name, c.name, KINDS[c.kind], c.description] for c in table.columns)


def codebook(tables: Iterable[Table]) -> str:
    lines = [PREAMBLE]
    for table in tables:
        lines += [f"## {table.name}.csv\n", f"A row is {table.unit}.\n"]
        lines += ["| Column | Type | Description |", "|---|---|---|"]
        lines += [f"| `{c.name}` | {KINDS[c.kind]} | {c.description} |" for c in table.columns]
        lines.append("")
    return "\n".join(lines)
