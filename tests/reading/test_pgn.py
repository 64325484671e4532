import io

import pytest
from tiny import column, file, refusal

import ratingbook


def game(moves="1. e4 e5 1-0", **tags):
    tags = {"Event": "Post", "Date": "2025.02.01", "White": "Ann", "Black": "Bob", "Result": "1-0", **tags}
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items() if value is not None) + f"\n{moves}\n\n"


def read(text, *columns):
    return ratingbook.read(io.BytesIO(text.encode())).table.select(columns).rows()


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8-sig", "utf-16"])
def test_encodings(encoding):
    games = io.BytesIO(game(White="Müller, Zoë", EndDate="2025.03.01").encode(encoding))
    roster = file("player,rating\nZoë Müller,1500\nBob,1560")
    assert column(ratingbook.rate(games, "ccla", roster=roster)) == {"Zoë Müller": 1519, "Bob": 1541}


def test_the_end_date_outranks_the_date_and_ccla_asks_for_it():
    assert read(game(EndDate="2025.09.01"), "date") == [("2025-09-01",)]
    assert "--date-is-end" in refusal(ratingbook.rate, file(game()), "ccla", start=1500)
    assert column(ratingbook.rate(file(game()), "ccla", start=1500, date_is_end=True))["Ann"] == 1516


@pytest.mark.parametrize(
    "first",
    [
        game('1. e4 {as in\n[White "Cy"]\n[Black "Di"]\n[%clk 0:01:00]} e5 1-0'),
        game("1. e4 ; a { in a line comment\ne5 1-0"),
        game().rstrip() + " ",
        game().replace("\n", " "),
        game().replace("]\n\n", "] "),
        game().replace("]\n\n", '] {see [White "Cy"]\n} '),
        game().replace('"Post"]', '"Post"] ; a remark').replace("]\n[Black", "][Black"),
        game().replace("\n[", " ["),
        game().replace("]\n[White", "]\n\n[White"),
        game().replace("\n\n", "\n"),
        game(Result=""),
        game(Result=None),
        "% an escape line\n" + game(Annotator="{"),
    ],
)
def test_where_one_game_ends_and_the_next_begins(first):
    assert read(first + game(White="Cy", Result="0-1"), "white", "result") == [("Ann", "1-0"), ("Cy", "0-1")]


def test_an_open_comment_does_not_swallow_games():
    assert "line 7: a comment opens" in refusal(read, game("1. e4 {oops 1-0") + game(), "white")


def test_tags():
    assert read(game(White='Ann \\"Ace\\" Lee', TimeControl="40/7200:3600"), "white", "time_control") == [
        ('Ann "Ace" Lee', "40/120, SD/60")
    ]
    assert read(
        game(TimeControl="180+2", WhiteFideId="1234567", BlackFideId="0"), "time_control", "white_id", "black_id"
    ) == [("G/3+2", "fide:1234567", None)]
    assert read(game(Variant="Atomic") + game(Variant="Standard"), "rated") == [("no",), (None,)]


def test_only_games_that_began_are_played():
    games = (
        game(Termination="Time forfeit")
        + game(Termination="Abandoned")
        + game("1-0", Termination="Abandoned")
        + game(Termination="unplayed")
    )
    assert read(games, "result") == [("1-0",), ("1-0",), ("+/-",), ("+/-",)]


def test_a_problem_names_the_games_first_line():
    assert "line 9: result 'won'" in refusal(read, game() + game(Result="won"), "white")


@pytest.mark.parametrize(
    ("moves", "result"),
    [
        ("1. e4 1-0", "+/-"),
        ("1. e4 {Black did not appear; 1... e5 was expected} 1-0", "+/-"),
        ("1.e2-e4! $1 (1. d4 d5) 1-0", "+/-"),
        ("1. e4 { [%clk 0:03:00] }\n{ Black left the game. } 1-0", "+/-"),
        ("{A start}\n1.\ne4 $1 {x\ny} 1...\nSf6 1-0", "1-0"),
        ("1. P-K4 P-K4 1-0", "1-0"),
        ("1.e4,e5 1-0", "1-0"),
        pytest.param("1. e4 " + "(1. d4 d5 " * 20_000 + ")" * 20_000 + " 1-0", "+/-", id="deep variations"),
    ],
)
def test_a_game_is_played_once_each_side_has_moved(moves, result):
    assert read(game(moves) + game(White="Cy"), "result") == [(result,), ("1-0",)]


@pytest.mark.parametrize(
    "tags",
    [
        {"Site": "https://lichess.org/aB3dE6gH", "Termination": "Normal"},
        {"Site": "Chess.com"},
        {"Termination": "Time forfeit"},
        {"Termination": "Ann won - game abandoned"},
        {"Termination": "default"},
    ],
)
def test_a_game_with_no_moves_and_a_cause_is_a_forfeit(tags):
    assert read(game("1-0", **tags) + game(White="Cy"), "result") == [("+/-",), ("1-0",)]


def test_an_aborted_game_is_not_pending():
    assert read(game("*", Result="*", Termination="Abandoned") + game("1. e4 *", Result="*"), "result") == [
        ("-/-",),
        ("*",),
    ]


def test_a_result_with_no_moves_and_no_cause_is_asked_about():
    games = game() + game("{ never came } 1-0", White="Cy") + game("1-0", White="Di", Black="BYE")
    with pytest.raises(ratingbook.Refused) as refused:
        ratingbook.read(file(games))
    assert [(each.code, each.place.line) for each in refused.value.problems] == [("no-moves", 9)]
    for answer, result in {"played": "1-0", "forfeit": "+/-"}.items():
        assert ratingbook.read(file(games), no_moves=answer).table["result"].to_list() == ["1-0", result, "+/-"]


@pytest.mark.parametrize("moves", ["", "1-0"])
def test_a_file_with_no_moves_at_all_keeps_its_results(moves):
    games = game(moves, Termination="Time forfeit") + game(moves, White="Cy", Site="https://lichess.org/aB3dE6gH")
    assert ratingbook.read(file(games), no_moves="forfeit").table["result"].to_list() == ["1-0", "1-0"]


def test_a_game_that_the_book_has_as_played_is_not_asked_about_again(tmp_path):
    book, no_moves = ratingbook.Book.create(tmp_path / "club.ratingbook", "elo"), game("1-0", White="Cy")
    book.import_results(file(no_moves, "results.pgn"))
    book.import_results(file(no_moves + game(), "scores.pgn"))
    assert column(book.ratings(), "games") == {"Ann": 1, "Bob": 2, "Cy": 1}


@pytest.mark.parametrize(
    ("position", "rated"),
    [
        ("bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1", "no"),
        ("bbqnnrkr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/BBQNNRKR w HFhf - 0 2", "no"),
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR w KQkq - 0 1", "no"),
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", None),
        ("rnbqkbnr/pppp1ppp/8/4p3/4PP2/8/PPPP2PP/RNBQKBNR b KQkq f3 0 2", None),
    ],
)
@pytest.mark.parametrize("variant", [None, "From Position"])
def test_shuffled_pieces_and_odds_are_not_rated_but_a_set_opening_is(position, variant, rated):
    games = game(FEN=position, Variant=variant) + game(White="Cy", Variant="Atomic")
    assert read(games, "rated") == [(rated,), ("no",)]


@pytest.mark.parametrize(
    ("control", "tags", "meant"),
    [
        ("90+30", {}, "G/90+30"),
        ("3+2", {}, "G/3+2"),
        ("40/90+30:30+30", {}, "40/90, SD/30+30"),
        ("90", {"WhiteFideId": "1234567"}, "G/90"),
        ("120", {"Site": "https://lichess.org/broadcast/open/round-1/abcdefgh/ABCDEFGH"}, "G/120"),
        ("5400+30", {"WhiteFideId": "1234567"}, "G/90+30"),
        ("180+2", {"WhiteFideId": "1234567"}, "G/3+2"),
        ("90+30", {"Site": "https://lichess.org/aB3dE6gH"}, "G/1.5+30"),
        ("120+12", {"Site": "FICS freechess.org"}, "G/2+12"),
        ("60+1", {}, "G/1+1"),
    ],
)
def test_people_over_the_board_count_in_minutes(control, tags, meant):
    assert read(game(TimeControl=control, **tags), "time_control") == [(meant,)]


@pytest.mark.parametrize(
    ("name", "games"), [("no-shows.pgn", 1), ("chess960.pgn", 1), ("lichess.ndjson", 1), ("newest-first.pgn", 2)]
)
def test_files_that_were_misread(shared, name, games):
    table = ratingbook.rate(shared / "faults/files" / name, "elo").table
    assert table["games"].sum() == 2 * games
    ida = table.filter(table["player"].str.starts_with("Ida"))
    assert ida["rating"].to_list() == [1499 if games == 2 else 1516]


def test_a_game_of_tags_alone_ends_where_its_first_tag_comes_again():
    assert read(game("") + game("", White="Cy", Result="0-1"), "white", "result") == [("Ann", "1-0"), ("Cy", "0-1")]


def test_a_games_first_tag_may_come_again_above_its_players():
    assert read('[Event "Study"]\n[Site "?"]\n' + game(), "white", "result") == [("Ann", "1-0")]


def test_a_book_remembers_what_games_without_moves_are(tmp_path):
    book = ratingbook.Book.create(tmp_path / "club.ratingbook", "elo")
    text = game() + game("1-0", White="Cy", Black="Di")
    book.import_results(file(text, "club.pgn"), no_moves="forfeit")
    book.import_results(file(text + game("1-0", White="Ed", Black="Flo"), "club.pgn"))
    assert book.games().sort("id")["result"].to_list() == ["1-0", "+/-", "+/-"]
