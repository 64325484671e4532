"""A rating list that the officer has chosen, laid out for the club's own web site."""

import polars as pl

from ratingbook.engine.replay import Scope
from ratingbook.ledger.snapshot import Snapshot
from ratingbook.model.dates import day_number
from ratingbook.views.book_list import RatingList, ranked
from ratingbook.views.printout import Printout
from ratingbook.views.private_cells import private_cells, private_changes
from ratingbook.views.public.privacy import MarkedList, public_form
from ratingbook.views.public.public_book import downloadable
from ratingbook.views.public.public_fields import with_public_fields
from ratingbook.views.public.public_list import PublicList
from ratingbook.views.public.public_record import with_initials, with_readable_names
from ratingbook.views.public.top_lists import group_title, grouping_meant, public_top
from ratingbook.views.rating_lists import members_day, publication_of

_SHOWN = ("rank", "player", "rating", "change", "games", "status", "class", "title", "norm_title", "honours", "club")


def list_printout(
    snapshot: Snapshot, ratings: RatingList, scope: Scope, top: int | None = None, per: str | None = None
) -> Printout:
    """Return the public form of the list's rows. `scope` is the one by which it was rated, unless it is published."""
    rows = _published(snapshot, ratings) if ratings.published else _rated(snapshot, ratings, scope)
    rows = with_readable_names(snapshot, rows)
    if per:
        rows = with_public_fields(
            snapshot, rows, day_number(ratings.as_of) if ratings.published else members_day(scope)
        )
        per = grouping_meant(rows, snapshot.settings.public_ages, per)
    if per or top is not None:
        rows = public_top(rows, top, per)
    table = rows.select("list", *(name for name in (*_SHOWN, *["group"] * bool(per)) if name in rows.columns))
    parts = []
    for (name, *group), each in table.partition_by("list", *["group"] * bool(per), as_dict=True).items():
        about = [
            ratings.title,
            *[f"{name} list"] * ratings.several_lists,
            *(group_title(per, value) for value in group if per),
        ]
        parts.append((", ".join([*about, ratings.dated]), each.drop("list", "group", strict=False)))
    return Printout(ratings.title, parts, [] if parts else ["Nobody is on this list."], table, "Ratings")


def shown_list_printout(title: str, rows: pl.DataFrame) -> Printout:
    """Return the printout of some rows of one of the site's lists."""
    shown = rows.select(name for name in _SHOWN if name in rows.columns)
    return Printout(title, [(title, shown)], [], downloadable(rows), "Ratings")


def top_printout(title: str, rows: pl.DataFrame, per: str | None) -> Printout:
    """Return the printout of one of the site's top lists, with a table for each group."""
    columns = [name for name in ("rank", "player", "rating", "games", "grade", "club") if name in rows.columns]
    if per is None or rows.is_empty():
        return Printout(title, [(title, rows.select(columns))], [], downloadable(rows), "Top list")
    groups = rows.partition_by("group", as_dict=True).items()
    parts = [(group_title(per, str(group)), each.select(columns)) for (group,), each in groups]
    return Printout(title, parts, [title], downloadable(rows), "Top list")


def _published(snapshot: Snapshot, ratings: RatingList) -> pl.DataFrame:
    whole = PublicList(snapshot, publication_of(snapshot, ratings.as_of)).rows()
    if len(whole) == len(ratings.rows):
        return whole
    chosen = ratings.rows.select("list", number=snapshot.numbers[ratings.rows["player_id"].to_numpy()])
    return ranked(whole.join(chosen, on=["list", "number"], how="semi", maintain_order="left"))


def _rated(snapshot: Snapshot, ratings: RatingList, scope: Scope) -> pl.DataFrame:
    rows = ratings.rows
    numbers = snapshot.numbers[rows["player_id"].to_numpy()]
    since = day_number(ratings.since) if ratings.since else None
    private = private_cells(snapshot.replay(scope), rows["list"], numbers)
    private = private._replace(change=private_changes(snapshot, rows, since))
    rows = with_initials(rows, snapshot.initials_only.gather(numbers), snapshot.settings.public_ages)
    return public_form(MarkedList(rows.with_columns(number=numbers), private))
