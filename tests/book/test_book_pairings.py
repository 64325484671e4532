"""Pairings, and the results that come for them one by one. The book and `rate` must agree."""

import random
from datetime import date, timedelta
from itertools import permutations

import pytest
from tiny import column, file, refusal

import ratingbook

HEADER = "event,round,white,black,date,result,time_control"
MATCH = "Match,,Ann,Bob,{0},\nMatch,,Bob,Ann,{0},"


@pytest.fixture(params=["rate", "book"])
def entered(request, tmp_path):
    """Each text is a file of its own. Gives the games, without their events."""

    def entered(*texts, **options):
        files = [file(f"{HEADER}\n{text}", f"report-{n}.csv") for n, text in enumerate(texts)]
        if request.param == "rate":
            games = ratingbook.read(files, **options).table
        else:
            book = ratingbook.Book.create(tmp_path / f"{len(list(tmp_path.iterdir()))}.ratingbook", "ccla", start=1500)
            for each in files:
                book.import_results(each, **options)
            games = book.games()
        shown = games.select("white", "result", "black", "date", "round", "time_control").rows()
        return sorted(" ".join(filter(None, row)) for row in shown)

    return entered


@pytest.mark.parametrize("paired", ["", "2025-01-01"])
@pytest.mark.parametrize("step", [1, -1])
def test_each_game_of_a_match_takes_its_own_result(entered, paired, step):
    reports = ["Match,,Bob,Ann,2025-03-01,1-0", "Match,,Ann,Bob,2025-09-01,1-0"][::step]
    assert entered(MATCH.format(paired), *reports) == ["Ann 1-0 Bob 2025-09-01", "Bob 1-0 Ann 2025-03-01"]


def test_both_games_of_a_match_may_be_drawn_on_one_day(entered):
    games = entered(MATCH.format(""), "Match,,Ann,Bob,2025-03-01,draw", "Match,,Bob,Ann,2025-03-01,draw")
    assert games == ["Ann 1/2-1/2 Bob 2025-03-01", "Bob 1/2-1/2 Ann 2025-03-01"]


def test_a_result_goes_to_the_pairing_with_its_colours(entered):
    assert entered(MATCH.format(""), "Match,,Bob,Ann,2025-03-01,1-0") == ["Ann * Bob", "Bob 1-0 Ann 2025-03-01"]


def test_the_only_pairing_takes_a_result_with_the_colours_turned(entered):
    assert entered("Match,,Ann,Bob,,", "Match,,Bob,Ann,2025-03-01,1-0") == ["Bob 1-0 Ann 2025-03-01"]


@pytest.mark.parametrize("paired", ["", "2025-01-01"])
@pytest.mark.parametrize("sides", ["Ann,Bob", "Bob,Ann"])
def test_a_pairing_that_has_its_result_takes_no_other(entered, paired, sides):
    files = f"Match,,Ann,Bob,{paired},", "Match,,Ann,Bob,2025-03-01,1-0", f"Match,,{sides},2026-11-01,draw"
    assert "is a second result for the pairing" in refusal(entered, *files)
    games = entered(*files, overlap="different")
    assert [game[-10:] for game in games] == ["2025-03-01", "2026-11-01"]


@pytest.mark.parametrize("again", ["2025-03-03,1-0", "2025-03-03,0-1", "2025-04-01,1-0"])
def test_the_other_players_report_is_asked_about(entered, again):
    files = (MATCH.format(""), "Match,,Ann,Bob,2025-03-01,1-0", f"Match,,Ann,Bob,{again}")
    assert "--overlap same" in refusal(entered, *files)


def test_the_other_players_report_is_noticed_among_many_new_results(entered):
    month = "Match,,Ann,Bob,2025-03-03,1-0\nMatch,,Cy,Di,2025-03-04,1-0\nMatch,,Ed,Flo,2025-03-05,1-0"
    files = (MATCH.format(""), "Match,,Ann,Bob,2025-03-01,1-0", month)
    assert "--overlap same" in refusal(entered, *files)
    assert entered(*files, overlap="same")[:2] == ["Ann 1-0 Bob 2025-03-01", "Bob * Ann"]


def test_two_reports_that_disagree_are_never_one_game_in_silence(entered):
    files = ("Match,,Ann,Bob,,", "Match,,Ann,Bob,2025-03-03,0-1", "Match,,Ann,Bob,2025-03-05,1-0")
    assert "is a second result for the pairing" in refusal(entered, *files)
    assert entered(*files, overlap="same") == ["Ann 0-1 Bob 2025-03-03"]
    assert entered(*files, update=True) == ["Ann 1-0 Bob 2025-03-05"]


def test_a_result_keeps_its_pairings_round_and_time_control(entered):
    assert entered("Match,2,Ann,Bob,,,G/25", "Match,,Ann,Bob,2025-03-01,1-0") == ["Ann 1-0 Bob 2025-03-01 2 G/25"]


def test_pairings_sent_again_after_a_result_add_nothing(entered):
    pairings = MATCH.format("")
    assert entered(pairings, "Match,,Bob,Ann,2025-03-01,1-0", pairings) == ["Ann * Bob", "Bob 1-0 Ann 2025-03-01"]


@pytest.fixture
def book(tmp_path):
    book = ratingbook.Book.create(tmp_path / "league.ratingbook", "ccla", start=1500)
    book.import_results(file(f"{HEADER}\n{MATCH.format('')}", "pairings.csv"))
    return book


def test_a_file_after_a_result_by_hand_completes_the_other_game(book):
    book.add("Ann", "Bob", "1-0", event="Match", date="2025-03-01")
    book.import_results(file(f"{HEADER}\nMatch,,Bob,Ann,2025-09-01,1-0"))
    # Level players stake 16; then Bob, 32 below, wins 17.
    assert column(book.ratings()) == {"Ann": 1499, "Bob": 1501}


def test_add_names_the_pairing_that_it_leaves_pending_and_check_finds_it(book):
    another = {"answers": {"pairing of row 1": "different"}}
    assert "game 1" in " ".join(book.add("Ann", "Bob", "1-0", date="2025-03-01", **another).notes)
    assert book.check().table.select("kind", "first", "second").rows() == [("pairing", 1, 3)]


def test_add_and_check_notice_the_other_players_report(book):
    book.add("Ann", "Bob", "1-0", event="Match", date="2025-03-01")
    again = {"event": "Match", "date": "2025-03-03"}
    assert "game 1 (2025-03-01, Match, Ann 1-0 Bob)" in refusal(book.add, "Ann", "Bob", "1-0", **again)
    book.add("Ann", "Bob", "1-0", overlap="different", **again)
    assert book.check().table.select("kind", "first", "second").rows() == [("game", 1, 2)]


def test_a_section_is_a_name_when_events_go_by_name(tmp_path):
    book = ratingbook.Book.create(tmp_path / "league.ratingbook", "ccla", start=1500)
    rows = "section,white,black,date,result\nQ-1,Ann,Bob,2025-03-01,1-0\nQ-1,Bob,Cy,2025-09-01,1-0"
    book.import_results(file(rows), events="named")
    assert len(book.events()) == 1


@pytest.mark.parametrize("seed", range(8))
def test_a_league_reported_piecemeal_ends_with_each_game_once(entered, seed):
    """A double round robin, paired beforehand. Results come in any order, each in one file."""
    chance = random.Random(seed)
    paired, with_rounds = chance.choice(["", "2025-01-01"]), chance.random() < 0.5
    meetings = list(permutations(["Ann", "Bob", "Cy", "Di"], 2))
    pairings, reports, truth = [], [[] for _ in range(5)], []
    for number, (white, black) in enumerate(meetings, 1):
        round_ = str(number) if with_rounds else ""
        pairings.append(f"League,{round_},{white},{black},{paired},")
        if chance.random() < 0.2:
            truth.append(f"{white} * {black} {paired} {round_}")
            continue
        day, result = date(2025, 2, 1) + timedelta(chance.randrange(500)), chance.choice(["1-0", "0-1", "1/2-1/2"])
        chance.choice(reports).append(f"League,{chance.choice([round_, ''])},{white},{black},{day},{result}")
        truth.append(f"{white} {result} {black} {day} {round_}")
    files = ["\n".join(rows) for rows in (pairings, *reports) if rows]
    assert entered(*files) == sorted(" ".join(game.split()) for game in truth)


@pytest.mark.parametrize("name", ["report.csv", "pairings.csv"])
def test_a_void_pairing_takes_no_result(book, name):
    book.void([1, 2])
    for day in ("2025-03-04", "2025-06-03"):
        book.import_results(file(f"{HEADER}\nMatch,,Ann,Bob,{day},1-0", name))
    assert book.games().filter(result="1-0")["date"].to_list() == ["2025-03-04", "2025-06-03"]


@pytest.mark.parametrize("typed", [{"date": "2025-03-01"}, {"date": "2025-03-03", "event": "Cup"}])
def test_a_game_entered_by_hand_is_noticed_among_many_new_results(book, typed):
    book.add("Cy", "Di", "1-0", **typed)
    month = f"{HEADER}\nCup,,Cy,Di,2025-03-01,1-0\nCup,,Ed,Flo,2025-03-02,1-0\nCup,,Gus,Hal,2025-03-03,1-0"
    assert "game 3" in refusal(book.import_results, file(month))
    book.import_results(file(month), overlap="same")
    assert len(book.games()) == 5


def test_two_reports_are_in_doubt_for_six_days_and_next_weeks_game_is_not(entered):
    first = "Post,,Ann,Bob,2025-06-01,1-0"
    assert "--overlap same" in refusal(entered, first, "Post,,Ann,Bob,2025-06-07,1-0")
    assert len(entered(first, "Post,,Ann,Bob,2025-06-08,1-0")) == 2


def test_a_days_game_with_the_colours_turned_is_asked_about(entered):
    files = ("School,,Cy,Di,2025-01-07,1-0", "School,,Di,Cy,2025-01-07,0-1")
    assert "other colours" in refusal(entered, *files)
    assert (len(entered(*files, overlap="same")), len(entered(*files, overlap="different"))) == (1, 2)


def test_a_round_is_known_again_in_a_crosstable_whose_date_is_far_out(shared, tmp_path):
    page, table = (shared / "samples/chess-results" / f"congress-{part}.html" for part in ("round1", "crosstable"))
    assert refusal(ratingbook.rate, [page, table], "elo", date="2025-03-01").count("under another date") == 13
    book = ratingbook.Book.create(tmp_path / "congress.ratingbook", "elo")
    book.import_results(page)
    assert refusal(book.import_results, table, date="2025-03-01").count("under another date") == 13
    book.import_results(table, date="2025-03-01", overlap="same")
    assert book.ratings().table["games"].sum() == 2 * 83


def test_a_merge_names_the_game_that_it_shows_to_be_in_twice(book):
    for name in ("Jo Reed", "Joanna Smith"):
        book.import_results(file(f"{HEADER}\nClub,1,{name},Bob,2025-01-07,1-0", f"{name}.csv"))
    assert "game 3" in " ".join(book.merge("Jo Reed", "Joanna Smith").notes)
