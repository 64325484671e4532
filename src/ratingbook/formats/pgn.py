"""Reads PGN. Ratings need only the tags, so the moves are passed over unless their checksums are asked for."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from ratingbook.formats import pgn_moves
from ratingbook.formats.game_ids import is_game_url, is_online_game
from ratingbook.formats.grids import compact
from ratingbook.formats.input_file import InputFile
from ratingbook.model.arrays import Flags, Ints, look_up
from ratingbook.model.dictionaries import dictionary, text_type
from ratingbook.model.problems import Findings, Place
from ratingbook.model.report import Report
from ratingbook.model.wording import count

NAME = "PGN"

_TAGS = (
    "event", "date", "enddate", "utcdate", "eventdate", "section", "round", "white", "black", "result", "timecontrol",
    "termination", "variant", "whitefideid", "blackfideid", "whiteuscfid", "blackuscfid",
    "endtime", "utctime", "time", "starttime", "gameid", "link", "site",
)  # fmt: skip
_NEEDED = ("white", "black", "result")
_TWO_GAMES = "a White, Black or Result tag comes twice; part the games with their results"
_ORDINARY_CHESS = ("", "standard", "chess", "normal", "from position")
_LINE = pl.col("line")


def recognises(file: InputFile) -> bool:
    return bool(re.search(r'(?im)^[ \t]*\[[ \t]*(?:event|white|site|date)[ \t]+"', file.head))


def read(file: InputFile) -> list[Report]:
    findings = Findings()
    lines = file.scan(_lines)
    spelt = dictionary(lines["tag"])
    numbers, is_tag = lines["number"].to_numpy(), lines["tag"].is_not_null().to_numpy()
    if lines["opens_comment"].any():
        is_tag = is_tag & ~_in_comments(file, lines, findings)
    after_moves = (is_tag & ~np.r_[False, is_tag[:-1]])[is_tag]
    tags, tag, line = _tags(spelt, lines["tag"].to_physical().filter(is_tag).to_numpy())
    after_moves, tag_lines = after_moves[line] & np.r_[True, line[1:] != line[:-1]][: len(line)], numbers[is_tag][line]

    # A game opens after moves or, in a file of tags alone, where the tag that opened the last one comes again.
    name, blocks = look_up(tags["name"].to_numpy(), tag), np.flatnonzero(after_moves)
    openings = np.flatnonzero(name == np.repeat(name[blocks], np.diff(blocks, append=len(name))))
    first_lines = tag_lines[openings]
    game_of_tag = np.repeat(np.arange(len(openings), dtype=np.int32), np.diff(openings, append=len(name)))

    def locate(rows: Sequence[int]) -> list[Place]:
        return [Place(file.name, int(first_lines[row])) for row in rows]

    kind, columns = look_up(tags["kind"].to_numpy(), tag), {}
    values = tags["value"].extend_constant("", 1)
    for code in sorted({*tags["kind"].unique(), *map(_TAGS.index, _NEEDED)} - {len(_TAGS)}):
        rows = np.flatnonzero(kind == code)
        games, chosen = game_of_tag[rows], np.full(len(openings), len(tags), dtype=np.uint32)
        chosen[games] = tag[rows]
        columns[_TAGS[code]] = values.gather(chosen)
        if _TAGS[code] in _NEEDED:
            findings.at_rows(games[1:][games[1:] == games[:-1]], locate, lambda _: _TWO_GAMES)
    nameless = ((columns["white"] == "") & (columns["black"] == "")).arg_true()
    findings.at_rows(nameless, locate, lambda _: "the game has no White and Black tags; add them")
    table = pl.DataFrame(columns).with_columns(ending=pl.lit(""))
    unsure = pl.col("result").is_in(["", "?"]) | (_tag("termination", columns).str.to_lowercase() == "abandoned")
    if table.select(unsure.any()).item():
        last_lines = numbers[np.r_[np.searchsorted(numbers, first_lines[1:]), len(numbers)] - 1]
        table = table.with_columns(ending=_text_of(file, last_lines))
    rows_read = compact(_games(table.lazy(), columns))
    if "rated" in rows_read.columns and (variants := len(rows_read) - int(rows_read["rated"].sum())):
        findings.notes.append(f"{file.name}: {count(variants, 'game')} of a chess variant will not be rated.")
    last_tag_lines = tag_lines[np.r_[openings, len(name)][1:] - 1]
    moves = partial(_checksums, file, first_lines, last_tag_lines)
    user_names = any(is_online_game(columns[name][0]) for name in ("site", "link") if name in columns)
    return [
        Report(
            file.name,
            rows_read,
            locate,
            findings.problems,
            findings.notes,
            clock_in_seconds=True,
            user_names=user_names,
            moves=moves,
        )
    ]


def _checksums(file: InputFile, first_lines: Ints, last_tag_lines: Ints) -> Ints:
    """Return the checksum of each game's movetext, which runs from its last tag to the next game's first."""
    lines = file.scan(lambda content: _numbered(content).filter(~_LINE.str.starts_with("%")).collect())
    numbers = lines["number"].to_numpy()
    game = np.searchsorted(first_lines, numbers, side="right") - 1
    is_movetext = (game >= 0) & (numbers > last_tag_lines[game])
    return pgn_moves.checksums(lines.with_columns(game=game).filter(is_movetext), len(first_lines))


def _numbered(content: Path | bytes) -> pl.LazyFrame:
    lines = pl.scan_lines(content, row_index_name="number", row_index_offset=1, glob=False)
    return lines.with_columns(_LINE.str.strip_chars())


def _lines(content: Path | bytes) -> pl.DataFrame:
    """The lines that are not blank. Tag lines repeat, so they are kept as codes; the moves are not kept at all."""
    # A line break inside a value leaves the tag's end on a line of its own.
    bracketed = _LINE.str.starts_with("[") & ~_LINE.str.starts_with("[%")
    is_tag = _LINE.str.ends_with('"]') | (bracketed & _LINE.str.contains('"', literal=True))
    lines = _numbered(content).filter(_LINE != "", ~_LINE.str.starts_with("%"))
    return lines.select(
        "number",
        tag=pl.when(is_tag).then(_LINE).cast(text_type()),
        opens_comment=~is_tag & _LINE.str.contains("{", literal=True),
    ).collect(engine="streaming")


def _in_comments(file: InputFile, lines: pl.DataFrame, findings: Findings) -> Flags:
    """Flag the lines inside a comment that spans lines, where what looks like a tag is not one."""

    def braces(content: Path | bytes) -> pl.DataFrame:
        marked = _numbered(content).filter(_LINE.str.contains("[{}]"), ~_LINE.str.ends_with('"]'))
        left_open = _LINE.str.contains(r"\{[^}]*$") & ~_LINE.str.contains(r"^%|(?:^|\})[^{};]*;[^}]*$")
        return marked.select("number", left_open=left_open).collect(engine="streaming")

    marked, numbers = file.scan(braces), lines["number"].to_numpy()
    if not marked["left_open"].any():
        return np.zeros(len(lines), dtype=np.bool_)
    last_marked = np.searchsorted(marked["number"].to_numpy(), numbers) - 1
    inside: Flags = (last_marked >= 0) & marked["left_open"].to_numpy()[last_marked]
    hidden = lines.with_columns(after_blank=pl.col("number").diff() > 1, opened=last_marked).filter(
        inside, "after_blank"
    )
    for at in hidden.filter(pl.col("tag").cat.starts_with("[Event "))["opened"].unique():
        place = Place(file.name, marked["number"][at])
        findings.problem("a comment opens here with { and runs into the next game; close it with }", place)
    return inside


def _tags(spelt: pl.Series, codes: Ints) -> tuple[pl.DataFrame, Ints, Ints]:
    """The distinct tags (name, kind, value), and for each tag in the file, which it is and on which tag line."""
    several = _LINE.str.contains(r'"\]\s*\[')
    distinct = spelt.fill_null("").to_frame("line").with_row_index("code")
    line = np.arange(len(codes), dtype=np.int32)
    if distinct.select(several.any()).item():
        parts = (
            pl.when(several)
            .then(_LINE.str.extract_all(r'\[\s*\w+\s*"(?:[^"\\]|\\.)*"\s*\]'))
            .otherwise(pl.concat_list(_LINE))
        )
        distinct = distinct.with_columns(line=parts).explode("line")
        found = pl.DataFrame({"code": codes, "at": line}).join(
            distinct.with_row_index("tag"), on="code", maintain_order="left_right"
        )
        codes, line = found["tag"].to_numpy(), found["at"].to_numpy()
    name = _LINE.str.extract(r'^\W*\[\s*(\w+)\s*"').fill_null("").str.to_lowercase()
    value = _LINE.str.splitn('"', 2).struct[1].fill_null("").str.replace(r'"\s*\](?:\s*[;{].*)?$', "")
    tags = distinct.select(name=name, value=value.str.replace_all(r'\\(["\\])', "$1"))
    # A Site is of use only where it is the URL of one game.
    wanted = pl.when((pl.col("name") != "site") | is_game_url(pl.col("value"))).then("name")
    tags = tags.with_columns(
        name=pl.col("name").rank("dense"),
        kind=wanted.replace_strict(_TAGS, range(len(_TAGS)), default=len(_TAGS), return_dtype=pl.Int8),
    )
    return tags, codes, line


def _text_of(file: InputFile, numbers: Ints) -> pl.Series:
    """Return the last characters of the lines with these numbers."""

    def reader(content: Path | bytes) -> pl.DataFrame:
        wanted = _numbered(content).filter(pl.col("number").is_in(pl.Series(numbers).implode()))
        return wanted.select("number", _LINE.str.tail(80)).collect(engine="streaming")

    found = file.scan(reader)
    return found["line"].gather(np.searchsorted(found["number"].to_numpy(), numbers))


def _tag(name: str, present: dict[str, pl.Series]) -> pl.Expr:
    return pl.col(name) if name in present else pl.lit("")


def _games(tags: pl.LazyFrame, present: dict[str, pl.Series]) -> pl.LazyFrame:
    def known(name: str) -> pl.Expr:
        tag = _tag(name, present)
        return pl.when(tag != "", ~tag.str.starts_with("?")).then(tag)

    tags = tags.with_columns(
        result=pl.coalesce(
            known("result"), pl.col("ending").str.tail(8).str.extract(r"(1-0|0-1|1/2-1/2)$"), pl.lit("*")
        )
    )
    columns = {
        **{name: pl.col(name) for name in _NEEDED},
        "date": pl.coalesce(known("enddate"), known("date"), known("utcdate")),
        "may_be_start": known("enddate").is_null(),
    }
    if present.keys() & {"endtime", "utctime", "time", "starttime"}:
        in_utc = pl.when(known("utcdate").is_null() | (known("utcdate") == columns["date"])).then(known("utctime"))
        on_date = pl.coalesce(in_utc, known("time"), known("starttime"), known("endtime"))
        time = pl.when(columns["may_be_start"]).then(on_date).otherwise(known("endtime"))
        columns["time"] = time.str.extract(r"^(\d\d?:\d\d(?::\d\d)?)")
    if present.keys() & {"gameid", "link", "site"}:
        columns["game_id"] = pl.coalesce(known("gameid"), known("link"), known("site"))
    for column, tag in {
        "event": "event",
        "section": "section",
        "round": "round",
        "time_control": "timecontrol",
    }.items():
        if tag in present:
            columns[column] = known(tag)
    for side in ("white", "black"):
        for scheme, tag in {"fide": "fideid", "uschess": "uscfid"}.items():
            if side + tag in present:
                columns[f"{side}_{scheme}_id"] = pl.col(side + tag)
    if "eventdate" in present:
        columns["event_start"] = pl.col("eventdate").str.extract(r"^(\d{4}\.(?:0[1-9]|1[0-2])\.[0-3]\d)$")
    if "termination" in present:
        # A server calls a game abandoned whether or not it began. With fewer than two moves it did not.
        cause = pl.col("termination")
        never_began = (cause.str.to_lowercase() == "abandoned") & pl.col("ending").str.contains(
            r"^(?:1\.\s*\S+\s*(?:\{[^}]*\}\s*)?)?(?:1-0|0-1|1/2-1/2|\*)$"
        )
        columns["termination"] = pl.when(never_began).then(pl.lit("unplayed")).otherwise(cause)
    if "variant" in present:
        columns["rated"] = pl.col("variant").str.to_lowercase().is_in(_ORDINARY_CHESS)
    return tags.with_columns(**columns).select(*columns)
