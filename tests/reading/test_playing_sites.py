"""The exports of Lichess and Chess.com."""

import json

import pytest
from tiny import column, file, refusal

import ratingbook

EVENING = 1741114800  # 2025-03-04 19:00:00 UTC


def lichess(minute=0, white="ida_m", black="olaf-r", **more):
    players = {
        side: {"user": {"name": name, "id": name.lower()}} for side, name in (("white", white), ("black", black))
    }
    start = 1000 * (EVENING + 60 * minute)
    return {
        "id": f"game{minute:04}", "rated": True, "variant": "standard", "speed": "blitz", "perf": "blitz",
        "createdAt": start, "lastMoveAt": start + 50_000, "status": "resign", "players": players, "winner": "white",
        "moves": "d4 d5 c4 e6", "clock": {"initial": 180, "increment": 2}, **more,
    }  # fmt: skip


def lichess_pgn(minute=0, white="ida_m", black="olaf-r", event="Rated Blitz game", result="1-0"):
    tags = {
        "Event": event, "Site": f"https://lichess.org/game{minute:04}", "Date": "2025.03.04", "White": white,
        "Black": black, "Result": result, "UTCDate": "2025.03.04", "UTCTime": f"19:{minute:02}:00",
        "Variant": "Standard", "TimeControl": "180+2", "Termination": "Normal",
    }  # fmt: skip
    return pgn(tags, f"1. d4 {{ [%clk 0:03:00] }} 1... d5 2. c4 e6 {result}")


def chess_com(minute=0, endings=("win", "resigned"), moves="1. e4 {[%clk 0:02:59.9]} 1... e5 1-0", **more):
    url = f"https://www.chess.com/game/live/{1000 + minute}"
    tags = {
        "Event": "Live Chess", "Site": "Chess.com", "Date": "2025.03.04", "White": "Ida_M", "Black": "olaf-r",
        "Result": "1-0", "TimeControl": "600", "EndDate": "2025.03.04", "EndTime": f"19:{minute:02}:00", "Link": url,
    }  # fmt: skip
    return {
        "url": url, "pgn": pgn(tags, moves), "time_control": "600", "end_time": EVENING + 60 * minute, "rated": True,
        "time_class": "rapid", "rules": "chess", "white": {"result": endings[0], "username": "Ida_M"},
        "black": {"result": endings[1], "username": "olaf-r"}, **more,
    }  # fmt: skip


def pgn(tags, moves):
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{moves}\n\n"


def lines(*games):
    return file("\n".join(map(json.dumps, games)), "games.ndjson")


def read(given, *columns):
    return ratingbook.read(given).table.select(columns).rows()


def test_a_lichess_game():
    assert read(lines(lichess()), "date", "event", "white", "black", "result", "time_control") == [
        ("2025-03-04", "Rated blitz game", "ida_m", "olaf-r", "1-0", "G/3+2")
    ]


@pytest.mark.parametrize(
    ("changes", "result"),
    [
        ({"winner": "black", "status": "mate"}, "0-1"),
        ({"winner": None, "status": "stalemate"}, "1/2-1/2"),
        ({"winner": None, "status": "outoftime"}, "1/2-1/2"),
        ({"winner": None, "status": "started"}, "*"),
        ({"winner": None, "status": "aborted", "moves": ""}, "-/-"),
        ({"status": "noStart", "moves": None}, "+/-"),
        ({"status": "outoftime", "moves": "e4"}, "+/-"),
        ({"status": "outoftime", "moves": "", "winner": "black"}, "-/+"),
        ({"status": "outoftime", "moves": None}, "1-0"),
    ],
)
def test_how_a_lichess_game_ended(changes, result):
    assert read(lines(lichess(), lichess(1, **changes)), "result") == [("1-0",), (result,)]


@pytest.mark.parametrize("start", [EVENING, 1000.0 * EVENING, "2025-03-04T20:00:00+01:00"])
def test_times_and_clocks_as_other_programs_save_them(start):
    game = lichess(createdAt=start, clock={"initial": 180.0, "increment": 2.0})
    assert read(lines(game), "date", "time", "time_control") == [("2025-03-04", "19:00:00", "G/3+2")]


def test_a_correspondence_game_is_dated_by_its_end():
    slow = lichess(speed="correspondence", clock=None, daysPerTurn=3, lastMoveAt=1000 * (EVENING + 30 * 86400))
    assert read(lines(slow), "date") == [("2025-04-03",)]


def test_each_tournament_is_an_event():
    games = lichess(swiss="AbCd1234"), lichess(1, arenaTour={"id": "xYz98765", "name": "Harbour Arena"})
    assert read(lines(*games), "event") == [("Lichess Swiss AbCd1234",), ("Harbour Arena",)]


@pytest.mark.parametrize(
    ("changes", "result"),
    [
        ({"endings": ("timeout", "win")}, "0-1"),
        ({"endings": ("timevsinsufficient", "timevsinsufficient")}, "1/2-1/2"),
        ({"endings": ("win", "abandoned")}, "1-0"),
        ({"endings": ("win", "abandoned"), "moves": "1. e4 1-0"}, "+/-"),
        ({"endings": ("timeout", "win"), "moves": "0-1"}, "-/+"),
        ({"endings": (None, None), "end_time": None}, "*"),
    ],
)
def test_how_a_chess_com_game_ended(changes, result):
    assert read(lines({"games": [chess_com(), chess_com(1, **changes)]}), "result") == [("1-0",), (result,)]


@pytest.mark.parametrize(
    "export",
    [
        lambda: lines(lichess(2, rated=False), lichess(1, variant="chess960"), lichess()),
        lambda: lines({"games": [chess_com(), chess_com(1, rated=False), chess_com(2, rules="bughouse", pgn=None)]}),
        lambda: file(lichess_pgn(2, event="casual blitz game") + lichess_pgn(1, event="Casual game") + lichess_pgn()),
    ],
)
def test_casual_and_variant_games_are_not_rated(export):
    assert sorted(column(ratingbook.rate(export(), "elo")).values()) == [1484, 1516]


@pytest.mark.parametrize(
    "export",
    [
        lambda: lines(lichess(30, winner="black"), lichess()),
        lambda: file(json.dumps([lichess(30, winner="black"), lichess()], indent=2)),
        lambda: lines({"games": [chess_com(30, ("resigned", "win"))]}, {"games": []}, {"games": [chess_com()]}),
        lambda: file(lichess_pgn(30, result="0-1") + lichess_pgn()),
    ],
)
def test_games_come_in_playing_order(export):
    assert read(export(), "result") == [("1-0",), ("0-1",)]
    assert column(ratingbook.rate(export(), "elo"))["olaf-r"] == 1501


def test_a_game_is_known_again_in_the_sites_other_format(tmp_path):
    book = ratingbook.Book.create(tmp_path / "club.ratingbook", "elo")
    book.import_results([lines(lichess(9), lichess()), file(chess_com()["pgn"], "month.pgn")])
    book.import_results([file(lichess_pgn(9) + lichess_pgn(), "games.pgn"), lines({"games": [chess_com()]})])
    assert column(book.ratings(), "games")["olaf-r"] == 3


def test_user_names_are_compared_exactly():
    users = ["dark_knight", "dark-knight", "Dark_Knight", "darkknight"]
    for export in (
        lines(*(lichess(at, user) for at, user in enumerate(users))),
        file("".join(lichess_pgn(at, user) for at, user in enumerate(users))),
    ):
        assert set(column(ratingbook.rate(export, "elo"))) == {*users, "olaf-r"}


def test_a_roster_may_give_a_user_name_in_another_case_but_not_another_spelling():
    roster = file("player,rating,games\nIDA_M,1800,50\nOlaf R,1200,50", "roster.csv")
    games = column(ratingbook.rate(lines(lichess()), "elo", roster=roster), "games")
    assert games == {"IDA_M": 51, "Olaf R": 50, "olaf-r": 1}


def test_a_month_with_no_games_does_no_harm():
    assert len(ratingbook.read([lines({"games": []}), lines({"games": [chess_com()]})]).table) == 1


def test_a_bad_game_is_placed():
    assert "line 2: the JSON is damaged" in refusal(ratingbook.read, file(json.dumps(lichess()) + '\n{"id": "ab'))
    assert "line 2: this is not a game" in refusal(ratingbook.read, lines(lichess(), lichess(1, createdAt=[])))
    assert "game 2: this is not a game" in refusal(ratingbook.read, lines({"games": [chess_com(), 7]}))
    assert "line 1: result 'paused'" in refusal(
        ratingbook.read, lines(lichess(5, winner=None, status="paused"), lichess())
    )


def test_a_correspondence_game_in_both_forms_is_not_counted_twice():
    def games(**options):
        slow = lichess(perf="correspondence", speed="correspondence", lastMoveAt=1000 * (EVENING + 30 * 86400))
        return ratingbook.read([lines(slow), file(lichess_pgn(event="Rated correspondence game"), "a.pgn")], **options)

    assert "may repeat" in refusal(games)
    assert len(games(overlap="same").table) == 1
