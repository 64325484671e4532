"""Tiny books, fed in the user's own format."""

import re

from tiny import GAMES, ROSTER, file

from ratingbook import Book


def games(text, name="games.csv", header=GAMES):
    return file(f"{header}\n{text.strip()}", name)


def book_of(folder, rules, block="", name="club.ratingbook", **options):
    """Lines that begin with a date are games and the rest are the roster."""
    book = Book.create(folder / name, rules, **options)
    lines = [line.strip() for line in block.strip().splitlines()]
    played = [line for line in lines if re.match(r"\d{4}-", line)]
    if lines:
        roster = file("\n".join([ROSTER, *(line for line in lines if line not in played)]), "roster.csv")
        book.import_results(games("\n".join(played)) if played else None, roster=roster)
    return book


def ratings(book, **options):
    return dict(book.ratings(**options).table.select("player", "rating").iter_rows())


def with_games(book):
    return {
        name: f"{rating}/{n}" for name, rating, n in book.ratings().table.select("player", "rating", "games").rows()
    }


def moves(change):
    return {name: (before, after) for name, before, after in change.moves.select("player", "before", "after").rows()}


def results(book):
    return [" ".join(row) for row in book.games().select("white", "result", "black").rows()]


def enter_draw(book, day, first, second="Bob Ray,101,,", **options):
    """Import a crosstable of one drawn game. Each player is a name, id, grade and team."""
    text = f"#,Name,ID,Grade,Team,Rd 1\n1,{first},D2\n2,{second},D1"
    return book.import_results(file(text, f"{day}.csv"), date=day, event=f"Open {day}", **options)
