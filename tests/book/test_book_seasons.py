"""Things that happen to an officer in the course of a season."""

from tiny import GAMES, column, file, refusal

import ratingbook


def new_book(tmp_path, rules="elo"):
    return ratingbook.Book.create(tmp_path / "club.ratingbook", rules, start=1500)


def test_a_pairing_is_completed_by_a_result_a_year_later(tmp_path):
    book = new_book(tmp_path, "ccla")
    book.import_results(file(f"{GAMES}\n2024-01-07,Post,,Ann,Bob,*\n2024-01-07,Post,,Bob,Ann,*", "pairings.csv"))
    book.import_results(file(f"{GAMES}\n2025-01-07,Post,,Bob,Ann,1-0", "report.csv"))
    assert book.games().select("date", "white", "result").rows() == [
        ("2024-01-07", "Ann", "*"),
        ("2025-01-07", "Bob", "1-0"),
    ]


def test_dates_first_read_the_wrong_way_round_are_not_counted_twice(tmp_path):
    book, sheet = new_book(tmp_path), tmp_path / "sheet.csv"
    sheet.write_text(f"{GAMES}\n03/04/2025,League,1,Ann,Bob,1-0\n")
    book.import_results(sheet, month_first=True)
    sheet.write_text(sheet.read_text() + "13/04/2025,League,2,Cy,Di,1-0\n")
    assert "under another date" in refusal(book.import_results, sheet)
    book.import_results(sheet, overlap="same", update=True)
    assert column(book.ratings())["Ann"] == 1516
    assert book.games()["date"].to_list() == ["2025-04-03", "2025-04-13"]


def test_the_live_list_is_no_older_than_the_published_one(tmp_path):
    book = new_book(tmp_path, "ccla")
    roster = file("player,rating,joined\nAnn,2300,2020-12-01", "roster.csv")
    book.import_results(file(f"{GAMES}\n2025-11-07,Post,1,Ann,Bob,1-0"), roster=roster)
    assert column(book.ratings(), "title")["Ann"] is None
    book.publish("2025-12-31")
    assert column(book.ratings(), "title")["Ann"] == "M"


def test_initials_only_outlasts_an_import_that_is_undone_and_made_again(tmp_path):
    book, games = new_book(tmp_path), f"{GAMES}\n2025-01-07,Club,1,Zed Quixley,Bob,1-0"
    imported = book.import_results(file(games))
    book.edit("Zed Quixley", initials_only=True)
    book.undo(imported.id)
    book.import_results(file(games))
    assert [book.player(name).details["initials_only"] for name in ("Zed Quixley", "Bob")] == [True, False]
