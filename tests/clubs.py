"""A club that gives every report both to a book and to `rate`, and checks that the two agree."""

import itertools

import pytest
from polars.testing import assert_frame_equal
from tiny import file

import ratingbook
from ratingbook import Book, Refused
from ratingbook.views.games import games_table

HEADER = "date,event,round,white,black,result"
_numbers = itertools.count(1)


def report(rows, name=None, more="", header=HEADER):
    """A file's name and text. Rows are parted by line ends or `; `, and `more` names further columns."""
    lines = [",".join(filter(None, (header, more))), *rows.strip().replace("; ", "\n").splitlines()]
    return name or f"report{next(_numbers)}.csv", "\n".join(filter(None, lines))


def opened(reports):
    return [file(text, name) for name, text in reports]


def merged(options, more):
    return options | {
        name: {**options.get(name, {}), **value} if isinstance(value, dict) else value for name, value in more.items()
    }


def questions(call, *arguments, **options):
    with pytest.raises(Refused) as caught:
        call(*arguments, **options)
    return caught.value.problems


def codes(call, *arguments, **options):
    return [each.code for each in questions(call, *arguments, **options)]


def assert_agree(book, ratings):
    ours = book.games().drop("id", "event_id", "white_player", "black_player")
    theirs = games_table(ratings._replay.record)
    assert_frame_equal(ours, theirs, check_row_order=False)
    assert_frame_equal(book.ratings().table.drop("change"), ratings.table.drop("change"), check_exact=True)


class Club:
    def __init__(self, folder, rules="elo", roster=None, **settings):
        self.rules, self.roster, self.settings = rules, roster and roster.replace("; ", "\n"), settings
        self.book = Book.create(folder / f"club{next(_numbers)}.ratingbook", rules, **settings)
        self.reports, self.options = [], {}
        if roster:
            self.book.import_results(roster=file(self.roster, "roster.csv"))

    def rate(self, *reports, **options):
        """Rate the reports that the book has had, and these too."""
        roster = self.roster and file(self.roster, "roster.csv")
        files, options = opened([*self.reports, *reports]), merged(self.options, options)
        return ratingbook.rate(files, self.rules, roster=roster, **self.settings, **options)

    def send(self, *reports, for_rate=None, **options):
        """Import the reports. A question's subject may differ in `rate`, which then takes the options `for_rate`."""
        change = self.book.import_results(opened(reports), **options)
        self.reports += reports
        self.options = merged(self.options, options if for_rate is None else for_rate)
        assert_agree(self.book, self.rate())
        return change

    def asks(self, *reports, **options):
        """Return the book's questions and those of `rate`, which must be alike."""
        version = self.book.version
        ours = questions(self.book.import_results, opened(reports), **options)
        theirs = questions(self.rate, *reports, **options)
        assert self.book.version == version
        assert [(each.code, each.place, len(each.choices)) for each in ours] == [
            (each.code, each.place, len(each.choices)) for each in theirs
        ]
        return ours, theirs

    def codes(self, *reports, **options):
        return [each.code for each in self.asks(*reports, **options)[0]]

    def games(self, *columns):
        rows = self.book.games().select(*columns, "white", "result", "black").rows()
        return "; ".join(" ".join(filter(None, row)) for row in rows)

    def event_ids(self):
        return self.book.games()["event_id"].to_list()

    def ratings(self, column="rating"):
        table = self.book.ratings().table
        return dict(table.filter(list=table["list"][0]).select("player", column).rows())

    def players(self):
        """Each game's White and Black, by the book's ids."""
        return self.book.games().select("white_player", "black_player").rows()


def outcomes(new_club, sent, code, look=Club.games, **options):
    """Return what each choice leads to, where the report raises questions of this code alone.

    Each is tried on a club of its own, as an answer to the whole group and to each question alone. After it, the
    book must take the same report, under its name or another, with no question and no change.
    """
    found = []
    problems, _ = new_club().asks(sent, **options)
    assert {each.code for each in problems} == {code}
    for at, choice in enumerate(problems[0].choices):
        results = []
        for alone in (False, True)[: 1 + (choice.alone != "")]:
            club = new_club()
            ours, theirs = (merged(options, _answer(asked, at, alone)) for asked in club.asks(sent, **options))
            club.send(sent, for_rate=theirs, **ours)
            results.append(look(club))
            for name in (sent[0], f"copy of {sent[0]}"):
                assert not club.book.import_results(opened([(name, sent[1])]), **options).changes_book
        assert results[0] == results[-1]
        found.append(results[0])
    return found


def _answer(problems, at, alone):
    if alone:
        return {"answers": {each.subject: each.choices[at].alone for each in problems}}
    return dict(problems[0].choices[at].answer)
