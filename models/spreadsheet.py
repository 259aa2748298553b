"""Keeps people's text as text in a CSV file, reversibly.

Excel runs a cell that starts with `=`. pandas and R read `NA`, `nan` or `null` as missing, and
`1e5` as a number. A leading apostrophe stops all three, and our readers take it off again.
"""

import re

_MISREAD = re.compile(
    r"""\s*(?: ['=+\-@].*
             | (?:na|n/a|nan|null|none|<na>|\#n/?a.*|1\.\#(?:ind|qnan)|inf|infinity|true|false)\s*
             | \.?\d[\d.,:/ %-]*(?:e[+-]?\d+)?
           )""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)


def protect(text: str) -> str:
    return f"'{text}" if _MISREAD.fullmatch(text) else text


def restore(cell: str) -> str:
    return cell.removeprefix("'")
