"""The command line prints each choice as options that work, and no lower layer names an option."""

import ast
import csv
import io
import re
import shlex
from pathlib import Path

import pytest
from clubs import HEADER
from tiny import file

import ratingbook

ROSTER = """player,rating,games,id
Michael Fox,1700,40,
Sam Hale,1500,40,1
Sam Hale,1800,40,2
Zed,1600,40,
Di,1500,40,
Ed,1500,40,
"""
FIRST = "1995-03-01,Cup,1,Michael Fox,Zed,1-0\n1995-04-01,Cup,1,Zed,Michael Fox,1-0"


@pytest.fixture
def club(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RATINGBOOK_BOOK", raising=False)
    Path("roster.csv").write_text(ROSTER)
    Path("first.csv").write_text(f"{HEADER}\n{FIRST}\n")
    assert run("init", "club.ratingbook", "--rules", "uscf-classic").code == 0
    assert run("import", "first.csv", "--roster", "roster.csv").code == 0


def column(outcome, name):
    assert outcome.code == 0, outcome.err
    return [row[name] for row in csv.DictReader(io.StringIO(outcome.out))]


@pytest.mark.parametrize(
    ("rows", "name", "outcomes"),
    [
        ("1995-03-01,Cup,1,Michael Fox,Zed,0-1", "result", ["1-0 1-0", "1-0 1-0 0-1", "0-1 1-0"]),
        ("1995-05-01,Open,1,Mike Fox,Zed,0-1", "white_player", ["1 4 1", "1 4 7"]),
        ("1995-05-01,Open,1,Sam Hale,Zed,0-1", "white_player", ["1 4 2", "1 4 3", "1 4 7"]),
        ("1995-03-15,Cup,,Di,Ed,0-1", "event_id", ["1 2 1", "1 2 2"]),
        (
            "1995-05-01,Club,,Di,Zed,0-1\n1995-05-09,Club,,Ed,Zed,0-1",
            "event_id",
            ["1 2 3 3", "1 2 3 4", "1 2 3 4", "1 2 3 3"],
        ),
    ],
)
def test_each_printed_choice_gets_through(run, club, monkeypatch, rows, name, outcomes):
    Path("next.csv").write_text(f"{HEADER}\n{rows}\n")
    rate = ("rate", "first.csv", "next.csv", "--roster", "roster.csv", "--rules", "uscf-classic", "--format", "csv")

    def choices(refused):
        assert refused.code == 1
        return [shlex.split(each) for each in re.findall(r"^ {4}.*?: (--.*)$", refused.err, re.MULTILINE)]

    answers = zip(choices(run("import", "next.csv")), choices(run(*rate)), outcomes, strict=True)
    for at, (ours, theirs, expected) in enumerate(answers):
        monkeypatch.setenv("RATINGBOOK_BOOK", str(ratingbook.Book("club.ratingbook").backup(f"{at}.ratingbook")))
        assert run("import", "next.csv", *ours).code == 0
        assert column(run("games", "--format", "csv"), name) == expected.split()
        assert run("list", "--format", "csv").out == run(*rate, *theirs).out
        assert run("import", "next.csv").out.startswith("Nothing changed")


def test_events_are_joined_and_split_and_the_rules_changed(run, club):
    def events():
        return column(run("games", "--format", "csv"), "event_id")

    assert run("event", "join", "#1", "#2", "--dry-run").code == 0
    assert events() == ["1", "2"]
    assert run("event", "join", "#1", "#2").code == 0
    assert events() == ["1", "1"]
    assert run("event", "split", "Cup", "--from", "1995-04-01").code == 0
    assert events() == ["1", "3"]
    assert run("settings", "--rules", "elo").code == 0
    rated = run("rate", "first.csv", "--roster", "roster.csv", "--rules", "elo", "--format", "csv")
    assert column(run("list", "--format", "csv"), "exact") == column(rated, "exact")


_OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]+")
_PACKAGE = Path(ratingbook.__file__).parent


def texts(path):
    """A template's text, or the strings of a module. A style sheet's variables begin as options do."""
    source = path.read_text(encoding="utf-8")
    nodes = ast.walk(ast.parse(source)) if path.suffix == ".py" else [ast.Constant(source)]
    found = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return [re.sub(r"var\(--[\w-]+|--[\w-]+:", "", each) for each in found]


def options_in(folder):
    paths = [path for ending in ("py", "html", "js") for path in folder.rglob(f"*.{ending}")]
    return {(path.name, name) for path in paths for text in texts(path) for name in _OPTION.findall(text)}


def test_only_the_command_line_names_an_option():
    in_cli = options_in(_PACKAGE / "cli")
    assert ("options.py", "--roster") in in_cli
    layers = [each for each in _PACKAGE.iterdir() if each.is_dir() and each.name != "cli"]
    assert {found for layer in layers for found in options_in(layer)} == set()


def test_questions_about_names_repeats_and_dates_come_together(tmp_path):
    book = ratingbook.Book.create(tmp_path / "club.ratingbook", "elo")
    book.import_results(file("date,white,black,result\n2025-03-04,Ann Lee,Bob Day,1-0\n2025-03-04,Joanna Reed,Cy,1-0"))
    later = "date,white,black,result\n2025-03-05,Ann Lee,Bob Day,1-0\n2025-03-11,Jo Reed,Cy,0-1\n,Cy,Ann Lee,0-1"
    with pytest.raises(ratingbook.Refused) as refused:
        book.import_results(file(later, "later.csv"))
    assert {each.code for each in refused.value.problems} == {"close-name", "like-recent-game", "no-date"}
    book.import_results(file(later, "later.csv"), overlap="same", same={"Jo Reed": "Joanna Reed"}, date="2025-03-18")
    assert len(book.games()) == 4
