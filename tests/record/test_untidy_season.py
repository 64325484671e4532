"""A random season is reported in overlapping, renamed, late and mistaken files, with its true games kept beside it.

After each import the book must hold just what has been reported of the truth, once any questions have had their
true answers. `rate` on the same files must ask the same questions and give the same games and ratings.
"""

import random
from collections import Counter, defaultdict
from datetime import timedelta

import pytest
from clubs import assert_agree, opened, questions
from seasons import BYE, COLUMNS, DETAILS, NEWCOMER, PEOPLE, PLAYED, ROSTER, Season
from tiny import file

import ratingbook
from ratingbook import Book, Refused
from ratingbook.intake import overlaps
from ratingbook.ledger.store import store_of

SHOWN = ("date", "time", "event", "section", "round", "result", "kind", "online", "half_k", "validated", "list_month")


class Office:
    def __init__(self, folder, rules, seed, updating):
        """An office that is `updating` applies every change in a file, so it is sent no part of an earlier one."""
        self.random, self.rules, self.updating = random.Random(seed), rules, updating
        self.book = Book.create(folder / "club.ratingbook", rules, start=1500)
        self.book.import_results(roster=file(ROSTER, "roster.csv"))
        self.season = Season(self.random, self.book.rulebook.rates_by_event())
        self.known = {}  # by true game: what has been reported of it
        self.waiting = []  # true games whose results have not come
        self.files, self.reports, self.answers, self.rows_sent = [], [], {}, 0
        self.sheet, self.sheet_name = [], "sheet.csv"
        self.asked = Counter()

    # What is sent. A report is a list of true games, each with the row that reports it.

    def spelt(self, game, columns):
        row = dict(columns)
        for side in ("white", "black"):
            person = row[side]
            # One of the namesakes always has an id, as one answer covers all of a name's rows that have none.
            has_id = person is PEOPLE[1] or self.random.random() < 0.7
            name = self.random.choice([person.name] * 6 + list(person.spellings))
            row |= {side: name, f"{side}_id": person.id * has_id, f"true_{side}": person}
        return game, row

    def news(self):
        """Return pairings that have not been announced, or else some results that have not been reported."""
        if len(self.waiting) < 5:
            self.waiting += self.season.new_event().games
        event = self.random.choice(self.waiting).event
        if event.in_order:
            event = next(each.event for each in self.waiting if each.event.in_order)
        games = [each for each in self.waiting if each.event is event]
        if event.in_order:
            games = [each for each in games if each.columns["date"] == games[0].columns["date"]]
        if pairings := [each for each in games if each.pairing and each not in self.known]:
            return [self.spelt(each, each.pairing) for each in pairings]
        games = games if event.in_order else self.some(games)
        self.waiting = [each for each in self.waiting if each not in games]
        return self.rows(games)

    def some(self, games):
        return sorted(self.random.sample(games, self.random.randint(1, len(games))), key=games.index)

    def rows(self, games):
        left_out = DETAILS if self.random.random() < 0.3 else ()
        return [self.spelt(each, {k: v for k, v in each.columns.items() if k not in left_out}) for each in games]

    def played(self):
        return [game for game, said in self.known.items() if said["result"] in PLAYED]

    def send_news(self):
        news = self.news()
        # Results under the name of their pairings' file would be a new version of it, which lacks the other pairings.
        reuses_name = self.random.random() < 0.5 and not (self.updating and news[0][0].pairing)
        self.send(news, "results.csv" if reuses_name else None)

    def send_overlap(self):
        games = [game for game, said in self.known.items() if said["result"] != "*"]
        if games:
            event = self.random.choice(games).event
            self.send(self.rows(self.some([each for each in games if each.event is event])) + self.news())

    def send_again(self):
        if self.reports:
            (name, text), games = self.random.choice(self.reports)
            # A source's new version takes the place of the old, and of the answers about the old one's namesakes.
            is_last_word = sum(bool(games & others) for _, others in self.reports) == 1
            same = {} if is_last_word and not games & set(dict(self.sheet)) else {PEOPLE[0].name: PEOPLE[0].id}
            again = self.random.choice([name, "copy.csv"]), text
            change = self.book.import_results(opened([again]), same=same, dry_run=True)
            assert not any(change.counts[each] for each in ("added", "results", "updated", "removed"))
            assert same or not change.changes_book
            if not self.updating:
                self.files.append(again)
                self.rows_sent += text.count("\n")

    def send_own_report(self):
        """A player reports a known game with no event, and a day or three out."""
        if games := self.played():
            true = (game := self.random.choice(games)).columns
            day = true["date"] + timedelta(self.random.choice([-1, 1, 3]))
            row = {name: true[name] for name in ("white", "black", "result")} | {"date": day}
            self.send([self.spelt(game, row)], right=())

    def send_other_result(self):
        if games := self.played():
            game, is_right = self.random.choice(games), self.random.random() < 0.5
            # A result that some file has given already is rightly taken for that file's, and not for news.
            if others := sorted(set(PLAYED) - self.known[game]["results"]):
                row = game.columns | {"result": self.random.choice(others)}
                game.columns = row if is_right else game.columns
                self.send(
                    [self.spelt(game, {k: v for k, v in row.items() if k not in DETAILS})], right=[game] * is_right
                )

    def send_sheet(self):
        """The club's spreadsheet grows. Now and then it is renamed, and a row of it is mended or taken out."""
        news, removed = dict(self.news()), None
        rows = dict(self.sheet)
        loose = [each for each in rows if each in self.played() and not (each.event.in_order or each.pairing)]
        loose = [each for each in loose if rows[each]["result"] != "*"]
        if self.updating and len(loose) > 4:
            mended, removed = self.random.sample(loose, 2)
            mended.columns = mended.columns | self.random.choice(self.mistakes(mended))
            rows[mended] = self.spelt(mended, mended.columns)[1]
            del rows[removed], self.known[removed]
        elif len(rows) > 2 * len(news) and self.random.random() < 0.4:
            self.sheet_name = f"sheet ({len(self.files)}).csv"
        self.sheet = list((rows | news).items())
        self.send(self.sheet, self.sheet_name, right=None if self.updating else news, is_sheet=True)

    def mistakes(self, game):
        """Return ways in which a row may turn out to have been wrong, each as the columns that are right."""
        true = game.columns
        found = [{"result": self.random.choice(PLAYED)}, {"time_control": "G/120"}]
        found.append({"white": true["black"], "black": true["white"]})
        if "round" in true and "event_end" not in true:
            present = {each.columns[side] for each in game.event.games for side in ("white", "black")}
            found += [{"white": each} for each in PEOPLE if each not in present][:1]
            found += [{"date": true["date"] + timedelta(2)}] * ("." not in true["round"])
        return found

    def send(self, report, name=None, right=None, is_sheet=False):
        """`right` are the games whose rows are to be believed, where some are mistaken or out of date."""
        right = dict(report) if right is None else right
        columns = [each for each in COLUMNS if any(row.get(each) for _, row in report)]
        lines = [",".join(f'"{row.get(each, "")}"' for each in columns) for _, row in report]
        # The folder tells the places in one name's versions apart.
        sent = f"{len(self.files)}/{name or f'report {len(self.files)}.csv'}", "\n".join([",".join(columns), *lines])
        self.files.append(sent)
        answers = self.answered(sent, report, right)
        change = self.book.import_results(opened([sent]), answers=answers, update=self.updating)
        if change.id and self.random.random() < 0.15:
            self.book.undo()
            assert self.answered(sent, report, right) == answers
            self.book.import_results(opened([sent]), answers=answers, update=self.updating)
        self.answers |= self.for_rate(answers)
        self.rows_sent += len(report)
        self.reports += [(sent, set(dict(report)))] * (not is_sheet)
        for game, row in report:
            if game in right:
                self.learn(game, row)
            self.known[game]["results"].add(row["result"])
        self.compare()

    def learn(self, game, row):
        said = self.known.setdefault(game, {"results": set()})
        if row["result"] != "*" or said.get("result", "*") == "*":
            said |= {name: value for name, value in row.items() if value}

    # The officer's answers.

    def answered(self, sent, report, right):
        answers = {}
        for _ in range(6):
            try:
                change = self.book.import_results(opened([sent]), answers=answers, update=self.updating, dry_run=True)
            except Refused as refusal:
                if not all(each.subject and each.subject not in answers for each in refusal.problems):
                    raise
                self.check_that_rate_asks(refusal.problems, answers)
                self.asked.update(each.code for each in refusal.problems)
                answers |= {each.subject: self.answer(each, report, right) for each in refusal.problems}
                continue
            # A row that is listed as changed is as good as asked about.
            listed = [int(place.split()[-1]) - 1 for place in change.differences["where"].drop_nulls()]
            more = {f"row {at}": self.about_row(*report[at - 1], right) for at in listed}
            more = {subject: each for subject, each in more.items() if subject not in answers}
            if not more:
                return answers
            answers |= more
        raise AssertionError("the questions never end")

    def about_row(self, game, row, right):
        if game not in self.known or (self.known[game]["result"] == "*") != (row["result"] == "*"):
            return "different"
        is_news = any(
            row.get(each) not in (None, "", self.known[game].get(each)) for each in ("result", "time_control")
        )
        return "update" if game in right and is_news else "same"

    def answer(self, problem, report, right):
        game, row = report[problem.place.line - 2]
        if problem.doubt:
            (person,) = {
                each[f"true_{side}"] for _, each in report for side in ("white", "black")
                if each[side] == problem.subject.split(" / ")[0] and not each[f"{side}_id"]
            }  # fmt: skip
            return None if person is NEWCOMER else person.id or person.name
        if problem.code == "one-event-or-several":
            return game.event.rule
        return self.about_row(game, row, right)

    def for_rate(self, answers):
        """`rate` numbers the rows of all its files together."""
        return {
            f"row {int(subject[4:]) + self.rows_sent}" if subject.startswith("row ") else subject: answer
            for subject, answer in answers.items()
        }

    # The checks.

    def rate(self, answers):
        roster, answers = file(ROSTER, "roster.csv"), self.answers | self.for_rate(answers)
        return ratingbook.rate(
            opened(self.files), self.rules, roster=roster, start=1500, answers=answers, update=self.updating
        )

    def check_that_rate_asks(self, problems, answers):
        if expected := {(each.code, each.place) for each in problems if each.subject.startswith("row ")}:
            theirs = questions(self.rate, answers)
            assert {(each.code, each.place) for each in theirs if each.subject.startswith("row ")} == expected

    def compare(self):
        numbers = {person: at for at, person in enumerate(PEOPLE, 1)} | {BYE: None}
        numbers[NEWCOMER] = max(self.book.snapshot().player_ids)
        true, found = defaultdict(Counter), defaultdict(Counter)
        for game, said in self.known.items():
            players = (numbers[said[f"true_{side}"]] for side in ("white", "black"))
            true[game.event][(*players, *(str(said.get(each, "")) for each in (*SHOWN, *DETAILS)))] += 1
        for row in self.book.games().to_dicts():
            cells = (row.get(each) or "" for each in (*SHOWN, *DETAILS))
            found[row["event_id"]][(row["white_player"], row["black_player"], *cells)] += 1
        games = [sum(each.values(), Counter()) for each in (found, true)]
        assert (games[0] - games[1], games[1] - games[0]) == ({}, {})
        events = [{frozenset(each.items()) for each in side.values()} for side in (found, true)]
        assert (events[0] - events[1], events[1] - events[0]) == (set(), set())
        assert_agree(self.book, self.rate({}))


STEPS = ["send_news", "send_news", "send_sheet", "send_sheet", "send_again"]
UNTIDY_STEPS = ["send_overlap", "send_overlap", "send_own_report", "send_other_result"]


def run_season(office, steps):
    for at in range(steps):
        getattr(office, office.random.choice(STEPS + UNTIDY_STEPS * (not office.updating)))()
        if at % 5 == 0:
            store_of.cache_clear()  # so that the state is read from the file, and not carried in memory
    assert office.book.check().sound


@pytest.mark.parametrize(
    ("seed", "rules", "updating"), [(1, "elo", False), (2, "uschess", False), (3, "ccla", False), (4, "fide", True)]
)
def test_each_import_gives_the_truth_or_asks(tmp_path, monkeypatch, seed, rules, updating):
    if seed % 2:  # these take the path of large files, whose rows are narrowed down before they are compared
        monkeypatch.setattr(overlaps, "_WORTH_NARROWING", 0)
    office = Office(tmp_path, rules, seed, updating)
    run_season(office, steps=14)
    assert len(office.known) > 12
    assert office.asked
