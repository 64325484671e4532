"""Sections at the desk, and players who report their own games."""

import pytest
import tiny
from sites import invited, make_book, ratings, rows, text

from ratingbook.model.dates import option_day
from ratingbook.model.results import Result
from ratingbook.office.results import GameResult, enter_results
from ratingbook.web.backups import Backup, write_full

CLUB = "Ann Lee,1500,40\nBob Day,1500,40\nCy Fox,1500,40\nDi Roe,1500,40\nEd Quill,1830,40"
FOUR = ["Ann Lee", "Bob Day", "Cy Fox", "Di Roe"]
# FIDE's Berger table for four: 1-4 2-3, 4-3 1-2, 2-4 3-1.
BERGER = [(1, 4), (2, 3), (4, 3), (1, 2), (2, 4), (3, 1)]
ANN_DI, BOB_CY, ANN_BOB = 1, 2, 4


def results(book):
    return {
        key: (result, day) for key, result, day in book.games().select("id", "result", "date").rows() if result != "*"
    }


def test_a_section_from_its_start_to_its_standings(desk):
    book, olive = desk("elo", CLUB)
    terms = {"name": "Postal", "date": "2025-01-15", "due": "2025-06-30", "under": "1800", "points": "3-1-0"}
    refused = olive.submit("/desk/sections/new", player=["Ann", "", "Ed Quill", "Cy Fox"], **terms)
    assert rows(refused, ".entry")[2] == [
        "'Ed Quill' is rated 1830 on the live list, and the event is for players under 1800."
    ]
    preview = olive.press(refused, "Preview the pairings", player=["Ann", *FOUR[1:]])
    assert [row[1:] for row in rows(preview, "#pairings")] == [[FOUR[w - 1], FOUR[b - 1]] for w, b in BERGER]
    assert "Done: start Postal" in text(olive.confirm(preview))

    overdue = olive.get("/desk/open-games?overdue=yes&player=Ann+Lee")
    assert "3 games with no result, 3 overdue" in text(overdue)
    chosen = {"result:1": "1-0", "result:4": "1/2-1/2"}
    assert "before its event starts" in text(olive.press(overdue, "Preview", date="2024-03-01", **chosen))
    assert "1 game with no result" in text(olive.confirm(olive.press(overdue, "Preview", date="2025-03-01", **chosen)))
    assert results(book) == {1: ("1-0", "2025-03-01"), 4: ("1/2-1/2", "2025-03-01")}
    assert "game 1 is no longer open" in text(olive.submit("/desk/open-games", date="2025-03-02", **chosen)).lower()

    page = olive.get("/desk/sections/1")
    page = olive.confirm(
        olive.press(page, "Preview the withdrawal", player="4", settle_as="forfeit", date="2025-04-01")
    )
    assert dict(book.standings(1).table.select("player", "points").rows()) == dict(zip(FOUR, (4, 4, 3, 0), strict=True))
    page = olive.confirm(olive.press(page, "Preview the points", points="2-1-0"))
    page = olive.confirm(olive.press(page, "Preview the due date", due=""))
    assert (
        "Di Roe has withdrawn" in text(page)
        and "points 2-1-0" in text(page)
        and book.open_games(overdue=True).is_empty()
    )

    book.edit("Ann Lee", initials_only=True)
    for path in ("/desk/sections/1/export?", "/desk/season/export?from_date=2025-01-01&"):
        assert "Ann Lee" in olive.get(f"{path}format=csv").text
        public = olive.get(f"{path}format=html&public=yes").text
        assert "A. L." in public and "Ann Lee" not in public
    assert rows(olive.get("/desk/season"))[0][:6] == ["Ann Lee", "1.5", "2", "1", "1", "0"]


@pytest.fixture
def postal(desk):
    book, olive = desk("elo", CLUB)
    book.new_event("Postal", FOUR, date="2025-01-15")

    def player(name):
        visitor = invited(desk.site, olive, name.split()[0], "reporter")
        assert "Done" in olive.submit("/desk/accounts", do="tie", name=name.split()[0], player=name).text
        return visitor

    return book, olive, player


def claim(visitor, game, result, date="2025-03-01"):
    return visitor.submit("/desk/my-games", game=game, result=result, date=date)


def test_confirmed_games_are_approved_together_and_a_dispute_alone(postal):
    book, olive, player = postal
    ann, bob, cy, di = map(player, FOUR)
    claim(ann, ANN_DI, "won", "2025-03-05"), claim(bob, BOB_CY, "lost"), claim(ann, ANN_BOB, "won")
    assert len(rows(olive.get("/desk/queue"), "#unconfirmed")) == 3
    assert "Your opponent agrees" in text(claim(di, ANN_DI, "lost", "2025-03-02"))
    claim(cy, BOB_CY, "won")
    assert "reports another result" in text(claim(bob, ANN_BOB, "drew"))
    queue, version = olive.get("/desk/queue"), book.version
    ((dispute,),) = rows(queue, "#disputed")
    assert "Ann Lee won" in dispute and "Bob Day drew" in dispute and len(rows(queue, "#confirmed")) == 2
    assert results(book) == {} and "3 reports waiting" in text(olive.get("/desk"))

    queue = olive.confirm(olive.press(queue, "Approve the ticked games"))
    assert results(book) == {ANN_DI: ("1-0", "2025-03-02"), BOB_CY: ("0-1", "2025-03-01")}
    assert book.version == version + 1 and len(book.games()) == 6
    assert [ratings(book)[name] for name in FOUR] == [1516, 1484, 1516, 1484]

    olive.confirm(olive.press(queue, "Approve that Bob Day drew in game 4"))
    assert [row[1] for row in rows(ann.get("/desk"))] == ["In the book, but with the result 1/2-1/2", "Approved"]
    assert "no longer waiting" in text(ann.submit("/desk/my-games", game=ANN_DI, take_back="yes"))
    book.undo()
    queue = olive.press(olive.get("/desk/queue"), "Decline that Ann Lee won in game 4", reply="See move 40")
    assert len(rows(queue, "#unconfirmed")) == 1 and "See move 40" in text(ann.get("/desk"))
    declined, *approved = sorted(rows(olive.get("/desk/queue?decided=yes"), "#decided"))
    assert declined[0].startswith("Ann Lee won against Bob Day") and declined[1] == "DeclinedSee move 40"
    assert [outcome for _, outcome in approved] == ["Approved"] * 4
    claim(ann, ANN_BOB, "drew")
    assert len(rows(olive.get("/desk/queue"), "#confirmed")) == 1


def test_no_claim_is_approved_unseen(postal):
    book, olive, player = postal
    ann, di = player("Ann Lee"), player("Di Roe")
    claim(ann, ANN_DI, "won")
    alone = olive.press(olive.get("/desk/queue"), "Approve that Ann Lee won in game 1")
    page = claim(di, ANN_DI, "lost")
    assert "nothing was done" in text(olive.confirm(alone))
    together = olive.press(olive.get("/desk/queue"), "Approve the ticked games")
    assert "You lost" not in text(di.press(page, "Take it back"))
    assert "nothing was done" in text(olive.confirm(together)) and results(book) == {}


def test_a_player_reports_only_their_own_games_and_sees_only_public_names(postal, desk):
    book, olive, player = postal
    book.edit("Di Roe", initials_only=True)
    book.correct_event(1, event="Di Roe Cup")
    ann, rita = player("Ann Lee"), invited(desk.site, olive, "Rita", "reporter")
    for visitor, game, day, why in (
        (ann, BOB_CY, "2025-03-01", "not one of your games"),
        (ann, 10**12, "2025-03-01", "not one of your games"),
        (rita, ANN_DI, "2025-03-01", "not one of your games"),
        (ann, ANN_DI, "2099-03-01", "in the future"),
        (ann, ANN_DI, "2025-01-14", "before its event starts"),
    ):
        assert why in text(claim(visitor, game, "won", day))
    assert "Nothing is waiting" in text(olive.get("/desk/queue"))
    waiting = claim(ann, ANN_DI, "won")
    book.add("Ann Lee", "Di Roe", "1-0", date="2025-03-01")
    for page in (waiting, ann.get("/desk")):
        assert "D. R." in page.text and "Roe" not in page.text
    assert "tied to that player already" in text(
        olive.submit("/desk/accounts", do="tie", name="Rita", player="Ann Lee")
    )


def test_a_tie_and_its_claims_follow_a_merge_and_a_full_backup(postal, tmp_path):
    book, olive, player = postal
    ann, di = player("Ann Lee"), player("Di Roe")
    claim(ann, ANN_DI, "won")
    book.merge("Ann Lee", "Ed Quill")
    assert "The open games of Ed Quill" in text(ann.get("/desk"))
    claim(di, ANN_DI, "lost")
    write_full(book.path, tmp_path / "full.zip")
    di.submit("/desk/my-games", game=ANN_DI, take_back="yes")
    with Backup.opened(tmp_path / "full.zip") as backup:
        backup.restore(book.path, True, "Olive")
    assert rows(olive.get("/desk/queue"), "#confirmed")[0][0].startswith("Ed Quill 1-0 Di Roe")


def test_a_restore_gives_nobody_another_players_or_games_id(postal, tmp_path):
    book, olive, player = postal
    before = book.backup(tmp_path / "before")
    book.new_event("Match", ["Ann Lee", "Bob Day"], date="2025-01-15")
    book.enrol("Flo Wren")
    ann, flo = player("Ann Lee"), player("Flo Wren")
    claim(ann, 7, "won"), claim(ann, ANN_DI, "won")
    with Backup.opened(before) as backup:
        backup.restore(book.path, False)
    book.new_event("Other match", ["Ann Lee", "Bob Day"], date="2025-01-15")
    book.enrol("Gus Hale")
    assert "not tied to a player" in text(flo.get("/desk")) and "no longer in the book" in text(
        olive.get("/desk/accounts")
    )
    ((waiting,),) = rows(olive.get("/desk/queue"), "#unconfirmed")
    assert waiting.startswith("Ann Lee against Di Roe")


@pytest.mark.parametrize("pairing", [",Postal,1,", "2025-01-15,Open,1,2025-01-20", "2025-01-15,,,"])
def test_a_chosen_result_is_rated_as_a_typed_one(tmp_path, pairing):
    book = make_book(tmp_path, "uschess", CLUB)
    file = f"date,event,round,event_end,white,black,result\n{pairing},Ann Lee,Bob Day,*"
    book.import_results(tiny.file(file))
    typed = book.add("Ann Lee", "Bob Day", "1-0", date="2025-01-18", dry_run=True)
    chosen = enter_results(book, [GameResult(1, Result.WHITE_WINS, option_day("2025-01-18", "date"))])
    assert len(chosen.moves) == 2 and chosen.moves.equals(typed.moves)
    book.import_results(tiny.file(file))
    assert results(book) == {1: ("1-0", "2025-01-18")} and len(book.games()) == 1


def test_a_game_of_an_unnamed_night_goes_to_the_day_on_which_it_ended(tmp_path):
    book = make_book(tmp_path, "uschess", f"{CLUB}\n2025-01-15,,,Ann Lee,Bob Day,*\n2025-01-15,,,Cy Fox,Di Roe,1-0")
    enter_results(book, [GameResult(1, Result.DRAW, option_day("2025-02-18", "date"))])
    assert [(str(end), played) for end, played in book.events().select("end", "played").rows()] == [
        ("2025-01-15", 1),
        ("2025-02-18", 1),
    ]
