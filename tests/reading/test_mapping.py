"""Any table can be mapped, and a book remembers how."""

import io
import shlex

import pandas as pd
import polars as pl
import pytest
from tiny import file, refusal

import ratingbook
from ratingbook.formats import delimited, input_file

ARENA = "when,seat_a,seat_b,verdict\n2025-03-01,Ann,Bob,seat_a\n2025-03-02,Cy,Ann,tie"
COLUMNS = {"white": "seat_a", "black": "seat_b", "winner": "verdict", "date": "when"}
BARE = "2025-03-01;Ann;Bob;1\n2025-03-02;Cy;Ann;0,5"
RIGHT = ["2025-03-01 Ann 1-0 Bob", "2025-03-02 Cy 1/2-1/2 Ann"]


def shown(table):
    return [" ".join(row) for row in table.select("date", "white", "result", "black").rows()]


def games(given, **columns):
    return shown(ratingbook.read(file(given) if isinstance(given, str) else given, columns=columns).table)


def page(text):
    return "<table>" + "".join(f"<tr><td>{line.replace(',', '<td>')}</tr>" for line in text.split("\n")) + "</table>"


def test_every_kind_of_table_is_mapped_by_its_headers():
    frame, parquet, workbook = pl.read_csv(ARENA.encode()), io.BytesIO(), io.BytesIO()
    frame.write_parquet(parquet)
    frame.write_excel(workbook)
    markdown = ARENA.replace("\n", "\n---,---,---,---\n", 1).replace(",", "|")
    saved = (io.BytesIO(each.getvalue()) for each in (parquet, workbook))
    for given in (ARENA, frame, pd.DataFrame(frame.to_dict(as_series=False)), markdown, page(ARENA), *saved):
        assert games(given, **COLUMNS) == RIGHT


@pytest.mark.parametrize("in_bulk", [False, True])
@pytest.mark.parametrize("above", ["", "\ufeff", "Ladder\n", "Date;One;Other;Result\n"])
def test_positions_need_no_header(above, in_bulk, monkeypatch):
    if in_bulk:
        monkeypatch.setattr(delimited, "BULK", 0)
        monkeypatch.setattr(input_file, "BULK", 0)
    assert games(above + BARE, date=1, white="2", black=3, result=4) == RIGHT


@pytest.mark.parametrize(
    "text", [ARENA, BARE.replace("\n", ";a\n") + ";b", page(ARENA), "2025-03-01,Ann,Bob,white\n2025-03-02,Cy,Ann,draw"]
)
def test_the_mapping_that_a_refusal_suggests_works(text, run, tmp_path):
    (path := tmp_path / "games").write_text(text)
    problem, choice = refusal(ratingbook.read, path).split("\n")
    assert "'seat_a'" in problem or "its first row is '2025-03-01', 'Ann', 'Bob'" in problem
    code, out, _ = run("read", path, "--format", "csv", *shlex.split(choice[choice.index("--column") :]))
    assert (code, shown(pl.read_csv(out.encode()))) == (0, RIGHT)


def test_a_first_game_with_no_figures_is_not_taken_for_a_header():
    assert "--column white=1 --column black=2 --column winner=3" in refusal(games, "Ann,Bob,white\nCy,Di,black")


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"date": "Playd"}, "there is no column 'Playd' to read as date"),
        ({"White pieces": "white"}, "'White pieces' is not one of our columns"),
        ({"white": 2, "black": 1, "result": 3}, "white is to be column 2, but that is headed 'black'"),
        ({"white": "white", "black": "white"}, "'white' is to be read as two of our columns"),
    ],
)
def test_a_wrong_mapping_is_refused(columns, message):
    assert message in refusal(games, "white,black,result\nAnn,Bob,1-0", **columns)


def test_a_book_remembers_how_each_source_is_read(tmp_path):
    def saved(text, name):
        (path := tmp_path / name).write_bytes(text.encode("cp1250"))
        return path

    book = ratingbook.Book.create(tmp_path / "club.ratingbook", "elo")
    roster = "Name,Current\nAnn,1800\n"
    options = {"columns": {**COLUMNS, "rating": "Current"}, "encoding": "cp1250"}
    book.import_results(saved(ARENA, "arena.csv"), roster=saved(roster, "members.csv"), **options)
    more = ARENA + "\n2025-03-03,Győző,Bob,seat_b"
    change = ratingbook.Book.open(tmp_path / "club.ratingbook").import_results(
        saved(more, "arena.csv"), roster=saved(roster + "Di,1234", "members.csv")
    )
    assert shown(book.games().sort("id")) == [*RIGHT, "2025-03-03 Győző 0-1 Bob"]
    assert dict(book.ratings().table.select("player", "rating").rows())["Di"] == 1234
    assert any(note.startswith("arena.csv is read as before: white from column 'seat_a'") for note in change.notes)
    assert "no white, black or result column" in refusal(book.import_results, saved(ARENA, "other.csv"))
    last = saved(more + "\n2025-03-04,Ann,Di,tie", "other.csv")
    assert book.import_results(last, source="arena.csv").counts["added"] == 1
