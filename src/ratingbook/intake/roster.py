"""The roster: who the players are, and the ratings they bring."""

import re
from collections.abc import Sequence
from datetime import date

import numpy as np
import polars as pl

from ratingbook.engine.starts import FIRST_LIST
from ratingbook.formats.layouts import FIELD
from ratingbook.intake.cells import Cells, Column
from ratingbook.intake.dated_values import enter_roster_values
from ratingbook.intake.identity import identify
from ratingbook.intake.proposal import Proposal
from ratingbook.intake.roster_ratings import enter_starts
from ratingbook.model import names
from ratingbook.model.arrays import Floats, Ints
from ratingbook.model.dates import LONG_AGO, NO_DAY, day_number, today
from ratingbook.model.fields import CLUB, GRADE, LEFT, YES
from ratingbook.model.grades import read_grades
from ratingbook.model.problems import Place, through
from ratingbook.model.record import STARTS, conform
from ratingbook.model.report import Table
from ratingbook.model.wording import count, quoted, some
from ratingbook.rulebooks.rulebook import Rulebook

MOST_GAMES = 10_000_000
DETAILS_AS_OF = "details_as_of"
"""The date of a row's club, grade and fields, where it is not that of its rating."""
_WITH_COUNT = r"^\s*(\d{3,4})\s*(?:[Pp/]\s*(\d{1,2}))\s*$"  # 1486P12, 1340/5
_OTHER_LISTS = r"(online-)?(regular|quick|rapid|blitz)"


def _list_name(text: str) -> str:
    return re.sub(r"[\s_]+", "-", text.strip().lower())


def read_list(cells: Cells, rulebook: Rulebook) -> pl.Series:
    def reader(text: str) -> int | None:
        name = _list_name(text)
        return rulebook.lists.index(name) if name in rulebook.lists else 0 if name in FIRST_LIST else None

    numbers = cells.read("list", reader, np.int8, f"is not one of this rulebook's: {', '.join(rulebook.lists)}")
    return pl.Series("list", rulebook.lists).gather(numbers)


def _pass_over_other_lists(cells: Cells, rulebook: Rulebook) -> None:
    """A federation's roster has lists that this rulebook may not keep."""
    column = cells.column("list")
    written = map(_list_name, column.values)
    foreign = [
        name not in (*rulebook.lists, *FIRST_LIST) and bool(re.fullmatch(_OTHER_LISTS, name)) for name in written
    ]
    rows = column.mapped(np.array(foreign, dtype=np.bool_))
    if rows.any():
        cells.ignored |= rows
        passed = count(int(rows.sum()), "row")
        cells.findings.notes.append(f"{cells.table.source}: {passed} passed over, on lists that {rulebook.name} lacks.")


def roster_cells(proposal: Proposal, table: Table) -> Cells:
    own_dates = (name for name, kind in proposal.rulebook.roster_columns.items() if kind.is_date)
    dates = ("as_of", DETAILS_AS_OF, "born", "joined", LEFT, *own_dates)
    return Cells(table, proposal.reading, proposal.findings, dates)


def enter_rosters(proposal: Proposal, tables: Sequence[Table]) -> None:
    """Add the rosters' players, details and starting ratings to the proposal."""
    starts = pl.DataFrame(schema=proposal.rulebook.starts_schema())
    for table in tables:
        starts = _enter_table(proposal, roster_cells(proposal, table), starts)
    proposal.counts["rosters"] = len(tables)
    enter_starts(proposal, starts, Place(tables[0].source))


def reported_names(cells: Cells, details: pl.DataFrame | None = None) -> pl.DataFrame:
    """Return a table's column of players as `identify` takes it."""
    name, (id_codes, ids) = cells.text("player"), cells.ids()
    year = grade = pl.lit(None, pl.Int32)
    if details is not None:
        year, grade = pl.lit(details["born"].cast(pl.Date).dt.year()), pl.lit(read_grades(details[GRADE]))
    keys = names.name_keys(name, cells.reading.exact_names)
    return keys.with_columns(name=name, id=ids.gather(id_codes), birth_year=year, grade=grade, report=0)


def _enter_table(proposal: Proposal, cells: Cells, starts: pl.DataFrame) -> pl.DataFrame:
    """Return `starts` with this roster's added. Its players are given by id."""
    name, rating = cells.text("player"), cells.text("rating")
    letters = names.letters(name.str.to_lowercase())
    nameless = (letters == "").to_numpy()
    cells.complain(nameless & rating.str.contains(r"\d").to_numpy(), "a rating with no player; add the name")
    cells.complain(
        (name.str.len_bytes() > names.LONGEST_NAME).to_numpy(), f"the name is longer than {names.LONGEST_NAME} bytes"
    )
    header_again = letters.is_in(["player", "name"]) & rating.str.contains(r"^\D+$")
    cells.ignored |= (
        nameless | (header_again | letters.is_in([*names.NOBODY_KEYS, "total", "totals", "average"])).to_numpy()
    )
    _pass_over_other_lists(cells, proposal.rulebook)

    rows, details = np.flatnonzero(~cells.ignored), read_details(cells)
    own_starts, locate = read_starts(cells, proposal.rulebook)[rows], through(rows, cells.table.locate)
    if not len(rows):
        return starts
    reported, names_before = reported_names(cells, details)[rows], len(proposal.draft.state["aliases"])
    dated = _days(cells, DETAILS_AS_OF).gather(rows).fill_null(own_starts["as_of"])
    if proposal.people().fields.for_schools:
        reported = reported.with_columns(details[CLUB].gather(rows), day=dated.fill_null(today()))
    aliases = identify(proposal, reported, locate, of_roster=True)
    proposal.worth_keeping |= _has_new_ids(proposal.draft.state.live("aliases"), names_before)
    player = proposal.people().of_alias[aliases]
    enter_details(proposal, details.drop(CLUB, GRADE)[rows].with_columns(id=player))
    own_fields = [cells.text(name).replace("", None) for name in cells.table.rows.columns if name.startswith(FIELD)]
    if kept := [quoted(each.name.removeprefix(FIELD)) for each in own_fields if each.count()]:
        cells.findings.notes.append(f"{cells.table.source}: columns kept as the club's own fields: {some(kept, 100)}.")
    for values in (details[CLUB], details[GRADE], *own_fields):
        given = pl.DataFrame({"player": player, "value": values.gather(rows), "day": dated})
        enter_roster_values(proposal, values.name.removeprefix(FIELD), given)
    _enter_leavers(proposal, cells, rows, player, dated)

    both = pl.concat([starts, own_starts.with_columns(player=player)])
    first = both.select(pl.struct("player", "list").is_first_distinct()).to_series()
    differs = both.select(pl.struct(pl.all()).is_first_distinct()).to_series() & ~first
    cells.findings.at_rows(
        differs[len(starts) :].arg_true(),
        locate,
        lambda row: (
            f"{quoted(reported['name'][row])} is on this list twice, with different figures; "
            "remove one row, or give each an id if they are two people"
        ),
        code="listed-twice",
    )
    return both.filter(first)


def _enter_leavers(proposal: Proposal, cells: Cells, rows: Ints, player: Ints, as_of: pl.Series) -> None:
    """The column holds a date, or a yes that stands for the roster's own date. A blank or a no is no news."""
    if cells.has(LEFT):
        days, is_yes = read_left(cells)
        value = pl.when(is_yes.gather(rows) | days.gather(rows).is_not_null()).then(pl.lit(YES))
        given = pl.DataFrame({"player": player, "day": days.gather(rows).fill_null(as_of)})
        enter_roster_values(proposal, LEFT, given.with_columns(value=value))


def read_left(cells: Cells) -> tuple[pl.Series, pl.Series]:
    """Return each row's day of leaving, and whether it says only yes."""
    column = cells.column(LEFT)
    words = column.values.str.strip_chars().str.to_lowercase()
    is_yes, is_no = words.is_in(["yes", "y", "true", "x"]), words.is_in(["no", "n", "false"])
    cells.replace(LEFT, Column(column.codes, column.values.set(is_yes | is_no, "")))
    return _days(cells, LEFT), is_yes.gather(column.codes)


def _has_new_ids(aliases: pl.DataFrame, known: int) -> bool:
    """Whether an alias after the `known` ones has ids that its player lacked, and not just written in another way."""
    is_new = pl.col("id") > known
    if aliases.filter(is_new, pl.col("ids") != "").is_empty():
        return False
    rows = aliases.with_columns(names.id_keys(aliases["ids"])).filter(pl.col("ids") != "")
    return not rows.filter(is_new).join(rows.filter(~is_new), on=["player", "ids"], how="anti").is_empty()


def enter_details(proposal: Proposal, details: pl.DataFrame) -> None:
    """Write the details that are given, by `id`, where they differ from the players' own."""
    columns = [each.name for each in details if each.name != "id" and each.count()]
    if not columns:
        return
    given = details.group_by("id").agg(pl.col(columns).drop_nulls().last()).sort("id")
    known = proposal.people().players[given["id"] - 1]
    differs = pl.select(
        pl.any_horizontal((given[name] != known[name]).fill_null(given[name].is_not_null()) for name in columns)
    )
    own = proposal.draft.state.rows("players", given["id"])
    proposal.draft.put(
        "players", own.with_columns(given[name].fill_null(own[name]) for name in columns).filter(differs.to_series())
    )


def _days(cells: Cells, name: str, future_years: int = 1) -> pl.Series:
    return pl.Series(name, cells.days(name, future_years)[0], pl.Int32).replace([NO_DAY, LONG_AGO], None)


def read_details(cells: Cells) -> pl.DataFrame:
    texts = (cells.text(name).replace("", None) for name in ("title", "club", "grade"))
    adult = pl.Series("adult", cells.flag("adult", False)).set(cells.text("adult") == "", None)
    born = _days(cells, "born", future_years=0)
    unborn = (born > day_number(date.today())).fill_null(False).to_numpy()
    cells.complain(unborn, "the birth date is in the future; check the year")
    # A roster can hide a name but not show it again, as an old copy of the file would undo a family's request.
    hidden = pl.Series("initials_only", cells.flag("initials_only", False)).replace(False, None)
    return pl.DataFrame([hidden, born, adult, _days(cells, "joined"), *texts])


def read_starts(cells: Cells, rulebook: Rulebook) -> pl.DataFrame:
    def rating(name: str) -> Floats:
        value = cells.number(name)
        return np.where(value == 0, np.nan, value)  # pairing programs write 0 for unrated

    written = cells.column("rating")
    counted = written.values.str.extract(_WITH_COUNT, 2).cast(pl.Float64).to_numpy()[written.codes]
    cells.replace("rating", Column(written.codes, written.values.str.replace(_WITH_COUNT, "$1")))
    games = cells.number("games", 0, MOST_GAMES)
    cells.complain(games % 1 > 0, "games is not a whole number")
    numbers = {
        "rating": rating("rating"),
        "games": np.where(np.isnan(games), counted, games),
        "peak": rating("peak"),
        "floor": rating("floor"),
    }
    table = pl.DataFrame(numbers, nan_to_null=True).with_columns(read_list(cells, rulebook), _days(cells, "as_of"))
    extras = [
        _days(cells, name)
        if kind.is_date
        else pl.Series(name, cells.number(name, kind.low, kind.high), nan_to_null=True)
        for name, kind in rulebook.roster_columns.items()
    ]
    return conform(table, STARTS).with_columns(extras)
