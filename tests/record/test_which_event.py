"""Which event a game belongs to, and that an event keeps its id."""

import pytest
from clubs import Club, codes, opened, outcomes, report

from ratingbook import Refused

POSTAL = {"rules": "ccla", "start": 1500}
BY_EVENT = {"rules": "uscf-classic", "roster": "player,rating,games; Ann,1700,40; Bob,1900,40; Cy,1800,40; Di,1600,40"}


def sent(club_with, rows, together, more="", **settings):
    """A club that has had the rows in one file, or in a file each."""
    return club_with(*(report(each, more=more) for each in ([rows] if together else rows.split("; "))), **settings)


together = pytest.mark.parametrize("together", [True, False])


@together
@pytest.mark.parametrize("kind", ["match", "Individual match"])
def test_a_weekly_match_is_one_event_and_is_capped(club_with, together, kind):
    rows = "; ".join(f"1995-01-{day:02},Lee v Day,,Ann,Bob,1-0,{kind}" for day in (3, 10, 17, 24))
    club = sent(club_with, rows, together, "kind", **BY_EVENT)
    assert club.event_ids() == [1] * 4
    assert (club.ratings()["Ann"], club.ratings()["Bob"]) == (1750, 1850)


def test_a_kind_that_is_not_understood_is_a_problem(club_with):
    (problem,), _ = club_with().asks(report("1995-01-03,Lee v Day,,Ann,Bob,1-0,duel", more="kind"))
    assert (problem.place.line, "write tournament or match" in problem.message) == (2, True)


@together
@pytest.mark.parametrize(
    ("rows", "settings", "events"),
    [
        ("05-01,S1,,Ann,Bob; 07-01,S1,,Ann,Cy; 12-01,S1,,Bob,Cy", POSTAL, [1, 1, 1]),
        ("05-01,S1,1,Ann,Bob; 12-01,S1,2,Ann,Cy; 12-20,S1,1,Ann,Di", POSTAL, [1, 1, 2]),
        ("05-01,S1,,Ann,Bob; 07-01,S1,,Ann,Cy; 12-01,S1,,Bob,Cy", {}, [1, 1, 2]),
        ("01-01,Cup,1,Ann,Bob; 01-08,Cup,2,Ann,Cy; 01-15,Cup,1,Di,Ann; 01-22,Cup,2,Di,Cy", {}, [1, 1, 2, 2]),
        ("01-01,Cup,1,Ann,Bob; 01-08,Cup,2,Ann,Cy; 01-15,Cup,1,Di,Ed", {}, [1, 1, 1]),
        ("01-01,Cup,1,Ann,Bob; 04-30,Cup,2,Ann,Cy; 08-28,Cup,3,Ann,Di", {}, [1, 1, 2]),
        ("01-01,Cup,,Ann,Bob; 01-02,Cup,,Ann,Cy; 01-03,Cup,,Ann,Di", BY_EVENT, [1, 1, 1]),
        ("01-01,,,Ann,Bob; 01-01,,,Cy,Di; 01-02,,,Ann,Cy", BY_EVENT, [1, 1, 2]),
        ("01-01,Cup,1,Ann,Bob; 01-15,Cup,3,Ann,Di; 01-08,Cup,2,Ann,Cy", BY_EVENT, [1, 1, 1]),
    ],
)
def test_where_one_event_ends_and_another_begins(club_with, rows, together, settings, events):
    rows = "; ".join(f"1995-{row},1-0" for row in rows.split("; "))
    assert sent(club_with, rows, together, **settings).event_ids() == events


@together
def test_an_open_pairing_holds_an_event_over_a_long_pause(club_with, together):
    rows = "2025-01-01,Cup,1,Ann,Bob,1-0; 2025-01-01,Cup,1,Cy,Di,*; 2025-09-01,Cup,2,Ann,Ed,1-0"
    assert sent(club_with, rows, together).event_ids() == [1, 1, 1]


@together
def test_a_stated_end_and_a_section_fix_an_event(club_with, together):
    rows = (
        "2025-01-01,Cup,1,Ann,Bob,1-0,A,2025-09-09; 2025-08-01,Cup,1,Ann,Cy,1-0,A,2025-09-09; "
        "2025-08-01,Cup,1,Di,Ed,1-0,B,2025-09-09; 2025-09-10,Cup,2,Ann,Di,1-0,A,2025-09-10"
    )
    assert sent(club_with, rows, together, "section,event_end").event_ids() == [1, 1, 2, 3]


NIGHTS = [f"1995-{row},1-0" for row in ("01-02,Club,,Ann,Bob", "01-05,Club,,Ann,Cy", "01-12,Club,,Ann,Di")]
FEBRUARY = "1995-02-02,Club,,Bob,Cy,1-0"


@pytest.mark.parametrize("known", [0, 1])
def test_a_name_with_no_rounds_on_separate_days_is_asked_about(club_with, known):
    first, rest = list(map(report, NIGHTS[:known])), report("; ".join([*NIGHTS[known:], FEBRUARY]))
    found = outcomes(lambda: club_with(*first, **BY_EVENT), rest, "one-event-or-several", Club.event_ids)
    assert found == [[1, 1, 1, 1], [1, 2, 3, 4], [1, 1, 2, 3], [1, 1, 1, 2]]


@pytest.mark.parametrize(("rule", "event"), [("named", 1), ("day", 4), ("week", 3), ("month", 2)])
def test_a_book_keeps_the_answer_for_that_name(club_with, rule, event):
    club = club_with(**BY_EVENT)
    club.send(report("; ".join(NIGHTS)), events=rule)
    club.send(report(FEBRUARY))
    assert club.event_ids()[-1] == event
    other = report("1995-03-01,Ladder,,Ann,Bob,0-1; 1995-03-09,Ladder,,Cy,Di,0-1")
    assert codes(club.book.import_results, opened([other])) == ["one-event-or-several"]


def test_an_answer_about_club_nights_does_not_cut_up_a_tournament(club_with):
    cup = "1995-02-01,Cup,1,Ann,Bob,0-1; 1995-02-08,Cup,2,Ann,Cy,0-1"
    found = outcomes(
        lambda: club_with(**BY_EVENT), report("; ".join([cup, *NIGHTS])), "one-event-or-several", Club.event_ids
    )
    assert found == [[1, 1, 2, 2, 2], [1, 1, 2, 3, 4], [1, 1, 2, 2, 3], [1, 1, 2, 2, 2]]


def test_the_officer_names_rows_that_have_no_event(club_with):
    club = club_with()
    club.send(report("2025-01-01,,1,Ann,Bob,1-0; 2025-01-08,,2,Ann,Cy,1-0; 2025-01-08,Cup,1,Di,Ed,1-0"), event="Open")
    assert club.book.games().select("event", "event_id").rows() == [("Open", 1), ("Open", 1), ("Cup", 2)]


def crosstable(first, second, name="K-3.csv"):
    return report(f"1,{first},W2,1; 2,{second},L1,0", name, header="No,Name,Rd 1,Total")


def test_untitled_crosstables_with_one_file_name_are_two_events(club_with):
    club = club_with()
    for players in (("Ann Lee", "Bob Day"), ("Cy Fox", "Di Orr")):
        club.send(crosstable(*players), date="2025-03-01")
    assert club.event_ids() == [1, 2]
    later = club.book.import_results(opened([crosstable("Ed Ray", "Flo Kim")]), date="2025-03-08", update=True)
    assert (later.differences.is_empty(), club.event_ids()) == (True, [1, 2, 3])


def test_the_officer_names_an_untitled_crosstable(club_with):
    club = club_with()
    club.send(crosstable("Ann Lee", "Bob Day"), date="2025-03-01", event="Spring Open")
    assert club.book.events()["event"].to_list() == ["Spring Open"]


TWO_CUPS = "; ".join(
    f"2025-{row},1-0"
    for row in ("01-01,Cup,1,Ann,Bob", "01-08,Cup,2,Ann,Cy", "02-01,Cup,1,Bob,Ann", "02-08,Cup,2,Cy,Ann")
)


@pytest.mark.parametrize(("row", "event"), [("01-01,Cup,1", 1), ("01-15,Cup,3", 1), ("02-08,Cup,2", 2)])
def test_a_late_report_joins_the_event_that_it_fits(club_with, row, event):
    assert club_with(report(TWO_CUPS), report(f"2025-{row},Di,Ed,1-0")).event_ids() == [1, 1, 2, 2, event]


def test_a_late_report_that_fits_two_events_is_asked_about(club_with):
    late = report("2025-01-20,Cup,,Di,Ed,1-0")
    found = outcomes(lambda: club_with(report(TWO_CUPS)), late, "several-events", lambda club: club.event_ids()[-1])
    assert found == [1, 2]


def test_a_second_opponent_in_a_round_of_a_crosstable_is_asked_about(club_with):
    club = club_with()
    club.send(crosstable("Ann Lee", "Bob Day"), date="2025-03-01", event="Open")
    late = report("2025-03-01,Open,1,Ann Lee,Robin Knight,1-0")
    assert club.codes(late) == ["two-opponents"]
    assert club.book.import_results(opened([late]), overlap="different", dry_run=True).counts["added"] == 1
    club.send(late, same={"Robin Knight": "Bob Day"})
    assert len(club.book.games()) == 1


POSTAL_ROUNDS = "2025-01-01,S1,1,Ann,Bob,1-0; 2025-04-01,S1,2,Ann,Cy,1-0; 2025-07-01,S1,3,Bob,Cy,1-0"


@pytest.mark.parametrize("settings", [{}, POSTAL])
@pytest.mark.parametrize(
    ("change", "events"),
    [
        (lambda book: book.void(2), [1, 1, 2]),
        (lambda book: book.void(1), [1, 1, 2]),
        (lambda book: book.void(event="S1"), [2]),
        (lambda book: book.correct(2, date="2025-01-02"), [1, 1, 1, 2]),
        (lambda book: book.correct(3, date="2026-07-01"), [1, 1, 1, 2]),
        (lambda book: book.correct(3, round="1"), [1, 1, 1, 2]),
        (lambda book: book.correct(1, result="+/-"), [1, 1, 1, 2]),
        (lambda book: book.correct_event("S1", event="S2"), [1, 1, 1, 2]),
    ],
)
def test_voiding_or_correcting_never_splits_joins_or_renumbers_events(club_with, settings, change, events):
    club = club_with(report(f"{POSTAL_ROUNDS}; 2025-08-01,S2,1,Di,Ed,1-0"), **settings)
    change(club.book)
    assert club.event_ids() == events
    club.book.add("Di", "Ann", "1-0", event="S3", date="2025-09-01")
    assert club.event_ids() == [*events, 3]


def test_an_event_is_split_and_the_split_undone(club_with):
    rows = "1995-01-01,Cup,1,Ann,Bob,1-0; 1995-01-08,Cup,2,Ann,Cy,1-0; 1995-01-15,Cup,3,Ann,Di,1-0"
    whole, apart = report(rows), report(rows.replace("Cup,2", "Plate,2").replace("Cup,3", "Plate,3"))
    club = club_with(whole, **BY_EVENT)
    before = club.ratings("exact")
    assert club.book.split_event("Cup", "1995-01-08").counts["event_id"] == 2
    assert club.event_ids() == [1, 2, 2]
    assert club.ratings("exact") == club_with(apart, **BY_EVENT).ratings("exact") != before
    assert not club.book.import_results(opened([whole]), update=True).changes_book
    club.book.undo()
    assert (club.event_ids(), club.ratings("exact")) == ([1, 1, 1], before)


def test_two_events_are_joined_and_the_join_undone(club_with):
    rows = "1995-01-01,Cup,1,Ann,Bob,1-0; 1995-01-08,Club Cup,2,Ann,Cy,1-0"
    apart, whole = report(rows, "sheet.csv"), report(rows.replace("Club Cup", "Cup"))
    club = club_with(apart, **BY_EVENT)
    before, joined = club.ratings("exact"), club.book.join_events("Cup", "Club Cup")
    assert club.event_ids() == [1, 1]
    assert club.ratings("exact") == club_with(whole, **BY_EVENT).ratings("exact") != before
    club.book.import_results(opened([report(f"{rows}; 1995-01-15,Club Cup,3,Ann,Di,1-0", "sheet.csv")]))
    assert club.event_ids() == [1, 1, 1]
    club.book.undo()
    club.book.undo(joined.id)
    assert (club.event_ids(), club.ratings("exact")) == ([1, 2], before)


def test_a_split_is_not_undone_from_under_later_games(club_with):
    club = club_with(report(POSTAL_ROUNDS))
    split = club.book.split_event("S1", "2025-07-01")
    club.book.add("Ann", "Di", "1-0", event="S1", round="4", date="2025-07-08")
    assert club.event_ids() == [1, 1, 2, 2]
    with pytest.raises(Refused, match="undo"):
        club.book.undo(split.id)


@pytest.mark.parametrize("day", ["2025-01-01", "2025-07-02"])
def test_a_split_needs_games_on_both_sides(club_with, day):
    assert codes(club_with(report(POSTAL_ROUNDS)).book.split_event, "S1", day) == ["nothing-to-split"]


def test_a_match_is_not_joined_to_a_tournament(club_with):
    rows = "2025-01-01,Cup,1,Ann,Bob,1-0,tournament; 2025-01-08,Duel,1,Cy,Di,1-0,match"
    assert codes(club_with(report(rows, more="kind")).book.join_events, "Cup", "Duel") == ["unlike-events"]


@pytest.mark.parametrize(
    ("change", "event"),
    [
        (lambda book: book.correct_event("Open", event="Spring Open"), "Spring Open"),
        (lambda book: book.join_events("Cup", "Open"), "Cup"),
        (lambda book: book.correct(1, event="Spring Open"), "Spring Open"),
    ],
)
def test_a_prize_goes_with_its_event(club_with, change, event):
    club = club_with(report("1996-03-01,Open,1,Ann,Bob,1-0; 1996-03-02,Cup,2,Cy,Di,1-0"), **BY_EVENT)
    club.book.adjust("Ann", "prize", 1900, event="Open", amount=1500, date="1996-03-05", reason="first place")
    change(club.book)
    assert (club.book.adjustments()["event"].to_list(), club.ratings("floor")["Ann"]) == ([event], 1900)


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 0, 2)])
@together
def test_an_end_that_only_some_rounds_state_does_not_part_them(club_with, order, together):
    rows = ["01-01,Cup,1,Ann,Bob,1-0,", "01-08,Cup,2,Ann,Cy,1-0,2025-01-15", "01-15,Cup,3,Ann,Di,1-0,2025-01-15"]
    assert sent(club_with, "; ".join(f"2025-{rows[at]}" for at in order), together, "event_end").event_ids() == [1] * 3


@pytest.mark.parametrize(
    ("first", "second", "events"),
    [
        ("01-01,Cup,1,Ann,Bob,*", "01-01,Cup,1,Ann,Bob,1-0", [1, 1, 2]),
        ("01-01,Cup,1,Ann,Bob,1-0", "01-01,Cup,2,Ann,Bob,1-0", [1, 1, 1]),
        ("01-01,Cup,1,Ann,Bob,1-0", "01-01,Cup,1,Flo,Bob,1-0", [1, 1, 1]),
        ("01-01,Cup,1,Ann,Bob,1-0", "01-01,Plate,1,Ann,Bob,1-0", [1, 2, 1]),
        ("01-01,Cup,1,Ann,Bob,1-0", "", [1, 1]),
    ],
)
def test_a_later_report_finds_an_event_as_its_corrections_have_left_it(club_with, first, second, events):
    club, kept = club_with(), "2025-01-01,Cup,1,Cy,Di,1-0"
    for row in (first, second):
        club.send(report(kept + (row and f"; 2025-{row}"), "sheet.csv"), update=True)
    club.send(report("2025-01-20,Cup,1,Ann,Ed,1-0"))
    assert club.event_ids() == events


def test_the_answer_for_a_name_outlasts_its_void_games(club_with):
    club = club_with(**BY_EVENT)
    club.send(report("; ".join(NIGHTS)), events="day")
    club.book.void([1, 2, 3])
    club.book.import_results(opened([report(f"{FEBRUARY}; 1995-02-09,Club,,Ann,Di,0-1")]))
    assert club.event_ids() == [4, 5]
