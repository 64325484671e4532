"""Which player a reported name stands for. Players are shown by the book's ids, which follow the roster's order."""

import pytest
from clubs import codes, opened, outcomes, questions, report
from tiny import file

import ratingbook

WITH_IDS = "white_id,black_id"


def game(white, ids="", day="2025-03-01", black="Zed Quill"):
    return report(f'{day},,,"{white}",{black},1-0{ids and ","}{ids}', more=ids and WITH_IDS)


def roster(*rows, more=""):
    return "; ".join([f"player,rating{more}", *rows])


def white(club):
    return club.players()[-1][0]


@pytest.mark.parametrize(
    ("known", "reported"),
    [
        ("Ann Lee", "Ann Lee (1800)"),
        ("Peter Hall", "FM Peter Hall"),
        ("Peter Hall", "FM Hall, Peter (2310)"),
        ("Ann Lee", "ANN   lee"),
        ("Zoë Marr", "Zoe\u0308 Marr"),
        ("J. R. O'Dell", "J R ODell"),
        ("Mary-Jane Ash", "Mary Jane Ash"),
    ],
)
def test_spellings_of_one_name_are_one_player_unless_names_are_exact(club_with, known, reported):
    club = club_with(game(reported), roster=roster(f"{known},2000"))
    assert club.ratings() == {known: 2002, "Zed Quill": 1498}
    exact = club_with()
    exact.send(game(known), game(reported, day="2025-04-01"), exact_names=True)
    assert len(exact.ratings()) == (2 if "\u0308" in reported else 3)


@pytest.mark.parametrize(
    ("known", "reported"),
    [
        ("Jürgen Müller", "Juergen Mueller"),
        ("Jürgen Müller", "Jurgen Muller"),
        ("Michael Fox", "Mike Fox"),
        ("Joanna Reed", "Jo Reed"),
        ("Joanna Reed", "J. Reed"),
        ("Joanna Reed", "Joanna Raed"),
        ("Li Ang", "Liang"),
    ],
)
def test_a_new_name_close_to_a_known_one_is_asked_about(club_with, known, reported):
    assert outcomes(lambda: club_with(roster=roster(f"{known},2000")), game(reported), "close-name", white) == [1, 2]


@pytest.mark.parametrize(("answer", "player"), [({"same": {"Mike Fox": "Michael Fox"}}, 1), ({"accept_new": True}, 3)])
def test_an_answer_about_a_name_holds_for_later_games(club_with, answer, player):
    club = club_with(game("Michael Fox"))
    assert club.codes(game("Mike Fox", day="2025-04-01")) == ["close-name"]
    club.send(game("Mike Fox", day="2025-04-01"), **answer)
    club.send(game("FOX, Mike", day="2025-05-01"))
    assert white(club) == player


@pytest.mark.parametrize("names", [("Li Ang", "Liang"), ("C++", "C#"), ("dark_knight", "dark-knight")])
def test_names_that_differ_in_spacing_or_symbols_are_asked_about_within_one_file(club_with, names):
    sent = report(f"2025-03-01,,,{names[0]},Zed,1-0; 2025-03-02,,,{names[1]},Zed,0-1")
    assert outcomes(club_with, sent, "close-name", white) == [1, 3]
    club = club_with()
    club.send(sent, exact_names=True)
    assert white(club) == 3


def test_other_similar_names_in_a_first_file_are_different_people_and_are_listed(club_with):
    club, sent = club_with(), report("2025-03-01,,,Joanna Reed,Zed,1-0; 2025-03-02,,,Joanna Raed,Zed,0-1")
    for notes in (club.send(sent).notes, club.rate().notes, [str(club.book.check())]):
        assert any("Joanna Reed" in note and "Joanna Raed" in note for note in notes)
    assert white(club) == 3


SAM = roster("Sam Hale,2000,1042", more=",id")


def test_a_known_name_with_another_id_is_asked_about(club_with):
    assert outcomes(lambda: club_with(roster=SAM), game("Sam Hale", "1024,"), "another-id", white) == [1, 2]


def test_one_id_on_unlike_names_is_asked_about(club_with):
    assert outcomes(lambda: club_with(roster=SAM), game("Ruth Vane", "1042,"), "id-on-unlike-names", white) == [1, 2]


@pytest.mark.parametrize(
    ("name", "player_id", "answer", "player"),
    [
        ("Sam Hale", "1024", {"same": {"Sam Hale": "1042"}}, 1),
        ("Sam Hale", "1024", {"accept_new": True}, 2),
        ("Ruth Vane", "1042", {"same": {"Ruth Vane": "Sam Hale"}}, 1),
        ("Ruth Vane", "1042", {"accept_new": True}, 2),
    ],
)
def test_an_answer_about_an_id_holds_for_later_games(club_with, name, player_id, answer, player):
    club = club_with(roster=SAM)
    club.send(game(name, f"{player_id},"), **answer)
    club.send(game(name, f"{player_id},", "2025-04-01"))
    assert white(club) == player


@pytest.mark.parametrize(("name", "player_id"), [("Samuel Hale", "1042"), ("Sam Hale", "fide:1024"), ("Sam Hale", "0")])
def test_an_id_decides_only_within_its_scheme(club_with, name, player_id):
    assert white(club_with(game(name, f"{player_id},"), roster=SAM)) == 1


@pytest.mark.parametrize(
    ("typed", "reported"),
    [("00912345", "'00912345'"), ("00912345", "912345"), ("1042", '"1,042"'), ("ecf:123456A", "ECF:123456a")],
)
def test_an_id_is_read_as_spreadsheets_write_it_and_kept_as_first_typed(club_with, typed, reported):
    namesakes = roster(f"Sam Hale,1200,{typed}7", f"Sam Hale,2000,{typed}", more=",id")
    club = club_with(game("Sam Hale", f"{reported},"), roster=namesakes)
    assert white(club) == 2
    assert club.book.player(2).ids == [typed]


@pytest.mark.parametrize("player_id", ["1.2E7", "fide:12x", "???1"])
def test_an_id_that_cannot_be_read_is_a_problem(club_with, player_id):
    (problem,), _ = club_with(roster=SAM).asks(game("Sam Hale", f"{player_id},"))
    assert (problem.place.line, player_id in problem.message) == (2, True)


def crosstable(grade, name="novice.txt"):
    return (
        name,
        f"""K-1 Novice -- K-1                                            Cross Table, Page 1

  No. Gr    Name(Team)                   St   Rate   Rd 1  Score

   1.  1 Pike, Mia (1,OAK) ............  WA      450 W2      1.0
   2. {grade:>2} Wren, Ethan (2,ELM) ..........  WA     nnnn L1      0.0""",
    )


ETHAN = roster("Ethan Wren,1850,11", more=",grade")


def is_the_senior(club):
    return 1 in club.players()[0]


def test_a_namesake_in_a_far_grade_is_asked_about(club_with):
    found = outcomes(
        lambda: club_with(roster=ETHAN), crosstable("K"), "contradicted-player", is_the_senior, date="2025-03-01"
    )
    assert found == [True, False]


def test_the_next_grade_is_the_same_child(club_with):
    club = club_with(roster=ETHAN)
    club.send(crosstable("12"), date="2025-03-01")
    assert is_the_senior(club)


@pytest.mark.parametrize(("answer", "players"), [({"accept_same": True}, 1), ({"accept_new": True}, 2)])
def test_another_birth_year_in_a_roster_is_asked_about_once(club_with, answer, players):
    book = club_with(roster=roster("Sam Hale,2000,1970", more=",born")).book
    later = "player,rating,born\nSam Hale,900,2015"
    assert codes(book.import_results, roster=file(later)) == ["contradicted-player"]
    book.import_results(roster=file(later), **answer)
    assert len(book.ratings().table) == players
    assert not book.import_results(roster=file(later)).changes_book


SMITHS = roster("Sam Smith,1900,1,North,12", "Sam Smith,800,2,South,3", more=",id,club,grade")


def test_a_name_that_fits_several_people_may_be_either_or_somebody_new(club_with):
    assert outcomes(lambda: club_with(roster=SMITHS), game("Sam Smith"), "several-players", white) == [1, 2, 3]


def test_each_candidate_is_shown_with_club_grade_rating_and_last_game(club_with):
    book = club_with(game("Sam Smith", "1,"), roster=SMITHS).book
    (problem,) = questions(book.add, "Sam Smith", "Zed Quill", "0-1")
    first, second, new = (choice.label for choice in problem.choices)
    assert first.endswith("North, grade 12, rated 1903, last game 2025-03-01")
    assert (second.endswith("South, grade 3, rated 800"), new) == (True, "Somebody new")


def test_all_questions_come_at_once_grouped_by_kind(club_with):
    club = club_with(roster=roster("Sam Hale,2000,1042", "Michael Fox,1500,", "Joanna Reed,1500,", more=",id"))
    rows = "2025-03-01,,,Mike Fox,Zed,1-0,,; 2025-03-01,,,Sam Hale,Zed,1-0,1024,; 2025-03-01,,,Jo Reed,Zed,1-0,,"
    sent = report(rows, more=WITH_IDS)
    assert club.codes(sent) == ["close-name", "close-name", "another-id"]
    club.send(sent, same={"Mike Fox": "Michael Fox"}, accept_new=True)
    assert club.players() == [(2, 4), (5, 4), (6, 4)]


@pytest.mark.parametrize(("answer", "rating"), [("starting", 2002), ("current", 1516)])
def test_a_first_roster_after_games_is_asked_about_once(club_with, answer, rating):
    club, first = club_with(game("Ann")), "player,rating\nAnn,2000"
    (problem,) = questions(club.book.import_results, roster=file(first))
    assert problem.code == "starting-or-current"
    assert {"roster_ratings": answer} in [choice.answer for choice in problem.choices]
    club.book.import_results(roster=file(first), roster_ratings=answer)
    assert club.ratings()["Ann"] == rating
    assert not club.book.import_results(roster=file(first)).changes_book


def test_a_newcomer_whose_games_are_void_can_be_enrolled(club_with):
    club = club_with(report("2025-03-01,Cup,1,Ann,Bob,1-0; 2025-03-02,Open,1,Ann,Cy,1-0"))
    club.book.void(event="Open")
    club.book.enrol("Cy", rating=1400)
    assert (club.book.player("Cy").id, club.ratings()["Cy"]) == (3, 1400)
    club.book.import_results(opened([game("Cy")]))
    assert white(club) == 3


def test_each_of_two_namesakes_who_are_new_together_can_be_chosen(club_with):
    reports = [
        crosstable("K"),
        (crosstable("11")[0], crosstable("11")[1].replace("Novice", "Open")),
        game("Ethan Wren"),
    ]
    options = {"date": "2025-02-01", "answers": {"Wren, Ethan / grade 11": None}}
    book = club_with().book
    (problem,) = questions(book.import_results, opened(reports), **options)
    for at, choice in enumerate(problem.choices[:2]):
        book.import_results(opened(reports), **options, **choice.answer)
        players = book.games().select("white_player", "black_player").rows()
        assert [players[2][0] in each for each in players[:2]] == [at == 0, at == 1]
        book.undo()


def played_at(site, *whites):
    tags = '[Site "{}"]\n[Date "2025.03.01"]\n[White "{}"]\n[Black "zed"]\n[Result "1-0"]\n\n1. e4 e5 1-0\n'
    return f"{whites[0]}.pgn", "\n".join(tags.format(f"{site}{sum(each.encode()):08}", each) for each in whites)


@pytest.mark.parametrize("site", ["https://lichess.org/", "https://www.chess.com/game/live/"])
def test_close_user_names_in_a_playing_sites_export_are_different_people(club_with, site):
    club = club_with(played_at(site, "dark_knight", "dark-knight"), played_at(site, "dark_night"))
    assert len(club.ratings()) == 4


def test_close_names_in_a_broadcast_are_asked_about(club_with):
    broadcast = played_at("https://lichess.org/broadcast/open/round-1/abcdefgh/", "Li Ang", "Liang")
    assert club_with().codes(broadcast) == ["close-name"]


def test_a_name_takes_the_first_id_that_it_comes_with_and_a_second_is_asked_about(club_with):
    known, third = (game("Sam Hale"), game("Sam Hale", "7,", "2025-04-01")), game("Sam Hale", "8,", "2025-05-01")
    found = outcomes(lambda: club_with(*known), third, "another-id", lambda club: [each for each, _ in club.players()])
    assert found == [[1, 1, 1], [1, 1, 3]]


def test_a_name_with_no_id_is_asked_about_once_it_has_a_namesake(club_with):
    club = club_with(game("Sam Hale"), game("Sam Hale", "7,", "2025-04-01"))
    club.send(game("Sam Hale", "8,", "2025-05-01"), accept_new=True)
    files = opened([*club.reports, last := game("Sam Hale", day="2025-06-01")])
    assert codes(club.book.import_results, opened([last])) == ["several-players"]
    assert "several-players" in codes(ratingbook.rate, files, "elo")


def test_an_answer_about_a_namesake_is_kept_though_the_game_was_known(club_with):
    book = club_with(game("Sam Smith", "1,"), roster=SMITHS).book
    book.import_results(opened([game("Sam Smith", day="2025-05-01")]), same={"Sam Smith": "1"})
    book.import_results(opened([game("Sam Smith")]), same={"Sam Smith": "1"})
    assert not book.import_results(opened([game("Sam Smith")])).changes_book


@pytest.mark.parametrize(("known", "expected"), [("7", [1, 1, 3]), ("8", [1, 3, 1])])
def test_a_known_name_that_comes_with_two_new_ids_is_asked_about(club_with, known, expected):
    club = club_with(game("Sam Hale"))
    both = report("2025-04-01,,,Sam Hale,Zed Quill,1-0,7,; 2025-04-02,,,Sam Hale,Zed Quill,0-1,8,", more=WITH_IDS)
    ours, theirs = (
        {"answers": {each.subject: each.choices[not each.subject.endswith(known)].alone for each in asked}}
        for asked in club.asks(both)
    )
    club.send(both, for_rate=theirs, **ours)
    assert [each for each, _ in club.players()] == expected
