"""Makes the archives in book/format-1: books of invented players, with what the code that wrote them said of them.

Run it with that code on the path, once for each commit that wrote format 1:

    git archive 419f016 src | tar -x -C old
    PYTHONPATH=old/src python tests/old_books.py tests/book/format-1/419f016-elo.tar.xz elo

The archive in book/format-2 is made in the same way, with commit 0421308. Another seed, as a third argument,
gives other results and more corrections.
"""

import json
import os
import random
import shutil
import sys
import tarfile
import tempfile
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

from ratingbook import Book, Refused

MEMBERS = ["Ann Lee", "Bob Day", "Cy Moss", "Di Park", "Ed Quinn", "Flo Ruiz"]
GUESTS = ["Gus Stone", "Hal Tran", "Ida Voss", "Jo Wolfe"]
RESULTS = ["1-0", "0-1", "1/2-1/2"]
GAMES = "date,event,round,white,black,result,kind,rated"


def ratings(book, **which):
    table = book.ratings(**which).table.select("list", "player", "rating", "games", "status")
    return sorted(map(list, table.rows()), key=str)


def events(book):
    """Each event's name, dates, kind and games."""
    games = dict(book.games().group_by("event_id").agg("id").rows())
    return sorted([*map(str, row[1:]), sorted(games[row[0]])] for row in book.events().rows())


def contents(book):
    """All that a migration keeps, as JSON gives it back."""
    columns = ("id", "event_id", "date", "round", "white", "black", "result", "white_player", "black_player")
    seen = {
        "ratings": ratings(book),
        "exact": sorted(round(each, 6) for each in book.ratings().table["exact"].drop_nulls()),
        "events": events(book),
        "games": book.games().select(columns).rows(),
        "void": book.games(void=True)["id"].to_list(),
        "adjustments": book.adjustments().rows(),
        "log": book.log().rows(),
        "lists": [str(book.ratings(published=day)) for day in book.published_dates()],
    }
    return json.loads(json.dumps(seen, default=str))


def crosstable(chance, name, day, players):
    """A TRF file of an all-play-all of four, in which the last is unrated."""
    cells = dict.fromkeys(range(1, 5), "")
    for pairs in (((1, 4), (2, 3)), ((4, 3), (1, 2)), ((2, 4), (3, 1))):
        for white, black in pairs:
            first, second = chance.choice(["10", "01", "=="])
            cells[white] += f"  {black:4} w {first}"
            cells[black] += f"  {white:4} b {second}"
    lines = [f"012 {name}"] * bool(name) + [f"042 {day:%Y/%m/%d}", f"052 {day + timedelta(1):%Y/%m/%d}"]
    for number, player in enumerate(players, 1):
        points = sum({"1": 1, "=": 0.5, "0": 0}[each] for each in cells[number][9::10])
        rating = chance.randrange(1500, 2100) if number < 4 else ""
        lines.append(f"001 {number:4}      {player:33} {rating:4}{'':28}{points:4.1f} {number:4}{cells[number]}")
    return "\n".join(lines)


class Season:
    """A year at a club, as changes to a book in the working folder."""

    def __init__(self, rules, seed):
        start = 1400 if rules in ("ccla", "uscf-classic") else None
        self.book, self.rules = Book.create("club.ratingbook", rules, start=start, name="Example", who="officer"), rules
        self.chance, self.imports, self.history = random.Random(seed), {}, {}
        self.year = 1995 if rules in ("uscf-classic", "ccla") else 2025

    def day(self, number):
        return date(self.year, 1, 1) + timedelta(number)

    def do(self, method, *arguments, **options):
        """What a rulebook refuses is left out of its season."""
        with suppress(Refused):
            change = getattr(self.book, method)(*arguments, who="officer", **options)
            self.history[self.book.version] = ratings(self.book)
            return change

    def send(self, name, text, kind="games", update=False, **options):
        Path(name).write_text(text + "\n")
        if hasattr(Book, "split_event"):  # the code of format 2 asks where that of format 1 guessed
            options = {"events": "named", "overlap": "different", **options}
        if self.do("import_results", **{kind: name}, update=update, accept_new=True, **options):
            self.imports[name] = {kind: name, **options}

    def night(self, day, event="", round_="", players=MEMBERS, kind=""):
        order = self.chance.sample(players, len(players))
        return [
            f"{self.day(day)},{event},{round_},{white},{black},{self.chance.choice(RESULTS)},{kind},yes"
            for white, black in zip(order[::2], order[1::2], strict=True)
        ]

    def games(self, name, *nights, **options):
        self.send(name, "\n".join([GAMES, *(row for night in nights for row in night)]), **options)

    def crosstable(self, file, name, day, players):
        self.send(file, crosstable(self.chance, name, self.day(day), players), use_printed=self.rules != "fide")

    def of_event(self, name):
        return self.book.games(event=name)["id"].to_list()

    def play(self):
        roster = [f"{name},{1850 - 50.4 * at:.1f},{60 - 8 * at},00{at + 71}" for at, name in enumerate(MEMBERS)]
        self.send("roster.csv", "\n".join(["player,rating,games,id", *roster]), "roster")
        if self.rules in ("uschess", "fide"):
            self.do("configure", time_control="90+30")
        sheet = [self.night(day, "Club Ch", at % 3 + 1) for at, day in enumerate(range(7, 49, 7))]
        self.games("club.csv", *sheet[:2])
        self.games("club.csv", *sheet)
        self.games("match.csv", *(self.night(day, "Lee v Day", "", MEMBERS[:2], "match") for day in (2, 9, 16, 23)))
        self.crosstable("spring.trf", "Spring Open", 60, [GUESTS[0], MEMBERS[0], *GUESTS[1:3]])
        self.crosstable("K-3.trf", "", 75, [*GUESTS[1:], "Kit Young"])
        self.do("adjust", "Ann Lee", "prize", 2000, event="Spring Open", amount=5000, date=self.day(62), reason="won")
        self.games("postal.csv", *(self.night(day, "Postal", at + 1) for at, day in enumerate((20, 100, 180))))
        self.games("blitz.csv", self.night(80), self.night(82), self.night(90, "Ladder"), events="week")
        self.do("publish", self.day(119))

        self.do("correct", 2, result="-/+", reason="scoresheet")
        self.do("void", self.of_event("Postal")[3:6])
        self.do("void", 1)
        self.crosstable("winter.trf", "Winter Open", 30, [GUESTS[0], GUESTS[3], MEMBERS[2], "Lou Zane"])
        self.do("correct_event", "Winter Open", event="February Open")
        guests = (self.night(125, "Guests", 1, pair) for pair in (["FM Ann Lee", "Li Ang"], ["C Moss", "Bob Day"]))
        self.games("guests.csv", *guests)
        self.games("more.csv", self.night(132, "Guests", 2, ["Liang", "Di Park"]))
        self.do("merge", "C Moss", "Cy Moss")
        self.do("enrol", "May Abel", rating=1620, games=30, accept_new=True)
        self.do("edit", "Hal Tran", rating=1710)
        self.do("add", "May Abel", "Ed Quinn", "*", event="Cup")
        self.do("add", "Flo Ruiz", "Bob Day", "*", event="Cup")
        self.do("add", "May Abel", "Ed Quinn", "0-1", event="Cup", date=self.day(140))
        self.do("publish", self.day(150))

        sheet[4][0] = sheet[4][0].replace(",yes", ",no")
        self.games("club.csv", *sheet[:5], sheet[5][1:], update=True)
        self.do("void", event="K-3")
        self.do("undo")
        self.games("wrong.csv", self.night(160, "Mistake", 1, ["Nat Bell", "Ann Lee"]))
        self.do("undo")
        self.imports.pop("wrong.csv", None)
        self.do("correct", 5, date=self.day(170), event="Playoff")
        ruling = f"date,player,kind,value,reason\n{self.day(165)},Di Park,delta,25,ruling"
        self.send("rulings.csv", ruling, "adjustments")
        self.games("first.csv", [f"{self.day(185)},Double,1.1,Ed Quinn,Flo Ruiz,1-0,,"])
        self.games("second.csv", [f"{self.day(185)},Double,1.2,Flo Ruiz,Ed Quinn,0-1,,"], self.night(186, "Rapid"))
        game = '[Date "{:%Y.%m.%d}"]\n[UTCTime "{}"]\n[White "Ann Lee"]\n[Black "Di Park"]\n[Result "{}"]'
        arena = [
            f"{game.format(self.day(190), time, result)}\n\n1. {move} e5 2. Nf3 {result}\n"
            for time, result, move in (("23:00:00", "1-0", "e4"), ("10:00:00", "0-1", "c4"))
        ]
        self.send("arena.pgn", "\n".join(arena), date_is_end=True)

    def meddle(self):
        chance, book = self.chance, self.book
        game = chance.choice(book.games().rows(named=True))
        day, name = chance.randrange(300), chance.choice(["", "Club Ch", "Postal", "Spring Open", "Ladder"])
        chance.choice([
            lambda: self.do("void", game["id"]),
            lambda: self.do("void", event=game["event_id"]),
            lambda: self.do("correct", game["id"], date=self.day(day)),
            lambda: self.do("correct", game["id"], round=chance.randrange(1, 4)),
            lambda: self.do("correct", game["id"], event=name),
            lambda: self.do("correct", game["id"], white=chance.choice(MEMBERS + GUESTS)),
            lambda: self.do("correct_event", game["event_id"], date=self.day(day)),
            lambda: self.do("correct_event", game["event_id"], event=name),
            lambda: self.do("merge", *chance.sample(MEMBERS + GUESTS, 2)),
            lambda: self.do("undo", chance.randrange(2, book.version + 1)),
            lambda: self.do("publish", self.day(day)),
            lambda: self.games(f"late-{day}.csv", self.night(day, name, chance.choice(["", 1, 2, 4]))),
            lambda: self.crosstable(f"{day}.trf", name, day, chance.sample(MEMBERS + GUESTS, 4)),
        ])()  # fmt: skip


def undone(path, change):
    """The ratings and events of a copy of the book after an undo. None if it is refused."""
    with tempfile.TemporaryDirectory() as folder, suppress(Refused):
        book = Book.open(shutil.copy(path, folder))
        book.undo(change)
        return {"ratings": ratings(book), "events": events(book)}


def what_the_code_says(season):
    book = season.book
    expected = {"contents": contents(book), "history": season.history, "imports": {}, "unwound": []}
    expected["undone"] = {change: undone(book.path, change) for change in range(2, book.version + 1)}
    for name, options in season.imports.items():
        with suppress(Refused):
            again = book.import_results(**options, dry_run=True)
            expected["imports"] |= {} if again.changes_book or len(again.differences) else {name: options}
    with tempfile.TemporaryDirectory() as folder, suppress(Refused):
        copy = Book.open(shutil.copy(book.path, folder))
        while True:
            copy.undo()
            expected["unwound"].append(ratings(copy))
    return expected


def make(archive, rules, seed=0):
    archive = Path(archive).resolve()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        season = Season(rules, seed)
        season.play()
        for _ in range(20 if seed else 0):
            season.meddle()
        season.book.export_book("export")
        Path("expected.json").write_text(json.dumps(what_the_code_says(season)))
        with tarfile.open(archive, "w:xz") as packed:
            for path in sorted(path for path in Path().rglob("*") if path.is_file()):
                with path.open("rb") as file:
                    entry = tarfile.TarInfo(path.as_posix())
                    entry.size = path.stat().st_size
                    packed.addfile(entry, file)
        os.chdir(archive.parent)


if __name__ == "__main__":
    make(*sys.argv[1:3], *map(int, sys.argv[3:]))
