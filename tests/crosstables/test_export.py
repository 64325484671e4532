"""What we write, we read back the same."""

import io
import zipfile
from datetime import date

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tiny import column, file, rate, refusal

import ratingbook
from ratingbook import formats
from ratingbook.intake.options import Reading
from ratingbook.office import export, rating
from ratingbook.rulebooks import open_rulebook

NAMES = ["Ann Ash", "Birch, Bob", "Zoë Müller", "=1+1 Cy", "D'Elm, Di", "Ed Fir", "Gil Hazel-Ivy", "Jo Oak"]
CLUB = """date,event,section,round,white,black,result,time_control,white_id,black_id,termination
2025-03-01,Spring,Open,1,Ann Ash,Bob Birch,1-0,G/90+30,uschess:11111111,uschess:22222222,
2025-03-01,Spring,Open,1,Cy Cedar,BYE,1/2-1/2,G/90+30,fide:3333333,,half-point bye
2025-03-02,Spring,Open,2,Cy Cedar,Ann Ash,1/2-1/2,G/90+30,fide:3333333,uschess:11111111,
2025-03-02,Spring,Open,2,Bob Birch,BYE,1-0,G/90+30,uschess:22222222,,"""
ROSTER = "player,rating\nAnn Ash,1800\nBob Birch,1700\nCy Cedar,1600"


def record_of(games, rules="elo", roster=None):
    rosters = [file(roster, "roster.csv")] if roster else []
    return rating.record_of([games], open_rulebook(rules), Reading(), rosters)[0]


def played(table, *others):
    rows = table.filter(pl.col("result").is_in(["1-0", "0-1", "1/2-1/2"]))
    return sorted(rows.select("white", "black", "result", *others).rows())


@st.composite
def events(draw, with_rounds):
    rows = []
    for at in range(1, draw(st.integers(1, 6)) + 1):
        order = draw(st.permutations(NAMES))
        for board in range(draw(st.integers(1, 4))):
            results = ["1-0", "0-1", "1/2-1/2"] + ["+/-", "-/+", "-/-"] * bool(rows)
            pair = order[2 * board : 2 * board + 2]
            rows.append(("2025-03-01", "Spring", at * with_rounds, *pair, draw(st.sampled_from(results)), "G/60;d5"))
    return pl.DataFrame(rows, ["date", "event", "round", "white", "black", "result", "time_control"], orient="row")


@pytest.mark.parametrize("form", list(export.EVENT_FORMS))
@given(games=events(with_rounds=True))
def test_an_event_reads_back(form, games):
    back = ratingbook.read(io.BytesIO(export.event_files(record_of(games), 0, form).as_one())).table
    kept = ("date", "event", "time_control")
    assert played(back.cast({"round": pl.Int64}), "round", *kept) == played(games, "round", *kept)


@pytest.mark.parametrize("form", ["trf", "dbf"])
@given(games=events(with_rounds=False))
def test_games_with_no_round_are_given_one(form, games):
    written = export.event_files(record_of(games), 0, form)
    assert played(ratingbook.read(io.BytesIO(written.as_one())).table) == played(games)
    assert "numbered afresh" in written.notes[0]


def test_trf_has_fides_columns():
    record = record_of(file(CLUB), roster=ROSTER)
    lines = export.event_files(record, 0, "trf", rulebook=open_rulebook("elo")).as_one().decode().splitlines()
    cy = lines[-1]
    assert [cy[:3], cy[4:8], cy[14:47].strip(), cy[48:52], cy[57:68], cy[80:84], cy[85:89]] == [
        "001", "   3", "Cy Cedar", "1600", "    3333333", " 1.0", "   3",
    ]  # fmt: skip
    assert (cy[91:99], cy[101:109]) == ("0000 - H", "   1 w =")
    assert next(line for line in lines if line.startswith("132"))[91:] == "25/03/01  25/03/02"


def test_a_clubs_ratings_in_a_trf_are_not_taken_for_fides(tmp_path):
    export.export_event(record_of(file(CLUB), roster=ROSTER), 0, tmp_path / "a.trf", rulebook=open_rulebook("elo"))
    (section,) = formats.read_reports(tmp_path / "a.trf")[0].printed
    assert {rating.body for each in section.entrants for rating in each.ratings} == {""}
    again = ratingbook.rate(tmp_path / "a.trf", "elo", use_printed=True)
    assert column(again) == column(ratingbook.rate(file(CLUB), "elo", roster=file(ROSTER)))


def test_another_library_reads_our_dbf_files(tmp_path):
    dbf = pytest.importorskip("dbf")
    record, rulebook = record_of(file(CLUB), "uschess", ROSTER), open_rulebook("uschess")
    done = export.export_event(record, 0, tmp_path / "out", rulebook=rulebook, details={"state": "WI"})

    def rows(name, *fields):
        with dbf.Table(str(tmp_path / "out" / name)) as table:
            return [[row[field].strip() for field in fields] for row in table]

    assert rows("THEXPORT.DBF", "H_FORMAT", "H_NAME", "H_END_DATE", "H_STATE") == [["2C", "Spring", "20250302", "WI"]]
    assert rows("TSEXPORT.DBF", "S_SEC_NAME", "S_R_SYSTEM", "S_TIMECTL", "S_TOT_RNDS") == [
        ["Open", "R", "G/90;+30", "2"]
    ]
    assert rows("TDEXPORT.DBF", "D_MEM_ID", "D_RATING", "D_RND01", "D_RND02") == [
        ["11111111", "1800", "W2W", "D3B"],
        ["22222222", "1700", "L1B", "B0"],
        ["00000000", "1600", "H0", "D1W"],
    ]
    assert "member ids of 1 player: Cy Cedar" in done.notes[0]
    direct = ratingbook.rate(file(CLUB), "uschess", roster=file(ROSTER))
    assert column(ratingbook.rate(tmp_path / "out", "uschess"), "exact") == column(direct, "exact")


def test_an_unfinished_event_is_not_sent_to_us_chess():
    record = record_of(file(CLUB + "\n2025-03-02,Spring,Open,3,Cy Cedar,Bob Birch,*,G/90+30,,,"))
    assert "pending" in refusal(export.event_files, record, 0, "dbf")


@pytest.fixture
def ratings():
    return rate("elo", "=1+1 Cy,1500,30\n{=A1},1700,30\nZoë Müller,1600,30\n2025-03-01,Open,1,=1+1 Cy,Zoë Müller,1-0")


@pytest.mark.parametrize("ending", ["csv", "xlsx", "txt"])
def test_a_list_reads_back_as_a_roster(ratings, tmp_path, ending):
    export.export_list(ratings.table, tmp_path / f"list.{ending}", day=date(2025, 4, 1))
    again = ratingbook.rate(file("date,white,black,result"), "elo", roster=tmp_path / f"list.{ending}")
    assert column(again) == column(ratings)


def test_the_pairing_list_has_fides_columns(ratings):
    header, first, *_ = (
        export.list_files(ratings.table, "pairing", day=date(2025, 4, 1)).as_one().decode("cp1252").splitlines()
    )
    assert (header[15:19], header[76:79], header[113:118]) == ("Name", "Fed", "APR25")
    assert (first[15:76].strip(), first[113:119].strip()) == ("=1+1 Cy", str(column(ratings)["=1+1 Cy"]))


def test_names_stay_text_in_a_spreadsheet(ratings):
    with zipfile.ZipFile(io.BytesIO(export.list_files(ratings.table, "xlsx").as_one())) as book:
        assert b"<f" not in book.read("xl/worksheets/sheet1.xml")
        assert b"=1+1 Cy" in book.read("xl/sharedStrings.xml")
    assert b"\n'=1+1 Cy" in export.list_files(ratings.table, "csv").as_one()


def test_no_file_is_replaced_unasked(ratings, tmp_path):
    path = tmp_path / "list.csv"
    path.write_text("precious")
    assert "there already" in refusal(export.export_list, ratings.table, path)
    assert path.read_text() == "precious"
    export.export_list(ratings.table, path, overwrite=True)
    assert path.read_bytes().startswith(b"\xef\xbb\xbfplayer,")
    assert "cannot be written" in refusal(export.export_list, ratings.table, tmp_path / "no" / "list.csv")
    assert "choose from csv" in refusal(export.export_list, ratings.table, tmp_path / "list.pdf")
    assert [each.name for each in tmp_path.iterdir()] == ["list.csv"]


def test_the_ratings_in_a_trf_are_of_the_time_control_that_it_names():
    games = """date,event,round,white,black,result,time_control
        2025-03-01,Spring,1,Ann,Bob,1-0,90+30
        2025-03-01,Spring,2,Bob,Ann,1-0,90+30
        2025-03-01,Spring,3,Ann,Bob,1-0,3+2"""
    roster = "player,rating,list\nAnn,1800,standard\nAnn,2100,blitz\nBob,1700,standard\nBob,2000,blitz"
    text = export.event_files(record_of(file(games), "fide", roster), 0, "trf", rulebook=open_rulebook("fide")).as_one()
    assert [line[48:52] for line in text.splitlines() if line.startswith(b"001")] == [b"1800", b"1700"]


@pytest.mark.parametrize("name", ["<r>Ann & Bob</r>", "Ann_x0041_", "http://ann.example", "0012"])
def test_a_workbook_keeps_a_name_that_looks_like_something_else(name):
    table = pl.DataFrame({"player": [name], "list": "main", "rating": 1500})
    assert pl.read_excel(export.list_files(table, "xlsx").as_one()).equals(table)


@pytest.mark.parametrize("form", ["trf", "dbf"])
def test_99_rounds_are_written_and_no_more(form):
    def record(rounds):
        rows = "".join(f"2025-03-01,Match,{at + 1},Ann,Bob,1-0\n" for at in range(rounds))
        return record_of(file("date,event,round,white,black,result\n" + rows))

    assert len(ratingbook.read(io.BytesIO(export.event_files(record(99), 0, form).as_one())).table) == 99
    assert "up to 99 rounds" in refusal(export.event_files, record(100), 0, form)
