"""The commands that start, set up, verify and copy a book."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from ratingbook.cli import book_views as views
from ratingbook.cli import options
from ratingbook.cli.book_options import DryRun, Reason, Text, Who, show_change
from ratingbook.cli.book_path import BookPath, book_path, find_book, open_book
from ratingbook.cli.options import Format, OutputFormat, option, pairs, reads_results
from ratingbook.cli.output import show, tell, working
from ratingbook.model.problems import Misused
from ratingbook.office.site_paths import accounts_path

commands = typer.Typer()
export = typer.Typer(help="Write the book, a list, an event or a table for other programs.", no_args_is_help=True)
commands.add_typer(export, name="export")

_KEPT_OPTIONS = (
    "day_first",
    "month_first",
    "date_is_end",
    "events",
    "time_control",
    "accept_new",
    "exact_names",
    "overlap",
    "use_printed",
    "partial",
)
Name = Annotated[Text, option("--name", "TEXT", "The club's name, for the head of its lists.")]
Target = Annotated[str, typer.Argument(metavar="PATH")]
Overwrite = Annotated[bool, option("--overwrite", None, "Replace a file that is there.")]


@commands.command()
def init(
    path: Annotated[str, typer.Argument(metavar="PATH", help="Such as club.ratingbook.")],
    rules: Annotated[Text, option("--rules", "NAME", "The rulebook; `ratingbook rules` lists them.")] = None,
    start: options.Start = None,
    settings: options.Settings = None,
    name: Name = None,
    exported: Annotated[Text, option("--from", "FOLDER", "Rebuild the book that `export book` wrote there.")] = None,
) -> None:
    """Start a book. An existing file is never overwritten.

    Example: ratingbook init club.ratingbook --rules elo --set k=24
    """
    from ratingbook.office.book import Book

    if exported is not None:
        if rules or settings or name or start is not None:
            raise Misused("--from brings the book's own rules and settings; leave the other options out")
        with working("Rebuilding"):
            book = Book.rebuild(path, exported)
    elif rules is None:
        raise Misused("give --rules; `ratingbook rules` lists the rulebooks")
    else:
        book = Book.create(path, rules, start=start, settings=pairs(settings, "--set"), name=name or "")
    print(f"{'Started' if exported is None else 'Rebuilt'} {path}, under {book.settings.rules}.")
    if Path(path).suffix != ".ratingbook":
        tell(["Its name does not end in .ratingbook, so other commands will need --book."])


@commands.command()
@partial(reads_results, only=_KEPT_OPTIONS)
def settings(
    rules: Annotated[Text, option("--rules", "NAME", "Rate the same record by another rulebook.")] = None,
    name: Name = None,
    start: options.Start = None,
    settings: options.Settings = None,
    public_ages: Annotated[
        bool | None, option("--public-ages/--private-ages", None, "Whether the site has age lists.")
    ] = None,
    issue_ids: Annotated[int | None, option("--issue-ids", "FIRST", "Give ids to players who have none.")] = None,
    school_year: Annotated[Text, option("--school-year", "MM-DD", "The day on which grades move up.")] = None,
    public_fields: Annotated[
        list[str] | None, option("--public-field", "NAME", "Let the public see one of the club's own fields.")
    ] = None,
    private_fields: Annotated[
        list[str] | None, option("--private-field", "NAME", "Make a field private again.")
    ] = None,
    unset: Annotated[
        list[str] | None, option("--unset", "NAME", "Put a setting or option back to its default.")
    ] = None,
    dry_run: DryRun = False,
    reason: Reason = None,
    who: Who = None,
    form: OutputFormat = Format.TABLE,
    book: BookPath = None,
    **reading: Any,
) -> None:
    """Show the book's settings, or change them. Reading options given here apply to every import.

    Example: ratingbook settings --set k=20 --day-first
    """
    opened = open_book(book)
    chosen: dict[str, Any] = {
        "rules": rules,
        "name": name,
        "start": start,
        "public_ages": public_ages,
        "issue_ids": issue_ids,
        "school_year": school_year,
        "public_fields": public_fields or (),
        "private_fields": private_fields or (),
        "unset": unset or (),
    }
    if all(value in (None, ()) for value in chosen.values()) and not (settings or reading):
        show(opened.settings.table(), form)
        return
    with working("Working out the change"):
        change = opened.configure(
            settings=pairs(settings, "--set"), dry_run=dry_run, reason=reason, who=who, **chosen, **reading
        )
    show_change(change, form)


@commands.command()
def check(form: OutputFormat = Format.TABLE, book: BookPath = None) -> None:
    """Verify the file, and look for players and games that may be in it twice. Only damage gives exit 1."""
    with working("Checking"):
        checkup = open_book(book).check()
    show(checkup.table, form, checkup.__str__)
    raise typer.Exit(0 if checkup.sound else 1)


@commands.command()
def backup(
    path: Target,
    full: Annotated[bool, option("--full", None, "Write a zip that also has the site's accounts and reports.")] = False,
    book: BookPath = None,
) -> None:
    """Copy the book to a new file, safely even while it is being changed.

    Example: ratingbook backup backups/2025-06.ratingbook
    """
    with working("Copying"):
        if full:
            from ratingbook.web.backups import write_full

            write_full(book_path(book), Path(path))
        else:
            open_book(book).backup(path)
    print(f"Wrote {path}.")
    if not full and accounts_path(book_path(book)).exists():
        tell(["It holds the book, without the site's accounts and waiting reports; --full adds those."])


@commands.command()
def restore(
    path: Annotated[Path, typer.Argument(metavar="BACKUP", help="A plain backup, or the zip of a full one.")],
    yes: Annotated[bool, option("--yes", None, "Restore it. Without this, only show what would happen.")] = False,
    book_only: Annotated[bool, option("--book-only", None, "Leave the accounts and reports as they are.")] = False,
    book: BookPath = None,
) -> None:
    """Put a backup in the book's place, even while the site runs. A copy of what it replaces is kept.

    Example: ratingbook restore backups/2025-06.ratingbook --yes
    """
    from ratingbook.web.backups import Backup

    target = find_book(book) or Path("club.ratingbook")
    if target.resolve() == path.resolve():
        raise Misused("that is the book itself; name the book to replace or create with --book")
    with working("Checking the backup"), Backup.opened(path) as found:
        preview = found.preview(target)
        kept = found.restore(target, not book_only) if yes else None
    print(preview.summary, preview.about_book, *(() if book_only else preview.about_accounts), sep="\n")
    if not yes:
        print(f"Nothing was written. To restore it to {target}, add --yes.")
    else:
        print(f"Restored {target}." + (f" What it replaced is in {kept}." if kept else ""))


@export.command("book")
def export_book(path: Target, book: BookPath = None) -> None:
    """Write everything as plain CSV files, from which `init --from` rebuilds the book.

    Example: ratingbook export book club-export
    """
    with working("Writing"):
        files = open_book(book).export_book(path)
    print(f"Wrote {len(files)} files in {path}; `ratingbook init NEW.ratingbook --from {path}` rebuilds the book.")


@export.command("list")
@views.takes_filters
def export_list(
    path: Target,
    form: Annotated[
        Text, option("--format", "csv|xlsx|json|html|pairing", "By default the path's ending says.")
    ] = None,
    as_of: options.AsOf = None,
    published: views.Published = None,
    without_matches: options.WithoutMatches = False,
    *,
    filters: dict[str, Any],
    top: views.Top = None,
    per: views.Per = None,
    fields: views.Show = None,
    overwrite: Overwrite = False,
    book: BookPath = None,
) -> None:
    """Write a rating list as CSV, xlsx, JSON, a web page for the public, or a file for pairing programs (.txt).

    Example: ratingbook export list june.xlsx --published 2025-06-30
    """
    which = {"as_of": as_of, "published": published, "without_matches": without_matches, **filters}
    which |= {"top": top, "per": per, "show": fields or ()}
    with working("Writing"):
        written = open_book(book).export_list(path, form, overwrite=overwrite, **which)
    print(f"Wrote {path}.")
    tell(written.notes)


@export.command("directors")
@views.takes_filters
def export_directors(
    path: Target,
    form: Annotated[Text, option("--format", "csv|xlsx", "By default the path's ending says.")] = None,
    *,
    filters: dict[str, Any],
    full_names: Annotated[bool, option("--full-names", None, "Name initials-only players too.")] = False,
    overwrite: Overwrite = False,
    book: BookPath = None,
) -> None:
    """Write the members' ids, names, ratings, grades and teams, for directors to load into SwissSys or WinTD.

    Example: ratingbook export directors players.csv
    """
    with working("Writing"):
        written = open_book(book).export_directors(path, form, full_names=full_names, overwrite=overwrite, **filters)
    print(f"Wrote {path}.")
    tell(written.notes)


@export.command("event")
def export_event(
    path: Target,
    event: Annotated[Text, option("--event", "EVENT", "By name or as '#12'; not needed if the book has one.")] = None,
    form: Annotated[Text, option("--format", "trf|dbf|csv|xlsx", "By default the path's ending says.")] = None,
    details: Annotated[
        list[str] | None, option("--set", "NAME=VALUE", "What the book does not keep, such as city=Leeds.")
    ] = None,
    overwrite: Overwrite = False,
    book: BookPath = None,
) -> None:
    """Write an event as TRF16 (.trf), US Chess DBF files (a folder or .zip), CSV or xlsx.

    Example: ratingbook export event open.trf --event "Spring Open"
    """
    opened = open_book(book)
    if event is None and len(events := opened.events()) != 1:
        raise Misused("give --event; `ratingbook events` lists them")
    which = events["id"][0] if event is None else event
    written = opened.export_event(which, path, form, details=pairs(details, "--set"), overwrite=overwrite)
    print(f"Wrote {', '.join(map(str, written.paths))}.")
    tell(written.notes)
