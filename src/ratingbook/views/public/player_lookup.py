"""Finds the players about whom a visitor may ask for a prediction."""

import polars as pl

from ratingbook.model.problems import Refused
from ratingbook.model.register import Register
from ratingbook.views.public.list_filters import list_table, lists_in_use
from ratingbook.views.public.public_book import PublicBook
from ratingbook.views.search import matching

_OFFERED = 10


def _rated(book: PublicBook) -> pl.DataFrame:
    """Return the rated players. What an unrated one stands to get can depend on their age, and would tell it."""
    table = list_table(book, lists_in_use(book)[0])
    return table.filter(table["rating"].is_not_null())


def offered_names(book: PublicBook, text: str) -> list[str]:
    """Return a few names that fit what was typed. One that may be several people's ends in `#` and the id."""
    table = _rated(book)
    found = matching(table, text).head(_OFFERED)
    shared = set(
        table.filter(table["player"].is_in(found["player"].to_list())).filter(pl.col("player").is_duplicated())[
            "player"
        ]
    )
    return [
        f"{name} #{key}" if name in shared or number in book.hidden else name
        for name, key, number in found.select("player", "page", "number").rows()
    ]


def rated_player(book: PublicBook, text: str) -> int:
    """Return the number of the rated player whom a typed or offered name means, or raise Refused.

    Part of a name will do, if it fits only one player.
    """
    table, key = _rated(book), text.rpartition(" #")[2]
    found = table.filter((pl.col("player") == text) | (pl.col("page").cast(pl.String) == (key if key != text else "")))
    register = Register(book.record.players, book.record.aliases)
    if found.is_empty() and not register.matches(text) and any(map(str.isalnum, text)):
        found = matching(table, text)
        if found.is_empty() and len(unrated := matching(book.table, text).unique("number")) == 1:
            found = unrated
    if len(found) > 1:
        others = " or others" if len(found) > _OFFERED else ""
        raise Refused(f"that could be {' or '.join(offered_names(book, text))}{others}; choose one")
    number = found["number"][0] if len(found) else register.find(text)
    if number not in table["number"]:
        raise Refused(f"{book.names[number]} has no rating yet, so there is nothing to predict from")
    return int(number)
