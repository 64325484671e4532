"""Rating a book's record by another rulebook, and editing a player's start."""

from datetime import date, timedelta

import pytest
from books import moves
from clubs import assert_agree, codes, report

from ratingbook import Misused

ROSTER = "player,rating,games; Ann,1500,40; Bob,1500,40"
GAME = report("2025-03-01,Open,1,Ann,Bob,1-0")


def test_other_rules_are_previewed_made_and_undone(club_with):
    club = club_with(GAME, roster=ROSTER, settings={"k": 10})
    version, book = club.book.version, club.book
    # Between equals, the classic rules' K of 32 gives the winner 16.
    assert moves(book.configure(rules="uscf-classic", dry_run=True)) == {"Ann": (1505, 1516), "Bob": (1495, 1484)}
    assert (book.version, book.rulebook.name) == (version, "elo")
    book.configure(rules="uscf-classic")
    assert club.ratings() == {"Ann": 1516, "Bob": 1484}
    book.undo()
    assert (book.rulebook.name, club.ratings()) == ("elo", {"Ann": 1505, "Bob": 1495})


@pytest.mark.parametrize(
    ("was", "now"), [("elo", "uschess"), ("uschess", "elo"), ("uschess", "fide"), ("fide", "ccla"), ("ccla", "glicko2")]
)
def test_a_book_under_new_rules_equals_rate_under_them(club_with, was, now):
    rows = "2025-03-01,Open,1,Ann,Bob,1-0,G/120; 2025-03-08,Open,2,Bob,Ann,1/2-1/2,G/120"
    club = club_with(
        report(rows, more="time_control"), rules=was, roster="player,rating,games; Ann,1700.4,40; Bob,1800,40"
    )
    club.book.configure(rules=now)
    club.rules = now
    assert_agree(club.book, club.rate())


def test_a_published_list_keeps_its_rules(club_with):
    club = club_with(GAME, roster=ROSTER, settings={"k": 10})
    club.book.publish("2025-03-31")
    issued = str(club.book.ratings(published="2025-03-31"))
    club.book.configure(rules="uscf-classic")
    assert str(club.book.ratings(published="2025-03-31")) == issued
    assert "k=10" in issued
    assert club.book.explain("Ann", since="2025-03-31").table["change"].sum() == 1516 - 1505


def test_a_starting_rating_is_stored_unrounded(club_with):
    club = club_with(rules="ccla", roster="player,rating,games; Ann,1500.4,40")
    assert club.ratings("exact") == {"Ann": 1500}
    club.book.configure(rules="elo")
    assert club.ratings("exact") == {"Ann": 1500.4}


def test_rules_that_cannot_rate_the_record_are_refused(club_with):
    book = club_with(report("2025-03-01,Open,1,Ann,Bob,1-0,slowish", more="time_control"), roster=ROSTER).book
    assert codes(book.configure, rules="uschess") == ["bad-time-control"]
    with pytest.raises(Misused):
        book.configure(rules="no-such-rules")
    assert book.rulebook.name == "elo"


def test_a_new_starting_rating_keeps_the_count_of_games(club_with):
    club = club_with(rules="uschess", roster="player,rating,games; Ann,1395,12")
    club.book.edit("Ann", rating=1400)
    assert club.book.ratings().table.select("rating", "games", "status").row(0) == (1400, 12, "provisional")


def test_the_later_of_two_titles_is_shown(club_with):
    club = club_with(roster=ROSTER)
    club.book.adjust("Ann", "title", "CM", date="2025-01-01", reason="awarded")
    club.book.edit("Ann", title="FM")
    assert club.ratings("title")["Ann"] == "FM"
    club.book.adjust("Ann", "title", "IM", reason="awarded")
    assert club.ratings("title")["Ann"] == "IM"


def test_an_adjustment_dated_ahead_does_not_move_a_books_list(club_with):
    club = club_with(GAME, roster=ROSTER)
    club.book.adjust("Ann", "delta", 100, date=date.today() + timedelta(150), reason="ruling")
    assert (club.ratings()["Ann"], club.book.ratings().as_of) == (1516, date(2025, 3, 1))


def test_rules_that_rate_by_event_name_what_may_be_club_nights(club_with):
    rows = ("03-01,Club,", "03-08,Club,", "04-01,Open,1", "04-08,Open,2", "05-01,Weekend,", "05-02,Weekend,")
    book = club_with(report("; ".join(f"2025-{row},Ann,Bob,1-0" for row in rows)), roster=ROSTER).book
    (note,) = [each for each in book.configure(rules="uscf-classic").notes if "club nights" in each]
    assert [name in note for name in ("'Club' (#1)", "Open", "Weekend")] == [True, False, False]
