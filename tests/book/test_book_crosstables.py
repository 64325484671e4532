"""Crosstables in a book: printed ratings, and one event that comes again."""

import shutil

import pytest
from books import book_of, ratings

import ratingbook
from ratingbook import Book


@pytest.mark.parametrize(
    ("sample", "rules"),
    [
        ("msa/two-sections-paste.txt", "uschess"),
        ("uscf-json/under-1600.json", "uschess"),
        ("trf/trf26-team-swiss.trf", "fide"),
        ("wintd/crosstable.txt", "elo"),
        ("grid/swissperfect.txt", "elo"),
    ],
)
def test_a_real_crosstable_is_rated_as_rate_does_and_only_once(shared, tmp_path, sample, rules):
    path, options = shared / "samples" / sample, {"use_printed": rules == "elo", "day_first": True}
    book = Book.create(tmp_path / "club.ratingbook", rules)
    book.import_results(path, date="2025-06-01", **options)
    assert book.ratings().table.equals(ratingbook.rate(path, rules, date="2025-06-01", **options).table)
    for again in (path, shutil.copy(path, tmp_path / f"copy{path.suffix}")):
        change = book.import_results(again, **options)
        assert (change.changes_book, len(change.differences)) == (False, 0)


@pytest.fixture
def crosstable(tmp_path):
    """Writes a TRF file of one game, which prints the ratings given."""

    def write(day, ann, bob, name=None):
        book = book_of(
            tmp_path, "elo", f"Ann,{ann},50\nBob,{bob},50\n{day},Open {day},1,Ann,Bob,1-0", name=f"{day}-{ann}"
        )
        return book.export_event(f"Open {day}", tmp_path / (name or f"{day}.trf")).paths[0]

    return write


@pytest.mark.parametrize("order", [1, -1])
def test_the_earliest_event_starts_a_player_in_whichever_order_they_come(tmp_path, crosstable, order):
    files = [crosstable("2025-01-11", 1600, 1600), crosstable("2025-03-08", 1900, 1500)]
    book = book_of(tmp_path, "elo")
    changes = [book.import_results(path, use_printed=True) for path in files[::order]]
    assert ratings(book) == {"Ann": 1631, "Bob": 1569}  # +16, then +14.53
    if order == 1:
        assert "Ann 1616, printed 1900" in " ".join(changes[1].notes)


def test_a_void_event_leaves_no_trace_of_those_who_played_nowhere_else(tmp_path, crosstable):
    book = book_of(tmp_path, "elo")
    book.import_results(crosstable("2025-01-11", 1900, 1500), use_printed=True)
    book.void(event=1)
    assert ratings(book) == {}
    book.import_results(crosstable("2025-03-08", 1600, 1600), use_printed=True)
    assert ratings(book) == {"Ann": 1616, "Bob": 1584}


def rated(*files):
    return ratingbook.rate(list(files), "elo", use_printed=True).table


def club_night(tmp_path, day):
    (path := tmp_path / f"{day}.csv").write_text(f"date,white,black,result\n{day},Cy,Ann,1-0")
    return path


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize("withdraw", [lambda book: book.void(event="Open 2025-01-11"), lambda book: book.void(1)])
def test_when_an_event_is_void_the_next_crosstable_starts_its_players(tmp_path, crosstable, together, withdraw):
    files = [crosstable("2025-01-11", 1900, 1500), crosstable("2025-03-08", 1600, 1600)]
    book = book_of(tmp_path, "elo")
    for each in [files] if together else files:
        book.import_results(each, use_printed=True)
    withdraw(book)
    assert ratings(book) == {"Ann": 1616, "Bob": 1584}
    assert not book.import_results(files, use_printed=True).changes_book
    book.undo()
    assert book.ratings().table.equals(rated(*files))


def test_a_void_event_takes_its_printed_ratings_from_those_who_played_elsewhere(tmp_path, crosstable):
    book = book_of(tmp_path, "elo")
    book.import_results(crosstable("2025-01-11", 1900, 1500), use_printed=True)
    book.import_results(club_night(tmp_path, "2025-02-01"))
    book.void(event=1)
    assert ratings(book) == {"Cy": 1516, "Ann": 1484}


def test_an_undone_crosstable_or_roster_leaves_the_next_to_start_a_player(tmp_path, crosstable):
    book = book_of(tmp_path, "elo", "Ann,1000,30")
    first = book.import_results(crosstable("2025-01-11", 1900, 1500), use_printed=True)
    book.import_results(crosstable("2025-03-08", 1600, 1600), use_printed=True)
    book.undo(first.id)
    book.undo(2)
    assert ratings(book) == {"Ann": 1616, "Bob": 1584}


def test_a_late_report_of_games_that_a_printed_rating_holds_moves_only_the_opponents(tmp_path, crosstable):
    files = [crosstable("2025-03-08", 1600, 1600), club_night(tmp_path, "2025-02-01")]
    book = book_of(tmp_path, "elo")
    for path in files:
        book.import_results(path, use_printed=True)
    assert ratings(book) == {"Ann": 1616, "Bob": 1584, "Cy": 1520}  # 1500 beats 1600: +20.48
    assert book.ratings().table.equals(rated(*files))


def test_the_books_own_rating_outranks_a_printed_one_only_while_its_games_stand(tmp_path, crosstable):
    book = book_of(tmp_path, "elo")
    book.import_results(club_night(tmp_path, "2025-02-01"))
    book.import_results(crosstable("2025-03-08", 1900, 1484), use_printed=True)
    assert ratings(book) == {"Cy": 1516, "Ann": 1500, "Bob": 1468}
    book.void(1)
    assert ratings(book) == {"Ann": 1903, "Bob": 1481}  # 416 above: +2.67


def test_a_corrected_date_decides_which_event_is_the_earliest(tmp_path, crosstable):
    book = book_of(tmp_path, "elo")
    book.import_results([crosstable("2025-01-11", 1900, 1500), crosstable("2025-03-08", 1600, 1600)], use_printed=True)
    book.correct_event("Open 2025-01-11", date="2025-11-01")
    assert ratings(book) == {"Ann": 1631, "Bob": 1569}


def test_new_printed_figures_for_an_event_need_update(tmp_path, crosstable):
    book = book_of(tmp_path, "elo")
    book.import_results(crosstable("2025-01-11", 1900, 1500), use_printed=True)
    mended = crosstable("2025-01-11", 1600, 1600, "mended.trf")
    assert not book.import_results(mended, use_printed=True).changes_book
    book.import_results(mended, use_printed=True, update=True)
    assert ratings(book) == {"Ann": 1616, "Bob": 1584}


def test_the_roster_outranks_a_printed_rating(tmp_path, crosstable):
    book = book_of(tmp_path, "elo", "Ann,1500,30")
    change = book.import_results(crosstable("2025-01-11", 1900, 1500), use_printed=True)
    assert "Ann 1500, printed 1900" in " ".join(change.notes)
    assert ratings(book) == {"Ann": 1516, "Bob": 1484}


def test_one_event_in_three_formats_counts_once(tmp_path):
    rows = "".join(
        f"2025-01-11,Winter Open,{number},{white},{black},1-0,G/90\n"
        for number, white, black in [(1, "Ann Lee", "Bob Day"), (2, "Cy Fox", "Ann Lee"), (3, "Bob Day", "Cy Fox")]
    )
    first, book = book_of(tmp_path, "elo", rows, name="first"), book_of(tmp_path, "elo")
    for name in ("event.trf", "event.zip", "event.csv"):
        first.export_event("Winter Open", tmp_path / name)
        book.import_results(tmp_path / name)
        assert (book.events()["played"].to_list(), ratings(book)) == ([3], ratings(first))


def test_an_undated_crosstable_that_grows_is_one_event_and_next_weeks_is_another(tmp_path):
    book, path = book_of(tmp_path, "elo"), tmp_path / "quad.csv"
    for day, text in [
        ("2025-03-03", "No,Name,Rd 1\n1,Ann,W2\n2,Bob,L1\n3,Cy,D4\n4,Di,D3"),
        ("2025-03-10", "No,Name,Rd 1,Rd 2\n1,Ann,W2,W3\n2,Bob,L1,L4\n3,Cy,D4,L1\n4,Di,D3,W2"),
        ("2025-03-17", "No,Name,Rd 1,Rd 2\n1,Ann,W2,D3\n2,Bob,L1,W4\n3,Cy,W4,D1\n4,Di,L3,L2"),
    ]:
        path.write_text(text)
        book.import_results(path, date=day)
    assert [(str(end), n) for end, n in book.events().select("end", "played").rows()] == [
        ("2025-03-10", 4),
        ("2025-03-17", 4),
    ]
