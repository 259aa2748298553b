import pytest

from models.errors import InputError
from models.games.mind_reading.sequences import PUBLISHED
from models.studies import load_studies, parse_change, resolve


def studies_from(tmp_path, text, encoding="utf-8"):
    (tmp_path / "studies.toml").write_bytes(text.encode(encoding))
    return load_studies(tmp_path / "studies.toml")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("rewrd=1", "unknown setting 'rewrd'; did you mean reward"),
        ("reward=-1", "setting reward"),
        ("reward=0.001", "setting reward: .* 2 decimal places"),
        ("idle_seconds=nan", "setting idle_seconds"),
        ("disclosed=perhaps", "setting disclosed"),
        ("code_finished=<b>", "setting code_finished"),
        ('conditions={a="RXB"}', "setting conditions.a.0: .* not 'X'"),
        ('conditions={a={rounds=15, ratio="5:8"}}', "15 rounds cannot be split 5:8"),
        ('conditions={a={rounds=2, ratio="1:2"}}', "not 3 different sequences"),
        ("conditions={a=", "setting conditions"),
        ("reward", "key=value"),
    ],
)
def test_a_bad_setting_is_named(change, message):
    with pytest.raises(InputError, match=message):
        resolve("mind_reading", dict([parse_change(change)]))


def test_true_is_not_a_number():
    with pytest.raises(InputError, match="attention_after"):
        resolve("mind_reading", {"attention_after": True})


def test_sequences_are_drawn_for_a_length_and_ratio_and_stay_the_same():
    draw = {"conditions": {"long": {"rounds": 30, "ratio": "2:3", "count": 4}}}
    drawn = resolve("mind_reading", draw).conditions["long"]
    assert [(len(signals), signals.count("R")) for signals in set(drawn)] == [(30, 20)] * 4
    assert resolve("mind_reading", draw).conditions["long"] == drawn


def test_the_preset_has_the_published_sequences(human_data):
    for path in (human_data / "published/MR/input").glob("*.csv"):
        columns = zip(*(line.split(",") for line in path.read_text().split()), strict=True)
        published = ["".join("BR"[int(cell)] for cell in column) for column in columns]
        assert PUBLISHED[path.name[:2]] == published


def test_a_study_changes_only_what_it_names_however_it_was_saved(tmp_path):
    text = (
        '[pilot]\r\n Preset = " Mind_Reading"\r\nattention_after = 3.0\r\nconditions.a = "r b, r"'
    )
    pilot = studies_from(tmp_path, text, "utf-8-sig")["pilot"]
    assert pilot == resolve("mind_reading", {"attention_after": 3, "conditions": {"a": ["RBR"]}})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[a]\npreset = "mind_reding"', r"\[a\]: unknown preset .* did you mean mind_reading"),
        ("[a]\nreward = 1", "which study to start from"),
        ('[mind_reading]\npreset = "mind_reading"', "a preset has that name"),
        ("reward = 1", "under a study's"),
        ("[a]\nreward = 0,5", "line 2"),
        (f'[a]\npreset = "name_game"\nface = "{"x" * 300}"', "xxx"),
    ],
)
def test_a_mistake_in_the_file_is_located(tmp_path, text, message):
    with pytest.raises(InputError, match=f"studies.toml.*{message}"):
        studies_from(tmp_path, text)["mind_reading" if "[mind" in text else "a"]


def test_a_named_studies_file_must_exist(tmp_path, monkeypatch):
    monkeypatch.setenv("COORDLAB_STUDIES", str(tmp_path / "mine.toml"))
    with pytest.raises(InputError, match=r"COORDLAB_STUDIES names .*mine\.toml"):
        load_studies()
    (tmp_path / "mine.toml").write_text('[mine]\npreset = "name_game"\n')
    assert "mine" in load_studies()


def test_letter_case_and_stray_spaces_change_no_setting(tmp_path):
    clean = """
[names]
preset = "name_game"
currency = "GBP"
bot_model = "luce"
treatments = [{ network = "lattice" }, { bot_model = "tp" }]
[colors]
preset = "color_guess"
games = ["random", "lattice"]
order = "listed"
"""
    typed = clean.replace("GBP", " gbp").replace("network", "Network")
    for word in ("luce", "lattice", "tp", "random", "listed"):
        typed = typed.replace(word, f"{word.title()} ")
    assert studies_from(tmp_path, typed) == studies_from(tmp_path, clean)
