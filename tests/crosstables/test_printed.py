"""The ratings that a crosstable prints, as starts."""

import pytest
from sheets import msa, saved, trf
from tiny import column, file, refusal

import ratingbook


def meeting(ann, bob="R: 1700->1675", **heading):
    """Ann beats Bob."""
    return saved(msa(("Ann", ann, "1.0", "W2"), ("Bob", bob, "0.0", "L1"), **{"day": "1996-06-08", **heading}))


def fide_meeting(control="90+30", bob=1700):
    head = f"012 Spring\n052 2025/05/10\n122 {control}"
    return saved(trf(("Ann", 1800, "1.0", "   2 w 1"), ("Bob", bob, "0.0", "   1 b 0"), head=head))


def test_a_crosstable_needs_no_roster():
    assert column(ratingbook.rate(meeting("R: 1500->1524"), "uscf-classic")) == {"Ann": 1524, "Bob": 1676}


def test_the_game_count_is_used():
    ratings = ratingbook.rate(meeting("R: 1400P5->1367P6", "R: 800->799"), "uscf-classic")
    assert (column(ratings)["Ann"], column(ratings, "games")["Ann"]) == (1367, 6)


def test_the_earliest_event_gives_the_start():
    later, earlier = meeting("R: 2000->2000", day="1996-07-01"), meeting("R: 1500->1524")
    assert ratingbook.rate([later, earlier], "uscf-classic", overlap="different").history["before"].min() == 1500


def test_a_newcomer_is_not_started_from_the_rating_that_their_first_event_gave():
    events = [meeting("R: Unrated->2100P1"), meeting("R: 2100P1->2100P2", day="1996-07-01")]
    ratings = ratingbook.rate(events, "uscf-classic", overlap="different")
    assert column(ratings, "games")["Ann"] == 2
    assert not any("were not used" in note for note in ratings.notes)


def test_earlier_games_are_already_in_a_printed_rating():
    before = file("date,white,black,result\n1996-01-06,Ann,Bob,0-1")
    assert column(ratingbook.rate([before, meeting("R: 1500->1524")], "uscf-classic")) == {"Ann": 1524, "Bob": 1676}


def test_the_roster_outranks_it_and_the_difference_is_shown():
    ratings = ratingbook.rate(meeting("R: 1500->1524"), "uscf-classic", roster=file("player,rating\nAnn,1700"))
    assert column(ratings) == {"Ann": 1716, "Bob": 1684}
    assert "Ann 1700, printed 1500" in ratings.notes[0]


def test_another_bodys_ratings_need_asking_for():
    ratings = ratingbook.rate(fide_meeting(), "elo", start=1500, settings={"k": 20})
    assert column(ratings) == {"Ann": 1510, "Bob": 1490}
    assert ratings.notes[0].choices[0].answer == {"use_printed": True}
    assert column(ratingbook.rate(fide_meeting(), "elo", settings={"k": 20}, use_printed=True)) == {
        "Ann": 1807,
        "Bob": 1693,
    }


@pytest.mark.parametrize(("control", "on"), [("90+30", "standard"), ("15+10", "rapid"), ("3+2", "blitz")])
def test_a_trfs_ratings_are_on_the_list_of_its_time_control(control, on):
    table = ratingbook.rate(fide_meeting(control), "fide").table.drop_nulls("rating")
    assert table.select("list", "rating").rows() == [(on, 1807), (on, 1693)]


def test_a_trf_with_a_rating_that_fide_never_gave_is_a_national_bodys():
    assert "were not used" in ratingbook.rate(fide_meeting(bob=900), "fide").notes[0]


def test_a_quick_event_with_no_time_control_stays_off_the_regular_list():
    ratings = ratingbook.rate(meeting("Q: 1500->1524", "Q: 1700->1676", control=""), "uscf-classic")
    assert ratings.table.drop_nulls("rating").select("list", "rating").rows() == [("quick", 1676), ("quick", 1524)]


def test_a_dual_rated_event_starts_both_lists():
    event = meeting("R: 1500->0;Q: 1300->0", "R: 1700->0;Q: 1200->0", day="2026-03-07", control="G/30;d5")
    history = ratingbook.rate(event, "uschess").history
    assert {*history.select("list", "before").rows()} == {
        ("regular", 1500),
        ("regular", 1700),
        ("quick", 1300),
        ("quick", 1200),
    }


MATCH = "date,event,kind,white,black,result\n1996-06-08,Duel,match,Ann,Bob,1-0"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Bob,1900,", None),
        ("Bob,1901,", "1996-05-31"),
        ("Bobby Oak,1500,", "1996-05-31"),
        ("Bob,high,", "not a number"),
    ],
)
def test_a_match_is_judged_on_the_published_list(row, cause):
    roster = file("player,rating,games\nAnn,1500,40\nBob,2100,40")
    lists = file(f"date,player,rating,status\n1996-05-31,Ann,1500,established\n1996-05-31,{row}\n1996-07-31,Bob,2100,")
    if cause:
        assert cause in refusal(ratingbook.rate, file(MATCH), "uscf-classic", roster=roster, published=lists)
    else:
        assert column(ratingbook.rate(file(MATCH), "uscf-classic", roster=roster, published=lists))["Ann"] == 1531


SWISS = [("Ann", "W2 W3"), ("Bob", "L1 W4"), ("Cy", "W4 L1"), ("Di", "L3 L2"), ("Ed", "W6 D6"), ("Flo", "L5 D5")]


@pytest.mark.parametrize("event", ["Spring", ""])
@pytest.mark.parametrize("step", [1, -1])
def test_a_round_that_is_also_in_a_table_of_games_changes_nothing(event, step):
    def crosstable():
        return saved(
            msa(
                *[(name, f"R: {1400 + 50 * at}->0", "", cells) for at, (name, cells) in enumerate(SWISS)],
                day="2026-03-01 thru 2026-03-08",
            )
        )

    rows = [f"2026-03-01,{event},1,{pair},1-0" for pair in ("Ann,Bob", "Cy,Di", "Ed,Flo")]
    table = file("\n".join(["date,event,round,white,black,result", *rows]))
    both, alone = ratingbook.rate([crosstable(), table][::step], "uschess"), ratingbook.rate(crosstable(), "uschess")
    assert column(both, "exact") == pytest.approx(column(alone, "exact"))


def test_a_dated_round_of_an_undated_crosstable_is_not_an_earlier_event():
    crosstable = saved("Spring\nNo.,Name,Rtg,1.Rd\n1,Ann,1800,2w1\n2,Bob,1700,1b0")
    table = file("date,event,round,white,black,result\n2025-05-08,Spring,1,Ann,Bob,1-0")
    ratings = ratingbook.rate([crosstable, table], "elo", settings={"k": 20}, use_printed=True, date="2025-05-10")
    assert column(ratings) == {"Ann": 1807, "Bob": 1693}


@pytest.mark.parametrize(
    "written", ["Standard: 90 min + 30 sec", "1h30 + 30s", "1:30 + 30", "90 min/game + 30 sec/move", "90’ + 30” bonus"]
)
def test_an_arbiters_time_control(written):
    assert ratingbook.read(fide_meeting(written)).table["time_control"][0] == "G/90+30"
