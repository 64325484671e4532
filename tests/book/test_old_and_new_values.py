"""A preview and the log name what a change replaces as well as what it writes."""

import pytest
from sites import make_book, ratings

from ratingbook import Refused

CLUB = "Ann,1500,30,North\nBob,1600,30,\n2025-01-10,Open,1,Ann,Bob,1-0"


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return make_book(tmp_path_factory.mktemp("values"), "uscf-classic", CLUB, "player,rating,games,club")


@pytest.mark.parametrize(
    ("method", "arguments", "options", "summary"),
    [
        ("edit", ["Ann"], {"club": "South", "grade": ""}, "edit Ann: club North → South"),
        ("edit", ["Ann"], {"club": "", "name": "Anne"}, "edit Ann: name Ann → Anne; club North → (blank)"),
        ("edit", ["Ann"], {"initials_only": True}, "edit Ann: initials only no → yes"),
        ("edit", ["Ann"], {"rating": 1550}, "rating 1500 → 1550"),
        ("configure", [], {"start": 1200, "name": "N"}, "settings: name Test Club → N; starting rating (blank) → 1200"),
        (
            "correct_event",
            [1],
            {"event": "Cup", "date": "2025-01-11"},
            "date 2025-01-10 → 2025-01-11; event Open → Cup",
        ),
        ("correct_event", [1], {"time_control": "G/90"}, "time control (blank) → G/90"),
        ("correct", [1], {"event_end": "2025-01-12"}, "event end (blank) → 2025-01-12"),
    ],
)
def test_the_summary_has_both_values(book, method, arguments, options, summary):
    assert getattr(book, method)(*arguments, **options, dry_run=True).summary.endswith(summary)


def test_a_rulebooks_setting_is_told_by_its_label_with_the_default_that_it_replaces(tmp_path):
    book = make_book(tmp_path, "elo", "Ann,1500,30")
    label = next(each.label for each in book.rulebook.known_settings if each.name == "k")
    assert book.configure(settings={"k": 10}).summary == f"settings: {label} 32 → 10"


def test_a_prize_is_told_with_its_event_and_amount(book):
    prize = {"event": "Open", "date": "2025-01-10", "reason": "Won", "dry_run": True}
    told = "adjust Ann: prize of $1,010 under 1900 in Open on 2025-01-10"
    assert {book.adjust("Ann", "prize", 1900, amount=each, **prize).summary for each in ("$1,010", 1010)} == {told}
    with pytest.raises(Refused, match="not a sum of dollars"):
        book.adjust("Ann", "prize", 1900, amount="lots", **prize)


def test_a_preview_of_publishing_has_the_list(book):
    preview = book.publish("2025-01-31", dry_run=True)
    assert preview.listed["player"].to_list() == ["Bob", "Ann"] and "Bob" in str(preview)


def test_a_newcomers_first_rating_comes_with_the_game_and_is_undone_with_it(tmp_path):
    book = make_book(tmp_path, "ccla", "Ann,1500,30")
    added = book.add("Ann", "Newt", "1-0", date="2025-01-10", first_ratings={"Newt": 1500, "Ann": 900})
    assert ratings(book) == {"Ann": 1516, "Newt": 1484} and added.summary.endswith("; Newt starts at 1500")
    book.undo()
    assert ratings(book) == {"Ann": 1500}
