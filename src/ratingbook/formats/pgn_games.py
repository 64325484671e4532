"""What the tags of PGN games mean. The playing sites' JSON is put into the same tags, so that both read alike."""

from collections.abc import Callable

import numpy as np
import polars as pl

from ratingbook.formats import pgn_clocks
from ratingbook.formats.game_ids import is_game_url, is_online_game
from ratingbook.formats.grids import compact
from ratingbook.formats.input_file import InputFile
from ratingbook.model import names
from ratingbook.model.arrays import Ints
from ratingbook.model.problems import Choice, Findings, Locate, through
from ratingbook.model.report import NO_MOVES, Report
from ratingbook.model.results import Result, means_unplayed, read_result
from ratingbook.model.wording import count, quoted

TAGS = (
    "event", "date", "enddate", "utcdate", "eventdate", "section", "round", "white", "black", "result", "timecontrol",
    "termination", "variant", "fen", "whitefideid", "blackfideid", "whiteuscfid", "blackuscfid",
    "endtime", "utctime", "time", "starttime", "gameid", "link", "site", "broadcasturl", "gameurl",
)  # fmt: skip
ORDINARY_CHESS = r"(?i)^\s*(?:|\?|-|standard|chess|normal|from ?position)\s*$"
CASUAL_EVENT = r"(?i)^casual (?:.* )?(?:game$|tournament http|swiss http)"
_FIRST_POSITION = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"
_SERVER = r"(?i)fics|freechess|chessclub\.com|internet chess (?:club|server)|^icc\b|^(?:lichess(?:\.org)?|chess\.com)$"
_NO_SHOW = r"(?i)abandon|abort|forfeit|default|on time|time ?out|no.?show|absent"
_NO_MOVES_CHOICES = (
    Choice("Such games were played", {"no_moves": "played"}),
    Choice("Such games are forfeits", {"no_moves": "forfeit"}),
)


class _Tags:
    """Expressions for the tags of a table, whether or not it has them."""

    def __init__(self, table: pl.DataFrame) -> None:
        self._present = set(table.columns)

    def has(self, *tags: str) -> bool:
        return not self._present.isdisjoint(tags)

    def text(self, tag: str) -> pl.Expr:
        return pl.col(tag) if self.has(tag) else pl.lit("")

    def known(self, tag: str) -> pl.Expr:
        """Null where the tag is blank or a question mark."""
        return pl.when(self.text(tag) != "", ~self.text(tag).str.starts_with("?")).then(self.text(tag))


def report(
    file: InputFile, table: pl.DataFrame, locate: Locate, checksums: Callable[[], Ints], findings: Findings
) -> Report:
    """Return the games of a table that has a column for each of the TAGS that is given, and the number of `plies`.

    That number is null where the file does not say. The table may also flag the games that are `online` and `casual`.
    """
    tags = _Tags(table)
    if not tags.has("online"):
        table = table.with_columns(online=_is_online(tags))
    user_names = 2 * table["online"].sum() > len(table)
    table = _with_forfeits(file, table, locate, findings)
    table = _with_rated(file, table, findings)
    table = _with_minutes(file, table, findings)
    games, order = _games(table), np.arange(len(table))
    if user_names and "time" in games.collect_schema():
        # The sites put the newest game first.
        games = games.with_row_index().sort("date", pl.col("time").str.zfill(8), maintain_order=True).collect().lazy()
        games, order = games.drop("index"), games.select("index").collect()["index"].to_numpy()
    return Report(
        file.name,
        compact(games),
        through(order, locate),
        findings.problems,
        findings.notes,
        clock_in_seconds=True,
        user_names=user_names,
        moves=lambda: checksums()[order],
    )


def _is_online(tags: _Tags) -> pl.Expr:
    """Whether the game was played on Lichess or Chess.com, under user names."""
    site, link = tags.text("site"), tags.text("link")
    # Chess.com's downloads may have no link, and its name is also on games over the board that it has shown.
    is_chess_com = (site.str.len_bytes() == len("Chess.com")) & site.str.contains(r"(?i)^chess\.com$")
    one_word_each = pl.all_horizontal(pl.col("white", "black").str.contains(r"^[A-Za-z0-9_-]+$"))
    return is_online_game(site) | is_online_game(link) | (is_chess_com & one_word_each & ~_is_over_the_board(tags))


def _is_over_the_board(tags: _Tags) -> pl.Expr:
    marks = ("whitefideid", "blackfideid", "whiteuscfid", "blackuscfid", "broadcasturl")
    pages = (tags.text(tag).str.contains(r"/broadcast/|chess\.com/events/") for tag in ("site", "link", "gameurl"))
    return pl.any_horizontal(*(tags.known(tag).is_not_null() for tag in marks), *pages)


def _with_forfeits(file: InputFile, table: pl.DataFrame, locate: Locate, findings: Findings) -> pl.DataFrame:
    """Mark the games in which a side never moved as unplayed, and ask about those that have no moves and no cause."""
    if not (table["plies"].fill_null(0) < 2).any():
        return table
    if "termination" not in table.columns:
        table = table.with_columns(termination=pl.lit(""))
    result, cause, plies = pl.col("result"), pl.col("termination"), pl.col("plies")
    short = table.filter(plies.fill_null(0) < 2)
    meanings = {text: read_result(text[:200]) for text in short["result"].unique()}
    scores = [text for text, meaning in meanings.items() if meaning is not None and meaning <= Result.WHITE_WINS]
    stated = [text for text in short["termination"].unique() if means_unplayed(text)]
    is_played = result.is_in(scores) & ~cause.is_in(stated)
    # A server calls a game abandoned whether or not it began. With fewer than two moves it did not.
    never_began = (cause.str.to_lowercase() == "abandoned") & (plies.fill_null(0) < 2)
    forfeit = never_began | (is_played & (plies == 1))
    if (table["plies"] > 0).any():  # a file with no moves at all is a list of results
        empty, has_cause = is_played & (plies == 0), pl.col("online") | cause.str.contains(_NO_SHOW)
        forfeit |= empty & has_cause
        doubtful = table.with_row_index().filter(empty, ~has_cause)
        rows = doubtful["index"].filter(~_is_bye(doubtful["white"]) & ~_is_bye(doubtful["black"]))
        if file.options.no_moves == "forfeit":
            forfeit |= pl.int_range(pl.len()).is_in(rows.cast(pl.Int64).implode())
        elif file.options.no_moves is None:

            def question(row: int) -> str:
                game = " ".join(table[column][row] for column in ("white", "result", "black"))
                return f"the game {quoted(game)} has a result but no moves, among games that have them"

            findings.at_rows(rows, locate, question, *_NO_MOVES_CHOICES, code=NO_MOVES)
    return table.with_columns(
        termination=pl.when(forfeit).then(pl.lit("unplayed")).otherwise(cause),
        result=pl.when(never_began, result == "*").then(pl.lit("-/-")).otherwise(result),
    )


def _is_bye(players: pl.Series) -> pl.Series:
    return names.letters(players.str.to_lowercase()).is_in(["", *names.NOBODY_KEYS])


def _with_rated(file: InputFile, table: pl.DataFrame, findings: Findings) -> pl.DataFrame:
    """Add `rated`, where the file has anything to say of it."""
    tags = _Tags(table)
    if not (tags.has("variant", "fen") or table["online"].any()):
        return table
    # An opening that is set for both players is chess. Pieces that are shuffled or left off before any move are not.
    position = tags.text("fen")
    is_set_up = position.str.contains(r"^[^/]+/[^/]+/8/8/8/8/") & ~position.str.starts_with(_FIRST_POSITION)
    castles_by_file = position.str.contains(r"^\S+ [wb] \S*[A-Ha-h]\S* ") & ~position.str.contains(" [wb] [AHah]+ ")
    variant = ~tags.text("variant").str.contains(ORDINARY_CHESS) | is_set_up | castles_by_file
    casual = pl.col("online") & tags.text("event").str.contains(CASUAL_EVENT)
    table = table.with_columns(is_variant=variant, casual=pl.col("casual") if tags.has("casual") else casual)
    if variants := int(table["is_variant"].sum()):
        findings.notes.append(f"{file.name}: {count(variants, 'game')} of a chess variant will not be rated.")
    if casuals := int((table["casual"] & ~table["is_variant"]).sum()):
        findings.notes.append(f"{file.name}: {count(casuals, 'casual game')} will not be rated.")
    if not (variants or casuals or tags.has("variant")):
        return table
    return table.with_columns(rated=~pl.col("is_variant") & ~pl.col("casual"))


def _with_minutes(file: InputFile, table: pl.DataFrame, findings: Findings) -> pl.DataFrame:
    """Spell out the unit of the time controls that are in minutes."""
    tags = _Tags(table)
    if not tags.has("timecontrol"):
        return table
    on_server = pl.col("online") | (tags.text("site").str.contains(_SERVER) & ~_is_over_the_board(tags))
    table = table.with_columns(on_server=on_server, over_the_board=_is_over_the_board(tags))
    controls = table.filter(~pl.col("on_server")).select("timecontrol", "over_the_board").unique(maintain_order=True)
    spelt = pl.Series("spelt", [pgn_clocks.in_minutes(*row) for row in controls.iter_rows()], pl.String)
    if (controls := controls.with_columns(spelt, on_server=False).drop_nulls()).is_empty():
        return table
    findings.notes.append(
        f"{file.name}: time controls such as {quoted(controls['timecontrol'][0])} are read as minutes."
    )
    table = table.join(controls, on=["timecontrol", "over_the_board", "on_server"], how="left", maintain_order="left")
    return table.with_columns(timecontrol=pl.coalesce("spelt", "timecontrol"))


def _games(table: pl.DataFrame) -> pl.LazyFrame:
    """Return the table in our columns."""
    tags = _Tags(table)
    known = tags.known
    columns = {
        **{name: pl.col(name) for name in ("white", "black", "result", "termination", "rated") if tags.has(name)},
        "date": pl.coalesce(known("enddate"), known("date"), known("utcdate")),
        "may_be_start": known("enddate").is_null(),
    }
    if tags.has("endtime", "utctime", "time", "starttime"):
        in_utc = pl.when(known("utcdate").is_null() | (known("utcdate") == columns["date"])).then(known("utctime"))
        on_date = pl.coalesce(in_utc, known("time"), known("starttime"), known("endtime"))
        time = pl.when(columns["may_be_start"]).then(on_date).otherwise(known("endtime"))
        columns["time"] = time.str.extract(r"^(\d\d?:\d\d(?::\d\d)?)")
    # A Site is of use only where it is the URL of one game.
    site = pl.when(is_game_url(tags.text("site"))).then(tags.text("site"))
    if tags.has("gameid", "link") or table.select(site.is_not_null().any()).item():
        columns["game_id"] = pl.coalesce(known("gameid"), known("link"), site)
    for column, tag in {
        "event": "event",
        "section": "section",
        "round": "round",
        "time_control": "timecontrol",
    }.items():
        if tags.has(tag):
            columns[column] = known(tag)
    for side in ("white", "black"):
        for scheme, tag in {"fide": "fideid", "uschess": "uscfid"}.items():
            if tags.has(side + tag):
                columns[f"{side}_{scheme}_id"] = pl.col(side + tag)
    if tags.has("eventdate"):
        columns["event_start"] = pl.col("eventdate").str.extract(r"^(\d{4}\.(?:0[1-9]|1[0-2])\.[0-3]\d)$")
    return table.lazy().with_columns(**columns).select(*columns)
