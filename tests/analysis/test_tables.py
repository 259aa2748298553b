import math

import pytest

from models.analysis import tables
from models.analysis.tables import Layout, read_table
from models.errors import InputError

CLEAN = "id,round,name,seconds\n7,1,Zoë,0.5\n8,3,NA,\n"


@pytest.fixture
def read(tmp_path):
    def rows(text, encoding="utf-8"):
        path = tmp_path / "moves.csv"
        path.write_bytes(text.encode(encoding))
        table = read_table(path, [Layout("moves", ("id", "name"))])
        seconds = [None if math.isnan(x) else x for x in table.numbers("seconds")]
        columns = table.labels("id"), table.integers("round"), table.text("name"), seconds
        return sorted(zip(*columns, strict=True))

    return rows


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",,\n"),
        "id,round,name,seconds\n7,1,Zoë,0.5,\n8,3,NA,,\n",
        CLEAN.replace("\n", "\n,,,\n\n"),
        CLEAN.replace("id,round", "ID,Round"),
        CLEAN.replace("id,", "ï..id,"),
        CLEAN.replace("8,3", "8.0,3.0"),
        CLEAN.replace("7,1", "7.00E+00,1E+00"),
        CLEAN.replace("NA", "'NA"),
        "Pilot, March\n\n" + CLEAN,
        CLEAN + "\ufeffid,round,name,seconds\n",
        '"","id","round","name","seconds"\n"1",8,3,"NA",NA\n"2",7,1,"Zoë",0.5\n',
        '"id","round","name","seconds"\n"1",8,3,"NA",NA\n"2",7,1,"Zoë",0.5\n',
    ],
)
def test_a_resaved_file_reads_as_the_clean_one(read, text):
    assert read(text) == [("7", 1, "Zoë", 0.5), ("8", 3, "NA", None)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n\n" + CLEAN.replace("8,3", "8,3.5"), "row 5, column round: found '3.5'"),
        (CLEAN.replace("8,3", "8,3.5E+00"), "expected a whole number"),
        (CLEAN.replace("8,3", ",3"), "row 3, column id"),
        (CLEAN.replace("0.5", '"1,234"'), "decimals or thousands"),
        (CLEAN.replace("0.5", "0,5"), "row 2: 5 cells, where 4 belong"),
        (CLEAN[:-5], "row 3: 2 cells"),
        (CLEAN.replace("Zoë", '"Zoë'), "row 2: check the quotation marks"),
        (CLEAN.replace("round", "turn"), "no columns named round"),
        (CLEAN.replace("round", "seconds"), "2 columns named seconds"),
    ],
)
def test_a_damaged_file_is_refused_with_the_place(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("separator", [";", "\t"])
def test_other_cells_settle_what_a_comma_marks(read, separator):
    def seconds(*cells):
        rows = [f"{n};1;ann;{cell}" for n, cell in enumerate(cells)]
        text = "\n".join(["id;round;name;seconds", *rows]).replace(";", separator)
        return [row[-1] for row in read(text)]

    assert seconds("3,787", "12,5", "9") == [3.787, 12.5, 9]
    assert seconds("3,787", "0,125") == [3.787, 0.125]
    for others in (["9"], ["4,100"], ["12.5"], ["12,5", "12.5"]):
        with pytest.raises(InputError, match="decimals or thousands"):
            seconds("3,787", *others)


def test_another_encoding_is_refused_with_the_remedy(read):
    with pytest.raises(InputError, match="CSV UTF-8"):
        read(CLEAN, "cp1252")


def test_an_oversized_file_is_refused(read, monkeypatch):
    monkeypatch.setattr(tables, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="over the limit"):
        read(CLEAN)


def test_a_cell_may_be_as_long_as_a_large_networks_settings(read):
    edges = "[1, 2], " * 30_000 + "[2, 3]"
    assert read(f'id,round,name,seconds\n7,1,"{edges}",\n') == [("7", 1, edges, None)]
