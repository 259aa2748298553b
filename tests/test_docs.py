import re

import pytest

from coordlab.cli import COMMANDS, main
from coordlab.studies import load_studies
from docs.generate import pages
from tests.conftest import ROOT

DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_reference_pages_are_current():
    for path, text in pages().items():
        assert path.read_text("utf-8") == text, "run python docs/generate.py"


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in DOCS:
        for target, part in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
            there = page.parent / target if target else page
            assert there.exists(), (page.name, target)
            if part:
                headings = re.findall(r"^#+ (.*)", there.read_text("utf-8").lower(), re.MULTILINE)
                assert part in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], page
    assert all(f"docs/{page.name}" in DOCS[0].read_text("utf-8") for page in DOCS[1:])


def test_the_example_studies_are_valid(tmp_path):
    (tmp_path / "edges.csv").write_text("1,2\n2,3\n3,4\n4,1\n")
    (tmp_path / "sequences.txt").write_text("RRBR\nBRRR\n")
    (tmp_path / "16_5_8.csv").write_text("1,0\n1,1\n0,1\n")
    texts = " ".join(page.read_text("utf-8") for page in DOCS)
    for example in re.findall(r"```toml\n(.*?)```", texts, re.DOTALL):
        (tmp_path / "studies.toml").write_text(example, "utf-8")
        assert re.match(r"\[(\w+)\]", example)[1] in load_studies(tmp_path / "studies.toml")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_with_an_example(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert re.search(rf"examples?:\s+coordlab {command}", capsys.readouterr().out)
