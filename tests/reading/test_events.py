"""Where events begin and end, and games that arrive twice."""

import pytest
from tiny import GAMES, file, refusal

import ratingbook


def ends(rows, header="date,event,round,white,black,result", **options):
    """Each row's event, by its last day. A row is `MM-DD,event,round`, and Ann plays Bob unless it says more."""
    lines = [f"2025-{row}{',Ann,Bob,1-0' * (row.count(',') == 2)}" for row in rows.split()]
    return " ".join(end[5:] for end in ratingbook.read(file("\n".join([header, *lines])), **options).table["event_end"])


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("01-01,Cup,1 02-01,Cup,2 03-01,CUP,3", "03-01 03-01 03-01"),
        ("01-01,Cup,1 01-08,Cup,2 01-15,Cup,1 01-22,Cup,2", "01-08 01-08 01-22 01-22"),
        ("01-22,Cup,2 01-01,Cup,1 01-15,Cup,1 01-08,Cup,2", "01-22 01-08 01-22 01-08"),
        ("01-01,Cup,1 01-08,Cup,1,Cy,Di,1-0", "01-08 01-08"),
        ("01-01,Cup,1.1 01-02,Cup,1.2", "01-02 01-02"),
        ("01-01,Cup,1 04-30,Cup,2", "04-30 04-30"),
        ("01-01,Cup,1 05-01,Cup,2", "01-01 05-01"),
        ("01-01,Cup, 01-02,Cup, 01-04,Cup,", "01-04 01-04 01-04"),
        ("01-01,,1 01-02,,2", "01-01 01-02"),
        ("01-01,Cup,1 01-08,Cup,2,Ann,Bob,*", "01-01 01-01"),
    ],
)
def test_where_a_name_starts_another_event(rows, expected):
    assert ends(rows) == expected


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("named", "12-01 12-01 12-01 12-01"),
        ("day", "01-04 01-05 01-06 12-01"),
        ("week", "01-05 01-05 01-06 12-01"),
        ("month", "01-06 01-06 01-06 12-01"),
    ],
)
def test_the_officer_can_say_what_an_event_is(rule, expected):
    assert ends("01-04,Cup,1 01-05,Cup,1 01-06,Cup,1 12-01,Cup,1", events=rule) == expected


def test_sections_are_events_and_a_stated_end_holds():
    assert (
        ends("01-01,Cup,1,Ann,Bob,1-0,A 01-02,Cup,1,Cy,Di,1-0,B", "date,event,round,white,black,result,section")
        == "01-01 01-02"
    )
    stated = "01-01,Cup,1,Ann,Bob,1-0,2025-09-09 08-01,Cup,1,Ann,Bob,1-0,2025-09-09 09-08,Cup,2,Ann,Bob,1-0,"
    assert ends(stated, "date,event,round,white,black,result,event_end") == "09-09 09-09 09-09"


def results(*files, **options):
    inputs = [file(f"{GAMES}\n{rows}", f"file{n}.csv") for n, rows in enumerate(files, 1)]
    return ratingbook.read(inputs, **options).table["result"].to_list()


GAME = "2025-03-04,Monday,1,Ann,Bob,1-0"


def test_a_file_is_taken_at_its_word_but_a_second_file_counts_once():
    twice = f"{GAME}\n{GAME}".replace(",1,", ",,")
    assert results(twice) == results(twice, GAME) == results(GAME, twice) == ["1-0", "1-0"]
    assert results(GAME, "2025-03-04,MONDAY,,Ann,Bob,1-0") == ["1-0"]
    assert results("2025.03.??,Monday,1,Ann,Bob,1-0", GAME) == ["1-0"]


def test_a_pairing_gets_its_result_from_the_later_file():
    assert results(",Monday,1,Ann,Bob,*", GAME) == results(GAME, ",Monday,1,Ann,Bob,*") == ["1-0"]


def test_next_weeks_game_is_another_game():
    assert results(GAME, GAME.replace("03-04", "03-11")) == ["1-0", "1-0"]


def test_two_files_that_disagree():
    message = refusal(results, GAME, GAME.replace("1-0", "0-1"))
    assert message.startswith("file2.csv, line 2: this game (2025-03-04, Monday, round 1, Ann 0-1 Bob) has another")
    assert "than the game at file1.csv, line 2" in message


def test_an_uncertain_overlap_asks():
    renamed = GAME.replace("Monday", "Club night")
    assert "--overlap" in refusal(results, GAME, renamed)
    assert results(GAME, renamed, overlap="same") == ["1-0"]
    assert results(GAME, renamed, overlap="different") == ["1-0", "1-0"]
    three = "\n".join(GAME.replace(",1,", f",{n},") for n in (1, 2, 3))
    assert "--overlap" in refusal(results, three, three.replace("03-04", "03-25"))
    assert "--overlap" in refusal(results, GAME, GAME.replace("03-04", "03-05"))
