"""A playing site's games that were saved as a table, and so keep the site's time controls and variants."""

import re

import polars as pl

from ratingbook.formats import questions
from ratingbook.formats.file_options import FileOptions
from ratingbook.formats.game_columns import ADDRESS, VARIANT
from ratingbook.formats.game_ids import is_online_game
from ratingbook.formats.pgn_games import CASUAL_EVENT, ORDINARY_CHESS
from ratingbook.formats.unrated_rows import leave_out
from ratingbook.model.report import Report, Table

# Over the board, an hour or two comes with no increment or with one of five seconds or more.
_COMMON_ONLINE = re.compile(r"(?:10|15|20|30|60|120)(?:\+[012])?|180(?:\+[0-5])?|(?:[3-9]|\d\d)\d0(?:\+\d+)?|1/\d{5,7}")
_USUAL_AT_A_CLUB = re.compile(r"\d\d(?:\+[02])?|120(?:\+0)?")
_TOO_MANY_MINUTES = 300


def is_from_a_site(table: Table) -> bool:
    """Whether every address in the table is that of a game on Lichess or Chess.com."""
    if ADDRESS not in table.cells.columns or not table.first_text(ADDRESS).startswith("http"):
        return False
    return bool(table.rows.select(is_online_game(pl.col(ADDRESS).cast(pl.String).replace("", None)).all()).item())


def as_on_the_site(table: Table) -> Report:
    columns = table.cells.columns
    if VARIANT in columns:
        is_chess = table.rows[VARIANT].cast(pl.String).str.contains(ORDINARY_CHESS)
        leave_out(table, ~is_chess, "variant game")
    if "event" in columns:
        leave_out(table, table.rows["event"].cast(pl.String).str.contains(CASUAL_EVENT), "casual game")
    in_seconds = "time_control" in columns and _are_seconds(table)
    if in_seconds:
        table.notes.append(f"{table.source}: time controls are read in seconds, as the playing site gives them.")
    return Report(**vars(table), clock_in_seconds=in_seconds)


def with_clocks_settled(table: Table, options: FileOptions) -> Table:
    """Ask about a table that does not say where it is from, but has the time controls of a playing site."""
    controls = [text.strip() for text in table.distinct("time_control") if text.strip("-? ")]
    times = _bare_times(table)
    has_both_kinds = bool(times) and min(times) < _TOO_MANY_MINUTES <= max(times)
    could_be_minutes = any(re.match(r"(?:\d\d|120)\+|180(?:\+|$)", text) for text in controls)
    is_a_clubs = all(map(_USUAL_AT_A_CLUB.fullmatch, controls))
    is_like_a_sites = all(map(_COMMON_ONLINE.fullmatch, controls)) and not is_a_clubs
    if not (_are_seconds(table) and (has_both_kinds or (is_like_a_sites and could_be_minutes))):
        return table
    row = int(table.rows["time_control"].cast(pl.String).str.contains(r"^\s*\d").arg_max() or 0)
    message = "the time controls could be in seconds, as a playing site gives them, or in minutes"
    labels = {"seconds": "60 is one minute", "minutes": "60 is one hour"}
    unit = questions.answer(options, table.problems, questions.CLOCKS, message, table.locate([row])[0], labels)
    return table if unit == "minutes" else Report(**vars(table), clock_in_seconds=True)


def _bare_times(table: Table) -> list[int]:
    bare = (re.fullmatch(r"(\d{1,7})(?:\+\d+)?", text.strip()) for text in table.distinct("time_control"))
    return [int(found[1]) for found in bare if found]


def _are_seconds(table: Table) -> bool:
    """A site's shortest clocks are 10 to 45 seconds, so a table in which none reaches 60 may be in minutes."""
    times = _bare_times(table)
    return bool(times) and max(times) >= 60 and all(time % 15 == 0 or time in (10, 20) for time in times)
