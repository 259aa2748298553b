"""A study's sequences, read from a file as people save it."""

import pytest

from coordlab.studies import load_studies, resolve
from models.errors import InputError
from models.sequences import PUBLISHED


def conditions(folder, layout, text):
    (folder / "given.csv").write_bytes(text.encode())
    study = f'[own]\npreset = "mind_reading"\nconditions.a = {{ {layout} = "given.csv" }}'
    (folder / "studies.toml").write_text(study)
    return load_studies(folder / "studies.toml")["own"].conditions


@pytest.mark.parametrize(
    ("layout", "text"),
    [
        ("lines", "RRBR\nBRR\n"),
        ("lines", "\ufeffMy sequences\r\n\r\n rrbr ;\r\nB R R;\r\n"),
        ("lines", '"","x"\n"1","RRBR"\n"2","BRR"\n'),
        ("lines", "1,1,0,1\n0,1,1,\n"),
        ("columns", "1,0\n1,1\n0,1\n1,\n"),
        ("columns", "1 0\n1 1\n0 1\n1\n"),
        ("columns", "Table 1\nfirst;second\nR;b\nR;r\n;\nB;r\nR;\n"),
        ("columns", '"","V1","V2"\n"1",1.0,0\n"2",1.0,1\n"3",0.0,1\n"4",1.0,NA\n'),
    ],
)
def test_every_form_gives_the_same_sequences(tmp_path, layout, text):
    assert conditions(tmp_path, layout, text) == {"a": ["RRBR", "BRR"]}


@pytest.mark.parametrize(
    ("layout", "text", "message"),
    [
        ("lines", "RRXR\nBRR", "line 1: expected R and B"),
        ("lines", "1101\n110", "line 1: expected R and B"),
        ("lines", "R\nB\nR", "write columns"),
        ("lines", "red\nblue", "has no signals"),
        ("lines", "R" * 201, "1 to 200 signals"),
        ("columns", "RRBR\nBRR", "write lines"),
        ("columns", "N\nR\nB", "line 1: expected R and B"),
        ("columns", "1,0\n1,\n0,1", "column 2: signal 2 is missing"),
        ("columns", "0,1\n1,1\n1,0", "header that pandas writes"),
        ("columns", "1,2\n1,1\n1,0", "line 1: expected R and B"),
        ("file", "RRBR", "if each line is a sequence"),
    ],
)
def test_an_unclear_file_is_refused(tmp_path, layout, text, message):
    with pytest.raises(InputError, match=message):
        conditions(tmp_path, layout, text)


def test_the_published_files_give_the_built_in_sequences(human_data):
    files = (human_data / "published" / "MR" / "input").glob("*.csv")
    given = {file.name[:2]: {"columns": str(file)} for file in files}
    assert resolve("mind_reading", {"conditions": given}).conditions == PUBLISHED
