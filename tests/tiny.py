"""Tiny offices, written in the user's own format."""

import io
import re

import pytest
import xlsxwriter

import ratingbook
from ratingbook.cli.options import as_option
from ratingbook.model.problems import problem_lines

GAMES = "date,event,round,white,black,result,time_control"
ROSTER = "player,rating,games,peak,floor,born,joined"
ADJUSTMENTS = "date,player,kind,value,event,amount,list,reason"


def for_any_date(rules):
    """The settings under which a rulebook rates the tests' seasons, which are older than the DWZ's rules."""
    return {"edition": "2026-06-08"} if rules == "dwz" else {}


def file(text, name="games.csv"):
    """An open file of the text's lines, without their indentation."""
    stream = io.BytesIO("".join(line.strip() + "\n" for line in text.strip().splitlines()).encode())
    stream.name = name
    return stream


def workbook(**sheets):
    """An open xlsx file with these sheets of rows, which begin in column B."""
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved, {"default_date_format": "mmm-yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 1, row)
    return io.BytesIO(saved.getvalue())


def rate(rules, block, games=GAMES, roster=ROSTER, adjustments=None, **options):
    """Lines that begin with a date are games and the rest are the roster; `games` and `roster` are their headers."""
    lines = [line.strip() for line in block.strip().splitlines()]
    played = [line for line in lines if re.match(r"\d{4}-", line)]
    return ratingbook.rate(
        file("\n".join([games, *played])),
        rules,
        roster=file("\n".join([roster, *(line for line in lines if line not in played)]), "roster.csv"),
        adjustments=adjustments and file(f"{ADJUSTMENTS}\n{adjustments.strip()}", "adjustments.csv"),
        **options,
    )


def column(ratings, name="rating", on=None):
    """One column by player, from the given list or else the first that is shown."""
    table = ratings.table
    return dict(table.filter(table["list"] == (on or table["list"][0])).select("player", name).iter_rows())


def refusal(call, *arguments, **options):
    """The refusal as the command line prints it."""
    with pytest.raises(ratingbook.Refused) as caught:
        call(*arguments, **options)
    return "\n".join(problem_lines(caught.value.problems, as_option))
