"""What a change to the book did, or would do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

from ratingbook.model.wording import count, number
from ratingbook.views.changed_players import CHANGED_DETAILS, NEWCOMERS
from ratingbook.views.text import frame_text

DIFFERENCES = pl.Schema(
    {"game": pl.Int32(), "where": pl.String(), "was": pl.String(), "now": pl.String(), "outcome": pl.String()}
)
_MOST_SHOWN = 40
_MOST_NEWCOMERS = 1000  # the director needs every one


@dataclass(frozen=True)
class Change:
    id: int | None
    """In the log. None for a dry run, and when there was nothing to change."""
    based_on: int
    """The version of the book that this was worked out from; pass it as `expect` to confirm a preview."""
    summary: str
    changes_book: bool
    moves: pl.DataFrame
    """One row a player and list whose rating or count of games differs, largest change first.

    `before` is null for a player whom the book had not rated; `start` is then the rating that they bring, if any.
    """
    notes: Sequence[str] = ()
    differences: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=DIFFERENCES))
    """Rows of an import that differ from the book. `outcome` says whether each was applied."""
    counts: Mapping[str, int] = field(default_factory=dict)
    games: Sequence[int] = ()
    """The ids of the games that were added."""
    listed: pl.DataFrame = field(default_factory=pl.DataFrame)
    """The rows of the list that this change publishes."""
    pairings: pl.DataFrame = field(default_factory=pl.DataFrame)
    """The round, White and Black of each game of the event that this change starts."""
    based_on_token: str = ""
    """As `expect`, this is safer than `based_on`: a restored book can reach the same version, but not this token."""
    newcomers: pl.DataFrame = field(default_factory=NEWCOMERS.to_frame)
    """The players whom this change enters, each with `id`, `club` and `grade`."""
    changed_details: pl.DataFrame = field(default_factory=CHANGED_DETAILS.to_frame)
    """Clubs and grades that an import gives otherwise than the book. `outcome` says whether each was applied."""
    issues_ids: bool = False
    """Whether the book issues ids, in which case the text lists the newcomers."""

    @property
    def table(self) -> pl.DataFrame:
        return self.moves

    def without_moves(self) -> str:
        if not self.changes_book:
            parts = [f"Nothing changed: {self.summary}."]
        else:
            parts = [f"{'Dry run, nothing written' if self.id is None else f'Change {self.id}'}: {self.summary}."]
        if len(self.differences):
            parts.append(_cut_short(self.differences, "row"))
        if len(self.newcomers) and self.issues_ids:
            parts.append("Newcomers\n" + _cut_short(self.newcomers.drop("player_id"), "player", most=_MOST_NEWCOMERS))
        if len(self.changed_details):
            parts.append(_cut_short(self.changed_details.drop("player_id"), "detail"))
        if len(self.listed) and self.id is None:
            parts.append(_cut_short(self.listed.select("list", "rank", "player", "rating", "games"), "rating"))
        return "\n\n".join(parts)

    def __str__(self) -> str:
        parts = [self.without_moves()]
        if len(self.moves):
            moves = self.moves.with_columns(
                before=pl.coalesce("before", "start").cast(pl.String).fill_null("unrated"),
                after=pl.col("after").cast(pl.String).fill_null("unrated"),
                change=pl.coalesce("change", pl.col("after") - pl.col("start")),
                knock_on=pl.when("knock_on").then(pl.lit("yes")),
                list=pl.col("list") if self.moves["list"].n_unique() > 1 or self._names_list() else None,
            )
            shown = moves.select("player", "list", "before", "after", "change", "games", "knock_on")
            parts.append(_cut_short(shown, "rating", "; the CSV form lists all"))
        elif self.changes_book:
            parts.append("No rating moves.")
        return "\n\n".join(parts)

    __repr__ = __str__

    def _names_list(self) -> bool:
        return self.moves["list"][0] not in ("main", "regular", "standard")


def _cut_short(table: pl.DataFrame, noun: str, advice: str = "", most: int = _MOST_SHOWN) -> str:
    rest = len(table) - most
    return frame_text(table.head(most)) + (f"\nand {count(rest, 'more ' + noun)}{advice}" if rest > 0 else "")


def value_words(value: object) -> str:
    """Return a field's value as a preview and the log show it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return number(value, 6) if isinstance(value, float) else "(blank)" if value in (None, "") else str(value)


def old_and_new(old: Mapping[str, object], new: Mapping[str, object]) -> str:
    """Return each field that differs with both its values, as in `club North → South`. The keys are the labels."""
    both = ((label, value_words(old.get(label)), value_words(new.get(label))) for label in {**old, **new})
    return "; ".join(f"{label} {was} → {now}" for label, was, now in both if was != now)


def moves_between(before: pl.DataFrame, after: pl.DataFrame, direct: pl.Series) -> pl.DataFrame:
    """Return the rows of `Change.moves`, from two ratings tables that have `player_id`.

    `direct` has the ids of the players whom the change itself names. Anybody else's move is a knock-on.
    """
    figures = ("player_id", "list", "player", "rating", "exact", "games")
    both = after.select(*figures, start=pl.col("rating") - pl.col("change")).join(
        before.select(figures), on=["player_id", "list"], how="full", coalesce=True, suffix="_before"
    )
    games, games_before = pl.col("games").fill_null(0), pl.col("games_before").fill_null(0)
    return (
        both.filter(pl.col("exact").ne_missing(pl.col("exact_before")) | (games != games_before))
        .select(
            player=pl.coalesce("player", "player_before"),
            list="list",
            before="rating_before",
            after="rating",
            change=pl.col("rating") - pl.col("rating_before"),
            games=games,
            knock_on=~pl.col("player_id").is_in(direct.implode()),
            start=pl.when(pl.col("rating_before").is_null()).then("start"),
            exact_before="exact_before",
            exact_after="exact",
            games_before=games_before,
            player_id="player_id",
        )
        .sort(
            (pl.col("exact_after") - pl.coalesce("exact_before", "start")).abs(),
            "player_id",
            "list",
            descending=[True, False, False],
        )
    )
