"""The players' page: everybody in the register, by name, id, club, grade, field and whether they have left."""

from typing import cast

import polars as pl

from ratingbook.model.dates import today
from ratingbook.office.book import Book
from ratingbook.views.filters import Filters, filtered, values_of
from ratingbook.views.register import register
from ratingbook.views.search import matching
from ratingbook.web.desk.member_filters import member_filters, offered
from ratingbook.web.desk.paging import for_each_version, paged
from ratingbook.web.desk.routes import Call, desk_page, shows
from ratingbook.web.render import Page

_WHO = {"members": pl.col("left").is_null(), "left": pl.col("left").is_not_null()}


@for_each_version
def _register(book: Book) -> pl.DataFrame:
    return register(book.snapshot())


@shows("/desk/players")
def find_players(call: Call) -> Page:
    form, snapshot, day = call.form, call.book.snapshot(), today()
    table = matching(_register(call.book), form["q"]).filter(_WHO.get(form["who"], True))
    table = filtered(snapshot, snapshot.rulebook, table, cast(Filters, member_filters(form)), day, day)
    if form["field"]:
        table = table.with_columns(value=values_of(snapshot, table, form["field"], day))
    return desk_page("players", "Players", offered=offered(call.book), **paged(call, table))
