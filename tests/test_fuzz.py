"""Whatever comes in, the answer is a result or a clear refusal."""

import io
import json
import re
import shutil
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from functools import cache, partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import coordlab
from coordlab.catalog import find_game
from coordlab.cli import COMMANDS, main
from coordlab.server.exports.files import write_export
from coordlab.server.log import open_log
from coordlab.server.recruiting.id_lists import parse_ids
from coordlab.server.store import Store
from coordlab.studies import amend, load_studies, presets, resolve
from coordlab.testing import Table
from mind_reading.sequence_file import read_sequences
from models.edge_list import read_edge_list
from models.errors import InputError
from models.predictions.frozen import read_frozen
from tests.games.test_directing import SMALL, under_way

scratch = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)

SCALARS = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.integers(-2, 9)
    | st.floats()
    | st.text(max_size=12)
)
VALUES = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=6), inner, max_size=3)
    ),
    max_leaves=6,
)


def messages_for(game):
    def like(command):
        [kind] = get_args(command.model_fields["type"].annotation)
        plausible = (
            st.integers(0, 3)
            | st.text("RBY", max_size=10)
            | st.lists(st.integers(-1, 3), max_size=5)
        )
        fields = {name: plausible | VALUES for name in command.model_fields if name != "type"}
        return st.fixed_dictionaries({"type": st.just(kind)}, optional=fields)

    for command in game.commands:
        command.model_rebuild()  # which gives it the signature that `builds` reads
    shaped = st.one_of([like(command) for command in game.commands])
    valid = st.one_of(
        [st.builds(command).map(lambda c: c.model_dump()) for command in game.commands]
    )
    return (shaped | valid | VALUES).map(json.dumps) | st.text()


@pytest.mark.parametrize("game", SMALL)
@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_no_socket_message_breaks_a_game(game, data):
    table = under_way(game, 76 if game == "color_guess" else 12)
    for text in data.draw(st.lists(messages_for(find_game(game)), min_size=30, max_size=60)):
        try:
            command = table.session.game.parse(text)
        except ValueError:
            continue
        table.do("a", command)
        json.dumps(table.view("a"), allow_nan=False)
    table.check_refold()


@pytest.mark.parametrize("game", SMALL)
@scratch
@given(data=st.data())
def test_no_setting_gets_past_without_a_message(game, data):
    base = resolve(game)
    names = st.sampled_from([*type(base).model_fields, "edge_list"])
    with suppress(InputError):
        assert type(amend(base, data.draw(st.dictionaries(names, VALUES, max_size=2)))) is type(
            base
        )


class LongWork(BaseException):
    """The command line was accepted, and a server or a simulation was about to start."""


def refuse_long_work(*args, **kwargs):
    raise LongWork


# No word leads out of the working folder.
WORDS = st.sampled_from(
    [
        *("", " ", ".", ",", "-1", "0", "1", "3", "0.5", "nan", "inf", "1e999", "9" * 30, "2..4"),
        *("tp", "tp,luce", "5:8", "RB", "a=[", "a=b", "players=4", "players=[]", "é", "\udcff"),
        *("new", "new.json", "junk", "junk/below", "folder", "~no such user", "x" * 300),
    ]
) | st.text(st.characters(exclude_characters="\0/\\.:~", codec="utf-8"), max_size=8)
SENSIBLE = {
    "backup": ["--out new"],
    "block": ["", "--id a1"],
    "compare": ["junk", "folder"],
    "export": ["--out new"],
    "fit": ["junk", "folder"],
    "forget": ["a1"],
    "power": [f"{game} --models tp,luce" for game in SMALL],
    "preregister": [*(f"{game} --out new.json" for game in SMALL), "--verify junk"],
    "rehearse": [f"{game} --players 2" for game in SMALL],
    "restore": ["junk"],
    "simulate": list(SMALL),
}


def command_lines(command, flags):
    """Mostly a sensible start and a few of the command's own options, to get past the parser."""
    starts = st.sampled_from(SENSIBLE.get(command, [""])).map(str.split)
    option = st.builds(
        lambda flag, word: [flag, word] if flags[flag] else [flag], st.sampled_from([*flags]), WORDS
    )
    start = st.one_of(starts, starts, st.lists(WORDS | st.sampled_from([*presets()]), max_size=2))
    return st.builds(
        lambda first, options: [command, *first, *chain(*options)],
        start,
        st.lists(option, max_size=3),
    )


@cache
def flags_of(command):
    """Each flag in the command's help, and whether it takes a value."""
    with redirect_stdout(io.StringIO()) as text:
        for words in ([], *([game] for game in SMALL if command == "simulate")):
            with suppress(SystemExit):
                main([command, *words, "--help"])
    found = re.findall(r"^  (--[\w-]+)( \S)?", text.getvalue(), re.MULTILINE)
    return {flag: bool(value) for flag, value in found}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder, table = tmp_path_factory.mktemp("store"), Table("mind_reading")
    table.enter("ann")
    with open_log(Store(folder)) as log:
        log.claim()
        log.append(table.records)
    Store(folder).kept_secrets()
    return folder, [table.records[0].session]


@pytest.mark.parametrize("command", COMMANDS)
@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_no_command_line_ends_in_a_traceback(command, store, monkeypatch, data):
    monkeypatch.setattr("coordlab.serving._listen", refuse_long_work)
    monkeypatch.setattr("coordlab.rehearsal.run._check_unused", refuse_long_work)
    monkeypatch.setattr("rich.progress.Progress", refuse_long_work)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    words = data.draw(command_lines(command, flags_of(command)))
    with TemporaryDirectory() as folder, chdir(folder), suppress(LongWork, SystemExit):
        Path("folder").mkdir()
        Path("junk").write_text("a,b\n1,2\n")
        if data.draw(st.booleans()):
            shutil.copytree(store[0], "data")
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as error:
            status = main(words)
        assert status in (0, 1) or (status, error.getvalue().count("\n")) == (2, 1)


def damaged(clean):
    edit = st.tuples(
        st.integers(0, len(clean)),
        st.integers(0, 12),
        st.binary(max_size=3)
        | st.sampled_from([b'"', b",", b"\n", b"-1", b"1e999", b"[", b"NA", b"0", b"99"]),
    )

    def apply(edits):
        content = clean
        for place, removed, inserted in edits:
            content = content[:place] + inserted + content[place + removed :]
        return content

    return st.lists(edit, min_size=1, max_size=3).map(apply)


@pytest.mark.parametrize(
    ("read", "clean"),
    [
        (read_edge_list, b"source,target\n1,2\n2,3\n3,1\n"),
        (
            load_studies,
            b'[a]\npreset = "name_game"\nplayers = 8\ntreatments = [{ network = "lattice" }]\n',
        ),
        (read_frozen, b'{"format": 1, "hash": "", "game": "name_game", "settings": {}}'),
        (partial(read_sequences, layout="lines"), b"My sequences\nRBRRB\nr,b,b,r\n"),
        (partial(read_sequences, layout="columns"), b"one,two\n1,0\n0,1\n1,\n"),
        (lambda path: parse_ids(path.read_bytes()), b"Status,Participant id\nok,a1\nok,b2\n"),
        (lambda path: parse_ids(path.read_bytes()), b"5f0001cccccccccccccccccc\n17\n"),
    ],
)
@scratch
@given(data=st.data())
def test_a_damaged_small_file_is_read_or_refused(tmp_path, read, clean, data):
    (tmp_path / "file").write_bytes(data.draw(damaged(clean)))
    with suppress(InputError):
        assert read(tmp_path / "file")


@pytest.fixture(
    scope="module", params=["mind_reading_guesses", "name_game_moves", "color_guess_proposals"]
)
def exported(request, tmp_path_factory):
    game = request.param.rpartition("_")[0]
    small = {
        "mind_reading": {"conditions": {"a": "RRB"}},
        "name_game": {"rounds": 4},
        "color_guess": {"games": ["random"]},
    }
    table, folder = Table(game, **SMALL[game] | small[game]), tmp_path_factory.mktemp("export")
    table.enter(*"abcdef")
    table.play_out()
    write_export([table.history().source], folder, overwrite=False)
    return (folder / f"{request.param}.csv").read_bytes()


@settings(scratch, max_examples=40)
@given(data=st.data())
def test_a_damaged_export_is_analysed_or_refused(tmp_path, exported, data):
    (tmp_path / "table.csv").write_bytes(data.draw(damaged(exported)))
    with suppress(InputError):
        assert coordlab.compare(tmp_path / "table.csv").tables


OTHER_LAB = "id,trial,said,heard,met\n" + "".join(
    f"{me},{turn},{'ab'[(me + turn) % 2]},{'ab'[(me ^ 1) + turn & 1]},{me ^ 1}\n"
    for me in range(4)
    for turn in range(1, 5)
)


@settings(scratch, max_examples=40)
@given(damaged(OTHER_LAB.encode()) | st.just(OTHER_LAB.encode()))
def test_another_labs_damaged_table_is_analysed_or_refused(tmp_path, content):
    (tmp_path / "table.csv").write_bytes(content)
    columns = "player=id,round=trial,name=said,partner_name=heard,partner=met"
    try:
        assert coordlab.compare(tmp_path / "table.csv", columns=columns, runs=0).tables
    except InputError:
        assert content != OTHER_LAB.encode()


@pytest.fixture(scope="module")
def backup(store, tmp_path_factory):
    (folder, sessions), file = store, tmp_path_factory.mktemp("backup") / "backup.zip"
    coordlab.backup(file, folder)
    return file.read_bytes(), sessions


@scratch
@given(data=st.data())
def test_a_damaged_backup_is_restored_whole_or_refused(tmp_path_factory, backup, data):
    folder, (content, sessions) = tmp_path_factory.mktemp("restored"), backup
    directory = content[-180:]  # where a zip file lists its parts
    either = damaged(content) | damaged(directory).map(content[:-180].__add__)
    (folder / "backup.zip").write_bytes(data.draw(either))
    with suppress(InputError):
        assert coordlab.restore(folder / "backup.zip", folder / "data") == sessions
        assert Store(folder / "data").secrets_file.exists()
