"""Entering a crosstable's entrants with the ratings that it prints. engine/starts.py picks those that start players."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from math import isnan

import numpy as np
import polars as pl

from ratingbook.engine.replay import Scope, Watch
from ratingbook.engine.starts import ANY_BODY, first_days, usable
from ratingbook.intake.dated_values import enter_printed_values
from ratingbook.intake.proposal import Proposal
from ratingbook.intake.roster import enter_details
from ratingbook.intake.rows import Rows
from ratingbook.model import dates, names
from ratingbook.model.arrays import Ints
from ratingbook.model.problems import Advice, Choice, Refused
from ratingbook.model.record import IS_PLAYED, whole
from ratingbook.model.report import Printed, Rating
from ratingbook.model.tables import NOT_KEPT, TABLES
from ratingbook.model.wording import count, number, some
from ratingbook.rulebooks.pool import Pool

_COLUMNS = ("event", "player", "played", "rating", "games", "rounded", "body", "list")
_KEY, _FIGURES = ["event", "player", "body", "list"], ("rating", "games", "rounded")
Slot = tuple[int, str]  # a player on a list
Sections = list[tuple[int, Printed]]  # each with the first row of its report


def enter_entrants(proposal: Proposal, printed: Sequence[Sequence[Printed]], rows: Rows, game: Ints) -> None:
    """`printed` has each report's sections, and `game` each row's game."""
    sections = [(rows.span(at).start, each) for at, own in enumerate(printed) for each in own if each.rows]
    seated = _seated(proposal, sections, rows, game)
    entrants = seated.join(_ratings(sections), on="entrant", maintain_order="left_right").select(_COLUMNS)
    entrants = entrants.cast({name: TABLES["entrants"][name] for name in _COLUMNS})
    entrants = entrants.with_columns(use_printed=proposal.reading.use_printed, outranked=False)
    # Of two files that show one event, the one with unrounded ratings is the better.
    entrants = entrants.sort(pl.col("rating").is_null(), "rounded", maintain_order=True).unique(
        _KEY, keep="first", maintain_order=True
    )
    _write(proposal, entrants)
    _enter_births(proposal, seated)
    enter_printed_values(proposal, seated)
    ours = usable(proposal.now(), entrants.with_row_index("id"))
    held = _outrank_by_earlier_games(proposal)
    proposal.worth_keeping |= proposal.counts["printed"] > 0 and not _only_repeats_format_1(proposal, game)
    _report(proposal, entrants, ours, held)


def _seated(proposal: Proposal, sections: Sections, rows: Rows, game: Ints) -> pl.DataFrame:
    """Return each `entrant` who is a player, by position, with the `event`, its last `day`, `player` and details."""
    state, everyone = proposal.draft.state, [each for _, section in sections for each in section.entrants]
    at = np.concatenate([np.arange(start + each.rows.start, start + each.rows.stop) for start, each in sections])
    numbers = np.arange(len(sections), dtype=np.int32)
    games = rows.games.select("white", "black", "day", event=state["games"]["event"].gather(game - 1))[at]
    games = games.with_columns(section=np.repeat(numbers, [len(each.rows) for _, each in sections]))
    sizes = games.group_by("section", "event").len()
    events = sizes.sort("len", "event", descending=[True, False]).unique("section", keep="first").drop("len")
    last_day = pl.col("day").filter(pl.col("day") != dates.NO_DAY).max().fill_null(dates.today())
    events = events.join(games.group_by("section").agg(last_day), on="section")
    seats = pl.concat(games.select("section", alias=side) for side in ("white", "black"))
    seats = seats.unique().filter(pl.col("alias") > 0).sort("alias")
    bearers = seats.hstack(state.rows("aliases", seats["alias"]).select("name", "reported_ids"))
    bearers = bearers.with_columns(player=proposal.people().of_alias[seats["alias"].to_numpy()])
    entrants = pl.DataFrame(
        {
            "section": np.repeat(numbers, [len(each.entrants) for _, each in sections]),
            "name": names.tidied(pl.Series([each.name for each in everyone], dtype=pl.String)),
            "played": pl.Series([each.played for each in everyone], dtype=pl.Int32),
            "born": pl.Series([each.born for each in everyone], dtype=pl.String),
            "club": names.tidied(pl.Series([each.club for each in everyone], dtype=pl.String)),
            "grade": pl.Series([each.grade for each in everyone], dtype=pl.String),
        }
    ).with_row_index("entrant")
    found = entrants.join(bearers, on=["section", "name"], maintain_order="left_right")
    if found["entrant"].is_duplicated().any():  # namesakes in one section are told apart by their ids
        found = found.unique(["entrant", "reported_ids"], keep="last", maintain_order=True)
        fits = found["entrant"].is_unique()
        shared = (~fits).arg_true()
        ids = pl.Series(
            [names.read_id(everyone[each].id) or "" for each in found["entrant"].gather(shared)], dtype=pl.String
        )
        found = found.filter(fits.scatter(shared, ids == found["reported_ids"].gather(shared)))
    return found.join(events, on="section", maintain_order="left").select(
        "entrant", "event", "day", "player", "played", "born", "club", "grade"
    )


def _ratings(sections: Sections) -> pl.DataFrame:
    """Return the ratings of each `entrant`. One who has none is given a blank one."""
    blank = (Rating(None),)
    theirs = [each.ratings or blank for _, section in sections for each in section.entrants]
    ratings = [rating for own in theirs for rating in own]
    return pl.DataFrame(
        {
            "entrant": np.repeat(np.arange(len(theirs), dtype=np.uint32), list(map(len, theirs))),
            "rating": pl.Series([each.before for each in ratings], dtype=pl.Float64),
            "games": pl.Series([each.games for each in ratings], dtype=pl.Int32),
            "rounded": pl.Series([each.rounded for each in ratings], dtype=pl.Boolean),
            "body": pl.Series([each.body for each in ratings], dtype=pl.String),
            "list": pl.Series([each.list for each in ratings], dtype=pl.String),
        }
    )


def _write(proposal: Proposal, entrants: pl.DataFrame) -> None:
    """Add the entrants that the record lacks. The others' new figures wait for the officer, unless they are fuller."""
    draft, update = proposal.draft, proposal.reading.update
    known = draft.state.live("entrants").filter(pl.col("event").is_in(entrants["event"].unique().implode()))
    if len(known):
        known = known.with_columns(person=proposal.people().kept[known["player"].to_numpy()])
        replaced = known.filter(pl.col("body") == ANY_BODY).join(
            entrants, left_on=["event", "person"], right_on=["event", "player"], how="semi"
        )
        if update:
            draft.put("entrants", replaced.with_columns(gone=True))
        else:
            entrants = entrants.join(
                replaced, left_on=["event", "player"], right_on=["event", "person"], how="anti", maintain_order="left"
            )
        both = known.join(entrants, left_on=["event", "person", "body", "list"], right_on=_KEY, suffix="_new")
        is_fuller = (pl.col("rating").is_null() | (pl.col("rounded") & ~pl.col("rounded_new"))) & pl.col(
            "rating_new"
        ).is_not_null()
        revised = both.with_columns(
            *(pl.when(is_fuller | update).then(f"{name}_new").otherwise(name).alias(name) for name in _FIGURES),
            use_printed=pl.col("use_printed") | pl.col("use_printed_new"),
            played=pl.max_horizontal("played", "played_new"),
        )
        differs = pl.any_horizontal(
            revised[name].ne_missing(both[name]) for name in (*_FIGURES, "use_printed", "played")
        )
        draft.put("entrants", revised.filter(differs))
        entrants = entrants.join(
            known, left_on=_KEY, right_on=["event", "person", "body", "list"], how="anti", maintain_order="left"
        )
    draft.add("entrants", entrants)
    if update:
        _drop_replaced_starts(proposal, entrants)
    if len(draft.base["games"]):
        proposal.counts["printed"] = len(usable(proposal.now(), draft.written("entrants").filter(~pl.col("gone"))))


def _drop_replaced_starts(proposal: Proposal, entrants: pl.DataFrame) -> None:
    """A printed rating whose event is not known gives way to an update of an event that ended on its day."""
    starts = proposal.draft.state.live("starts").drop_nulls("printed")
    if len(starts):
        starts = starts.with_columns(person=proposal.people().kept[starts["player"].to_numpy()])
        ours = usable(proposal.now(), entrants.with_row_index("id")).select("list", person="player", printed="end")
        replaced = starts.join(ours, on=["person", "list", "printed"], how="semi")
        proposal.draft.put("starts", replaced.with_columns(gone=True))


def _only_repeats_format_1(proposal: Proposal, game: Ints) -> bool:
    """Early books kept only the printed ratings that started a player, so the others are no news."""
    draft = proposal.draft
    if (draft.state["games"]["moves"].gather(game - 1) != NOT_KEPT).any() or len(draft.written("reported")):
        return False
    was, now = (
        each.starts().select("person", "list", (pl.col("rating") + 0.5).floor(), "games").drop_nulls("rating")
        for each in (proposal.before, proposal.now())
    )
    return was.sort("person", "list").equals(now.sort("person", "list"))


def _enter_births(proposal: Proposal, seated: pl.DataFrame) -> None:
    texts, today = seated["born"].unique(), dates.today()
    read = (dates.read_date(text, True, 0) for text in texts)
    days = pl.Series([born.day if born and born.day < today else None for born in read], dtype=pl.Int32)
    given = seated.select(
        id="player", born=pl.col("born").replace_strict(texts, days, return_dtype=pl.Int32)
    ).drop_nulls()
    enter_details(proposal, given.filter(proposal.people().players["born"].gather(given["id"] - 1).is_null()))


def _outrank_by_earlier_games(proposal: Proposal) -> dict[Slot, float]:
    """Mark the new printed ratings of players who were rated from earlier reports by the eve of the event.

    Return those ratings. A report that comes after the crosstable never displaces what it printed.
    """
    draft, now, first_new = proposal.draft, proposal.now(), proposal.new_ids("entrants").start
    starts = now.starts().filter(pl.col("entrant") >= first_new)
    events = draft.state["entrants"]["event"].gather(starts["entrant"] - 1)
    starts = starts.with_columns(event=events, start=now.events["start"].gather(now.event_numbers[events.to_numpy()]))
    adjusted = first_days(now)[1][starts["person"].to_numpy()] < starts["start"].to_numpy()
    starts = starts.with_columns(adjusted=adjusted).filter(pl.col("as_of").is_not_null() | pl.col("adjusted"))
    if starts.is_empty():
        return {}
    games = now.standing.filter(IS_PLAYED, "rated")
    seats = pl.concat(
        games.select("id", "day", person=now.people.of_alias[games[side].to_numpy()]) for side in ("white", "black")
    )
    entered = (
        now.standing.filter(pl.col("event").is_in(starts["event"].implode()))
        .group_by("event")
        .agg(entered=pl.min("id"))
    )
    earlier = (
        starts.drop("id")
        .join(entered, on="event")
        .join(seats, on="person")
        .filter(pl.col("day") < pl.col("start"), pl.col("id") < pl.col("entered"))
    )
    starts = starts.filter(pl.col("entrant").is_in(earlier["entrant"].implode()) | pl.col("adjusted"))
    theirs = usable(
        now, draft.state["entrants"].slice(first_new - 1).filter(pl.col("player").is_in(starts["player"].implode()))
    )
    theirs = theirs.join(starts, on=["player", "list"], how="semi")
    if theirs.is_empty():
        return {}

    # Only a replay without them shows whether the rules would have given these players ratings by then.
    def marked(ids: pl.Series) -> pl.DataFrame:
        return draft.state.rows("entrants", ids).with_columns(outranked=True)

    trial, held = proposal.prepare(draft.state.with_rows("entrants", marked(theirs["id"]))), dict[Slot, float]()
    eves: defaultdict[int, list[Slot]] = defaultdict(list)
    for player, on, start in starts.select("player", "list", "start").iter_rows():
        eves[start - 1].append((player, on))

    def look(slots: list[Slot], pool: Pool) -> None:
        for player, on in slots:
            if not isnan(rating := pool.held.rating[pool.slot(int(trial.numbers[player]), on)]):
                held[player, on] = float(rating)

    with suppress(Refused):
        trial.replay(Scope(max(eves)), Watch(visits={day: partial(look, slots) for day, slots in eves.items()}))
    is_held = pl.Series([slot in held for slot in theirs.select("player", "list").iter_rows()])
    draft.put("entrants", marked(theirs["id"].filter(is_held)))
    return held


def _report(proposal: Proposal, entrants: pl.DataFrame, ours: pl.DataFrame, held: dict[Slot, float]) -> None:
    """Note which printed ratings started players, which differ from ours, and which were not used."""
    notes, people, starts = proposal.findings.notes, proposal.people(), proposal.now().starts()
    written = proposal.draft.written("entrants")["id"].implode()
    started = starts.filter(pl.col("entrant").is_in(written))
    earliest = ours.sort("end", "start", "id").unique(["player", "list"], keep="first", maintain_order=True)
    rest = earliest.join(started, on=["player", "list"], how="anti", maintain_order="left")
    begun = {(player, on): rating for player, on, rating in starts.select("person", "list", "rating").iter_rows()}
    if len(rest) and len(proposal.draft.base["games"]):
        rated = proposal.ratings().filter(pl.col("player_id").is_in(rest["player"].implode()))
        live = {(player, on): rating for player, on, rating in rated.select("player_id", "list", "exact").iter_rows()}
        is_new = pl.col("event").is_in(proposal.new_ids("events"))
        begun |= {slot: live[slot] for slot in rest.filter(is_new).select("player", "list").iter_rows() if slot in live}
        rest = rest.filter(
            is_new
            | pl.col("event").is_in(
                proposal.draft.state["entrants"]["event"].gather(starts["entrant"].drop_nulls() - 1).implode()
            )
        )
    differences = [
        f"{people.name(player)} {_shown(own)}, printed {_shown(printed)}"
        for player, on, printed in rest.select("player", "list", "rating").iter_rows()
        if whole(own := held.get((player, on), begun.get((player, on), printed))) != whole(printed)
    ]
    if differences:
        shown = some(differences, 8, "; ")
        notes.append(f"{count(len(differences), 'printed rating')} differed from ours, and ours stand: {shown}.")
    if players := started.drop_nulls("rating")["person"].n_unique():
        notes.append(f"{count(players, 'player')} started from a printed rating.")
    unused = set(entrants.drop_nulls("rating")["player"]) - set(ours["player"]) - set(starts["person"])
    if unused and not proposal.reading.use_printed:
        note = (
            f"The printed ratings of {count(len(unused), 'player')} are not known to be on this rulebook's lists, "
            "and were not used."
        )
        notes.append(Advice(note, Choice("Start players from them", {"use_printed": True})))


def _shown(rating: float | None) -> str:
    return "unrated" if rating is None else number(rating)
