"""What we write, other libraries read as the book has it."""

import pytest
from tiny import file

import ratingbook

ROSTER = """player,rating,id,fide_id,uscf_id,title
    Zoë Müller,2300,7,1111111,11111111,fm
    Đorđe Đukić,2200,8,2222222,22222222,NM
    Cy Cedar,2100,9,,33333333,
    Иван Петров,2000,10,4444444,44444444,
    Ed Fir,1900,11,5555555,55555555,"""
GAMES = """date,event,round,white,black,result,time_control,termination
    2025-03-01,Spring,1,Zoë Müller,Đorđe Đukić,1-0,{control},
    2025-03-01,Spring,1,Cy Cedar,Иван Петров,1/2-1/2,{control},
    2025-03-01,Spring,1,Ed Fir,BYE,1-0,{control},pairing bye
    2025-03-02,Spring,2,Ed Fir,Zoë Müller,-/+,{control},
    2025-03-02,Spring,2,Đorđe Đukić,BYE,1/2-1/2,{control},
    2025-03-02,Spring,2,BYE,Cy Cedar,0-1,{control},forfeit"""
# Each player's name, title, rating, FIDE id, points, rank, and opponent, colour and result in each round.
STANDINGS = [
    ("Zoë Müller", "FM", 2300, 1111111, 2.0, 1, [(2, "w", "1"), (5, "b", "+")]),
    ("Đorđe Đukić", "", 2200, 2222222, 0.5, 4, [(1, "b", "0"), (0, "-", "H")]),
    ("Cy Cedar", "", 2100, None, 1.5, 2, [(4, "w", "="), (0, "-", "F")]),
    ("Иван Петров", "", 2000, 4444444, 0.5, 5, [(3, "b", "="), (0, "-", "Z")]),
    ("Ed Fir", "", 1900, 5555555, 1.0, 3, [(0, "-", "U"), (1, "w", "-")]),
]


def book_of(folder, rules="fide", more="", control="90+30", roster=ROSTER):
    book = ratingbook.Book.create(folder / f"{rules}.ratingbook", rules)
    book.import_results(file(GAMES.format(control=control) + more), roster=file(roster, "roster.csv"))
    return book


def by_trf(path):
    with path.open(encoding="utf-8") as text:
        event = pytest.importorskip("trf").load(text)
    return event.numrounds, [
        (p.name, p.title, p.rating, p.id, p.points, p.rank, [(g.startrank, g.color, g.result) for g in p.games])
        for p in event.players
    ]


def by_py4swiss(path):
    event = pytest.importorskip("py4swiss.trf").TrfParser.parse(path, strict=True)
    return event.x_section.number_of_rounds, [
        (
            *(p.name, p.title.value.upper() if p.title else "", p.fide_rating, p.fide_number),
            *(p.points_times_ten / 10, p.rank, [(g.id, g.color.value, g.result.value) for g in p.results]),
        )
        for p in event.player_sections
    ]


def by_dbfread(folder, letter, *fields):
    table = pytest.importorskip("dbfread").DBF(folder / f"T{letter}EXPORT.DBF")
    return [tuple(record[f"{letter}_{field}"] for field in fields) for record in table]


@pytest.mark.parametrize("reader", [by_trf, by_py4swiss])
def test_a_trf_with_games_to_come(tmp_path, reader):
    pending = "\n2025-03-03,Spring,3,Zoë Müller,Cy Cedar,*,90+30,"
    done = book_of(tmp_path, more=pending).export_event("Spring", tmp_path / "spring.trf")
    assert reader(tmp_path / "spring.trf") == (3, STANDINGS)
    assert "1 pending game" in done.notes[0]
    assert "FIDE ids of 1 player: Cy Cedar" in done.notes[1]


def test_a_game_that_is_pending_in_a_round_with_results(tmp_path):
    more = "\n2025-03-03,Spring,3,Zoë Müller,Cy Cedar,*,90+30,\n2025-03-03,Spring,3,Ed Fir,Đorđe Đukić,0-1,90+30,"
    book_of(tmp_path, more=more, roster=ROSTER.replace("fm", "WGM")).export_event(
        "Spring", tmp_path / "spring.trf", details={"rounds": "5"}
    )
    rounds, players = by_py4swiss(tmp_path / "spring.trf")
    assert rounds == 5
    assert [each[-1][2] for each in players] == [(0, "-", "Z"), (5, "b", "1"), *[(0, "-", "Z")] * 2, (2, "w", "0")]
    assert players[0][1] == "WGM"


def test_a_real_trf_comes_back_with_its_points_and_pairing_byes(shared, tmp_path):
    sample = shared / "samples/trf/lichess-swiss.trf"
    book = ratingbook.Book.create(tmp_path / "club.ratingbook", "elo")
    book.import_results(sample)
    book.export_event("#1", tmp_path / "again.trf")
    lines = [line for line in sample.read_text(encoding="utf-8").splitlines() if line.startswith("001")]
    printed = {line[14:47].strip(): (float(line[80:84]), line[89:].count("U")) for line in lines}
    assert sum(byes for _, byes in printed.values())
    for reader in (by_trf, by_py4swiss):
        _, players = reader(tmp_path / "again.trf")
        assert {each[0]: (each[4], each[-1].count((0, "-", "U"))) for each in players} == printed


def test_another_name_for_a_bye_is_no_change(tmp_path):
    book = book_of(tmp_path)
    again = GAMES.format(control="90+30").replace("pairing bye", "full-point bye")
    assert book.import_results(file(again)).differences.is_empty()


@pytest.mark.parametrize(("control", "system"), [("G/90+30", "R"), ("G/45;d5", "D"), ("G/15;d3", "Q"), ("G/5", "Q")])
def test_the_dbf_files(tmp_path, control, system):
    book, out = book_of(tmp_path, "uschess", control=control), tmp_path / "report"
    done = book.export_event("Spring", out, details={"city": "Ashby", "director": "99999999"})
    assert by_dbfread(out, "H", "NAME", "COUNTRY", "CITY", "CTD_ID") == [("Spring", "USA", "Ashby", "99999999")]
    assert by_dbfread(out, "S", "SEC_NAME", "R_SYSTEM", "TOT_RNDS") == [("Section 1", system, "2")]
    assert pytest.importorskip("dbfread").DBF(out / "THEXPORT.DBF").fields[-1].length == 255
    assert "blank: affiliate, state, zip." in done.notes[0]
    if system == "R":
        assert by_dbfread(out, "D", "NAME", "MEM_ID", "RATING", "RND01", "RND02") == [
            ("Zoë Müller", "11111111", "2300", "W2W", "X0"),
            ("Dorde Dukic", "22222222", "2200", "L1B", "H0"),
            ("Cy Cedar", "33333333", "2100", "D4W", "X0"),
            ("Ivan Petrov", "44444444", "2000", "D3B", "U0"),
            ("Ed Fir", "55555555", "1900", "B0", "F0"),
        ]


def test_the_pairing_list_has_fide_ids_and_keeps_its_columns_in_bytes(tmp_path):
    book_of(tmp_path).export_list(tmp_path / "list.txt", as_of="2025-02-28")
    _, *lines = (tmp_path / "list.txt").read_bytes().splitlines()
    assert [(int(line[:15]), line[15:76].decode("cp1252").strip(), int(line[113:119])) for line in lines] == [
        (9, "Cy Cedar", 2100),
        (5555555, "Ed Fir", 1900),
        (1111111, "Zoë Müller", 2300),
        (2222222, "Dorde Dukic", 2200),
        (4444444, "Ivan Petrov", 2000),
    ]


def test_csv_files_with_accents_are_marked_for_excel(tmp_path):
    book = book_of(tmp_path, "elo")
    book.export_event("Spring", tmp_path / "games.csv")
    book.export_book(tmp_path / "all")
    for path in (tmp_path / "games.csv", tmp_path / "all/games.csv"):
        assert path.read_bytes().startswith(b"\xef\xbb\xbf")
        assert "Zoë Müller" in ratingbook.read(path).table["white"]
