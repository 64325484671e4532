"""The manual cannot drift: its examples are run, and its links and command reference are checked."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/tutorial.md",
        "docs/python.md",
        "docs/record.md",
        "docs/reading.md",
        "docs/standings.md",
        "docs/team-league.md",
        "docs/postal-league.md",
        "docs/schools-league.md",
    ],
)
def test_examples(page, run, tmp_path, monkeypatch):
    """A `csv NAME` block is saved as that file. In a `console` block, ... stands for any lines.

    A `console refused` block shows a refusal.
    """
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RATINGBOOK_BOOK", raising=False)
    blocks = re.findall(r"^```(csv|console|python) ?(\S*)\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.S | re.M)
    assert blocks
    for kind, name, text in blocks:
        if kind == "csv":
            Path(name).write_text(text, encoding="utf-8")
        elif kind == "python":
            exec(text, {})
        for example in re.split(r"^\$ ratingbook ", text, flags=re.M)[1:]:
            command, _, shown = example.partition("\n")
            code, out, err = run(*shlex.split(command))
            assert code == (name == "refused"), err
            out = err if code else out
            assert re.fullmatch(re.escape(shown or "...\n").replace("\\.\\.\\.\\\n", ".*"), out, re.S), out


def test_the_command_reference_is_current():
    page = runpy.run_path(str(ROOT / "docs/make_commands.py"))["page"]()
    # Word by word, as the layout is Typer's and may change with its version.
    assert (ROOT / "docs/commands.md").read_text("utf-8").split() == page.split(), "run python docs/make_commands.py"


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (
                    page.name,
                    anchor,
                )
