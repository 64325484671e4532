"""A file that comes back: when it is a new version of a source, and what then becomes of its changes."""

import pytest
from clubs import codes, opened, outcomes, report

A, B, C, D = (f"2025-03-01,Open,1,{each},1-0" for each in ("Ann,Bob", "Cy,Di", "Ed,Flo", "Gus,Hal"))
LATER = "2025-03-08,Open,2,Ann,Cy,0-1"


def sheet(*rows, name="results.csv", **options):
    return report("; ".join(rows), name, **options)


def listed(change):
    return change.differences.select("game", "outcome").rows()


def test_a_file_of_each_weeks_games_never_voids_an_earlier_week(club_with):
    club = club_with(sheet(A, B), sheet(LATER, "2025-03-08,Open,2,Bob,Di,1-0"))
    club.send(sheet(LATER, "2025-03-08,Open,2,Bob,Di,0-1"), update=True)
    assert club.games() == "Ann 1-0 Bob; Cy 1-0 Di; Ann 0-1 Cy; Bob 0-1 Di"


@pytest.mark.parametrize("heading", [",", "Club,", "Club,1"])
def test_a_like_game_a_month_later_under_the_same_file_name_is_new(club_with, heading):
    club = club_with(sheet(f"2025-03-04,{heading},Ann,Bob,1-0"))
    club.send(sheet(f"2025-04-08,{heading},Ann,Bob,1-0", f"2025-04-08,{heading},Cy,Di,1-0"), update=True)
    assert len(club.book.games()) == 3


def test_a_like_game_with_its_day_and_month_swapped_is_asked_about(club_with):
    first, second = sheet("2025-03-04,,,Ann,Bob,1-0"), sheet("2025-04-03,,,Ann,Bob,1-0", "2025-04-03,,,Cy,Di,1-0")
    found = outcomes(
        lambda: club_with(first), second, "under-another-date", lambda club: list(club.book.games()["date"])
    )
    assert found == [["2025-03-04", "2025-04-03"], ["2025-03-04", "2025-04-03", "2025-04-03"], ["2025-04-03"] * 2]


@pytest.mark.parametrize("name", ["results.csv", "results (1).csv"])
@pytest.mark.parametrize(
    ("mended", "game"),
    [
        ("2025-03-01,Open,1,Ed,Hal,1-0", "2025-03-01 Open 1 Ed 1-0 Hal"),
        ("2025-03-01,Open,1,Ed,Flo,0-1", "2025-03-01 Open 1 Ed 0-1 Flo"),
        ("2025-03-01,Open,1,Flo,Ed,0-1", "2025-03-01 Open 1 Flo 0-1 Ed"),
        ("2025-03-01,Open,3,Ed,Flo,1-0", "2025-03-01 Open 3 Ed 1-0 Flo"),
        ("2025-03-01,Cup,1,Ed,Flo,1-0", "2025-03-01 Cup 1 Ed 1-0 Flo"),
        ("2025-02-11,Open,1,Ed,Flo,1-0", "2025-02-11 Open 1 Ed 1-0 Flo"),
    ],
)
def test_a_changed_row_is_listed_and_waits_for_update(club_with, name, mended, game):
    club, second = club_with(sheet(A, B, C)), sheet(A, B, mended, LATER, name=name)
    assert listed(club.send(second)) == [(3, "needs update")]
    assert club.games() == "Ann 1-0 Bob; Cy 1-0 Di; Ed 1-0 Flo; Ann 0-1 Cy"
    assert any("rated as first given" in note for note in club.rate().notes)
    assert listed(club.send(second, update=True)) == [(3, "applied")]
    assert club.games("date", "event", "round").split("; ")[2:] == [game, "2025-03-08 Open 2 Ann 0-1 Cy"]
    assert not club.send(second).changes_book


def test_a_row_listed_as_changed_may_be_a_new_game(club_with):
    club, second = club_with(sheet(A, B, C)), sheet(A, B, "2025-03-20,Open,1,Ed,Flo,1-0")
    assert club.send(second, overlap="different").counts["added"] == 1
    assert not club.book.import_results(opened([second])).changes_book


@pytest.mark.parametrize(
    ("second", "options", "removed"),
    [
        (sheet(A, LATER), {}, [2, 3, 4]),
        (sheet(A, B, LATER, name="other.csv"), {}, [3, 4]),
        (sheet(A, LATER, name="other.csv"), {}, []),
        (sheet(LATER), {}, []),
        (sheet(LATER, name="other.csv"), {"source": "results.csv"}, [1, 2, 3, 4]),
    ],
)
def test_only_a_new_version_has_missing_rows(club_with, second, options, removed):
    book = club_with(sheet(A, B, C, D)).book
    assert listed(book.import_results(opened([second]), **options)) == [(each, "needs update") for each in removed]
    assert book.games(void=True).is_empty()
    book.import_results(opened([second]), update=True, **options)
    assert book.games(void=True)["id"].to_list() == removed


def test_a_game_that_another_source_reports_is_not_removed(club_with):
    club = club_with(sheet(A, B, C), sheet(C, D, name="arbiter.csv"))
    club.send(sheet(A), update=True)
    assert club.games() == "Ann 1-0 Bob; Ed 1-0 Flo; Gus 1-0 Hal"


def test_the_officers_corrections_survive_a_renamed_version(club_with):
    club = club_with(sheet(A, B, C, D))
    club.book.correct(1, result="0-1")
    club.book.correct(2, black="Ivy")
    club.book.void(3)
    club.book.import_results(opened([sheet(A, B, C, D, LATER, name="results (1).csv")]), update=True)
    assert club.games() == "Ann 0-1 Bob; Cy 1-0 Ivy; Gus 1-0 Hal; Ann 0-1 Cy"


def test_a_version_fills_in_results_and_blanks_with_no_question(club_with):
    club = club_with(sheet(A, "2025-03-01,Open,1,Cy,Di,*"), sheet(f"{A},G/60", f"{B},G/60", more="time_control"))
    assert club.games("time_control") == "G/60 Ann 1-0 Bob; G/60 Cy 1-0 Di"


def test_a_one_game_file_with_its_result_changed_is_asked_about(club_with):
    assert club_with(sheet(A)).codes(sheet(A.replace("1-0", "0-1"))) == ["another-result"]


def test_a_weeks_undated_file_sent_with_another_date_is_asked_about(club_with):
    book, week = club_with().book, sheet("Ann,Bob,1-0", "Cy,Di,0-1", header="white,black,result")
    book.import_results(opened([week]), date="2025-03-01")
    assert codes(book.import_results, opened([week]), date="2025-03-15") == ["under-another-date"] * 2


@pytest.mark.parametrize("known", [(A, B, C, D), (D,)])
def test_a_file_that_brings_nothing_new_has_no_say_in_later_versions(club_with, known):
    club = club_with(sheet(A, B, C, D), sheet(*known, name="copy.csv"))
    club.send(sheet(A), update=True)
    assert club.games() == "Ann 1-0 Bob"


def test_one_changed_row_can_be_applied_alone(club_with):
    club, second = club_with(sheet(A, B, C)), sheet(A, B.replace("1-0", "0-1"), C.replace("1-0", "0-1"))
    club.send(second, answers={"row 3": "update"}, for_rate={"answers": {"row 6": "update"}})
    assert club.games() == "Ann 1-0 Bob; Cy 1-0 Di; Ed 0-1 Flo"


def test_a_changed_row_is_its_own_sources_game_and_not_a_like_one_from_elsewhere(club_with):
    club = club_with(sheet("2025-03-01,,,Ann,Bob,1-0", name="arbiter.csv"))
    club.send(
        sheet(B, "2025-03-01,,,Ann,Bob,0-1"),
        answers={"row 2": "different"},
        for_rate={"answers": {"row 3": "different"}},
    )
    club.send(sheet(B, "2025-03-01,,,Ann,Bob,1/2-1/2"), update=True)
    assert club.games() == "Ann 1-0 Bob; Cy 1-0 Di; Ann 1/2-1/2 Bob"
