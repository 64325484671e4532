"""Reads PGN. Ratings need the tags, and of the moves only whether each side made one."""

import re

import numpy as np

from ratingbook.formats import pgn_games, pgn_moves
from ratingbook.formats.input_file import InputFile
from ratingbook.formats.pgn_text import PgnText
from ratingbook.model.arrays import Ints
from ratingbook.model.problems import Findings
from ratingbook.model.report import Report

NAME = "PGN"


def recognises(file: InputFile) -> bool:
    return bool(re.search(r'(?im)^[ \t]*\[[ \t]*(?:event|white|site|date)[ \t]+"', file.head))


def read(file: InputFile) -> list[Report]:
    findings = Findings()
    text = PgnText(file, pgn_games.TAGS, findings)
    tags = text.tags
    nameless = ((tags["white"] == "") & (tags["black"] == "")).arg_true()
    findings.at_rows(nameless, text.locate, lambda _: "the game has no White and Black tags; add them")

    no_result = ((tags["result"] == "") | tags["result"].str.starts_with("?")).to_numpy()
    unsure = no_result | ~text.both_moved
    movetexts, plies = text.movetexts(unsure), np.full(len(tags), 2, dtype=np.int32)
    plies[unsure] = pgn_moves.plies(movetexts).to_numpy()
    if no_result.any():
        endings = movetexts.filter(no_result[unsure]).str.tail(8).str.extract(r"(1-0|0-1|1/2-1/2)$").fill_null("*")
        tags = tags.with_columns(tags["result"].clone().scatter(np.flatnonzero(no_result), endings))

    def checksums() -> Ints:
        return pgn_moves.checksums(text.movetexts(np.ones(len(plies), dtype=np.bool_), below_tags=True))

    return [pgn_games.report(file, tags.with_columns(plies=plies), text.locate, checksums, findings)]
