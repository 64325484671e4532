"""The commands that analyse ratings: predict, backtest, strength and health. They read files, or else the book."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ratingbook.cli import options
from ratingbook.cli.analysis_source import Opener, analyses
from ratingbook.cli.options import Format, option
from ratingbook.cli.output import show, tell
from ratingbook.model.problems import Misused, Refused

if TYPE_CHECKING:
    from ratingbook.views.charts import Chart

commands = typer.Typer()

ChartPath = Annotated[Path | None, option("--chart", "FILE.svg", "Write the chart to this file.")]


@commands.command()
@analyses()
def predict(
    opened: Opener,
    white: Annotated[str, typer.Argument(metavar="WHITE", help="A name or an id.")],
    black: Annotated[str, typer.Argument(metavar="BLACK", help="A name or an id.")],
    on: Annotated[
        str | None, option("--on", "DATE", "The game's day; by default the day after the last result.")
    ] = None,
    control: Annotated[
        str | None, option("--control", "TEXT", "The game's time control, which decides its list.")
    ] = None,
    form: options.OutputFormat = Format.TABLE,
) -> None:
    """Show the chances in a game, and the points at stake.

    Example: ratingbook predict "Ann Lee" "Bob Ray" games.csv --rules elo
    """
    with opened() as analysis:
        found = analysis.predict(white, black, on, control)
    show(found.table, form, found.__str__)
    tell(found.notes)


@commands.command()
@analyses(without="adjustments")
def backtest(
    opened: Opener,
    since: Annotated[str | None, option("--from", "DATE", "Score games from this day on.")] = None,
    tune: Annotated[bool, option("--tune", None, "Also try the K and Glicko settings that did best earlier.")] = False,
    chart: ChartPath = None,
    form: options.OutputFormat = Format.TABLE,
) -> None:
    """Score the rulebooks on predicting each month from those before it.

    Example: ratingbook backtest games.csv --from 2024-01-01 --tune --chart calibration.svg
    """
    _check_chart(chart)
    with opened() as analysis:
        found = analysis.backtest(since, tune)
    show(found.table, form, found.__str__)
    tell(found.notes)
    if chart:
        _write_chart(found.chart, chart)


@commands.command()
@analyses()
def strength(
    opened: Opener,
    player: Annotated[str | None, option("--player", "PLAYER", "Show one player's strength through time.")] = None,
    history: Annotated[bool, option("--history", None, "Show everyone's strength in each month played.")] = False,
    chart: ChartPath = None,
    form: options.OutputFormat = Format.TABLE,
) -> None:
    """Estimate each player's strength, with its error, from the whole history.

    Example: ratingbook strength games.csv --player "Ann Lee" --chart ann.svg
    """
    if chart and player is None:
        raise Misused("--chart draws one player's strength; name the player with --player")
    _check_chart(chart)
    with opened() as analysis:
        number = None if player is None else analysis.number(player)
        found = analysis.strengths
    if number is not None:
        show(found.of(number), form)
    elif history:
        show(found.history, form)
    else:
        show(found.table, form, found.__str__)
    tell(found.notes)
    if chart and number is not None:
        _write_chart(found.chart(number), chart)


@commands.command()
@analyses()
def health(
    opened: Opener,
    section: Annotated[str | None, option("--section", "NAME", "Only drift, points, classes, groups or gaps.")] = None,
    chart: ChartPath = None,
    form: options.OutputFormat = Format.TABLE,
) -> None:
    """Describe the pool: drift, points added, classes, groups, and ratings far from results.

    Example: ratingbook health games.csv --rules uschess --section drift --format csv
    """
    if chart and section is None:
        raise Misused("--chart draws one section; name it with --section")
    _check_chart(chart)
    with opened() as analysis:
        found = analysis.health
    if section is None:
        show(found.table, form, found.__str__)
    else:
        part = found.section(section)
        show(part.table, form, part.__str__)
        if chart:
            _write_chart(part.chart, chart)
    tell(found.notes)


def _check_chart(path: Path | None) -> None:
    """Refuse a bad path before the long run starts. Requiring .svg also keeps a slip from overwriting the book."""
    if path and path.suffix.lower() != ".svg":
        raise Misused(f"--chart writes SVG, so its file must end in .svg, not {path.name!r}")
    if path and not path.parent.is_dir():
        raise Misused(f"--chart cannot write to {path}, as there is no folder {path.parent}")


def _write_chart(chart: "Chart | None", path: Path) -> None:
    if chart is None:
        tell(["No chart was written, as there is nothing to draw."])
        return
    try:
        path.write_text(chart.document(), encoding="utf-8")
    except OSError as error:
        raise Refused(f"the chart cannot be written to {path}: {error.strerror}") from error
