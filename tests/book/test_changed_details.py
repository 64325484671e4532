"""Schools, grades and ids over time: old rosters, crosstables that differ, exports and restores."""

from datetime import date

import pytest
from books import enter_draw
from tiny import file

from ratingbook import Book, Refused
from ratingbook.web.backups import Backup

ROSTER = """Name,Rating,Grade,School,As of,Born,Expiry
Ann Lee,900,K,Oakwood,2023-09-01,2018-03-17,Spring
Bob Ray,800,3,Oakwood,2023-09-01,,Spring"""


@pytest.fixture
def book(tmp_path):
    book = Book.create(tmp_path / "schools.ratingbook", "elo")
    book.configure(issue_ids=100, school_year="08-15")
    book.import_results(roster=file(ROSTER, "roster.csv"))
    return book


def ann(book, as_of=None):
    return book.ratings(as_of, show="all").table.filter(player="Ann Lee").select("club", "expiry").row(0)


def test_an_undated_roster_brings_back_no_value_that_was_replaced(book):
    def send(school, expiry, **options):
        return book.import_results(roster=file(f"Name,Id,School,Expiry\nAnn Lee,100,{school},{expiry}"), **options)

    send("Elm", "Summer")
    send("Ash", "Autumn")
    for old in (("Oakwood", "Spring"), ("Elm", "Summer")):
        assert send(*old).changed_details["outcome"].to_list() == ["needs update"] * 2
        assert ann(book) == ("Ash", "Autumn")
    send("Elm", "Summer", answers={"details": "apply"})
    assert ann(book) == ("Elm", "Summer")
    send("Fir", "Winter")
    book.undo()
    send("Fir", "Winter")
    assert ann(book) == ("Fir", "Winter")


def test_a_changed_school_is_decided_apart_from_results_and_even_after_later_games(book):
    enter_draw(book, "2024-03-01", "Ann Lee,100,,Elm", update=True, answers={"details": "keep"})
    assert enter_draw(book, "2024-04-01", "Ann Lee,100,,").changed_details.is_empty()
    again = enter_draw(book, "2024-03-01", "Ann Lee,100,,Elm", update=True)
    assert (again.changed_details["outcome"].to_list(), ann(book)[0]) == (["has played since"], "Oakwood")
    enter_draw(book, "2024-03-01", "Ann Lee,100,,Elm", answers={"details": "apply"})
    assert [ann(book, day)[0] for day in ("2024-02-29", "2024-03-01")] == ["Oakwood", "Elm"]


def test_a_newcomer_gets_the_whole_name_of_a_school_that_is_cut_short_for_a_known_child(book):
    assert enter_draw(book, "2023-10-01", "Di Fox,,,Oakwoo", "Bob Ray,101,,Oakwoo").newcomers["club"][0] == "Oakwood"
    assert enter_draw(book, "2023-11-01", "Ed Orr,,,Oak", "Bob Ray,101,,Oakwood").newcomers["club"][0] == "Oak"


def test_the_live_list_has_the_ages_of_the_day_of_its_grades(book):
    enter_draw(book, "2023-10-01", "Ann Lee,100,,")
    today, live = date.today(), book.ratings(per="age")
    assert live.table["age"].to_list() == [today.year - 2018 - ((today.month, today.day) < (3, 17))]
    assert f"as of 2023-10-01, grades and ages as of {today}" in str(live)
    assert [len(book.ratings(day, under=6).table) for day in ("2023-10-01", None)] == [1, 0]


def test_a_restore_does_not_issue_an_id_again(book, tmp_path):
    copy = book.backup(tmp_path / "copy.ratingbook")
    assert book.enrol("Di Fox").newcomers["id"][0] == "102"
    with Backup.opened(copy) as backup:
        backup.restore(book.path, with_accounts=False)
    assert book.enrol("Ed Orr").newcomers["id"][0] == "103"


def test_a_merged_child_is_listed_under_their_own_id(book):
    book.merge("Ann Lee", "Bob Ray")
    assert book.ratings().table["id"].to_list() == ["101"]


def test_with_no_ids_a_grade_one_away_is_asked_about(book):
    for grade in (2, 4):
        with pytest.raises(Refused, match=f"'Bob Ray' is in grade {grade}"):
            enter_draw(book, "2023-10-01", f"Bob Ray,,{grade},Oakwood", "Di Fox,,,")
    assert enter_draw(book, "2024-10-01", "Bob Ray,,3,Oakwood", "Ann Lee,,K,").newcomers.is_empty()  # last year's list


def test_an_exported_roster_comes_back_with_nothing_new(book, tmp_path):
    book.edit("Ann Lee", club="Elm")
    book.export_book(tmp_path / "out")
    book.import_results(roster=tmp_path / "out/roster.csv")
    then = book.ratings("2023-10-01").table
    assert then.select("club", "grade").rows() == [("Oakwood", "K"), ("Oakwood", "3")]
