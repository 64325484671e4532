"""`explain --since`: the parts of the difference between a published rating and today's."""

import random
from datetime import date, timedelta

import pytest
from books import book_of, games
from tiny import for_any_date

from ratingbook.ledger.snapshot import Snapshot
from ratingbook.rulebooks import RULEBOOKS

NAMES = ["Ann", "Bruno", "Chloe", "Dmitri", "Esther", "Farid", "Greta", "Hugo"]
WATCHED = ["Ann", "Hugo", "Newcomer"]


def standing(book):
    table = book.ratings().table.drop_nulls("exact")
    return {(name, on): exact for name, on, exact in table.select("player", "list", "exact").rows()}


def season(folder, rules, seed, weeks, slips=0.35):
    """A book, and the live ratings after each change since its list."""
    chance = random.Random(seed)
    roster = "\n".join(f"{name},{1450 + 70 * at},{5 + 9 * at}" for at, name in enumerate(NAMES))
    old = "2024-11-10,Old,1,Ann,Bruno,1-0\n2024-11-10,Old,1,Hugo,Greta,0-1"
    book = book_of(folder, rules, f"{roster}\n{old}", start=1500, settings=for_any_date(rules))
    book.publish("2024-12-31")
    seen = {3: standing(book)}
    for week in range(weeks):
        day = date(2025, 1, 6) + timedelta(7 * week - chance.choice([0, 0, 0, 7, 20]) * (chance.random() < slips))
        event, control = chance.choice([f"Open {week}", "League"]), chance.choice(["G/90", "G/90", "G/15"])
        seats = chance.sample([*NAMES, "Newcomer"], 6)
        results = ["1-0", "0-1", "1/2-1/2", "1-0", "*"]
        rows = [
            f"{day},{event},{week + 1},{seats[n]},{seats[n + 1]},{chance.choice(results)},{control}" for n in (0, 2, 4)
        ]
        book.import_results(games("\n".join(rows), f"{week}.csv"), overlap="different")
        seen[book.version] = standing(book)
        if chance.random() < slips:
            game = chance.choice(book.games()["id"].to_list())
            chance.choice(
                [
                    lambda: book.correct(game, result=chance.choice(results[:3])),  # noqa: B023
                    lambda: book.correct(game, date=day - timedelta(9)),  # noqa: B023
                    lambda: book.void(game),  # noqa: B023
                    lambda: book.adjust(chance.choice(NAMES), "delta", 7, date=day, reason="ruling"),  # noqa: B023
                    book.undo,
                ]
            )()
            seen[book.version] = standing(book)
    return book, seen


def agrees_change_by_change(book, seen):
    for name in WATCHED:
        found = book.explain(name, since="last", every_change=True)
        assert found.complete
        for on in book.rulebook.lists:
            rows = found.table.filter(list=on)
            exact = seen[3].get((name, on), 0)
            for change, ratings in seen.items():
                exact += rows.filter(change_id=change)["exact_change"].sum()
                assert exact == pytest.approx(ratings.get((name, on), 0), abs=1e-9), (name, on, change)


@pytest.mark.parametrize(("seed", "rules"), list(enumerate(RULEBOOKS))[::2])
def test_each_change_has_the_points_by_which_it_moved_the_live_rating(tmp_path, seed, rules):
    agrees_change_by_change(*season(tmp_path, rules, seed, weeks=10))


def parts(book, player, **how):
    return book.explain(player, since="last", **how).table.select("change_id", "kind", "change").rows()


@pytest.mark.parametrize(("seed", "rules"), list(enumerate(RULEBOOKS)))
def test_the_parts_lead_from_the_list_to_the_live_rating(tmp_path, seed, rules):
    book, seen = season(tmp_path, rules, seed, weeks=12, slips=0.6)
    for name in WATCHED:
        table = book.explain(name, since="last").table
        for on in book.rulebook.lists:
            moved = seen[book.version].get((name, on), 0) - seen[3].get((name, on), 0)
            assert table.filter(list=on)["exact_change"].sum() == pytest.approx(moved, abs=1e-9)


@pytest.mark.parametrize(("seed", "rules"), list(enumerate(RULEBOOKS))[1::2])
def test_later_games_are_all_new_games_and_cost_no_replay_of_their_own(tmp_path, monkeypatch, seed, rules):
    book, _ = season(tmp_path, rules, seed, weeks=8, slips=0)
    replays, replay = [], Snapshot.replay
    monkeypatch.setattr(Snapshot, "replay", lambda *given, **named: replays.append(1) or replay(*given, **named))
    assert {kind for name in WATCHED for _, kind, _ in parts(book, name)} == {"new games"}
    assert len(replays) == 2 * len(WATCHED)  # the list, and the book as it stands


PAIR = "Ann,1500,30\nBob,1500,30\nCy,1500,30\nDi,1500,30\n2025-01-10,Cup,1,Ann,Bob,1-0"


@pytest.fixture
def listed(tmp_path):
    """Under Elo with K = 32, Ann is on the list at 1516 and Bob at 1484."""
    book = book_of(tmp_path, "elo", PAIR)
    book.publish("2025-01-31")
    return book


def test_the_number_of_replays_does_not_grow_with_the_changes(listed, monkeypatch):
    for result in ("0-1", "1-0", "0-1", "1/2-1/2"):
        listed.correct(1, result=result)
    replays, replay = [], Snapshot.replay
    monkeypatch.setattr(Snapshot, "replay", lambda *given, **named: replays.append(1) or replay(*given, **named))
    found = listed.explain("Ann", since="last")
    assert len(replays) == 3
    assert found.table.select("kind", "change", "summary").rows() == [
        ("own correction", -16, "4 changes taken together: 4, 5, 6, 7")
    ]
    assert not found.complete and found.notes[0].choices[0].answer == {"every_change": True}
    assert [points for *_, points in parts(listed, "Ann", every_change=True)] == [-32, 32, -32, 16]


def test_a_late_report_is_new_games_for_its_players_and_a_knock_on_for_others(listed):
    listed.add("Bob", "Cy", "1-0", date="2025-01-02", event="Early")
    # Bob comes to the Cup at 1516, where Ann's win is worth 32 x (1 - 0.477) = 16.74.
    assert parts(listed, "Ann") == [(4, "knock-on", 1)]
    assert parts(listed, "Bob") == [(4, "new games", 15)]


def test_a_pairings_first_result_is_no_correction(tmp_path):
    book = book_of(tmp_path, "elo", f"{PAIR}\n2025-01-10,Cup,1,Cy,Di,*")
    book.publish("2025-01-31")
    book.correct(2, result="1-0")
    assert parts(book, "Cy") == parts(book, "Cy", every_change=True) == [(4, "new games", 16)]


def test_a_blank_that_is_filled_in_is_no_correction(tmp_path):
    book = book_of(tmp_path, "uscf-classic", PAIR.replace("2025", "1996"))
    book.publish("1996-01-31")
    book.import_results(games("1996-01-10,Cup,1,Ann,Bob,1-0,G/15", "again.csv"), update=True)
    assert {kind for _, kind, _ in parts(book, "Ann")} == {"new games"}


@pytest.mark.parametrize("rules", ["uschess", "uscf-classic", "elo"])
def test_a_league_that_goes_on_after_the_list_gives_only_new_games(tmp_path, rules):
    block = f"{PAIR}\n2025-01-24,Cup,2,Ann,Cy,1-0"
    book = book_of(tmp_path, rules, block)
    book.publish("2025-01-31")
    (moved,) = book.add("Ann", "Di", "0-1", date="2025-02-07", event="Cup", round=3).moves.filter(player="Ann")[
        "change"
    ]
    assert parts(book, "Ann") == [(4, "new games", moved)]


def test_a_void_and_its_undoing_are_corrections(listed):
    listed.void(1)
    assert parts(listed, "Ann") == [(4, "own correction", -16)]
    listed.publish("2025-02-28")
    listed.undo(4)
    assert parts(listed, "Ann") == [(6, "own correction", 16)]


def test_the_parts_come_in_one_order_whatever_the_order_of_the_log(listed):
    listed.add("Ann", "Cy", "1/2-1/2", date="2025-02-10", event="Later")
    listed.edit("Bob", rating=1700)
    listed.edit("Ann", rating=1700)
    listed.correct(1, result="0-1")
    listed.configure(settings={"k": 20})
    # With K = 20: 1510; 1490 for the loss; 1700 - 20 x 0.76 = 1685; 1690 against an equal; then 20 x (0.5 - 0.749).
    assert parts(listed, "Ann") == [
        (8, "settings", -6),
        (7, "own correction", -20),
        (6, "adjustment", 195),
        (5, "knock-on", 5),
        (4, "new games", -5),
    ]


@pytest.mark.parametrize("every_change", [False, True])
def test_another_rulebook_is_a_setting_even_if_it_renames_the_list(tmp_path, every_change):
    book = book_of(tmp_path, "elo", "2025-01-10,Cup,1,Ann,Bob,1-0", start=1500)
    book.publish("2025-01-31")
    book.configure(rules="uscf-classic")
    (rating,) = book.ratings().table.filter(player="Ann")["rating"]
    assert book.explain("Ann", since="last", every_change=every_change).ratings.rows() == [("regular", 1516, rating)]
    assert parts(book, "Ann", every_change=every_change) == [(4, "settings", rating - 1516)]
    assert book.ratings().table.filter(player="Ann")["change"].to_list() == [rating - 1516]
    assert book.ratings(published="last", list="main").rules == "elo"


def test_an_adjustment_on_a_list_published_ahead_is_no_knock_on(listed):
    listed.adjust("Ann", "delta", 5, date=date.today() + timedelta(5), reason="ruling")
    listed.publish(date.today() + timedelta(10))
    assert parts(listed, "Ann") == [(4, "adjustment", -5)]
