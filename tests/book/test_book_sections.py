"""Sections: starting one, the results that complete it, withdrawals, and its open games."""

import json
import random
import shutil
from collections import Counter
from datetime import date, timedelta
from itertools import combinations

import pytest
from books import book_of, games, ratings, results
from tiny import file, refusal

import ratingbook
from ratingbook import Book
from ratingbook.model.berger import all_play_all, berger_table

# FIDE's General Regulations for Competitions, Annex 1.
PUBLISHED = {
    4: "1-4 2-3, 4-3 1-2, 2-4 3-1",
    6: "1-6 2-5 3-4, 6-4 5-3 1-2, 2-6 3-1 4-5, 6-5 1-4 2-3, 3-6 4-2 5-1",
    8: "1-8 2-7 3-6 4-5, 8-5 6-4 7-3 1-2, 2-8 3-1 4-7 5-6, 8-6 7-5 1-4 2-3, 3-8 4-2 5-1 6-7, 8-7 1-6 2-5 3-4, "
    "4-8 5-3 6-2 7-1",
    10: "1-10 2-9 3-8 4-7 5-6, 10-6 7-5 8-4 9-3 1-2, 2-10 3-1 4-9 5-8 6-7, 10-7 8-6 9-5 1-4 2-3, "
    "3-10 4-2 5-1 6-9 7-8, 10-8 9-7 1-6 2-5 3-4, 4-10 5-3 6-2 7-1 8-9, 10-9 1-8 2-7 3-6 4-5, 5-10 6-4 7-3 8-2 9-1",
}
ROSTER = "Ann,1500,50\nBob,1500,50\nCy,1599,50\nDi,1600,50"
TRIO, START = ["Ann", "Bob", "Cy"], "2025-01-15"


@pytest.mark.parametrize("size", PUBLISHED)
def test_the_tables_are_the_published_ones(size):
    table = [[tuple(map(int, board.split("-"))) for board in each.split()] for each in PUBLISHED[size].split(",")]
    assert berger_table(size) == table
    assert berger_table(size - 1) == [[board for board in each if size not in board] for each in table]


@pytest.mark.parametrize("cycles", [1, 2, 3, 4])
def test_everybody_meets_with_balanced_colours(cycles):
    for size in range(2, 21):
        rounds = all_play_all(size, cycles)
        met = Counter(board for each in rounds for board in each)
        for one, other in combinations(range(1, size + 1), 2):
            assert sorted([met[one, other], met[other, one]]) == [cycles // 2, (cycles + 1) // 2]
        for player in range(1, size + 1):
            colours = "".join("WB"[board.index(player)] for each in rounds for board in each if player in board)
            assert abs(colours.count("W") - colours.count("B")) <= 1
            assert "WWW" not in colours, (size, player)
            assert "BBB" not in colours, (size, player)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sections")
    book = book_of(folder, "ccla", ROSTER)
    book.backup(folder / "members")
    book.new_event("Postal", TRIO, date=START, section="A", due="2025-12-31", under=1600)
    book.backup(folder / "section")
    return folder


@pytest.fixture
def members(saved, tmp_path):
    return Book(shutil.copy(saved / "members", tmp_path / "members.ratingbook"))


@pytest.fixture
def book(saved, tmp_path):
    """Round 1 is Bob against Cy, round 2 Ann against Bob, and round 3 Cy against Ann."""
    return Book(shutil.copy(saved / "section", tmp_path / "section.ratingbook"))


def problem(call, *arguments, **options):
    with pytest.raises(ratingbook.Refused) as caught:
        call(*arguments, **options)
    (only,) = caught.value.problems
    return only


def events(book):
    return book.events().select("event", "played", "pending").rows()


def test_a_new_event_survives_a_rebuild_a_merge_and_undo(book, tmp_path):
    shown = book.events().select("event", "section", "start", "end", "pending").rows()
    assert shown == [("Postal", "A", date(2025, 1, 15), None, 3)]
    book.export_book(tmp_path / "export")
    assert Book.rebuild(tmp_path / "again.ratingbook", tmp_path / "export").open_games().equals(book.open_games())
    book.merge("Cy", "Di")
    book.add("Bob", "Di", "1-0", date="2025-03-01")
    assert results(book) == ["Bob 1-0 Di", "Ann * Bob", "Di * Ann"]
    for _ in range(3):
        book.undo()
    assert events(book) == []


def test_pairings_take_results_after_a_split_and_a_join(book):
    book.add("Bob", "Cy", "1-0", date="2025-03-01")
    book.split_event("Postal", "2025-04-01")
    book.add("Ann", "Bob", "1-0", date="2025-05-01")
    assert events(book) == [("Postal", 1, 0), ("Postal", 1, 1)]
    book.new_event("Late", ["Di", "Ann", "Bob"], date=START, points="3-1-0")
    book.join_events("#3", "#1", "#2")
    assert set(book.open_games()["due"]) == {date(2025, 12, 31)}
    assert json.loads(book.snapshot().events["options"][0]) == {"points": "3-1-0", "under": 1600, "due": "2025-12-31"}


@pytest.mark.parametrize(
    ("players", "options", "said"),
    [
        (["Cy", "Di"], {"under": 1600}, "'Di' is rated 1600 on the live list, and the event is for players under 1600"),
        (["Cy", "Di"], {"rating_class": "c"}, "'Di' is rated 1600 on the live list, and class C ends at 1599"),
        (TRIO, {"rating_class": "Z"}, "no class 'Z'"),
        (["Ann"], {}, "from 2 to 100 players"),
        (["Ann", "ann", "Bob"], {}, "'Ann' is entered twice"),
        (TRIO, {"cycles": 101}, "from 1 to 100 times"),
        ([f"P{n}" for n in range(100)], {"cycles": 3}, "14,850 games"),
        (TRIO, {"due": "2025-01-14"}, "due before"),
        (TRIO, {"points": "many"}, "'many'"),
        (TRIO, {"section": "a"}, "is under way, with 3 open games"),
    ],
)
def test_what_is_refused(book, players, options, said):
    version = book.version
    assert said in refusal(book.new_event, "Postal", players, date=START, **options)
    assert book.version == version


def test_the_limit_goes_by_the_last_list_and_by_the_live_one_for_those_not_on_it(members):
    members.publish("2024-12-31")
    members.add("Cy", "Di", "1-0", date="2025-01-02")  # Cy is now 1615, and Di 1584.
    members.enrol("Ed", rating=1700)
    assert refusal(members.new_event, "Low", ["Cy", "Di", "Ed"], date=START, under=1600).splitlines() == [
        "entrant 2: 'Di' is rated 1600 on the list of 2024-12-31, and the event is for players under 1600",
        "entrant 3: 'Ed' is rated 1700 on the live list, and the event is for players under 1600",
    ]
    assert "limit: Flo." in members.new_event("Low", ["Cy", "Flo"], date=START, under=1600).notes[-1]


@pytest.mark.parametrize("rules", ["ccla", "elo", "fide", "glicko2", "uscf-classic", "uschess"])
def test_a_section_reported_anyhow_is_rated_as_its_games_alone_would_be(tmp_path, rules):
    chance, book = random.Random(rules), book_of(tmp_path, rules, ROSTER)
    book.new_event("Postal", TRIO, date=START, cycles=2, section="A", time_control="G/120")
    played, reports = [], [[], []]
    pairings = book.open_games().select("round", "white", "black").rows()
    for (round_, white, black), days in zip(pairings, chance.sample(range(0, 500, 10), 6), strict=True):
        day, result = date(2025, 2, 1) + timedelta(days), chance.choice(["1-0", "0-1", "1/2-1/2"])
        played.append(f"{day},Postal,{round_},{white},{black},{result},G/120")
        given = f"{chance.choice(['', 'Postal', 'Postal A', 'A'])},{chance.choice(['', round_])}"
        chance.choice(reports).append(f"{day},{given},{white},{black},{result},")
    for number, rows in enumerate(filter(None, reports)):
        book.import_results(games("\n".join(rows), f"{number}.csv"))
    plain = book_of(tmp_path, rules, ROSTER, name="plain.ratingbook")
    plain.import_results(games("\n".join(played)), events="named")
    assert events(book) == [("Postal", 6, 0)]
    assert ratings(book) == ratings(plain)


PGN = '[Event "{}"]\n[Date "2026-06-01"]\n[Round "{}"]\n[White "Ann"]\n[Black "Bob"]\n[Result "1-0"]\n\n1. e4 e5 1-0'
GRID = "Player,Ann,Bob,Cy,Total\nAnn,x,1,,1\nBob,0,x,,0\nCy,,,x,0"


@pytest.mark.parametrize(
    ("text", "name", "options"),
    [
        (PGN.format("?", "?"), "game.pgn", {"date_is_end": True}),
        (PGN.format("Postal", "2"), "game.pgn", {"date_is_end": True}),
        (GRID, "grid.csv", {"date": "2026-06-01"}),
        (GRID, "grid.csv", {"date": "2026-06-01", "event": "#1"}),
    ],
)
def test_a_file_completes_a_pairing_once_and_leaves_the_section_open(book, text, name, options):
    book.import_results(file(text, name), **options)
    assert not book.import_results(file(text, name), **options).changes_book
    book.add("Cy", "Ann", "0-1", date="2026-12-01")
    assert results(book)[:3] == ["Bob * Cy", "Ann 1-0 Bob", "Cy 0-1 Ann"]
    assert book.events().select("event", "section", "end").rows() == [("Postal", "A", date(2026, 12, 1))]


def test_an_untitled_crosstable_of_other_players_is_another_event(book):
    grid = "Player,Ann,Bob,Di\nAnn,x,1,1\nBob,0,x,1\nDi,0,0,x"
    book.import_results(file(grid, "blitz.csv"), date="2025-03-01")
    assert events(book) == [("", 3, 0), ("Postal", 0, 3)]


def test_a_result_with_no_event_and_the_colours_turned_is_not_rated_twice(book):
    book.add("Bob", "Ann", "0-1", date="2025-03-01")
    for again in ({"date": "2025-09-01"}, {"date": "2025-03-02", "event": "Postal", "section": "A", "round": 7}):
        assert problem(book.add, "Ann", "Bob", "1-0", **again).code == "second-result"
    assert results(book) == ["Bob * Cy", "Bob 0-1 Ann", "Cy * Ann"]


def test_a_result_that_fits_two_events_is_asked_about(book):
    book.new_event("Cup", ["Bob", "Ann"], date=START)
    asked = problem(book.add, "Ann", "Bob", "1-0", date="2025-03-01")
    assert (asked.code, [each.alone for each in asked.choices]) == ("which-pairing", ["2", "4", "different"])
    book.add("Ann", "Bob", "1-0", date="2025-03-01", **asked.choices[1].answer)
    assert events(book) == [("Cup", 1, 0), ("Postal", 0, 3)]


@pytest.mark.parametrize(
    "rows",
    [
        "2025-03-01,Postal,1,Ann,Bob,1-0,",
        "2025-01-14,Postal A,,Ann,Bob,1-0,",
        "2025-03-01,Postal A 2025,,Ann,Bob,1-0,",
    ],
)
def test_another_round_an_early_date_or_a_longer_name_is_asked_about(book, rows):
    assert problem(book.import_results, games(rows)).code == "which-pairing"
    assert book.import_results(games(rows), overlap="different", dry_run=True).counts["added"] == 1
    book.import_results(games(rows), overlap="same")
    assert events(book) == [("Postal", 1, 2)]


def test_more_results_than_pairings_are_asked_about(book):
    rows = "2025-03-01,,,Ann,Bob,1-0,\n2025-04-01,,,Ann,Bob,0-1,"
    assert refusal(book.import_results, games(rows)).count("may be the result of game 2") == 2
    book.import_results(games(rows), answers={"pairing of row 2": "same"})
    assert results(book) == ["Bob * Cy", "Ann 0-1 Bob", "Cy * Ann", "Ann 1-0 Bob"]


def test_earlier_games_and_other_events_leave_the_pairings_open(book):
    book.add("Ann", "Di", "1-0", event="Blitz", date="2025-03-01")
    rows = "2024-06-01,,,Ann,Bob,1-0,,\n2023-06-01,Postal,2,Ann,Bob,1-0,,A\n2025-03-01,Blitz,,Ann,Bob,1-0,,"
    book.import_results(games(rows, header="date,event,round,white,black,result,time_control,section"))
    assert events(book) == [("Postal", 1, 0), ("", 1, 0), ("Blitz", 2, 0), ("Postal", 0, 3)]


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ("2025-01-15,,", [("Cup", "1-0")]),
        ("2025-03-01,,1", [("Cup", "1-0")]),
        ("2025-03-01,,", [("Cup", "*"), (None, "1-0")]),
    ],
)
def test_a_files_pairing_takes_a_result_with_no_event_only_by_its_round_or_date(result, expected):
    files = games("2025-01-15,Cup,1,Ann,Bob,*,", "draw.csv"), games(f"{result},Ann,Bob,1-0,")
    assert ratingbook.read(list(files)).table.select("event", "result").rows() == expected


def test_a_name_that_is_new_to_the_book_is_asked_about_once(book):
    row = "2025-03-01,Correspondence 2025,,Ann,Bob,1-0,"
    assert problem(book.import_results, games(row)).code == "which-pairing"
    assert book.import_results(games(row), overlap="same", dry_run=True).counts["results"] == 1
    book.import_results(games(row), overlap="different")
    notes = book.import_results(games("2025-04-01,Correspondence 2025,,Ann,Cy,1-0,")).notes
    assert "The players of game 5 also have game 3" in " ".join(notes)


def test_a_club_night_does_not_fill_a_pairing_unasked(tmp_path):
    book = book_of(tmp_path, "elo", ROSTER)
    book.new_event("Championship", TRIO, date=START)
    night = "".join(f"2025-03-01,{{0}},,{pair},1-0,\n" for pair in ("Ann,Bob", "Cy,Di", "Di,Ann"))
    assert problem(book.import_results, games(night.format(""))).code == "which-pairing"
    assert book.import_results(games(night.format("Blitz")), dry_run=True).counts["added"] == 3
    book.import_results(games("2025-03-01,,,Cy,Di,1-0,\n2025-03-08,,,Ann,Bob,1-0,"))
    assert ("Championship", 1, 2) in events(book)


@pytest.mark.parametrize("event", [None, "Duel"])
def test_the_opponents_report_is_not_taken_for_a_later_game_of_a_match(members, event):
    members.new_event("Duel", ["Ann", "Bob"], date=START, cycles=4)
    members.add("Ann", "Bob", "1-0", date="2025-03-01", event=event)
    assert "--overlap same" in refusal(members.add, "Ann", "Bob", "1-0", date="2025-03-03", event=event)
    members.add("Ann", "Bob", "1-0", date="2025-03-03", event=event, overlap="different")
    assert results(members) == ["Ann 1-0 Bob", "Bob * Ann"] * 2


def test_a_match_is_held_to_the_rules_for_matches(tmp_path):
    book = book_of(tmp_path, "uscf-classic", "Ann,1500,50\nBob,1900,50\nCy,1901,50")
    assert "at most 400 points apart" in refusal(book.new_event, "Duel", ["Ann", "Cy"], date=START, cycles=2)
    assert "cannot be read" in refusal(book.new_event, "Duel", ["Ann", "Bob"], date=START, time_control="slow")
    book.new_event("Duel", ["Ann", "Bob"], date=START, cycles=2)
    book.withdraw("Duel", "Bob", "loss", date="2025-02-01")
    assert ratings(book) == {"Ann": 1550, "Bob": 1850, "Cy": 1901}  # a match moves a rating by 50 at most


@pytest.mark.parametrize(
    ("way", "left", "bob"),
    [
        ("loss", ["Bob 1-0 Cy", "Ann 0-1 Bob", "Cy 1-0 Ann"], 1535),  # 20 from 99 below, then 15 from 20 above
        ("forfeit", ["Bob 1-0 Cy", "Ann -/+ Bob", "Cy +/- Ann"], 1520),
        ("void", ["Bob 1-0 Cy"], 1520),
    ],
)
def test_a_withdrawal_settles_the_open_games_and_a_late_result_is_asked_about(book, way, left, bob):
    book.add("Bob", "Cy", "1-0", date="2025-03-01")
    book.withdraw("Postal", "Ann", way, date="2025-04-01")
    assert (results(book), ratings(book)["Bob"]) == (left, bob)
    assert problem(book.withdraw, "Postal", "Ann", way).code == "no-open-game"
    for event in ("#1", None):
        assert "after a withdrawal" in refusal(book.add, "Ann", "Bob", "draw", date="2025-09-01", event=event)
    late = "2025-09-01,,,Ann,Bob,draw,"
    book.import_results(games(late), overlap="same")
    assert not book.import_results(games(late)).changes_book
    assert results(book) == left
    book.undo()
    book.import_results(games(late), update=True)
    game = book.games(event="Postal").filter(id=2).select("date", "result", "termination")
    assert game.rows() == [("2025-09-01", "1/2-1/2", None)]


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(("bobs_day", "theirs"), [("2025-04-01", "Ann -/- Bob"), ("2025-05-01", "Ann 0-1 Bob")])
def test_the_game_of_two_who_withdraw_goes_by_their_dates(book, step, bobs_day, theirs):
    for player, way, day in [("Ann", "loss", "2025-04-01"), ("Bob", "forfeit", bobs_day)][::step]:
        book.withdraw("Postal", player, way, date=day)
    assert results(book) == ["Bob -/+ Cy", theirs, "Cy 1-0 Ann"]


@pytest.mark.parametrize("way", ["loss", "void"])
def test_a_withdrawal_outlasts_the_sheet_that_the_pairings_came_from(members, way):
    sheet = ",Cup,1,Ann,Bob,*,\n,Cup,1,Cy,BYE,*,\n,Cup,2,Bob,Cy,*,"
    members.import_results(games(sheet))
    members.withdraw("Cup", "Ann", way, date="2025-04-01")
    assert not members.import_results(games(sheet)).changes_book
    filled_in = sheet.replace(",Cup,1,Ann,Bob,*", "2025-03-01,Cup,1,Ann,Bob,1-0")
    assert "after a withdrawal" in refusal(members.import_results, games(filled_in))
    members.undo()
    assert members.open_games().select("white", "due").rows() == [("Ann", None), ("Bob", None)]


def test_rated_losses_are_still_rated_from_an_export(book, tmp_path):
    book.withdraw("Postal", "Ann", "loss", date="2025-04-01")
    book.export_book(tmp_path / "out")
    again = ratingbook.rate(tmp_path / "out/games.csv", "ccla", roster=tmp_path / "out/roster.csv")
    assert dict(again.table.select("player", "rating").rows()) == ratings(book)


def test_open_games_are_overdue_from_the_day_after_they_are_due(book):
    book.new_event("Cup", ["Di", "Ann"], date=START, due="2025-06-30")
    columns = ("id", "event", "round", "white", "black", "days_overdue")
    assert book.open_games("Ann", on="2025-12-31").select(columns).rows() == [
        (4, "Cup", "1", "Di", "Ann", 184),
        (2, "Postal", "2", "Ann", "Bob", 0),
        (3, "Postal", "3", "Cy", "Ann", 0),
    ]
    assert book.open_games(overdue=True, on="2025-06-30").is_empty()
    assert book.open_games(event="Postal", overdue=True, on="2026-01-01")["days_overdue"].to_list() == [1, 1, 1]
    book.set_event_due("Postal", "2026-03-31")
    book.set_event_due("Cup", None)
    assert book.open_games(on="2026-04-02")["days_overdue"].to_list() == [2, 2, 2, None]


def test_a_withdrawal_goes_with_its_games_when_the_event_is_split(book):
    book.add("Ann", "Bob", "1-0", date="2025-03-01")
    book.withdraw(1, "Cy", "loss", date="2025-09-01")
    later = book.split_event(1, "2025-06-01").counts["event_id"]
    assert [list(book.standings(each).sections[0].withdrawn) for each in (1, later)] == [[], ["Cy"]]
