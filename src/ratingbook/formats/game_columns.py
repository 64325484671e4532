"""Which of the columns that a table of games has are the ones to read."""

import re
from collections.abc import Collection, Mapping, Sequence

from ratingbook.model.vocabulary import word_key, word_keys, words

OTHER = "other "
"""Begins the name of a column that is none of ours, and is read only to be checked."""
REMARK, MOVES = f"{OTHER}remark ", f"{OTHER}moves "
"""Begin the names of those that may show that a game was not played."""
ADDRESS, VARIANT = f"{OTHER}address", f"{OTHER}variant"
DELETED = f"{OTHER}deleted"
_DELETED = {form for word in words("deleted") for form in (word, f"is{word}", f"{word}at", f"{word}on")}
_OF_A_SITE = {ADDRESS: ("site", "gameurl", "gamelink", "url", "link"), VARIANT: ("variant", "rules")}
# The pairs of columns that can hold the two players, best first. The last three say nothing of colours.
_COLOURED = (("white", "black"), ("first_player", "second_player"), ("white", "second_player"),
             ("first_player", "black"), ("white_id", "black_id"))  # fmt: skip
_PAIRS = (*_COLOURED, ("home_player", "away_player"), ("first_player", "away_player"), ("winner", "loser"))
_SIDES = ("white", "black", "first_player", "second_player", "home_player", "away_player", "loser")
_ROUNDS_OPPONENT = re.compile(r"opponents?(?:$|(?:name|no|r|rd|round)?\d)").match
_CAUSES = ("status", "reason", "method", "ending", "wintype", "drawreason")
_END_DATES = ("enddate", "dateended", "ended", "finished", "datefinished")
_OF_A_DATE = ("of", "the", "de", "la", "du", "da", "do", "der", "van", "game", "match", "play", "played", "round",
              "result", "time", "utc", "partie", "partida", "partij", "jogo", "spiel", "hora", "heure",
              "uhrzeit", "tijd", "and", "und", "et", "y", "en", "e")  # fmt: skip
_OTHER_DATES = (*words("date"), "dateplayed", "gamedate", "played", "playedon")


def key_without_hint(cell: str) -> str:
    """Return the key of a header such as `Date (dd/mm)` or `Player 1 (White)`."""
    parts = re.fullmatch(r"([^(]+)\((.*)\)\W*", cell[:200])
    if not parts:
        return ""
    key, hint = word_key(parts[1]), word_key(parts[2])
    if hint in words("white", "black") and key.startswith(words("player", "name")):
        return hint
    # A hint such as `0 = White` or `for Black` changes what a result means.
    is_plain = all(word in ("w", "l", "d", "or", *words("draw")) or word.isdigit() for word in word_keys(parts[2]))
    return key if ("=" not in cell and is_plain) or key in words("date", "winner", "loser", "white", "black") else ""


def implied(positions: Collection[str]) -> set[str]:
    """Return the needed columns that follow from others."""
    has_sides = "loser" in positions or "away_player" in positions
    has_result = "winner" in positions or "white_won" in positions
    return {*(("white", "black") if has_sides else ()), *(("result",) if has_result else ())}


def is_a_log(found: Collection[str]) -> bool:
    """Whether a table has opponents and results, but not the player who met them."""
    return {*found} & {*_SIDES} == {"away_player"} and ("result" in found or "winner" in found)


def in_use(
    found: Mapping[str, int], header: Sequence[str], mapped: Collection[str], takes_logs: bool
) -> dict[str, int]:
    """Return the columns to read. The players are in `white` and `black`, unless their headers give no colours."""
    found = _with_own_side(_with_players(found, header, mapped), header, mapped)
    pairs: list[tuple[str, ...]] = [pair for pair in _PAIRS if pair[0] in found and pair[1] in found]
    # Under `Player 1 id` the players are only numbers, so their names are better.
    pairs.sort(key=lambda pair: pair[0] != "white_id" and word_key(header[found[pair[0]]]).endswith("id"))
    if "away_player" in found and sum(bool(_ROUNDS_OPPONENT(word_key(cell))) for cell in header) > 2:
        pairs = [pair for pair in pairs if "away_player" not in pair or "away_player" in mapped]  # a crosstable
    # The ratings that a sheet prints beside its games start nobody.
    used = {name: at for name, at in found.items() if name not in (*_SIDES, "white_rating", "black_rating")}
    if takes_logs and is_a_log(found):
        pairs = [("away_player",)]
    if not pairs:
        lone = {
            "white": found.get("white", found.get("first_player")),
            "black": found.get("black", found.get("second_player")),
        }
        return {name: at for name, at in lone.items() if at is not None} | used
    pair = max(pairs, key=lambda pair: all(side in mapped for side in pair) and "loser" not in pair)
    names = ("white", "black") if pair in _COLOURED else pair if "loser" in pair else ("home_player", "away_player")
    if "loser" in pair and word_key(header[used.get("white_score", found["loser"])]).startswith(words("home")):
        used = {name: at for name, at in used.items() if name not in ("white_score", "black_score")}  # the teams'
    used = {name: found[side] for name, side in zip(names[-len(pair) :], pair, strict=True)} | {
        name: at for name, at in used.items() if name not in pair
    }
    if "pairing" in used:
        used["pairing"] = used.pop("pairing")  # it comes last, so that a preview shows this name over the column
    if "white" in pair or "black" in pair or "white_id" in pair:
        if "home_colour" not in mapped:
            used.pop("home_colour", None)
    elif "white" in found:
        used["home_colour"] = found["white"]  # it names the player who had White
    if not used.keys() & {"result", "winner", "black_score"} and "white_score" in used:
        used["result"] = used.pop("white_score")
    if "white_won" not in used or ("white_won" not in mapped and used.keys() & {"result", "winner", "white_score"}):
        used = {name: at for name, at in used.items() if name not in ("white_won", "black_won")}
    if "winner" not in used and "white_won" not in used:
        used.pop("draw", None)
    elif "termination" not in used and "termination" not in mapped:
        # Beside a winner, this is how the game ended.
        causes = (at for at, cell in enumerate(header) if word_key(cell) in _CAUSES and at not in used.values())
        if (cause := next(causes, None)) is not None:
            used["termination"] = cause
    if "date" not in used and "date" not in mapped and len(likely := _likely_dates(header, used.values())) == 1:
        used["date"] = likely[0]
    if "date" in used and "date" not in mapped and word_key(header[used["date"]]) in _END_DATES:
        others = (at for at, cell in enumerate(header) if word_key(cell) in _OTHER_DATES and at not in used.values())
        if (other := next(others, None)) is not None:
            used["other_date"] = other
    for kind, meaning in ((REMARK, "remark"), (MOVES, "moves")):
        free = (at for at, cell in enumerate(header) if word_key(cell) in words(meaning) and at not in used.values())
        used |= {f"{kind}{at}": at for at in free}
    keys = [word_key(cell) for cell in header]
    if marks := [at for at, key in enumerate(keys) if key in _DELETED and at not in used.values()]:
        used[DELETED] = marks[0]
    for name, spellings in _OF_A_SITE.items():
        if present := [key for key in spellings if key in keys and (key != "rules" or ADDRESS in used)]:
            # Chess.com's `Site` is only its name, so an address under another header is the better one.
            used[name] = keys.index(present[-1])
    if "loser" in used and "draw" not in used and "draw" not in mapped:
        used |= {f"{OTHER}{at}": at for at in range(min(len(header), 30)) if at not in used.values()}
    return used


def _with_players(found: Mapping[str, int], header: Sequence[str], mapped: Collection[str]) -> dict[str, int]:
    """Find the players under `W` and `B`, or together in one column, if no other header names a player.

    Standings have such headers too, but beside the players' names.
    """
    others = {name: at for name, at in found.items() if name != "pairing"}
    is_named = not found.keys().isdisjoint((*_SIDES, "white_id"))
    if "pairing" in found and ("pairing" in mapped or not is_named):
        return {**found, "white": found["pairing"], "black": found["pairing"]}
    keys = [] if is_named or "pairing" in found else [cell.strip().lower() for cell in header]
    if "w" in keys and "b" in keys and not {"l", "d"} & set(keys):
        return others | {"white": keys.index("w"), "black": keys.index("b")}
    return others


def _with_own_side(found: dict[str, int], header: Sequence[str], mapped: Collection[str]) -> dict[str, int]:
    """Beside an opponent, `Engine colour` is the player's colour, and a column `Engine` then names the player."""
    if "away_player" not in found or "home_colour" in found or "home_colour" in mapped:
        return found
    free = {at: word_keys(cell) for at, cell in enumerate(header) if at not in found.values()}
    owners = {
        at: each[0]
        for at, each in free.items()
        if len(each) == 2 and each[1] in words("colour") and each[0] not in ("opp", *words("opponent", "away"))
    }
    if len(owners) != 1:
        return found
    [(colour, owner)] = owners.items()
    if "home_player" not in {*found, *mapped} and (own := [at for at, each in free.items() if each == [owner]]):
        found = found | {"home_player": own[0]}
    return found | {"home_colour": colour}


def _likely_dates(header: Sequence[str], taken: Collection[int]) -> list[int]:
    """Columns such as `Date of match` or `Fecha de la partida`, which no list of spellings could cover."""
    keys = {at: word_keys(cell) for at, cell in enumerate(header) if at not in taken}
    return [
        at for at, each in keys.items() if set(each) & set(words("date")) and set(each) <= {*words("date"), *_OF_A_DATE}
    ]
