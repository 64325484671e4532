"""However a table is saved, it gives the same list."""

import bz2
import datetime
import gzip
import io
from importlib import import_module

import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from tiny import column, file, refusal, workbook

import ratingbook
from ratingbook.formats import decoding, delimited, input_file

CLEAN = "date,white,black,result\n2025-02-01,Zoë Müller,Bob,1-0\n2025-02-02,Bob,Cy,1/2-1/2\n"
ROSTER = "player,rating,games\nZoë Müller,1500,30\nBob,1560,30\nCy,1500,30\n"
RIGHT = {"Bob": 1539, "Zoë Müller": 1519, "Cy": 1502}
zstd = import_module(input_file._PACKERS[b"\x28\xb5\x2f\xfd"])


@pytest.fixture(params=["row by row", "in bulk"], autouse=True)
def either_way(request, monkeypatch):
    if request.param == "in bulk":
        monkeypatch.setattr(delimited, "BULK", 0)
        monkeypatch.setattr(input_file, "BULK", 0)


def listed(games, roster=ROSTER):
    games = io.BytesIO(games) if isinstance(games, bytes) else games
    return column(ratingbook.rate(games, "ccla", roster=file(roster) if isinstance(roster, str) else roster))


@pytest.mark.parametrize(
    "saved",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "latin-1", "utf-16")),
        *(CLEAN.replace(",", separator).encode() for separator in (";", "\t", "|", ", ")),
        *(CLEAN.replace("\n", ending).encode() for ending in ("\r\n", "\r", "\n\n", "\n,,,\n", ",\n")),
        ("Club ladder, 2025\n\n" + CLEAN).encode(),
        (CLEAN + "Entered by the secretary\n").encode(),
        CLEAN.replace("date,white,black,result", "Date Played,White Player, BLACK ,Outcome").encode(),
        CLEAN.replace("1-0\n", "1-0\ndate,white,black,result\n").encode(),
        CLEAN.replace("Zoë Müller", '"MU\u0308LLER,  Zoe\u0308"').encode(),
        CLEAN.replace(",Zoë Müller", ', "Müller, Zoë"').encode(),
        gzip.compress(CLEAN.encode(), mtime=0),
        *(packer.compress(CLEAN.encode()) for packer in (bz2, zstd)),
    ],
    ids=lambda saved: repr(saved[:40]),
)
def test_text_files(saved):
    assert listed(saved) == RIGHT


def test_frames_and_parquet(tmp_path):
    frame = pl.read_csv(CLEAN.encode(), try_parse_dates=True)
    frame.write_parquet(tmp_path / "games [1].parquet")
    mixed = pd.DataFrame(
        {"date": frame["date"].to_list(), "white": frame["white"], "black": frame["black"], "result": [1, "draw"]}
    )
    for games in (
        frame,
        frame.lazy(),
        frame.to_pandas(),
        frame.to_arrow(),
        mixed,
        frame.cast({"white": pl.Categorical}),
        tmp_path / "games [1].parquet",
    ):
        assert listed(games, pl.read_csv(ROSTER.encode()).to_pandas()) == RIGHT


def test_a_workbook_with_a_sheet_a_month_and_a_result_turned_into_a_date():
    header = ["Date", "White", "Black", "Result"]
    games = workbook(
        Notes=[["Ask Bob"]],
        One=[[], ["Ladder"], header, [datetime.date(2025, 2, 1), "Zoë Müller", "Bob", datetime.date(2000, 1, 1)]],
        Two=[header, [], ["2025-02-02", "Bob", "Cy", 0.5]],
    )
    assert listed(games) == RIGHT
    assert "row 4: result 'x'" in refusal(listed, workbook(One=[[], [], header, ["2025-02-02", "Bob", "Cy", "x"]]))


def test_every_problem_comes_at_once_with_its_line():
    games = """date,white,black,result,note

        2025-02-30,Ann,Bob,1-0,"two
        lines"
        2025-03-01,Ann,ann,1-0
        2025-03-01,Ann,,0-1
        2025-03-01,Ann,Bob,2-0"""
    roster = file("player,rating\nAnn,high\nBob,1500\nBob,1600", "roster.csv")
    lines = refusal(ratingbook.rate, [file(games), "absent.csv"], "elo", roster=roster).splitlines()
    assert [line.split(":")[0] for line in lines] == [
        "absent.csv",
        "roster.csv, line 2",
        "roster.csv, line 4",
        *(f"games.csv, line {n}" for n in (3, 5, 6, 7)),
    ]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"", "empty"),
        (b"white,black,result\n", "no games"),
        (b"white,result\nAnn,1-0", "no black column"),
        (b"white,black,result,White\nAnn,Bob,1-0,Cy", "two columns"),
        (b"result,white,black\n1-0,Reed, Jo,Bob", "line 2: more cells"),
        (b'white,black,result\n"Ann,Bob,1-0\nCy,Di,1-0\nEd",Flo,1-0\n', "line 2: a quote mark"),
        (b"white,black,result\nAnn;Bob;1-0\n", "line 2: a player is missing"),
        (b"white,black,result\n" + b"A" * 300 + b",Bob,1-0\n", "longer than"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "cut short"),
        (zstd.compress(CLEAN.encode())[:-9], "cut short"),
        (b"PAR1 and no more", "damaged"),
        (b"PK\x03\x04 and no more", "can"),
        (bytes(range(256)), "no format that we read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(saved, cause):
    assert cause in refusal(ratingbook.rate, io.BytesIO(saved), "elo")


def test_content_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(input_file, "LARGEST_UNPACKED", 1000)
    assert "larger than" in refusal(listed, gzip.compress(b"0" * 1001))


def test_roster_spellings():
    roster = 'First name;Surname;Rating\nZoë;Müller;"1,500"\n;Bob;1 560,0\n;Cy;1500P12\n;;\n'
    assert listed(CLEAN.encode(), roster) == RIGHT


@given(st.text("½é߀Zoë 凤Я,1-0\n", min_size=1), st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
@settings(max_examples=200)
def test_text_is_decoded_as_it_was_saved(text, encoding):
    saved = ("white,black\n" + text).encode(encoding, "replace")
    assume(encoding != "cp1252" or saved.decode("utf-8", "replace").encode() != saved)
    assert decoding.decode(saved) == saved.decode(encoding)


def test_a_stray_cell_far_from_the_table_is_refused_before_it_takes_the_memory():
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["white", "black", "result"])
        sheet.write("XFD1048576", "x")
    assert "stray cell" in refusal(listed, saved.getvalue())


def test_a_rating_column_under_another_name():
    assert listed(CLEAN.encode(), ROSTER.replace("rating", "CCLA Rating")) == RIGHT
    assert "'Old rating' or 'New rating'" in refusal(listed, CLEAN.encode(), "name,Old rating,New rating\nBob,1,2")


def test_an_end_date_outranks_a_date_and_unused_columns_are_named():
    games = ratingbook.read(file("Date,End date,white,black,result,Board\n2024-01-13,2025-03-01,Ann,Bob,1-0,4"))
    assert games.table["date"].to_list() == ["2025-03-01"]
    assert games.notes[0] == "games.csv: columns not used: 'Board'."


def test_placeholders_are_not_players():
    assert "a player is missing" in refusal(ratingbook.read, file("white,black,result\nAnn,#REF!,1-0"))
    assert ratingbook.read(file("white,black,result\nAnn,No show,1-0")).table.row(0, named=True)["result"] == "+/-"
