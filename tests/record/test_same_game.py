"""The table that says whether an incoming result is a game that is known already."""

import pytest
from clubs import codes, opened, outcomes, questions, report

ROUND_1 = "2025-03-01,Open,1,Ann,Bob,1-0"
PAIRINGS = ",S1,,Ann,Bob,*; ,S1,,Ann,Cy,*; ,S1,,Bob,Cy,*"
POSTAL = {"rules": "ccla", "start": 1500}


@pytest.mark.parametrize(
    "again",
    [
        ROUND_1,
        "2025-03-01,OPEN,1,ann,BOB,1:0",
        "2025-03-01,Open,,Ann,Bob,1-0",
        "2025-03-01,Open,1.1,Ann,Bob,1-0",
    ],
)
def test_a_known_game_counts_once(club_with, again):
    club = club_with(report(ROUND_1), report(f"{again}; 2025-03-01,Open,1,Cy,Di,0-1"))
    assert club.games() == "Ann 1-0 Bob; Cy 0-1 Di"
    assert (club.ratings()["Ann"], club.event_ids()) == (1516, [1, 1])


@pytest.mark.parametrize(
    ("more", "first", "second"),
    [
        ("", "Blitz,1.1,Ann,Bob,1-0", "Blitz,1.2,Bob,Ann,0-1"),
        ("", "Blitz,1.1,Ann,Bob,1-0", "Blitz,1.2,Ann,Bob,1-0"),
        ("", "Blitz,1,Ann,Bob,1-0", "Blitz,2,Ann,Bob,1-0"),
        ("", "Blitz,1,Ann,Bob,1-0", "Cup,2,Ann,Bob,1-0"),
        ("", "Blitz,,Ann,Bob,1-0", "Cup,,Bob,Ann,0-1"),
        ("time", "Blitz,,Ann,Bob,1-0,19:00", "Blitz,,Ann,Bob,1-0,19:20"),
        ("time", "Blitz,1,Ann,Bob,1-0,19:00", "Blitz,1,Ann,Bob,1-0,19:20"),
        ("game_id", ",,Ann,Bob,1-0,abcd", ",,Ann,Bob,1-0,efgh"),
        ("time_control", "Blitz,,Ann,Bob,1-0,G/5", "Cup,,Ann,Bob,1-0,G/90"),
    ],
)
@pytest.mark.parametrize("name", [None, "results.csv"])
def test_two_games_that_something_tells_apart_are_both_rated(club_with, more, first, second, name):
    club = club_with(*(report(f"2025-03-01,{row}", name, more) for row in (first, second)))
    # 1516 against 1484 expects 0.546, so a second win gains 14.5.
    assert club.ratings() == {"Ann": 1531, "Bob": 1469}


def pgn(moves, name):
    tags = {"Event": "Blitz", "Date": "2025.03.01", "White": "Ann", "Black": "Bob", "Result": "1-0"}
    return name, "".join(f'[{tag} "{value}"]\n' for tag, value in tags.items()) + f"\n{moves} 1-0"


@pytest.mark.parametrize(("moves", "games"), [("1. e4 {best} e5 2. Qh5", 1), ("1. d4 d5 2. c4", 2)])
def test_the_moves_tell_two_games_apart(club_with, moves, games):
    assert club_with(pgn("1. e4 e5 2. Qh5", "a.pgn"), pgn(moves, "b.pgn")).ratings("games")["Ann"] == games


def test_a_known_game_is_a_candidate_for_one_row_of_a_report(club_with):
    row = "2025-03-01,Blitz,,Ann,Bob,1-0"
    assert club_with(report(row), report(f"{row}; {row}; {row}")).ratings("games")["Ann"] == 3


@pytest.mark.parametrize(
    ("column", "value"),
    [("rated", "no"), ("online", "yes"), ("time_control", "G/15"), ("time", "19:30:00"), ("termination", "time")],
)
@pytest.mark.parametrize("fuller_first", [False, True])
def test_a_second_report_fills_in_blanks(club_with, column, value, fuller_first):
    other = report("2025-03-02,Cup,1,Cy,Di,1-0")
    both = [report(ROUND_1), report(f"{ROUND_1},{value}", more=column)]
    club = club_with(other, *(both[::-1] if fuller_first else both), rules="uschess")
    alone = club_with(other, both[1], rules="uschess")
    assert club.book.games()[column].to_list()[1] is not None
    assert club.book.games().equals(alone.book.games())
    assert club.book.ratings().table.equals(alone.book.ratings().table)


@pytest.mark.parametrize(
    ("column", "old", "new", "shown"),
    [("time_control", "G/60", "G/90", ("G/60", "G/90")), ("rated", "yes", "no", (None, "no"))],
)
def test_a_detail_that_contradicts_is_asked_about(club_with, column, old, new, shown):
    first, second = (report(f"{ROUND_1},{value}", more=column) for value in (old, new))
    found = outcomes(
        lambda: club_with(first), second, "contradicting-detail", lambda club: tuple(club.book.games()[column])
    )
    assert found == [shown[:1], shown, shown[1:]]


def test_a_detail_of_the_event_that_contradicts_is_asked_about(club_with):
    first, second = (report(f"{ROUND_1},{value}", more="half_k") for value in ("no", "yes"))
    found = outcomes(
        lambda: club_with(first), second, "contradicting-detail", lambda club: tuple(club.book.games()["half_k"])
    )
    assert found == [(None,), ("yes",)]


@pytest.mark.parametrize(
    ("heading", "row", "game"),
    [
        ("Open,1", "Ann,Bob,0-1", "Ann 0-1 Bob"),
        ("Open,1", "Bob,Ann,0-1", "Bob 0-1 Ann"),
        ("Open,", "Ann,Bob,+/-", "Ann +/- Bob"),
        (",", "Ann,Bob,0-1", "Ann 0-1 Bob"),
        (",", "Bob,Ann,0-1", "Bob 0-1 Ann"),
    ],
)
def test_another_result_or_turned_colours_are_asked_about(club_with, heading, row, game):
    first, second = report(f"2025-03-01,{heading},Ann,Bob,1-0"), report(f"2025-03-01,{heading},{row}")
    assert outcomes(lambda: club_with(first), second, "another-result") == ["Ann 1-0 Bob", f"Ann 1-0 Bob; {game}", game]


def test_a_result_completes_the_pairing_with_its_colours(club_with):
    club = club_with(report(",S1,,Ann,Bob,*; ,S1,,Bob,Ann,*"), report("2025-07-01,S1,,Bob,Ann,1-0"), **POSTAL)
    assert club.games() == "Ann * Bob; Bob 1-0 Ann"
    club.send(report("2026-09-01,S1,,Ann,Bob,1-0"))
    assert (club.games(), club.event_ids()) == ("Ann 1-0 Bob; Bob 1-0 Ann", [1, 1])


def test_a_result_in_another_event_leaves_the_pairing_open(club_with):
    club = club_with(report(PAIRINGS), report("2025-07-01,S2,,Ann,Bob,1-0"), **POSTAL)
    assert club.games() == "Ann * Bob; Ann * Cy; Bob * Cy; Ann 1-0 Bob"


def test_a_typed_result_completes_a_pairing_and_the_opponents_report_is_asked_about(club_with):
    book = club_with(report(",S1,,Ann,Bob,*"), **POSTAL).book
    assert book.add("Bob", "Ann", "1-0", event="S1", date="2025-07-01").counts["results"] == 1
    second = {"white": "Ann", "black": "Bob", "result": "0-1", "event": "S1", "date": "2025-07-18"}
    assert codes(book.add, **second) == ["second-result"]
    assert book.add(**second, overlap="different", dry_run=True).counts["added"] == 1
    book.add(**second, overlap="same")
    assert book.games().select("white", "result").rows() == [("Bob", "1-0")]
    assert not book.add(**second).changes_book


@pytest.mark.parametrize("day", ["2025-08-01", "2027-08-01"])
def test_a_second_result_for_a_pairing_is_asked_about_however_late(club_with, day):
    july = report("2025-07-01,S1,,Ann,Bob,1-0")
    later = report(f"{day},S1,,Ann,Cy,1-0; {day},S1,,Ann,Bob,1/2-1/2; {day},S1,,Bob,Cy,0-1")
    assert outcomes(lambda: club_with(report(PAIRINGS), july, **POSTAL), later, "second-result") == [
        "Ann 1-0 Bob; Ann 1-0 Cy; Bob 0-1 Cy",
        "Ann 1-0 Bob; Ann 1-0 Cy; Ann 1/2-1/2 Bob; Bob 0-1 Cy",
        "Ann 1/2-1/2 Bob; Ann 1-0 Cy; Bob 0-1 Cy",
    ]


def test_a_second_report_of_the_first_game_does_not_pass_for_the_return_game(club_with):
    known = report(",S1,,Ann,Bob,*; ,S1,,Bob,Ann,*"), report("2025-07-01,S1,,Ann,Bob,1-0")
    found = outcomes(lambda: club_with(*known, **POSTAL), report("2025-07-20,S1,,Ann,Bob,1-0"), "second-result")
    assert found == ["Ann 1-0 Bob; Bob * Ann", "Ann 1-0 Bob; Ann 1-0 Bob", "Ann 1-0 Bob; Bob * Ann"]


def test_a_new_round_number_is_no_second_result(club_with):
    rows = ",S1,1,Ann,Bob,*", "2025-07-01,S1,1,Ann,Bob,1-0", "2025-07-02,S1,2,Ann,Bob,1-0"
    assert club_with(*map(report, rows), **POSTAL).games("round") == "1 Ann 1-0 Bob; 2 Ann 1-0 Bob"


def test_a_game_under_another_event_name_is_asked_about(club_with):
    first = report("2025-03-01,Club Ch,1,Ann,Bob,1-0")
    second = report("; ".join(f"2025-03-01,Club Championship,1,{each},1-0" for each in ("Ann,Bob", "Cy,Di", "Ed,Flo")))
    found = outcomes(lambda: club_with(first), second, "like-recent-game", lambda club: club.ratings("games")["Ann"])
    assert found == [1, 2, 1]


@pytest.mark.parametrize("day", ["03-11", "03-16", "03-04"])
def test_a_like_game_within_six_days_is_asked_about(club_with, day):
    first, second = report("2025-03-10,,,Ann,Bob,1-0"), report(f"2025-{day},,,Ann,Bob,1-0")
    old, new = "2025-03-10 Ann 1-0 Bob", f"2025-{day} Ann 1-0 Bob"
    found = outcomes(lambda: club_with(first), second, "like-recent-game", lambda club: club.games("date"))
    assert found == [old, f"{old}; {new}", new]


@pytest.mark.parametrize(
    "row", ["03-17,,,Ann,Bob,1-0", "03-03,,,Ann,Bob,1-0", "03-11,,,Bob,Ann,0-1", "03-11,,,Ann,Bob,0-1"]
)
def test_a_game_a_week_away_or_unlike_is_new(club_with, row):
    assert club_with(report("2025-03-10,,,Ann,Bob,1-0"), report(f"2025-{row}")).ratings("games")["Ann"] == 2


def night(day, *results):
    pairs = ("Ann,Bob", "Cy,Di", "Ed,Flo", "Gus,Hal", "Ivy,Jo")
    return report("; ".join(f"{day},Cup,1,{pair},{result}" for pair, result in zip(pairs, results, strict=False)))


def test_half_of_an_event_under_another_date_is_asked_about(club_with):
    first, second = night("2025-03-01", *["1-0"] * 4), night("2025-05-20", "1-0", "1-0", "0-1", "0-1")
    found = outcomes(lambda: club_with(first), second, "under-another-date", lambda club: len(club.book.games()))
    assert found == [6, 8, 6]


def test_less_than_half_of_an_event_is_chance(club_with):
    club = club_with(night("2025-03-01", *["1-0"] * 5), night("2025-05-20", "1-0", "1-0", "0-1", "0-1", "0-1"))
    assert club.event_ids() == [1] * 5 + [2] * 5


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ("1-0", ["Ann 1-0 Bob", "Ann 1-0 Bob; Ann 1-0 Bob"]),
        ("0-1", ["Ann 1-0 Bob", "Ann 1-0 Bob; Ann 0-1 Bob", "Ann 0-1 Bob"]),
    ],
)
def test_one_round_twice_in_a_report_is_asked_about(club_with, result, expected):
    assert outcomes(club_with, report(f"{ROUND_1}; 2025-03-01,Open,1,Ann,Bob,{result}"), "twice-in-report") == expected


@pytest.mark.parametrize(
    "rows",
    [
        "Blitz,,Ann,Bob,1-0,; Blitz,,Ann,Bob,1-0,",
        "Blitz,1,Ann,Bob,1-0,; Blitz,1,Bob,Ann,0-1,",
        "Blitz,1,Ann,Bob,1-0,19:00; Blitz,1,Ann,Bob,1-0,19:10",
        "Blitz,1,Ann,Bob,1-0,; Cup,1,Ann,Bob,1-0,",
    ],
)
def test_the_rows_of_one_report_are_taken_at_their_word(club_with, rows):
    sent = report("; ".join(f"2025-03-01,{row}" for row in rows.split("; ")), more="time")
    club = club_with(sent, ("copy.csv", sent[1]))
    assert club.ratings("games")["Ann"] == 2


def test_undated_weeks_that_share_one_result_are_all_new(club_with):
    book, header = club_with().book, "white,black,result"
    book.import_results(opened([report("Ann,Bob,1-0; Cy,Di,0-1", "w1.csv", header=header)]), date="2025-03-01")
    second = report("Ann,Bob,1-0; Cy,Ed,1-0; Di,Flo,1-0", "w2.csv", header=header)
    assert book.import_results(opened([second]), date="2025-03-08").counts["added"] == 3
    assert len(book.games()) == 5


@pytest.mark.parametrize("together", [True, False])
def test_a_day_is_rated_by_the_clock_and_not_by_the_order_of_rows(club_with, together):
    rows = ["2024-01-01 23:00,Ann,Bob,1-0", "2024-01-01 10:00,Ann,Bob,0-1"]
    reports = [
        report(each, header="timestamp,white,black,result") for each in (["; ".join(rows)] if together else rows)
    ]
    # Ann loses 16 first, and then gains 32 x 0.546.
    assert club_with(*reports).ratings() == {"Ann": 1501, "Bob": 1499}


def test_one_answer_settles_a_group_and_a_single_answer_outranks_it(club_with):
    club, second = club_with(night("2025-03-01", *["1-0"] * 3)), night("2025-03-01", *["0-1"] * 3)
    ours, theirs = club.asks(second)
    assert [each.code for each in ours] == ["another-result"] * 3
    for_book, for_rate = ({"overlap": "same", "answers": {asked[1].subject: "update"}} for asked in (ours, theirs))
    club.send(second, for_rate=for_rate, **for_book)
    assert club.games() == "Ann 1-0 Bob; Cy 0-1 Di; Ed 1-0 Flo"


def test_taking_new_results_does_not_wave_a_likely_repeat_through(club_with):
    club = club_with(report(f"{ROUND_1}; 2025-03-01,Open,1,Cy,Di,1-0"))
    second = report("2025-03-01,Open,1,Ann,Bob,0-1; 2025-03-02,Cup,,Cy,Di,1-0")
    assert club.codes(second, update=True) == ["like-recent-game"]


def test_an_answer_is_remembered_when_the_report_grows(club_with):
    club = club_with(report("2025-03-10,,,Ann,Bob,1-0"))
    club.send(report("2025-03-11,,,Ann,Bob,1-0", "bob.csv"), overlap="same")
    grown = report("2025-03-11,,,Ann,Bob,1-0; 2025-03-20,,,Bob,Cy,1-0", "bob.csv")
    club.send(grown)
    assert club.games() == "Ann 1-0 Bob; Bob 1-0 Cy"


def test_pairings_that_come_after_a_result_still_guard_against_a_second(club_with):
    club = club_with(report("2025-03-01,S1,,Ann,Bob,1-0"), report(",S1,,Ann,Bob,*"), **POSTAL)
    assert club.games() == "Ann 1-0 Bob"
    assert club.codes(report("2025-04-01,S1,,Ann,Bob,1-0")) == ["second-result"]


def test_a_postponed_game_under_both_its_dates_is_asked_about(club_with):
    first = report(f"{ROUND_1}; 2025-03-01,Open,1,Cy,Di,1-0")
    late = report("2025-03-15,Open,1,Ann,Bob,1-0; 2025-03-15,Open,2,Ann,Cy,0-1; 2025-03-15,Open,2,Di,Bob,0-1")
    found = outcomes(
        lambda: club_with(first),
        late,
        "round-on-another-date",
        lambda club: (club.book.games()["date"][0], club.event_ids()),
    )
    assert found == [("2025-03-01", [1] * 4), ("2025-03-01", [1, 1, 2, 2, 2]), ("2025-03-15", [1] * 4)]


def test_an_answer_about_some_games_of_a_crosstable_covers_its_earlier_rounds(club_with):
    rows = "03-01,Open,1,Ann,Bob,1-0", "03-01,Open,1,Cy,Di,1-0", "03-08,Open,2,Ann,Cy,1-0", "03-08,Open,2,Bob,Di,1-0"
    book = club_with(report("; ".join(f"2025-{row}" for row in rows))).book
    table = report("1,Ann,W2,W3,2; 2,Bob,L1,W4,1; 3,Cy,W4,L1,1; 4,Di,L3,L2,0", header="No,Name,Rd 1,Rd 2,Total")
    options = {"date": "2025-03-08", "event": "Spring"}
    asked = questions(book.import_results, opened([table]), **options)
    book.import_results(opened([table]), answers={each.subject: "same" for each in asked}, **options)
    assert (len(asked), book.games()["event_id"].to_list()) == (2, [1] * 4)


def test_the_time_of_day_tells_a_forfeit_from_a_game(club_with):
    reports = (report(f"2025-03-01,,,Ann,Bob,{each}", more="time") for each in ("+/-,19:00", "0-1,20:00"))
    assert club_with(*reports).games() == "Ann +/- Bob; Ann 0-1 Bob"


def test_a_correction_to_an_earlier_event_of_a_name_is_not_the_result_of_the_next_ones_pairing(club_with):
    known = report(ROUND_1), report("2025-04-01,Open,1,Ann,Bob,*")
    found = outcomes(lambda: club_with(*known), report("2025-03-01,Open,1,Ann,Bob,0-1"), "another-result")
    assert found == ["Ann 1-0 Bob; Ann * Bob", "Ann 1-0 Bob; Ann 0-1 Bob", "Ann 0-1 Bob; Ann * Bob"]
