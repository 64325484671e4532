"""A large CSV file is read in pieces. However it is cut, it must read as it does row by row."""

import csv
import random

import polars as pl
import pytest

from ratingbook import Refused
from ratingbook.formats import csv_pieces, delimited, input_file, layouts
from ratingbook.formats.coder import Coder

PLAIN = ["Ann", "Bob", "Zoë", "1-0", "2025-01-02", ""]
AWKWARD = ['"Reed, Jo"', ' "Cy"', '"two\nlines"', '"a\n\nb\n"', 'Di "Rook" Fox', '"say ""hi"""', '""', "x^", 'odd"']
RUINOUS = ['"never closed', "a,b,c,d,e,f", "a,b,c,d,,f"]


def read(data):
    """Each row with its line, and the problems; or only the problems, if the file is refused."""
    try:
        (table,) = delimited.tables(input_file.InputFile("games.csv", data), layouts.GAMES)
    except Refused as refusal:
        return refusal.problems
    rows = table.rows.cast(pl.String).rows()
    return list(zip(table.locate(range(len(rows))), rows, strict=True)), table.problems


@pytest.mark.parametrize("seed", range(60))
def test_pieces_read_as_rows_do(seed, monkeypatch):
    chance = random.Random(seed)
    cells = PLAIN * 12 + AWKWARD + (RUINOUS if seed % 3 == 0 else [])
    lines = [",".join(chance.choices(cells, k=chance.choice([0, 2, 4, 4, 4, 4]))) for _ in range(40)]
    text = "\n".join(["Club ladder", "white,black,comment,result", *lines]) + chance.choice(["", "\n"])
    data = text.replace("\n", chance.choice(["\n", "\r\n"])).encode(chance.choice(["utf-8", "utf-8", "cp1252"]))
    row_by_row = read(data)
    monkeypatch.setattr(delimited, "BULK", 0)
    monkeypatch.setattr(input_file, "BULK", 0)
    monkeypatch.setattr(csv_pieces, "PIECE", chance.choice([1, 30, 200]))
    assert read(data) == row_by_row


def test_one_irregular_row_sends_only_its_own_piece_the_slow_way(monkeypatch):
    lines = ["white,black,result", *(f"Player {n},Player {n + 1},1-0" for n in range(1000))]
    lines[500] = "Reed, Jo,Bob,1-0"
    slow, reader = [], csv.reader
    monkeypatch.setattr(csv, "reader", lambda given, **how: reader((slow.append(x) or x for x in given), **how))
    monkeypatch.setattr(delimited, "BULK", 0)
    monkeypatch.setattr(csv_pieces, "PIECE", 500)
    rows, problems = read("\n".join(lines).encode())
    assert [problem.place.line for problem in problems] == [501]
    assert (rows[-1][0].line, rows[-1][1]) == (1001, ("Player 999", "Player 1000", "1-0"))
    assert len(slow) < 50


@pytest.mark.parametrize("players", [0, 10, 10_000])
def test_names_keep_their_spelling_however_wrong_the_guess_at_their_number(players):
    chance, coder, written = random.Random(players), Coder(players), []
    for _ in range(5):
        names = [f"Player {chance.randrange(3000)}" for _ in range(2000)]
        coder.add(coder.codes(pl.DataFrame({"white": names})))
        written += names
    assert coder.table()["white"].to_list() == written


@pytest.mark.parametrize(("above", "below"), [("\r", "\n"), ("\r\r\n", "\r\r\n")])
def test_odd_line_ends_above_the_games_lose_none(above, below, monkeypatch):
    monkeypatch.setattr(delimited, "BULK", 0)
    monkeypatch.setattr(input_file, "BULK", 0)
    rows, _ = read(f"Club ladder{above}white,black,result{above}Ann,Bob,1-0{below}Cy,Di,0-1{below}".encode())
    assert [cells for _, cells in rows if any(cells)] == [("Ann", "Bob", "1-0"), ("Cy", "Di", "0-1")]
