"""Standings, league tables and season tables, on a page of the desk and as downloads."""

from datetime import date

import polars as pl
from litestar.response import Stream

from ratingbook.office.export import TABLE_FORMS
from ratingbook.views.printout import Printout
from ratingbook.web.desk.downloads import check_format, download

_FIRST = ("rank", "no.", "player", "team", "points", "match_points", "game_points")


def with_points_first(printout: Printout) -> Printout:
    """A phone shows only the first few columns without scrolling, so the points come straight after the name."""
    parts = [
        (caption, table.select(*(name for name in _FIRST if name in table.columns), pl.exclude(_FIRST)))
        for caption, table in printout.parts
    ]
    return printout._replace(parts=parts)


def download_printout(stem: str, printout: Printout, form: str) -> Stream:
    check_format(form, TABLE_FORMS)
    return download(f"{stem}-{date.today()}.{form}", lambda path: path.write_bytes(printout.file(form)))
