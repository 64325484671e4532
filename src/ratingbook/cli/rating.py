"""The commands that need no book: rate, read and rules."""

from typing import Annotated, Any

import typer

import ratingbook
from ratingbook.cli import options
from ratingbook.cli.options import Format, inputs, option, pairs, reads_results
from ratingbook.cli.output import show, tell, working
from ratingbook.model.problems import Misused

commands = typer.Typer()


@commands.command()
@reads_results
def rate(
    files: options.Files,
    rules: options.Rules,
    roster: options.Roster = None,
    adjustments: options.Adjustments = None,
    published: Annotated[
        list[str] | None,
        option("--published", "FILE", "Published lists, for judging matches: date, player, list, rating, status."),
    ] = None,
    start: options.Start = None,
    settings: options.Settings = None,
    as_of: options.AsOf = None,
    without_matches: options.WithoutMatches = False,
    explain: Annotated[
        str | None, option("--explain", "PLAYER", "Show one player's working instead of the list.")
    ] = None,
    form: options.OutputFormat = Format.TABLE,
    **reading: Any,
) -> None:
    """Rate results and print the rating list.

    Example: ratingbook rate games.csv --rules uscf-classic --roster roster.csv
    """
    with working("Rating"):
        ratings = ratingbook.rate(
            inputs(files),
            rules,
            roster=inputs(roster),
            adjustments=inputs(adjustments),
            published=inputs(published),
            start=start,
            settings=pairs(settings, "--set"),
            as_of=as_of,
            without_matches=without_matches,
            **reading,
        )
        result = ratings if explain is None else ratings.explain(explain)
    show(result.table, form, result.__str__)
    tell(ratings.notes)


@commands.command()
@reads_results
def read(files: options.Files, form: options.OutputFormat = Format.TABLE, **reading: Any) -> None:
    """Show what is understood of the files, as the games table.

    Example: ratingbook read round1.pgn round2.pgn --format csv
    """
    with working("Reading"):
        games = ratingbook.read(inputs(files), **reading)
    show(games.table, form)
    tell(games.notes)


@commands.command()
def rules(
    name: Annotated[
        str | None, typer.Argument(metavar="[RULEBOOK]", help="Show this one's settings and tables.")
    ] = None,
    check: Annotated[bool, options.option("--check", None, "For its author: try it on invented seasons.")] = False,
    form: options.OutputFormat = Format.TABLE,
) -> None:
    """List the rulebooks, or show one of them."""
    from ratingbook.views import rules as report

    if check:
        from ratingbook.office.rulebook_checks.checks import check_rulebook

        if name is None:
            raise Misused("name the rulebook to check")
        with working("Checking"):
            passed = check_rulebook(name)
        print(*passed, sep="\n")
    elif name is None:
        show(report.rulebooks_table(), form)
    else:
        show(report.settings_table(name), form, lambda: report.rules_text(name))
