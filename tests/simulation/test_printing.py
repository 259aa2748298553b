import json

import numpy as np
import pandas as pd

from coordlab.output import print_json, print_table


def test_json_has_plain_numbers_and_no_nan(capsys):
    print_json({"n": np.int64(3), "rates": {16: [np.float64("nan"), 0.5]}})
    assert json.loads(capsys.readouterr().out) == {"n": 3, "rates": {"16": [None, 0.5]}}


def test_a_table_shows_text_as_typed_and_cuts_nothing_short(capsys):
    table = pd.DataFrame({"[/x]": ["[red]:smile:", "R" * 200], "p": [0.25, np.nan]})
    print_table(table, "[bold]title")
    words = set(capsys.readouterr().out.split())
    assert {"[bold]title", "[/x]", "[red]:smile:", "R" * 200, "0.2500"} <= words
    assert "nan" not in words
