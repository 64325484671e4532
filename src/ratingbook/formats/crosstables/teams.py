"""The team columns of a crosstable's report, for a section whose players meet in team matches."""

from collections.abc import Sequence

from ratingbook.formats.card_columns import HOME_IS_WHITE
from ratingbook.formats.crosstables.meetings import ShownGame
from ratingbook.formats.crosstables.section import Section
from ratingbook.model.results import WRITTEN
from ratingbook.model.text_columns import Block

_OF_THE_EVENT = ("event", "section", "label", "event_start", "event_end", "whole_event", "match_points")


def with_teams(blocks: list[Block], sections: Sequence[Section], games: Sequence[Sequence[ShownGame]]) -> list[Block]:
    """Add the teams to each section's block. Boards with no players come last, so that no game's row moves."""
    blocks = list(map(_with_columns, blocks, sections, games))
    return blocks + [_unnamed(*each) for each in zip(blocks, sections, strict=True) if each[1].unnamed_boards]


def _with_columns(block: Block, section: Section, games: Sequence[ShownGame]) -> Block:
    seats = [section.seats.get((game.round, game.white.number)) for game in games]
    columns = {
        "home_team": [seat.home if seat else "" for seat in seats],
        "away_team": [seat.away if seat else "" for seat in seats],
        "board": [str(seat.board) if seat else "" for seat in seats],
        HOME_IS_WHITE: ["white" if seat and seat.at_home else "black" for seat in seats],
    }
    return Block(block.size, {**block.columns, **columns, "match_points": section.match_points})


def _unnamed(block: Block, section: Section) -> Block:
    rounds, seats, results = zip(*section.unnamed_boards, strict=True)
    columns: dict[str, Sequence[str] | str] = {
        name: block.columns[name] if name in _OF_THE_EVENT else "" for name in block.columns
    }
    columns |= {
        "white": "BYE",
        "black": "BYE",
        "result": [WRITTEN[result] for result in results],
        "round": list(map(str, rounds)),
        "date": [section.round_dates.get(number, "") for number in rounds],
        "home_team": [seat.home for seat in seats],
        "away_team": [seat.away for seat in seats],
        "board": [str(seat.board) for seat in seats],
        HOME_IS_WHITE: "white",
    }
    return Block(len(seats), columns)
