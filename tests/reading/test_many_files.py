"""Many small files, which are read together, and folders of them."""

import io
import os
import time

import polars as pl
import pytest
from tiny import file

import ratingbook
from ratingbook import Refused
from ratingbook.cli.output import working
from ratingbook.formats import dbase
from ratingbook.intake import batches, overlaps
from ratingbook.model import names, progress

COLUMNS = ("date", "event", "round", "white", "black", "result")


def trf(title, day, *players, result="10"):
    """One round, in which the first player meets the second, and the third the fourth."""
    lines = [f"012 {title}", f"042 {day}", f"052 {day}"]
    for at, player in enumerate(players):
        name, fide_id, born = [*player.split("|"), "", ""][:3]
        cell = f"{(at ^ 1) + 1:4} {'wb'[at % 2]} {result[at % 2]}"
        lines.append(
            f"001 {at + 1:4}      {name:33} 1800     {fide_id:>11} {born:10} {result[at % 2]:>2}.0       {cell}"
        )
    return "\n".join(lines)


def sheet(*rows, header="date,time,event,kind,white,black,result"):
    return "\n".join([header, *rows])


def pgn(day, white, black, moves="1. e4 e5"):
    return f'[Date "{day}"]\n[White "{white}"]\n[Black "{black}"]\n[Result "1-0"]\n\n{moves} 1-0\n'


def files(texts):
    return [file(text, name) for name, text in texts.items()]


def games(given, **options):
    return ratingbook.read(given, **options).table.select(COLUMNS).rows()


def problems(given):
    with pytest.raises(Refused) as refusal:
        ratingbook.read(given)
    return [(each.place, each.message) for each in refusal.value.problems]


SEASON = {
    "a.csv": sheet("13/01/2025,19:30,Cup,match,Ann Lee,Bob Day,1-0", "02/03/2025,19:30,Vase,,Cy Fox,Di Orr,0-1"),
    "b.trf": trf("Open", "2025/04/05", "Ann Lee|1001|1990/01/30", "Cy Fox"),
    "c.csv": sheet("Round 2,,,,,,", "05/14/2025,G/90,Rapid,,Di Orr,Ann Lee,1-0", "06/07/2025,,Cup,,Ed Poe,Cy Fox,1-0"),
    "d.trf": trf("Open", "2025/08/02", "Ann Lee|1001|1990/01/30", "Cy Fox", "Bob Day", "Di Orr", result="01"),
    "e.csv": sheet("2025-09-01,Bob Day,Ed Poe,1/2-1/2", header="date,white,black,result"),
    "f.csv": sheet("2025-10-01,,Blitz,,Ed Poe,Di Orr,1-0", "Total,,,,,,"),
    "g.csv": sheet("2025-11-01,Ed Poe,Ann Lee,Ann Lee", header="date,white,black,winner"),
    "h.pgn": pgn("2025.11.15", "Bob Day", "Cy Fox"),
    "i.csv": sheet("2025-12-01,Cy Fox,Ed Poe,Cy Fox", header="date,white,black,winner"),
    "j.pgn": pgn("2025.12.15", "Di Orr", "Bob Day"),
}


@pytest.mark.parametrize("batch", [2, 1000])
def test_files_together_give_what_they_give_one_at_a_time(monkeypatch, batch):
    monkeypatch.setattr(batches, "_LARGE", batch)
    together, apart = ratingbook.read(files(SEASON)), [ratingbook.read(each) for each in files(SEASON)]
    assert together.table.select(COLUMNS).rows() == [row for each in apart for row in each.table.select(COLUMNS).rows()]
    assert together.notes[:-1] == [note for each in apart for note in each.notes[:-1]]
    assert [note.partition(":")[0] for note in together.notes[:-1]] == ["c.csv", "c.csv", "f.csv"]
    assert {"2025-03-02", "2025-06-07"} <= {str(day) for day in together.table["date"]}


def test_each_problem_stays_with_its_file():
    texts = {
        "a.csv": sheet("02/03/2025,,Cup,,Ann Lee,Bob Day,1-0"),
        "b.csv": sheet("13/01/2025,,Cup,,Ann Lee,Cy Fox,1-0", "01/14/2025,,Cup,,Ann Lee,Di Orr,1-0"),
        "c.csv": sheet("Round 1,,,,,,", "2025-02-30,,Cup,,Cy Fox,Di Orr,1-0", "2025-02-03,,Cup,,Cy Fox,Ed Poe,3-3"),
        "d.csv": sheet("2025-02-04,,Cup,,Bob Day,Ed Poe,banana"),
    }
    apart = [problem for each in files(texts) for problem in problems(each)]
    assert sorted(problems(files(texts)), key=str) == sorted(apart, key=str)
    assert {place.source for place, _ in apart} == set(texts)


def test_a_book_takes_files_together_as_it_takes_them_in_turn(tmp_path):
    together, in_turn = (ratingbook.Book.create(tmp_path / f"{name}.ratingbook", "elo") for name in "ab")
    together.import_results(files(SEASON), use_printed=True)
    for each in files(SEASON):
        in_turn.import_results(each, use_printed=True)
    numbers = ("white_player", "black_player")
    assert together.games().drop(numbers).equals(in_turn.games().drop(numbers))
    assert together.events().equals(in_turn.events())
    assert "already in the book" in together.import_results(files(SEASON), use_printed=True).summary


@pytest.mark.parametrize(("moves", "expected"), [("1. e4 e5", 1), ("1. d4 d5", 2)])
def test_moves_are_compared_across_files(moves, expected):
    game = ("2025.03.01", "Ann Lee", "Bob Day")
    assert len(games(files({"a.pgn": pgn(*game), "b.pgn": pgn(*game, moves)}))) == expected


def test_namesakes_in_a_section_keep_their_own_birth_years():
    hales = ("Sam Hale|1001|1960/01/01", "Sam Hale|1002|2010/01/01")
    texts = {"a.trf": trf("Open", "2025/04/05", *hales), "b.trf": trf("Cup", "2025/05/05", "Sam Hale||1960", "Di Orr")}
    assert sorted(ratingbook.rate(files(texts), "elo").table["games"]) == [1, 1, 2]


@pytest.mark.parametrize(
    ("title", "day", "outcome"),
    [("Open", "2025/04/05", 2), ("Cup", "2025/04/11", None), ("Open", "2025/06/07", None), ("Cup", "2025/04/12", 4)],
)
def test_a_repeated_event_is_found_among_many(monkeypatch, title, day, outcome):
    monkeypatch.setattr(overlaps, "_WORTH_NARROWING", 0)
    players = ("Ann Lee", "Bob Day", "Cy Fox", "Di Orr")
    given = files({"a.trf": trf("Open", "2025/04/05", *players), "b.trf": trf(title, day, *players)})
    if outcome:
        assert len(games(given)) == outcome
    else:
        assert all("repeat" in message for _, message in problems(given))


def test_a_folder_stands_for_its_files_and_those_of_its_subfolders(tmp_path):
    paths = [tmp_path / name for name in ("2025/a.csv", "2025/spring/b.trf", "c.csv")]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.write_text(SEASON[path.name])
    for name in (".DS_Store", "Thumbs.db", "~$results.xlsx", "club.ratingbook"):
        (tmp_path / name).write_bytes(b"\0" * 50)
    assert games(tmp_path) == games(paths)
    (tmp_path / "letter.txt").write_text("Dear officer")
    assert {place.source for place, _ in problems(tmp_path)} == {str(tmp_path / "letter.txt")}


def test_an_empty_folder_is_refused(tmp_path):
    assert [message for _, message in problems(tmp_path)] == ["the folder has no files"]


def test_each_folder_of_dbf_files_is_one_report(tmp_path, run):
    for title, day in (("Cup", "20250301"), ("Open", "20250405")):
        players = [("1", "Ann Lee", "W2W"), ("2", "Bob Day", "L1B")]
        tables = {
            "THEXPORT": [{"H_NAME": title, "H_END_DATE": day}],
            "TSEXPORT": [{"S_SEC_NUM": "1"}],
            "TDEXPORT": [{"D_SEC_NUM": "1", "D_PAIR_NUM": n, "D_NAME": name, "D_RND01": c} for n, name, c in players],
        }
        (tmp_path / title).mkdir()
        for name, rows in tables.items():
            (tmp_path / title / f"{name}.DBF").write_bytes(dbase.table_bytes(dict.fromkeys(rows[0], 10), rows))
    (tmp_path / "Cup" / "Cup.S1C").write_bytes(b"\0" * 50)
    code, out, err = run("read", tmp_path, "--format", "csv")
    assert (code, out.count("Ann Lee,Bob Day")) == (0, 2)
    assert "1 file beside the DBF files passed over: Cup.S1C." in err


def test_files_are_counted_as_they_are_read():
    heard = []
    with progress.listening(lambda *counts: heard.append(counts)):
        ratingbook.read(files(SEASON)[:2])
    assert heard == [(1, 2), (2, 2)]


def test_a_terminal_shows_the_count(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    monkeypatch.setattr(os, "environ", {"TERM": "xterm"})
    monkeypatch.setattr("ratingbook.cli.output._PATIENCE", 0)
    with working("Rating"):
        for _ in progress.counted(range(2000)):
            if "of 2,000 files" in terminal.getvalue():
                break
            time.sleep(0.01)
    assert "of 2,000 files" in terminal.getvalue()


@pytest.mark.parametrize("scheme", ["", "fide", "uschess"])
def test_a_column_of_ids_is_read_as_each_id_is(scheme):
    numbers = ["", "0", "7", "0123", "12345", "12345678", "123456789012", "12.0", "A1"]
    texts = [named + number for named in ("", "fide:", "uschess:", "uscf:", "local:", "ecf:") for number in numbers]
    assert names.read_ids(pl.Series(texts), scheme).to_list() == [names.read_id(text, scheme) for text in texts]
