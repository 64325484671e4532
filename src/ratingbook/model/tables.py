"""The tables that hold the record, in memory and in a book. docs/book-format.md describes them.

A change to a column here needs a new book format and a migration.
"""

import polars as pl

_TEXT, _WHOLE, _FLAG, _FIGURE = pl.String(), pl.Int32(), pl.Boolean(), pl.Float64()

NOT_KEPT = -1
"""In `moves`, marks a row from a format-1 book, which kept no moves, time, site's id, `coloured` or `rated_stated`."""

GAME_COLUMNS: dict[str, pl.DataType] = {
    "white": _WHOLE,  # an alias, or 0 for nobody
    "black": _WHOLE,
    "result": pl.Int8(),
    "coloured": _FLAG,  # false if the report shows no colours
    "day": _WHOLE,
    "precision": pl.Int8(),
    "time": _WHOLE,  # seconds after midnight; 0 if not given
    "round": _WHOLE,
    "heading": _WHOLE,
    "control": pl.Int16(),
    "termination": pl.Int16(),
    "rated": _FLAG,
    "rated_stated": _FLAG,  # false if the report left it blank
    "site_id": _WHOLE,  # a checksum of a playing site's id for the game; 0 if not given
    "moves": _WHOLE,  # a checksum of the moves; 0 if not given
}
"""What a report says of a game."""

EVENT_DETAILS: dict[str, pl.DataType] = {
    "start": _WHOLE,
    "end": _WHOLE,
    "kind": _TEXT,
    "validated": _FLAG,
    "half_k": _FLAG,
    "online": _FLAG,
    "list_month": _WHOLE,
}
"""What a report may say of an event besides its name. Each is null until it is said."""

HEADING_COLUMNS: dict[str, pl.DataType] = {
    "name": _TEXT,
    "section": _TEXT,
    "label": _TEXT,  # shown for an untitled crosstable, and never used to match one
    "crosstable": _FLAG,
    **EVENT_DETAILS,
}

_COLUMNS: dict[str, dict[str, pl.DataType]] = {
    "settings": {"name": _TEXT, "value": _TEXT},
    "sources": {"name": _TEXT, "reading": _TEXT},
    "controls": {"text": _TEXT},
    "terminations": {"text": _TEXT},
    "headings": HEADING_COLUMNS,
    "events": {
        "public_id": _WHOLE,  # the id that people see
        **HEADING_COLUMNS,
        "control": pl.Int16(),
        "rule": _TEXT,  # the officer's answer to what makes one event of this name
        "other_titles": _TEXT,  # a JSON list of the other names and sections under which it is reported
        "corrected_columns": _TEXT,  # a JSON list of the columns that reports may no longer change
        "joined_into": _WHOLE,
        "scheduled": _FLAG,
        "options": _TEXT,
    },
    "players": {
        "name": _TEXT, "born": _WHOLE, "adult": _FLAG, "joined": _WHOLE, "title": _TEXT, "club": _TEXT,
        "grade": _TEXT, "initials_only": _FLAG, "merged_into": _WHOLE,
    },
    "aliases": {
        "player": _WHOLE, "name": _TEXT,
        "reported_ids": _TEXT,  # parted by |
        "ids": _TEXT,  # those of them that count as the player's
        "birth_year": _WHOLE, "grade": _WHOLE,  # as reported with the name
        "exact": _FLAG,  # the name is compared letter for letter
    },
    "starts": {
        "player": _WHOLE, "list": _TEXT, "rating": _FIGURE, "games": _WHOLE, "as_of": _WHOLE, "peak": _FIGURE,
        "floor": _FIGURE,
        "extras": _TEXT,  # a JSON object with the rulebook's own roster columns
        "typed": _FLAG,  # entered by hand, and not from a roster
        "printed": _WHOLE,  # for a printed rating whose event is not known, the day on which that event ended
    },
    "entrants": {
        "event": _WHOLE, "player": _WHOLE,
        "played": _WHOLE,  # games in this event
        "rating": _FIGURE, "games": _WHOLE, "rounded": _FLAG, "body": _TEXT, "list": _TEXT,  # as printed
        "use_printed": _FLAG,  # the officer accepted the rating, whoever issued it
        "outranked": _FLAG,  # on entry, the player already had a rating from earlier games in the record
        "team": _TEXT, "withdrawn": _WHOLE,
    },
    "games": {
        **GAME_COLUMNS,
        "event": _WHOLE,
        "source": _WHOLE,  # 0 for a game that was entered by hand
        "as_reported": _FLAG,  # it stands as its source gave it, which spares a row of `reported`
        "paired": _FLAG,  # it was entered as a pairing
        "corrected": _FLAG,
        "void": _FLAG,
        "place": _FIGURE,  # in the order of entry, where that is not its id
    },
    "reported": {
        "game": _WHOLE, "source": _WHOLE,
        "repeat": _WHOLE,  # 0, or which repetition of the game within one report this row is
        **GAME_COLUMNS,
    },
    "adjustments": {
        "day": _WHOLE, "player": _WHOLE, "kind": _TEXT, "list": _TEXT, "value": _FIGURE, "title": _TEXT,
        "reason": _TEXT, "event": _WHOLE, "amount": _FIGURE, "source": _WHOLE, "void": _FLAG,
    },
    "publications": {"day": _WHOLE, "about": _TEXT},
    "fixtures": {"event": _WHOLE, "round": _WHOLE, "day": _WHOLE, "home": _TEXT, "away": _TEXT, "options": _TEXT},
    "boards": {"fixture": _WHOLE, "board": _WHOLE, "game": _WHOLE, "home_is_white": _FLAG},
    "fields": {"player": _WHOLE, "name": _TEXT, "value": _TEXT, "day": _WHOLE},
}  # fmt: skip
TABLES = {name: pl.Schema({"id": _WHOLE, "change": _WHOLE, "gone": _FLAG, **own}) for name, own in _COLUMNS.items()}
WORD_LISTS = ("sources", "controls", "terminations", "headings")
"""Tables that only give numbers to words. An unused row does no harm, so undo leaves them alone."""
