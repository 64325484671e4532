"""Corrections, undo, lists and explanations."""

from datetime import date

import pytest
from books import book_of, games, moves, ratings, results
from tiny import file, refusal

from ratingbook.model.problems import Stale

POST = """Ann,1500,30
Bob,1500,30
Cy,1610,30
2025-01-10,Post,1,Ann,Bob,1-0
2025-02-10,Post,2,Bob,Cy,1/2-1/2"""


@pytest.fixture
def book(tmp_path):
    return book_of(tmp_path, "ccla", POST, start=1500)


CHANGES = {
    "import": lambda book, **how: book.import_results(games("2025-03-01,Cup,1,Ann,Newman,1-0", "cup.csv"), **how),
    "add": lambda book, **how: book.add("Cy", "Newman", "0-1", date="2025-03-01", **how),
    "add games": lambda book, **how: book.add_games([("Cy", "Ann", "0-1")] * 2, date=date(2025, 3, 1), **how),
    "correct": lambda book, **how: book.correct(1, black="Cy", date="2025-03-01", **how),
    "correct event": lambda book, **how: book.correct_event("Post", rated="no", **how),
    "void": lambda book, **how: book.void(1, **how),
    "void event": lambda book, **how: book.void(event="post", **how),
    "merge": lambda book, **how: book.merge("Cy", "Ann", **how),
    "adjust": lambda book, **how: book.adjust("Bob", "rating", 1700, date="2025-01-20", **how),
    "enrol": lambda book, **how: book.enrol("Newman", rating=1400, id="9", **how),
    "edit": lambda book, **how: book.edit("Bob", name="Robert", id="9", club="North", rating=1400, **how),
    "publish": lambda book, **how: book.publish("2025-01-31", **how),
    "settings": lambda book, **how: book.configure(name="Club", public_ages=True, day_first=True, start=1200, **how),
}


def everything(book):
    record = book.record()
    tables = (book.ratings().table, book.games(), book.adjustments(), record.players, record.aliases)
    return [*(table.rows() for table in tables), book.settings, book.published_dates()]


@pytest.mark.parametrize("make", CHANGES.values(), ids=CHANGES)
def test_every_change_can_be_previewed_made_undone_and_brought_back(book, make):
    before, content = everything(book), book.path.read_bytes()
    preview = make(book, dry_run=True, reason="why")
    with pytest.raises(Stale):
        make(book, reason="why", expect=1)
    assert (preview.id, book.path.read_bytes()) == (None, content)
    change = make(book, reason="why", who="Officer", expect=preview.based_on)
    after = everything(book)
    assert change.moves.equals(preview.moves)
    assert after != before
    assert book.log().select("id", "who", "reason").row(-1) == (3, "Officer", "why")
    book.undo()
    assert everything(book) == before
    book.undo(4)
    assert everything(book) == after
    assert book.log()["undone_by"].to_list() == [None, None, None, 5, None]


def test_undo_goes_back_step_by_step(book):
    book.void(1)
    book.void(2)
    for left in (1, 2, 0):
        book.undo()
        assert len(book.games()) == left
    assert "nothing to undo" in refusal(book.undo)
    assert "undone by change 6" in refusal(book.undo, 3)


def test_an_earlier_change_is_undone_unless_a_later_one_rests_on_it(book):
    book.add("Ann", "Cy", "1-0", date="2025-03-01")
    book.correct(1, result="0-1")
    assert "change 4 rests on it" in refusal(book.undo, 2)
    book.undo(4)
    book.undo(2)
    assert (results(book), ratings(book)) == (["Ann 1-0 Cy"], {"Ann": 1516, "Cy": 1484})


def test_an_import_entered_again_is_not_brought_back_as_well(book):
    book.import_results(games("2025-03-01,Cup,1,Ann,Bob,1-0", "cup.csv"))
    book.undo()
    book.import_results(games("2025-03-01,Cup,1,Ann,Bob,1-0", "cup.csv"))
    assert "change 5 rests on it" in refusal(book.undo, 4)


def test_undoing_an_import_forgets_its_answers(book):
    line = "2025-03-01,Cup,1,Annie,Bob,1-0"
    book.import_results(games(line, "cup.csv"), same={"Annie": "Ann"})
    book.undo()
    book.import_results(games(line, "cup.csv"))
    assert results(book)[-1] == "Annie 1-0 Bob"


def test_a_merge_is_undone_after_later_games_under_both_names(book):
    book.add("Jo Reed", "Bob", "1-0", date="2025-03-01")
    book.add("Joanna Reed", "Cy", "1-0", date="2025-03-02", accept_new=True)
    merge = book.merge("Jo Reed", "Joanna Reed")
    book.import_results(games('2025-04-01,,,"Reed, Jo",Ann,1-0\n2025-04-02,,,Joanna Reed,Ann,0-1', "april.csv"))
    assert len(book.games("Joanna Reed")) == 4
    book.undo(merge.id)
    assert results(book)[2:] == ["Jo Reed 1-0 Bob", "Joanna Reed 1-0 Cy", "Jo Reed 1-0 Ann", "Joanna Reed 0-1 Ann"]


def test_players_who_met_cannot_be_merged(book):
    assert "game 1: 'Bob' would be on both sides" in refusal(book.merge, "Ann", "Bob")


def test_a_wrong_id_is_replaced_and_the_old_report_still_known(tmp_path):
    book, header = book_of(tmp_path, "elo"), "date,white,white_id,black,result"
    book.import_results(games("2025-01-01,Ann,11,Bob,1-0", header=header))
    book.edit("Ann", id="12")
    book.edit("Bob", id="11")
    assert (book.player("12").name, book.player("11").name) == ("Ann", "Bob")
    assert not book.import_results(games("2025-01-01,Ann,11,Bob,1-0", header=header)).changes_book
    assert "is 'Bob''s" in refusal(book.edit, "Ann", id="11")


def test_add_completes_a_pending_game(book):
    book.add("Ann", "Cy", "*", event="Cup", round=1)
    book.add("Ann", "Cy", "1-0", event="Cup", round=1, date="2025-03-01")
    assert results(book)[2:] == ["Ann 1-0 Cy"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda book: book.correct(99, result="1-0"), "no game 99"),
        (lambda book: book.correct(1, result="2-0"), "is not a result"),
        (lambda book: book.correct(1, black="Ann"), "on both sides"),
        (lambda book: book.correct(1, date=""), "needs a date"),
        (lambda book: book.correct(1, colour="red"), "a game has no 'colour'"),
        (lambda book: book.add("Ann", "", "1-0"), "not a name"),
        (lambda book: book.add("Ann", "123", "1-0"), "no player has the id"),
        (lambda book: book.void(event="Nothing"), "no event called"),
        (lambda book: book.adjust("Ann", "rating", 1600), "--reason TEXT"),
        (lambda book: book.adjust("Ann", "floor", 1400, reason="x"), "not one that ccla has"),
        (lambda book: book.enrol("ann"), "in the book already"),
        (lambda book: book.edit("Ann", rating="high"), "not a number"),
        (lambda book: book.player("Anne"), "did you mean Ann"),
        (lambda book: book.player("#99"), "no player #99"),
        (lambda book: book.configure(settings={"k": 3}), "no setting"),
        (lambda book: book.ratings(published="2025-01-01"), "no list has been published"),
        (lambda book: book.publish("2125-01-01"), "too far ahead"),
    ],
)
def test_a_wrong_request_is_refused_in_words(book, call, message):
    assert message in refusal(call, book)
    assert book.version == 2


def test_an_event_name_used_twice_asks_which(book):
    book.add("Ann", "Bob", "1-0", event="Post", round=1, date="2026-01-10")
    assert "#1 (2025-02-10), #2 (2026-01-10)" in refusal(book.void, event="Post")
    book.void(event="#2")
    assert (len(book.games()), book.games(void=True)["id"].to_list()) == (2, [3])


def test_a_prize_sets_a_floor_and_holds_its_event(tmp_path):
    book = book_of(tmp_path, "uscf-classic", "Ann,1700,40\nBob,1700,40\n1996-01-06,Open,1,Ann,Bob,1-0")
    book.adjust("Ann", "prize", 1900, event="Open", amount=10_000, date="1996-01-06", reason="first prize")
    assert ratings(book)["Ann"] == 1900
    assert "withdraw the prize: --adjustment 1" in refusal(book.void, event="Open")


def test_a_published_list_never_changes_and_shows_movement(book):
    book.publish("2025-01-31")
    issued = book.ratings(published="2025-01-31")
    book.correct(1, result="0-1")
    book.edit("Ann", name="Anna")
    book.configure(name="Post club")
    book.publish("2025-02-28")
    assert book.ratings(published="2025-01-31").table.equals(issued.table)
    assert str(book.ratings(published="2025-01-31")) == str(issued)
    second = book.ratings(published="last")
    assert second.table.select("player", "change").rows() == [("Cy", -4), ("Bob", 36), ("Anna", -32)]
    assert second.since == date(2025, 1, 31)
    assert "published already" in refusal(book.publish, "2025-01-31")
    assert "change 7 rests on it" in refusal(book.undo, 3)


def test_a_published_list_leaves_off_the_unrated(book):
    book.enrol("Newman")
    book.publish("2025-03-01")
    assert set(ratings(book)) - set(ratings(book, published="last")) == {"Newman"}


def test_lists_are_filtered(book):
    book.import_results(roster=file("player,born,club,grade\nAnn,2011-02-10,North,8\nBob,2011-02-11,North,7"))
    book.publish("2025-02-10")
    for which in ({}, {"published": "last"}):
        assert list(ratings(book, under=14, **which)) == ["Bob"]
        assert list(ratings(book, over=14, **which)) == ["Ann"]
        assert list(ratings(book, rating_class="b", **which)) == ["Cy"]
        assert list(ratings(book, club="North", grade="7", list="main", **which)) == ["Bob"]
        assert list(ratings(book, active_since="2025-02-01", **which)) == ["Cy", "Bob"]
    assert ratings(book, as_of="2025-01-31") == {"Cy": 1610, "Ann": 1516, "Bob": 1484}


def parts(book, player, since, **how):
    return book.explain(player, since=since, **how).table.select("change_id", "kind", "change").rows()


def test_since_splits_the_difference_by_kind_or_in_the_order_of_the_log(book):
    book.publish("2025-02-28")  # Cy 1604
    book.add("Di", "Ed", "1-0", date="2025-03-01")
    book.correct(1, result="0-1")  # Bob 1516, so the draw costs Cy 4 and not 6
    book.add("Di", "Ed", "1-0", date="2025-03-02", overlap="different")
    book.correct(2, result="0-1")  # 94 above Bob: row 4, and the win is worth 12
    book.add("Cy", "Ann", "0-1", date="2025-03-03")  # 1622 against 1484: row 6, and the loss costs 22
    book.adjust("Cy", "delta", 5, date="2025-04-01", reason="ruling")
    wanted = [(5, "knock-on", 2), (7, "own correction", 16), (8, "new games", -22), (9, "adjustment", 5)]
    assert parts(book, "Cy", "2025-02-28", every_change=True) == wanted
    assert parts(book, "Cy", "2025-02-28") == [wanted[1], wanted[0], *wanted[2:]]  # beating Bob at 1484 is worth 10
    assert book.explain("Cy", since="last").ratings.rows() == [("main", 1604, 1605)]


def test_since_counts_games_entered_before_the_list_but_played_after_it(book):
    book.publish("2025-01-31")
    assert parts(book, "Bob", "2025-02-01") == [(2, "new games", 6)]
    assert "Nothing has moved it" in str(book.explain("Ann", since="2025-01-31"))


def test_since_takes_one_import_apart(book):
    book.publish("2025-02-28")
    rows = "2025-01-10,Post,1,Ann,Bob,0-1\n2025-02-10,Post,2,Bob,Cy,0-1\n2025-03-03,Post,3,Cy,Di,1-0"
    adjustments = file("date,player,kind,value\n2025-04-01,Cy,delta,5")
    book.import_results(games(rows), adjustments=adjustments, update=True)
    # Cy was 1604. Beating Bob at 1484 (+10) gives 1620, and at 1516 (+12) 1622. Beating Di at 1500 is worth 10.
    assert [part[1:] for part in parts(book, "Cy", "last")] == [
        ("own correction", 16), ("knock-on", 2), ("new games", 10), ("adjustment", 5),
    ]  # fmt: skip


def test_since_puts_a_merge_among_the_players_own_corrections(book):
    book.add("Cyril", "Di", "1-0", date="2025-02-20")
    book.publish("2025-02-28")
    book.merge("Cyril", "Cy")
    assert parts(book, "Cy", "last") == [(5, "own correction", 11)]


def test_a_players_record(book):
    book.add("Bob", "Ann", "1-0", date="2025-03-01")
    record = book.player("Bob")
    assert record.history["rating"].to_list() == [1484, 1490, 1507]
    assert record.opponents.select("opponent", "won", "drawn", "lost").rows() == [("Ann", 1, 0, 1), ("Cy", 0, 1, 0)]
    assert record.ratings.select("peak", "class").row(0) == (1507, "C")
    assert " 1484 |" in str(record)
    assert [step.title for step in book.explain("Bob", event="Post").steps] == ["Post", "Post"]


def test_check_finds_likely_duplicates(book):
    assert book.check().table.is_empty()
    book.add("Jo Reed", "Ann", "1-0", date="2025-03-01")
    book.add("Joanna Reed", "Bob", "1-0", date="2025-03-01", accept_new=True)
    book.add("Bob", "Ann", "0-1", date="2025-01-11", event="Postal")
    book.add("Cy", "Bob", "1/2-1/2", date="2025-02-10", event="Post", round=3)
    checkup = book.check()
    assert checkup.table.select("kind", "first", "second").rows() == [("player", 4, 5), ("game", 1, 5)]
    assert checkup.sound


def test_a_change_of_setting_shows_who_moves(tmp_path):
    book = book_of(tmp_path, "elo", "2025-01-01,,,Ann,Bob,1-0")
    assert moves(book.configure(settings={"k": 20})) == {"Ann": (1516, 1510), "Bob": (1484, 1490)}
    assert moves(book.configure(unset=["k"])) == {"Ann": (1510, 1516), "Bob": (1490, 1484)}
