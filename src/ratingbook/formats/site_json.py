"""Reads the JSON exports of Lichess and Chess.com: one game a line, a list of games, or monthly archives."""

import json
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

import polars as pl

from ratingbook.formats import pgn_games, pgn_moves
from ratingbook.formats.input_file import InputFile
from ratingbook.model.problems import MOST_LISTED, Findings, Place
from ratingbook.model.report import Report

NAME = "Lichess's or Chess.com's JSON"
Game = dict[str, Any]

_LICHESS = r'"(?:white|black)"\s*:\s*\{[^{}]{0,300}"(?:user|aiLevel)"\s*:|"lastMoveAt"\s*:'
_CHESS_COM = (
    r'"(?:white|black)"\s*:\s*\{[^{}]{0,300}"username"\s*:|"time_class"\s*:|^\s*\{\s*"games"\s*:\s*\[\s*\]\s*\}'
)
_BETWEEN_VALUES = re.compile(r"\s*")
_TAG = re.compile(r'^\[(\w+) "(.*)"\][ \r]*$', re.MULTILINE)
_TEXTS = (
    "white", "black", "result", "event", "enddate", "endtime", "timecontrol", "termination", "variant", "fen", "link",
    "movetext",
)  # fmt: skip
_LICHESS_ENDINGS = {
    **dict.fromkeys(("created", "started"), "Unterminated"),
    **dict.fromkeys(("aborted", "noStart"), "Abandoned"),
    **dict.fromkeys(("timeout", "outoftime"), "Time forfeit"),
    **dict.fromkeys(("mate", "resign", "draw", "stalemate", "variantEnd"), "Normal"),
    "insufficientMaterialClaim": "Insufficient material",
    "cheat": "Rules infraction",
    "unknownFinish": "Unknown",
}
_LICHESS_DRAWS = ("draw", "stalemate", "timeout", "outoftime", "insufficientMaterialClaim", "variantEnd")
_CHESS_COM_DRAWS = {"agreed", "repetition", "stalemate", "insufficient", "50move", "timevsinsufficient"}
_WINS = {"white": "1-0", "black": "0-1"}


def recognises(file: InputFile) -> bool:
    return bool(re.match(r"\s*(?:\[\s*)?\{", file.head) and re.search(f"{_LICHESS}|{_CHESS_COM}", file.head))


def read(file: InputFile) -> list[Report]:
    findings, places = Findings(), list[Place]()
    columns: dict[str, list[str | None]] = {name: [] for name in _TEXTS}
    casual: list[bool] = []
    for place, game in _games(file):
        try:
            tags = _lichess_tags(game) if "players" in game else _chess_com_tags(game)
            texts = [None if tags[name] is None else tags[name].encode().decode() for name in _TEXTS]
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError, OSError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else "a value is of the wrong kind"
            findings.problem(f"this is not a game as Lichess or Chess.com exports it: {cause}; export it again", place)
            if len(findings.problems) >= MOST_LISTED:
                break
            continue
        for column, text in zip(columns.values(), texts, strict=True):
            column.append(text)
        casual.append(game.get("rated") is False)
        places.append(place)
    table = pl.DataFrame(columns, dict.fromkeys(_TEXTS, pl.String))
    movetexts = table.drop_in_place("movetext")
    table = table.fill_null("").with_columns(
        pl.Series("casual", casual, pl.Boolean), plies=pgn_moves.plies(movetexts), online=True
    )

    def locate(rows: Sequence[int]) -> list[Place]:
        return [places[row] for row in rows]

    return [pgn_games.report(file, table, locate, lambda: pgn_moves.checksums(movetexts.fill_null("")), findings)]


def _games(file: InputFile) -> Iterator[tuple[Place, Any]]:
    """Yield each game with its line or, if it is in a list, its number in the file."""
    text, decoder = file.text, json.JSONDecoder()
    start = end = games = 0
    line = 1
    while (after_spaces := _BETWEEN_VALUES.match(text, end)) and after_spaces.end() < len(text):
        line += text.count("\n", start, after_spaces.end())
        start = after_spaces.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            file.refuse("the JSON is damaged or cut short; export it again", getattr(error, "lineno", line))
        listed = value.get("games") if isinstance(value, dict) else value
        for game in listed if isinstance(listed, list) else [value]:
            games += 1
            yield Place(file.name, line) if game is value else Place(file.name, games, "game"), game


def _lichess_tags(game: Game) -> Game:
    """Return the tags that Lichess's own PGN gives the game, so that it is known again in either form."""
    status, clock, (tags, movetext) = game["status"], game.get("clock"), _pgn(game)
    is_slow = game.get("speed") == "correspondence" or "daysPerTurn" in game
    undecided = "1/2-1/2" if status in _LICHESS_DRAWS else "*"
    if clock:
        control = f"{int(clock['initial'])}+{int(clock['increment'])}"
    else:
        control = f"1/{86400 * int(game['daysPerTurn'])}" if game.get("daysPerTurn") else ""
    return {
        **{side: _lichess_name(game["players"][side]) for side in _WINS},
        # A game at one sitting is dated by its start, as in the PGN.
        **_moment(game["lastMoveAt" if is_slow and "lastMoveAt" in game else "createdAt"]),
        "result": _WINS[game["winner"]] if game.get("winner") else undecided if status in _LICHESS_ENDINGS else status,
        "event": tags.get("Event") or _lichess_event(game),
        "timecontrol": control,
        "termination": _LICHESS_ENDINGS.get(status),
        "variant": game.get("variant"),
        "fen": game.get("initialFen"),
        "link": game.get("id"),
        "movetext": game.get("moves", movetext),
    }


def _lichess_name(player: Game) -> Any:
    if "aiLevel" in player:
        return f"lichess AI level {player['aiLevel']}"
    user = player.get("user", player)
    return user.get("name") or user.get("id") or player.get("userId") or "Anonymous"


def _lichess_event(game: Game) -> Any:
    for kind, keys in {"arena": ("arenaTour", "tournament"), "Swiss": ("swissTour", "swiss")}.items():
        if event := game.get(keys[0]) or game.get(keys[1]):
            return (
                f"Lichess {kind} {event}"
                if isinstance(event, str)
                else event.get("name", f"Lichess {kind} {event['id']}")
            )
    kind = game.get("perf") or game.get("speed") or ""
    return f"{'Casual' if game.get('rated') is False else 'Rated'} {kind} game"


def _chess_com_tags(game: Game) -> Game:
    tags, movetext = _pgn(game)
    # A game in progress has the addresses of its players in place of their details.
    white, black = (
        {"username": tags.get(side.title()) or game[side].rpartition("/")[2]}
        if isinstance(game[side], str)
        else game[side]
        for side in _WINS
    )
    endings = white.get("result"), black.get("result")
    if endings.count("win") == 1:
        result = "1-0" if endings[0] == "win" else "0-1"
    else:
        result = "1/2-1/2" if _CHESS_COM_DRAWS.issuperset(endings) else "/".join(filter(None, endings)) or "*"
    ended = game.get("end_time")
    return {
        "white": white["username"],
        "black": black["username"],
        **(_moment(ended) if ended else {"enddate": tags.get("EndDate"), "endtime": tags.get("EndTime")}),
        "result": result,
        "event": tags.get("Event"),
        "timecontrol": str(game.get("time_control", "")),
        "termination": tags.get("Termination"),
        "variant": game.get("rules"),
        "fen": game.get("initial_setup"),
        "link": game.get("url"),
        "movetext": movetext,
    }


def _pgn(game: Game) -> tuple[dict[str, str], str | None]:
    """Return the tags and the movetext of the PGN that comes with a game. Without any, the movetext is None."""
    if not (text := game.get("pgn")):
        return {}, None
    return {name: re.sub(r'\\(["\\])', r"\1", value) for name, value in _TAG.findall(text)}, _TAG.sub("", text)


def _moment(value: float | str) -> dict[str, str]:
    """Return a Unix time, in seconds or milliseconds, as a date and a time in UTC. Client libraries save ISO text."""
    if isinstance(value, str):
        moment = datetime.fromisoformat(value)
    else:
        moment = datetime.fromtimestamp(value / 1000 if value > 1e11 else value, UTC)
    day, time = (moment.astimezone(UTC) if moment.tzinfo else moment).isoformat().split("T")
    return {"enddate": day, "endtime": time[:8]}
