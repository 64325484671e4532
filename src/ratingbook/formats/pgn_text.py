"""Finds the games in PGN text: each one's tags, and where its moves are."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from ratingbook.formats.input_file import InputFile
from ratingbook.model.arrays import Flags, Ints, look_up
from ratingbook.model.dictionaries import dictionary, text_type
from ratingbook.model.problems import Findings, Place

NEEDED = ("white", "black", "result")
_TWO_GAMES = "a White, Black or Result tag comes twice; part the games with their results"
_LINE = pl.col("line")
_TAG = r'\[\s*\w+\s*"(?:[^\\]|\\.)*?"\s*\]'
_TAG_AMONG_MORE = r'"\s*\]\s*(?:[^\s;{]|\{.*\}\s*\S)|[^\s\x{feff}]\s*\[\s*\w+\s*"'
_COMMENT_OR_TAG = rf"(\{{[^}}]*\}}?|;.*)|({_TAG}(?:\s*(?:;.*|\{{[^}}]*\}}$))?)"
_FIRST_TWO_MOVES = r"^1\. ?N?[a-h][34][!? ]*(?:\{[^}]*\} *)*(?:1 ?\.\.\. ?)?N?[a-h][56]"


class PgnText:
    """The games of one file. The moves are not kept, and are read again for the games that need them."""

    def __init__(self, file: InputFile, wanted: Sequence[str], findings: Findings) -> None:
        """`wanted` names the tags to keep, in lower case."""
        self._file, self._findings = file, findings
        # Lines are cut apart only in a file that needs it, as that is slow.
        for self._cut in (False, True):
            lines = file.scan(self._outline)
            quoted = dictionary(lines["quoted"])
            if not quoted.str.contains(_TAG_AMONG_MORE).any():
                break
        self._numbers = lines["number"].to_numpy()
        codes = lines["quoted"].to_physical().fill_null(len(quoted)).to_numpy()
        is_tag = look_up(np.r_[quoted.to_frame("line").select(_is_tag()).to_series().to_numpy(), False], codes)
        if (lines["has_brace"].to_numpy() & ~is_tag).any():
            is_tag = is_tag & ~self._in_comments(lines)
        tag_lines, tags, tag = np.flatnonzero(is_tag), _tags(quoted, wanted), codes[is_tag]

        # A game opens after moves or, in a file of tags alone, where the tag that opened the last one comes again.
        name = look_up(tags["name"].to_numpy(), tag)
        blocks = np.flatnonzero((is_tag & ~np.r_[False, is_tag[:-1]])[is_tag])
        openings = np.flatnonzero(name == np.repeat(name[blocks], np.diff(blocks, append=len(name))))
        # Tags that name no player yet are the same game's, as when a program adds its own below the others.
        if len(openings) > len(blocks):
            is_player = look_up(tags["kind"].is_in([wanted.index("white"), wanted.index("black")]).to_numpy(), tag)
            has_player = np.logical_or.reduceat(is_player, openings)
            openings = openings[np.isin(openings, blocks) | np.r_[True, has_player[:-1]]]
        self._first_tags = tag_lines[openings]
        self._last_tags = tag_lines[np.r_[openings, len(name)][1:] - 1]
        self.tags = self._by_game(tags, tag, openings, wanted)
        """A row for each game, and a column for each wanted tag that the file has. A tag that is left out is blank."""
        self.both_moved: Flags = np.r_[lines["both_moved"].to_numpy(), False][self._last_tags + 1]
        """The games that plainly begin with a move by each side. Others may too."""

    def locate(self, games: Sequence[int]) -> list[Place]:
        return [Place(self._file.name, int(self._numbers[self._first_tags[game]])) for game in games]

    def movetexts(self, games: Flags, below_tags: bool = False) -> pl.Series:
        """Return the movetext of each of these games. `below_tags` leaves out any on the line of the last tag."""
        starts, stops = self._last_tags + 1, np.r_[self._first_tags, len(self._numbers)][1:]
        sizes = (stops - starts)[games]
        game = np.repeat(np.arange(len(sizes)), sizes)
        wanted = np.arange(sizes.sum()) + (starts[games] - (np.cumsum(sizes) - sizes))[game]
        if below_tags:
            is_below = self._numbers[wanted] > self._numbers[self._last_tags[games]][game]
            game, wanted = game[is_below], wanted[is_below]
        texts = pl.repeat("", len(sizes), eager=True)
        if not len(wanted):
            return texts
        lines = self._file.scan(partial(self._chosen_lines, wanted))
        by_game = lines.with_columns(game=game).group_by("game").agg(_LINE.str.join("\n"))
        return texts.scatter(by_game["game"], by_game["line"])

    def _lines(self, content: Path | bytes) -> pl.LazyFrame:
        """Return each `line` that is not blank, with its `number` in the file."""
        lines = pl.scan_lines(content, row_index_name="number", row_index_offset=1, glob=False)
        lines = lines.with_columns(_LINE.str.strip_chars()).filter(_LINE != "", ~_LINE.str.starts_with("%"))
        if not self._cut:
            return lines
        apart = _LINE.str.replace_all(_COMMENT_OR_TAG, "${1}\n${2}\n")
        parts = pl.when(_LINE.str.contains(_TAG_AMONG_MORE)).then(apart).otherwise(_LINE).str.split("\n")
        return lines.with_columns(line=parts).explode("line").with_columns(_LINE.str.strip_chars()).filter(_LINE != "")

    def _outline(self, content: Path | bytes) -> pl.DataFrame:
        """Tag lines repeat, so the lines that have a quotation mark are kept as codes."""
        outline = self._lines(content).select(
            "number",
            quoted=pl.when(_LINE.str.contains('"', literal=True)).then(_LINE).cast(text_type()),
            has_brace=_LINE.str.contains("{", literal=True),
            both_moved=_LINE.str.contains(_FIRST_TWO_MOVES),
        )
        return outline.collect(engine="streaming")

    def _chosen_lines(self, wanted: Ints, content: Path | bytes) -> pl.DataFrame:
        is_wanted = np.zeros(len(self._numbers), dtype=np.bool_)
        is_wanted[wanted] = True
        lines = self._lines(content).with_row_index("at").filter(pl.lit(pl.Series(is_wanted)).gather(pl.col("at")))
        return lines.select("line").collect(engine="streaming")

    def _in_comments(self, lines: pl.DataFrame) -> Flags:
        """Flag the lines inside a comment that spans lines, where what looks like a tag is not one."""

        def braces(content: Path | bytes) -> pl.DataFrame:
            marked = self._lines(content).with_row_index("at")
            marked = marked.filter(_LINE.str.contains("[{}]"), ~_LINE.str.ends_with('"]'))
            left_open = _LINE.str.contains(r"\{[^}]*$") & ~_LINE.str.contains(r"(?:^|\})[^{};]*;[^}]*$")
            return marked.select("at", "number", left_open=left_open).collect(engine="streaming")

        marked = self._file.scan(braces)
        if not marked["left_open"].any():
            return np.zeros(len(lines), dtype=np.bool_)
        last_marked = np.searchsorted(marked["at"].to_numpy(), np.arange(len(lines))) - 1
        inside: Flags = (last_marked >= 0) & marked["left_open"].to_numpy()[last_marked]
        hidden = lines.with_columns(after_blank=pl.col("number").diff() > 1, opened=last_marked)
        for at in hidden.filter(inside, "after_blank", pl.col("quoted").cat.starts_with("[Event "))["opened"].unique():
            place = Place(self._file.name, marked["number"][at])
            self._findings.problem("a comment opens here with { and runs into the next game; close it with }", place)
        return inside

    def _by_game(self, tags: pl.DataFrame, tag: Ints, openings: Ints, wanted: Sequence[str]) -> pl.DataFrame:
        """`tag` has a row of `tags` for each tag in the file, and the games begin at the `openings`."""
        game_of_tag = np.repeat(np.arange(len(openings), dtype=np.int32), np.diff(openings, append=len(tag)))
        kind, values, columns = look_up(tags["kind"].to_numpy(), tag), tags["value"].extend_constant("", 1), {}
        for code in sorted({*tags["kind"].unique(), *map(wanted.index, NEEDED)} - {len(wanted)}):
            rows = np.flatnonzero(kind == code)
            games, chosen = game_of_tag[rows], np.full(len(openings), len(tags), dtype=np.uint32)
            chosen[games] = tag[rows]
            columns[wanted[code]] = values.gather(chosen)
            if wanted[code] in NEEDED:
                self._findings.at_rows(games[1:][games[1:] == games[:-1]], self.locate, lambda _: _TWO_GAMES)
        return pl.DataFrame(columns)


def _is_tag() -> pl.Expr:
    # A line break inside a value leaves the tag's end on a line of its own.
    return _LINE.str.ends_with('"]') | (_LINE.str.starts_with("[") & ~_LINE.str.starts_with("[%"))


def _tags(lines: pl.Series, wanted: Sequence[str]) -> pl.DataFrame:
    """Return each line's `value`, a number for its `name`, and as `kind` the place of that name among the wanted."""
    name = _LINE.str.extract(r'^\W*\[\s*(\w+)\s*"').fill_null("").str.to_lowercase()
    value = _LINE.str.splitn('"', 2).struct[1].fill_null("").str.replace(r'"\s*\](?:\s*[;{].*)?$', "")
    tags = lines.to_frame("line").select(name=name, value=value.str.replace_all(r'\\(["\\])', "$1"))
    return tags.with_columns(
        name=pl.col("name").rank("dense"),
        kind=pl.col("name").replace_strict(wanted, range(len(wanted)), default=len(wanted), return_dtype=pl.Int8),
    )
