import shutil

import pytest

import coordlab
from models.errors import InputError

FILE = "v4_FINAL_TP_16round_5_8_clean.csv"


@pytest.fixture
def folder(human_data):
    return human_data / "published" / "MR"


def test_the_papers_result(folder):
    results = coordlab.compare(folder)
    assert results["conditions"][["chose_target", "participants"]].values.tolist() == [
        [637, 784],
        [162, 197],
        [167, 195],
        [163, 194],
        [145, 198],
    ]
    models = results["models"].set_index("model")
    assert list(models.index[~models["rejected"]]) == ["tp"]
    assert list(models.index[models["p_value_two_sample"] > 0.01]) == ["tp"]
    assert models["mean_abs_error"].tolist() == pytest.approx([0.04, 0.07, 0.19, 0.12], abs=0.01)
    assert results["exclusions"]["participants"].tolist() == [784, 778, 774, 774]


def test_only_a_file_under_its_published_name_can_do_without_its_sequences(folder, tmp_path):
    alone = coordlab.compare(shutil.copy(folder / FILE, tmp_path))
    assert alone["sequences"].equals(coordlab.compare(folder / FILE)["sequences"])
    with pytest.raises(InputError, match="which signals were shown"):
        coordlab.compare(shutil.copy(folder / FILE, tmp_path / "replication.csv"))


def test_the_sequences_beside_the_file_are_the_ones_used(folder, tmp_path):
    (tmp_path / "input").mkdir()
    (tmp_path / "input" / "16_5_8.csv").write_text("1;0;1;\r\n" * 16)
    results = coordlab.compare(shutil.copyfile(folder / FILE, tmp_path / FILE))
    assert results["sequences"]["signals"].tolist() == ["R" * 16, "B" * 16, "R" * 16]
