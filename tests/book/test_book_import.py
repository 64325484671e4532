"""Imports: repeats, a growing spreadsheet, identity, rosters and adjustments."""

import polars as pl
import pytest
from books import book_of, games, ratings, results
from tiny import ADJUSTMENTS, ROSTER, file, refusal

import ratingbook

WEEK_1 = "2025-03-03,Club,1,Ann,Bob,1-0\n2025-03-03,Club,1,Cy,Di,0-1\n"
WEEK_2 = "2025-03-10,Club,2,Di,Ann,1/2-1/2\n2025-03-10,Club,2,Bob,Cy,1-0\n"


@pytest.fixture
def book(tmp_path):
    return book_of(tmp_path, "elo", WEEK_1)


def same_as_rate(book, *inputs, **options):
    return book.ratings().table.equals(ratingbook.rate(list(inputs), book.settings.rules, **options).table)


def test_one_bad_row_stops_everything_and_every_problem_is_listed(book):
    message = refusal(
        book.import_results, games(f"{WEEK_2}2025-03-11,Club,3,Ann,Cy,won?\n2025-13-45,Club,3,Bob,Di,1-0")
    )
    assert "line 4: result 'won?'" in message
    assert "line 5: date '2025-13-45'" in message
    assert (book.version, len(book.games())) == (2, 2)


def test_a_game_that_the_rules_refuse_is_placed_in_its_file(tmp_path):
    book = book_of(tmp_path, "ccla", "Ann,1500,30\nBob,1500,30")
    assert "week.csv, line 3: 'Cy' has no first rating" in refusal(book.import_results, games(WEEK_1, "week.csv"))


def test_a_growing_file_adds_rows_and_fills_in_results(book):
    book.import_results(games(f"{WEEK_1},Club,2,Di,Ann,*\n2025-03-08,Club,2,Bob,Cy,*"))
    change = book.import_results(games(WEEK_1 + WEEK_2))
    assert (change.counts["added"], change.counts["results"], len(change.differences)) == (0, 2, 0)
    assert book.games()["id"].to_list() == [1, 2, 3, 4]
    assert same_as_rate(book, games(WEEK_1 + WEEK_2))


@pytest.mark.parametrize(
    "edited",
    [
        "2025-03-03,Club,1,Ann,Bob,0-1",
        "2025-03-03,Club,1,Bob,Ann,1-0",
        "2025-03-04,Club,1,Ann,Bob,1-0",
        "2025-03-03,Cup,1,Ann,Bob,1-0",
        "2025-03-03,Club,7,Ann,Bob,1-0",
        "2025-03-03,Club,1,Ann,Edward,1-0",
        "2025-03-03,Club,1,Edward,Bob,0-1",
        "2025-03-03,Club,1,Ann,Bob,*",
    ],
)
def test_a_changed_row_waits_for_update_and_is_never_a_second_game(book, edited):
    text = WEEK_1.replace("2025-03-03,Club,1,Ann,Bob,1-0", edited) + WEEK_2
    held = book.import_results(games(text))
    assert held.differences.select("game", "outcome").rows() == [(1, "needs update")]
    assert same_as_rate(book, games(WEEK_1 + WEEK_2))
    assert len(book.import_results(games(text)).differences) == 1
    assert book.import_results(games(text), update=True).differences["outcome"].to_list() == ["applied"]
    assert len(book.games()) == 4
    assert same_as_rate(book, games(text))
    assert not book.import_results(games(text), update=True).changes_book


def test_a_removed_row_waits_for_update_and_may_come_back(book):
    shorter = WEEK_1.splitlines()[0]
    assert book.import_results(games(shorter)).differences.select("game", "now").rows() == [(2, "removed")]
    assert len(book.games()) == 2
    book.import_results(games(shorter), update=True)
    assert results(book) == ["Ann 1-0 Bob"]
    book.import_results(games(WEEK_1))
    assert results(book) == ["Ann 1-0 Bob", "Cy 0-1 Di"]


def test_a_sheet_that_drops_old_rows_as_it_grows_still_adds_the_new(tmp_path):
    first, second, third = "2025-03-03,,,Ann,Bob,1-0\n", "2025-03-10,,,Cy,Di,1-0\n", "2025-03-17,,,Ann,Bob,1-0\n"
    book = book_of(tmp_path, "elo", first + second)
    change = book.import_results(games(second + third))
    assert (change.counts["added"], change.differences.select("game", "now").rows()) == (1, [(1, "removed")])


def test_next_weeks_games_under_last_weeks_file_name_are_new(book):
    change = book.import_results(games("2025-03-10,Club,,Ann,Bob,1-0"))
    assert (change.counts["added"], len(book.games())) == (1, 3)


@pytest.mark.parametrize("name", ["games.csv", "games (1).csv"])
@pytest.mark.parametrize("update", [False, True])
def test_what_the_officer_corrected_or_voided_stays_so(book, name, update):
    book.correct(1, result="0-1", black="Edward", date="2025-03-02")
    book.void(2)
    assert not book.import_results(games(WEEK_1, name), update=update).changes_book
    for _ in range(2):
        book.import_results(games(WEEK_1 + WEEK_2, name), update=update)
        assert results(book) == ["Ann 0-1 Edward", "Di 1/2-1/2 Ann", "Bob 1-0 Cy"]


def test_a_source_may_change_what_the_officer_did_not(book):
    book.correct(1, result="0-1")
    change = book.import_results(games(WEEK_1.replace("Bob,1-0", "Bob,1/2-1/2")), update=True)
    assert change.differences["outcome"].to_list() == ["officer's stands"]
    book.import_results(games(WEEK_1.replace("Bob,1-0", "Bob,1-0,G/15")), update=True)
    assert book.games().select("result", "time_control").row(0) == ("0-1", "G/15")


def test_two_games_of_one_pair_on_one_day_stay_two(tmp_path):
    line = "2025-03-03,,,Ann,Bob,1-0\n"
    book = book_of(tmp_path, "elo", line * 2)
    assert not book.import_results(games(line * 2, "copy.csv")).changes_book
    book.import_results(games(line * 3))
    book.add("Ann", "Bob", "1-0", date="2025-03-03", overlap="different")
    assert len(book.games()) == 4


def test_a_game_added_by_hand_is_known_when_its_report_comes(book):
    book.add("Di", "Ann", "1/2-1/2", date="2025-03-10", event="Club", round=2)
    book.import_results(games(WEEK_1 + WEEK_2))
    assert same_as_rate(book, games(WEEK_1 + WEEK_2))


def test_another_file_with_another_result_asks(book):
    def other():
        return games("2025-03-03,Club,1,Bob,Ann,1-0", "other.csv")

    assert "game 1 (2025-03-03, Club, round 1, Ann 1-0 Bob)" in refusal(book.import_results, other())
    assert book.import_results(other(), overlap="different", dry_run=True).counts["added"] == 1
    book.import_results(other(), update=True)
    assert results(book) == ["Bob 1-0 Ann", "Cy 0-1 Di"]
    assert not book.import_results(games(WEEK_1)).changes_book


def test_the_same_games_under_another_event_name_ask(book):
    def renamed():
        return games(WEEK_1.replace("Club", "Monday"), "other.csv")

    assert "--overlap same" in refusal(book.import_results, renamed())
    assert book.import_results(renamed(), overlap="different", dry_run=True).counts["added"] == 2
    assert book.import_results(renamed(), overlap="same").moves.is_empty()
    assert not book.import_results(renamed()).changes_book


def test_a_game_in_two_files_of_one_import_counts_once(tmp_path):
    book = book_of(tmp_path, "elo")
    book.import_results([games(",Club,1,Ann,Bob,*", "pairings.csv"), games(WEEK_1, "a.csv"), games(WEEK_1, "b.csv")])
    assert results(book) == ["Ann 1-0 Bob", "Cy 0-1 Di"]


def test_undated_rows_need_a_date_only_when_they_are_new(tmp_path):
    book, header = book_of(tmp_path, "elo"), "white,black,result"
    assert "--date" in refusal(book.import_results, games("Ann,Bob,1-0", header=header))
    book.import_results(games("Ann,Bob,1-0", header=header), date="2025-03-03")
    assert not book.import_results(games("Ann,Bob,1-0", "copy.csv", header)).changes_book
    longer = "Ann,Bob,1-0\nAnn,Bob,1-0\nCy,Di,0-1"
    assert "under another date" in refusal(book.import_results, games(longer, header=header), date="2025-03-10")
    book.import_results(games(longer, header=header), date="2025-03-10", answers={"row 1": "same"})
    assert book.games()["date"].to_list() == ["2025-03-03", "2025-03-10", "2025-03-10"]


def test_an_undated_night_that_repeats_one_old_result_is_all_new(tmp_path):
    book, header = book_of(tmp_path, "elo"), "white,black,result"
    book.import_results(games("Ann,Bob,1-0\nCy,Di,0-1\nEd,Flo,1-0", "1.csv", header), date="2025-03-03")
    book.import_results(games("Ann,Bob,1-0\nCy,Ed,0-1\nDi,Flo,1-0", "2.csv", header), date="2025-03-10")
    assert len(book.games()) == 6


def test_a_row_put_in_above_others_of_its_day_is_rated_there(tmp_path):
    first, late, last = "2025-03-03,,,Ann,Bob,1-0\n", "2025-03-03,,,Bob,Cy,1-0\n", "2025-03-03,,,Cy,Ann,1-0\n"
    book = book_of(tmp_path, "elo", first + last)
    book.import_results(games(first + late + last))
    assert same_as_rate(book, games(first + late + last))
    assert not same_as_rate(book, games(first + last + late))


def test_rounds_that_come_week_by_week_are_one_event(tmp_path):
    book = book_of(tmp_path, "uscf-classic", WEEK_1, start=1500)
    book.import_results(games(WEEK_2, "round 2.csv"))
    assert len(book.events()) == 1
    assert same_as_rate(book, games(WEEK_1 + WEEK_2), start=1500)


def test_an_event_whose_stated_end_moves_on_stays_one_event(tmp_path):
    book, header = book_of(tmp_path, "elo"), "event_end,date,event,round,white,black,result"
    for end, text in (("2025-03-03", WEEK_1), ("2025-03-10", WEEK_1 + WEEK_2)):
        change = book.import_results(games("".join(f"{end},{line}\n" for line in text.splitlines()), header=header))
    assert (change.differences.is_empty(), book.events()["played"].to_list()) == (True, [4])


def test_the_events_option_is_kept_with_the_games(tmp_path):
    book = book_of(tmp_path, "elo")
    book.import_results(games(WEEK_1), events="day")
    book.import_results(games(WEEK_1 + WEEK_2))
    book.import_results(games((WEEK_1 + WEEK_2).replace("Club", "Cup").replace("-03-", "-04-"), "cup.csv"))
    assert book.events().select("event", "played").rows() == [("Club", 2), ("Club", 2), ("Cup", 4)]


def test_an_event_is_replaced_whole(book):
    book.import_results(games("2025-03-03,Club,1,Ann,Bob,1-0\n2025-03-03,Club,1,Cy,Ed,1-0", "new.csv"), replace="Club")
    assert results(book) == ["Ann 1-0 Bob", "Cy 1-0 Ed"]
    assert not book.import_results(games(WEEK_1)).changes_book
    book.undo()
    assert results(book) == ["Ann 1-0 Bob", "Cy 0-1 Di"]


@pytest.mark.parametrize("name", ["Zoe Müller", "Zoë Müler", "Z Müller"])
def test_a_close_name_stops_the_import_until_it_is_answered(tmp_path, name):
    book = book_of(tmp_path, "elo", "Zoë Müller,1500,30\nBob,1500,30")
    line = f"2025-03-03,,,{name},Bob,1-0"
    assert "is new, and close to 'Zoë Müller'" in refusal(book.import_results, games(line))
    for answer in ({"accept_new": True}, {"answers": {name: None}}):
        assert name in book.import_results(games(line), dry_run=True, **answer).moves["player"]
    book.import_results(games(line), same={name: "Zoë Müller"})
    book.import_results(games(line.replace("03-03", "03-10"), "later.csv"))
    assert results(book) == ["Zoë Müller 1-0 Bob"] * 2


def test_namesakes_are_told_apart_by_id_or_number(tmp_path):
    book = book_of(tmp_path, "elo", "Sam Hale,2200,300\nKit,600,30")
    book.enrol("Sam Hale", id="77", rating=500)
    line = "2025-03-03,,,Kit,Sam Hale,1-0"
    assert "fits several players" in refusal(book.import_results, games(line))
    book.import_results(games(line), same={"Sam Hale": "#1"})
    book.add("77", "#1", "0-1", date="2025-03-04")
    assert book.games().select("white_player", "black_player").rows() == [(2, 1), (3, 1)]


def test_a_later_roster_changes_details_and_shows_a_rating_that_differs(tmp_path):
    book = book_of(tmp_path, "elo", f"Ann,1500,30\nBob,1500,30\n{WEEK_1}")
    before = ratings(book)
    roster = "player,rating,club\nAnn,1516,North\nBob,1600,\nCy,1700,\nEdward,1200,South"
    change = book.import_results(roster=file(roster, "roster.csv"))
    assert "Bob 1484, roster 1600; Cy 1484, roster 1700" in change.notes[0]
    assert ratings(book) == before | {"Edward": 1200}
    assert ratings(book, club="north") == {"Ann": 1516}
    assert not book.import_results(roster=file(roster, "roster.csv")).changes_book


def test_an_adjustments_file_may_come_again(book):
    def adjustments(value):
        return file(f"{ADJUSTMENTS}\n2025-04-01,Ann,delta,{value}", "adjustments.csv")

    book.import_results(adjustments=adjustments(10))
    assert not book.import_results(adjustments=adjustments(10)).changes_book
    assert book.import_results(adjustments=adjustments(20)).counts["held"] == 1
    assert ratings(book)["Ann"] == 1526
    book.import_results(adjustments=adjustments(20), update=True)
    assert ratings(book)["Ann"] == 1536
    book.void(adjustment=book.adjustments()["id"][0])
    assert not book.import_results(adjustments=adjustments(20)).changes_book


def test_a_table_with_no_name_has_no_removed_rows(book):
    for white in ("Ann", "Cy"):
        table = pl.DataFrame({"date": ["2025-05-01"], "white": [white], "black": ["Di"], "result": ["1-0"]})
        assert book.import_results(table, update=True).differences.is_empty()
    assert len(book.games()) == 4


def test_a_match_is_judged_once_on_the_last_published_list(tmp_path):
    book = book_of(tmp_path, "uscf-classic", "Ann,1500,40\nBob,1890,40")
    book.publish("1996-01-31")
    book.adjust("Bob", "rating", 2000, date="1996-02-10", reason="regraded")
    match = {"event": "Duel", "kind": "match"}
    book.add("Ann", "Bob", "1-0", date="1996-03-05", **match)
    book.undo(3)
    assert "at most 400 points apart" in refusal(book.add, "Bob", "Ann", "1-0", date="1996-03-06", **match)
    book.correct(1, result="0-1")


def test_a_change_that_leaves_another_event_unratable_names_it(tmp_path):
    book = book_of(
        tmp_path, "uscf-classic", "Ann,1500,40\n1996-01-06,First,1,Ann,Bob,1-0\n1996-02-06,Second,1,Bob,Cy,1-0"
    )
    assert "Second cannot be rated" in refusal(book.void, 1)


def test_a_roster_and_games_together_match_rate(tmp_path):
    roster = f"{ROSTER},rd\nAnn,1500,40,,,2010-01-02,,80\nBob,,,,,,,"
    book = book_of(tmp_path, "glicko2")
    book.import_results(games(WEEK_1), roster=file(roster))
    assert same_as_rate(book, games(WEEK_1), roster=file(roster))


def test_a_roster_hides_a_name_and_cannot_show_it_again(tmp_path):
    book = ratingbook.Book.create(tmp_path / "school.ratingbook", "elo")
    book.import_results(roster=file("Name,Initials only\nAnn Lee,yes\nBob Day,\nCy Fox,", "roster.csv"))
    book.import_results(roster=file("Name,Initials only\nAnn Lee,no\nBob Day,x\nCy Fox,no", "roster.csv"))
    book.enrol("Di Oak", initials_only=True)
    hidden = [book.player(name).details["initials_only"] for name in ("Ann Lee", "Bob Day", "Cy Fox", "Di Oak")]
    assert hidden == [True, True, False, True]
    assert "by initials" in book.export_list(tmp_path / "list.csv").notes[-1]
