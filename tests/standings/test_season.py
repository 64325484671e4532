"""A season's table, its highlights, and the dates of `games`."""

import random
from datetime import date, timedelta

import pytest
from books import book_of, ratings
from tiny import for_any_date, refusal

from ratingbook.ledger import cache, store
from ratingbook.rulebooks import RULEBOOKS

# Under the CCLA chart a win is worth 16, and one more or less for each 20 points between the players.
CLUB = """
    Ann,1600,50,,,2015-06-01,2015-03-05
    Bob,1500,50
    Cy,1400,50
    2024-12-31,Winter,1,Ann,Cy,1-0,
    2025-01-01,League,1,Cy,Ann,1-0,
    2025-02-01,League,2,Bob,Cy,1/2-1/2,
    2025-02-02,League,3,Ann,Bob,+/-,
    2025-06-30,Cup,1,Di,Ann,1-0,
    2025-07-01,Summer,1,Bob,Ann,1-0,
"""
HALF_YEAR = ("2025-01-01", "2025-06-30")


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    book = book_of(tmp_path_factory.mktemp("club"), "ccla", CLUB, start=1000)
    book.edit("Bob", club="North")
    return book


def players(season):
    return " ".join(season.table["player"])


def test_the_table(club):
    # Ann 1606 and Cy 1394 at the start; Cy wins 26, and 4 from Bob; Di, taken at 1000, wins 30 from Ann's 1580.
    assert club.season(*HALF_YEAR).table.rows() == [
        ("Cy", 2, 1, 1, 0, 1.5, 75.0, 1753, 1394, 1424, 30),
        ("Di", 1, 1, 0, 0, 1.0, 100.0, 1980, None, 1030, None),
        ("Bob", 1, 0, 1, 0, 0.5, 50.0, 1420, 1500, 1496, -4),
        ("Ann", 2, 0, 0, 2, 0.0, 0.0, 797, 1606, 1550, -56),
    ]
    assert club.season(*HALF_YEAR, points="3-1-0").table.select("points", "percent").row(0) == (4, 66.7)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"min_games": 2}, "Cy Ann"),
        ({"sort": "change"}, "Cy Bob Ann Di"),
        ({"sort": "Player", "top": 2}, "Ann Bob"),
        ({"event": "League"}, "Cy Bob Ann"),
        ({"event": ["Cup", "Summer"]}, "Di Ann"),
        ({"club": "north"}, "Bob"),
        ({"under": 11}, "Ann"),
        ({"rating_class": "E"}, "Di"),
        ({"active_since": "2025-06-01"}, "Di Ann"),
        ({"min_games": 10**30, "top": 10**30}, ""),
    ],
)
def test_choosing_and_sorting(club, options, expected):
    assert players(club.season(*HALF_YEAR, **options)) == expected


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--from 2025-02-01 --to 2025-01-01", "is before the first"),
        ("--to 05/06/2025", "--to YYYY-MM-DD"),
        ("--sort luck", "no column 'luck'"),
        ("--top 0", "at least one row"),
        ("--event Nothing", "no event called"),
        ("--class Z", "no class 'Z'"),
    ],
)
def test_bad_input(club, run, arguments, words):
    code, out, err = run("season", *arguments.split(), "--book", club.path)
    assert code and not out and words in err


def test_games_take_dates(club, run):
    assert club.games(from_date="2025-02-01", to_date="2025-06-30")["id"].to_list() == [3, 4, 5]
    assert club.games(from_date="2025-02", to_date="2025-02")["id"].to_list() == [3, 4]
    assert "Summer" in (out := run("games", "--from", "2025-07-01", "--book", club.path).out) and "Cup" not in out
    assert "is before the first" in refusal(club.games, from_date="2025-02-01", to_date="2025-01-01")


def test_highlights(club):
    best = club.season(*HALF_YEAR, min_games=1, top=1).highlights
    assert best.most_improved.select("player", "change").rows() == [("Cy", 30)]
    assert best.best_performance["player"].to_list() == ["Di", "Cy", "Bob"]
    assert best.most_active.select("rank", "player").rows() == [(1, "Ann"), (1, "Cy"), (3, "Bob"), (3, "Di")]
    # Di's win is no upset, as her 1000 was only assumed.
    assert best.biggest_upset.select("player", "opponent", "gap", "date").rows() == [
        ("Cy", "Ann", 212, date(2025, 1, 1))
    ]
    assert best.new_titles.select("player", "title").rows() == [("Ann", "#")]
    later = club.season("2025-03-06").highlights
    assert later.new_titles.is_empty() and later.most_improved.is_empty() and later.best_performance.is_empty()


@pytest.mark.parametrize("rules", RULEBOOKS)
def test_ratings_agree_with_the_lists_of_those_days(tmp_path, rules):
    chance, names = random.Random(3), ["Ann", "Bob", "Cy", "Di", "Eve", "Flo"]
    lines = [f"{name},{1700 + 40 * at},50" for at, name in enumerate(names[:5])]
    for week in range(12):
        for round_number in (1, 2):
            (white, black), result = chance.sample(names, 2), chance.choice(["1-0", "0-1", "1/2-1/2"])
            day = date(2025, 1, 4) + timedelta(10 * week)
            lines.append(f"{day},Night {week},{round_number},{white},{black},{result},G/120")
    book = book_of(tmp_path, rules, "\n".join(lines), start=1600, settings=for_any_date(rules))
    book.adjust("Ann", "delta", 7, date="2025-02-20", reason="ruling")
    table = book.season("2025-02-03", "2025-04-04").table
    for column, day in (("start", "2025-02-02"), ("end", "2025-04-04")):
        assert dict(table.select("player", column).rows()).items() <= ratings(book, as_of=day).items()
    assert table["games"].sum() == 2 * 14
    last = book.standings("Night 11").table
    assert dict(last.select("player", "after").rows()).items() <= ratings(book).items()


def test_the_cache_gives_the_same_table_and_notices_a_change(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "WORTH_KEEPING", 1)
    book = book_of(tmp_path, "ccla", CLUB, start=1000)
    first = book.season().table
    store.store_of.cache_clear()
    with monkeypatch.context() as patched:
        patched.delattr("ratingbook.views.rated_record.list_history")
        assert book.season().table.equals(first)
    book.correct(6, result="0-1")
    assert dict(book.season().table.select("player", "end").rows()) == ratings(book)


@pytest.mark.parametrize(("rules", "settings"), [("glicko", {}), ("elo", {"period": "month"}), ("fide", {})])
def test_by_the_month_opponents_count_at_the_ratings_with_which_it_began(tmp_path, rules, settings):
    chance, names = random.Random(5), ["Ann", "Bob", "Cy", "Di"]
    played = [(month, day, *chance.sample(names, 2)) for month in (1, 2, 3) for day in range(2, 10)]
    lines = [f"{name},{1700 + 90 * at},50" for at, name in enumerate(names)]
    # Each month has two events, whose games take turns. A draw adds nothing to a performance.
    lines += [f"2025-0{m}-0{day},Cup {m}-{day % 2},{day},{white},{black},½-½,G/120" for m, day, white, black in played]
    book = book_of(tmp_path, rules, "\n".join(lines), settings=settings)
    held = {month: ratings(book, as_of=date(2025, month, 1)) for month in (1, 2, 3)}
    for name, performance in book.season().table["player", "performance"].rows():
        met = [
            held[month][black if name == white else white]
            for month, _, white, black in played
            if name in (white, black)
        ]
        assert performance == int(sum(met) / len(met) + 0.5)


def test_most_improved_counts_only_what_established_players_won(tmp_path):
    roster = "Ann,1500,50\nBob,1500,50\nCy,1500,50\nDi,1500,50\nEve,1500,3\nFlo,1500,50"
    results = "".join(f"\n2025-03-01,Open,1,{pair},1-0,G/120" for pair in ("Ann,Bob", "Cy,Di", "Eve,Flo"))
    book = book_of(tmp_path, "uscf-classic", roster + results)
    book.adjust("Bob", "delta", 100, date="2025-03-01", reason="ruling")
    book.adjust("Cy", "delta", -50, date="2025-04-01", reason="ruling")
    # A win between equals is worth half of K, which is 32.
    improved = book.season(*HALF_YEAR, min_games=1).highlights.most_improved
    assert improved.select("player", "end", "change").rows() == [("Ann", 1516, 16), ("Cy", 1466, 16)]


def test_a_filter_works_in_a_season_with_an_erased_player(tmp_path):
    games = "2025-03-01,Open,1,Ann,Bob,0-1,\n2025-03-02,Open,2,Bob,Cy,0-1,"
    book = book_of(tmp_path, "uschess", f"Ann,1500,50\nBob,1700,50\nCy,1900,50\n{games}")
    book.erase("Bob", yes=True)
    assert players(book.season(rating_class="A")) == "Cy"


def test_an_erased_player_has_no_row_but_counts_for_the_opponents(tmp_path):
    book = book_of(tmp_path, "elo", "Ann,1500,50\nBob,1600,50\n2025-03-01,Open,1,Ann,Bob,0-1,")
    book.erase("Bob", yes=True)
    for public in (False, True):
        season = book.season(min_games=1, public=public)
        assert season.table.select("player", "games", "performance").rows() == [("Ann", 1, 1200)]
        assert season.highlights.most_active["player"].to_list() == ["Ann"]
