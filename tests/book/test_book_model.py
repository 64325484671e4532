"""Random imports, corrections, merges and undos, against a fresh `rate` of what should be in the book.

The model keeps a plain list of the changes that stand, and plays them from the start to find what that is.
"""

import random
from contextlib import suppress
from datetime import date, timedelta

import pytest
from books import games
from polars.testing import assert_frame_equal
from tiny import file

import ratingbook
from ratingbook import Book, Refused
from ratingbook.ledger.store import store_of
from ratingbook.rulebooks import RULEBOOKS

NAMES = ["Ann", "Bruno", "Chloe", "Dmitri", "Esther", "Farid", "Greta", "Hugo"]
SPARE_NAMES = ["Quentin", "Rosalind", "Sylvester"]
ROSTER = "player,rating,games\n" + "".join(f"{name},{1450 + 70 * at},{5 + 9 * at}\n" for at, name in enumerate(NAMES))
RESULTS = ["1-0", "0-1", "1/2-1/2", "1-0", "0-1", "+/-"]


class Office:
    def __init__(self, folder, rules, seed):
        self.random, self.rules = random.Random(seed), rules
        self.book = Book.create(folder / "club.ratingbook", rules, start=1500)
        self.book.import_results(roster=file(ROSTER))
        self.standing = {}  # change id: what it did, as (table, key, values)
        self.sheet, self.reports, self.events = {}, [], 0

    def model(self):
        tables = {"games": {}, "merges": {}, "adjustments": {}}
        for change in sorted(self.standing):
            for table, key, values in self.standing[change]:
                tables[table][key] = tables[table].get(key, {}) | values
        return tables

    def live(self):
        return {key: game for key, game in sorted(self.model()["games"].items()) if not game.get("void")}

    def did(self, change, effects):
        if change.id:
            self.standing[change.id] = effects

    def new_event(self):
        self.events += 1
        first = date(2025, 1, 1) + timedelta(self.random.randrange(150))
        rows = []
        for number in range(1, self.random.randint(2, 3) + 1):
            seats = self.random.sample([*NAMES, self.random.choice(SPARE_NAMES)], 4)
            for white, black in (seats[:2], seats[2:]):
                day, result = first + timedelta(number), self.random.choice(RESULTS)
                rows.append(
                    {
                        "date": day,
                        "event": f"Open {self.events}",
                        "round": number,
                        "white": white,
                        "black": black,
                        "result": result,
                    }
                )
        return rows

    def import_report(self):
        rows = self.new_event()
        change = self.book.import_results(as_file(rows, f"report {self.events}.csv"))
        self.reports.append((change.id, rows))
        self.did(change, [("games", key, row) for key, row in zip(change.games, rows, strict=True)])

    def import_again(self):
        if standing := [rows for change, rows in self.reports if change in self.standing]:
            assert not self.book.import_results(as_file(self.random.choice(standing), "copy.csv")).changes_book

    def import_sheet(self):
        known, rows, effects = self.model()["games"], self.new_event(), []
        sheet = {key: known[key]["said"] for key in sorted(known) if known[key].get("said")}
        untouched = [key for key in sheet if not known[key].get("void") and not known[key].get("corrected")]
        update = self.random.random() < 0.6
        if len(untouched) > 3:
            edited, removed = self.random.sample(untouched, 2)
            sheet[edited] = sheet[edited] | {"result": self.random.choice(RESULTS)}
            del sheet[removed]
            effects = [
                ("games", edited, sheet[edited] | {"said": sheet[edited]}),
                ("games", removed, {"void": True, "said": None}),
            ]
            effects = effects[sheet[edited] == known[edited]["said"] :] * update
        change = self.book.import_results(as_file([*sheet.values(), *rows], "sheet.csv"), update=update)
        added = zip(change.games, rows, strict=True)
        self.did(change, effects + [("games", key, row | {"said": row}) for key, row in added])

    def add(self):
        row = self.new_event()[0]
        change = self.book.add(**row)
        self.did(change, [("games", change.games[0], row)])

    def correct(self):
        if live := self.live():
            key = self.random.choice(list(live))
            day = live[key]["date"] + timedelta(self.random.randint(-40, 40))
            field, value = self.random.choice(
                [("result", self.random.choice(RESULTS)), ("date", day), ("white", self.random.choice(NAMES))]
            )
            self.did(self.book.correct(key, **{field: value}), [("games", key, {field: value, "corrected": True})])

    def void(self):
        if live := self.live():
            key = self.random.choice(list(live))
            self.did(self.book.void(key), [("games", key, {"void": True})])

    def merge(self):
        spare, kept = self.random.choice(SPARE_NAMES), self.random.choice(NAMES)
        if spare not in self.model()["merges"]:
            self.did(self.book.merge(spare, kept), [("merges", spare, {"into": kept})])

    def adjust(self):
        row = {"date": date(2025, 1, 1) + timedelta(self.random.randrange(150)), "player": self.random.choice(NAMES)}
        change = self.book.adjust(kind="delta", value=7, reason="ruling", **row)
        self.did(change, [("adjustments", change.id, row)])

    def undo(self):
        if self.standing:
            change = self.random.choice(list(self.standing))
            self.book.undo(change)
            del self.standing[change]

    def compare(self):
        model = self.model()
        into = {name: merge["into"] for name, merge in model["merges"].items()}
        rows = [
            game | {side: into.get(game[side], game[side]) for side in ("white", "black")}
            for game in self.live().values()
        ]
        lines = "".join(f"{row['date']},{row['player']},delta,7\n" for row in model["adjustments"].values())
        adjustments = file(f"date,player,kind,value\n{lines}") if lines else None
        fresh = ratingbook.rate(as_file(rows), self.rules, roster=file(ROSTER), adjustments=adjustments, start=1500)
        assert self.book.games()["id"].to_list() == list(self.live())
        assert_frame_equal(self.book.ratings().table.drop("change"), fresh.table.drop("change"), check_exact=True)


def as_file(rows, name="games.csv"):
    columns = ("date", "event", "round", "white", "black", "result")
    return games("\n".join(",".join(str(row[column]) for column in columns) for row in rows), name)


STEPS = ["import_report", "import_again", "import_sheet", "import_sheet", "add", "correct", "correct", "void", "merge",
         "adjust", "undo", "undo"]  # fmt: skip


def run_office(folder, rules, seed, steps):
    office = Office(folder, rules, seed)
    office.import_report()
    for at in range(steps):
        step, version = office.random.choice(STEPS), office.book.version
        try:
            getattr(office, step)()
        except Refused as refusal:
            assert office.book.version == version
            assert any(
                cause in str(refusal) for cause in ("both sides", "on it; undo", "no player is called", "to add to")
            ), step
        if at % 7 == 0:
            store_of.cache_clear()  # so that the state is read from the file, and not carried in memory
        if at == steps // 2:
            with suppress(Refused):
                office.book.publish("2025-03-31")
        office.compare()
    for name in NAMES[:2]:
        drift = office.book.explain(name, since="2025-03-31")
        _, then, now = drift.ratings.row(0)
        assert (then or 0) + drift.table["change"].sum() == (now or 0)
        assert not drift.table["change_id"].has_nulls()
        each = office.book.explain(name, since="2025-03-31", every_change=True)
        assert each.table["change"].sum() == drift.table["change"].sum()
    assert office.book.check().sound
    return office


# These runs are slow, and the book treats the two that are left out as it does the others that rate by event.
@pytest.mark.parametrize(("seed", "rules"), list(enumerate(name for name in RULEBOOKS if name not in ("dwz", "cfc"))))
def test_the_book_always_equals_a_fresh_rating(tmp_path, seed, rules):
    assert run_office(tmp_path, rules, seed, steps=24).book.version > 12
