"""Prizes under both US Chess rulebooks, and entries dated ahead under every rulebook."""

from datetime import date, timedelta

import pytest
from tiny import column, file, rate, refusal

from ratingbook.rulebooks import RULEBOOKS

YEARS = {"uscf-classic": 1996, "uschess": 2024}
both = pytest.mark.parametrize("rules", YEARS)
TODAY = date.today()


def open_of(rules, adjustments, control="G/120", floor=""):
    """Ann, rated 1800, draws two games with her equals on 2 and 3 March."""
    year = YEARS[rules]
    block = f"""Ann,1800,40,,{floor}
        Bob,1800,40
        Cy,1800,40
        {year}-03-02,Open,1,Ann,Bob,1/2-1/2,{control}
        {year}-03-03,Open,2,Cy,Ann,1/2-1/2,{control}"""
    return rate(rules, block, adjustments=adjustments.replace("Y-", f"{year}-"))


def workings(ratings):
    histories = ratings.explain("Ann").histories
    return {each.list: [" ".join(step.working.lines) for step in each.steps] for each in histories}


@both
@pytest.mark.parametrize("day", ["02-01", "03-02", "03-03", "03-20"])
@pytest.mark.parametrize("lifted", ["", "\nY-03-10,Ann,ceiling,"])
def test_a_prize_floor_above_the_ceiling_is_refused_on_any_date(rules, day, lifted):
    entries = f"Y-02-15,Ann,ceiling,1840\nY-{day},Ann,prize,1900,Open,5000{lifted}"
    assert "line 3: 'Ann' has a ceiling below the prize floor of 1900" in refusal(open_of, rules, entries)


@both
def test_a_ceiling_lifted_before_the_event_does_not_bar_a_prize(rules):
    entries = "Y-02-01,Ann,ceiling,1840\nY-02-10,Ann,prize,1900,Open,5000\nY-02-20,Ann,ceiling,"
    assert column(open_of(rules, entries))["Ann"] == 1900


@both
@pytest.mark.parametrize("day", ["03-02", "03-20"])
def test_the_working_names_the_floor_that_a_prize_set(rules, day):
    steps = workings(open_of(rules, f"Y-{day},Ann,prize,1900,Open,5000"))["regular"]
    assert ["sets a floor of 1900" in step for step in steps] == [True, True]


@pytest.mark.parametrize(("rules", "quick"), [("uscf-classic", 1900), ("uschess", 1800)])
def test_a_prize_in_a_quick_event_sets_no_regular_floor(rules, quick):
    ratings = open_of(rules, "Y-03-20,Ann,prize,1900,Open,5000", "G/15")
    assert (column(ratings, on="regular")["Ann"], column(ratings, on="quick")["Ann"]) == (1800, quick)
    (regular,), (in_event,) = workings(ratings)["regular"], workings(ratings)["quick"]
    assert "no floor on this list" in regular
    assert ("sets a floor of 1900" if quick == 1900 else "only on the Regular list") in in_event


@pytest.mark.parametrize(
    ("rules", "prize", "floor", "why"),
    [
        ("uscf-classic", "1900,Open,999", "", "$999: no floor, which would need $1,000"),
        ("uscf-classic", "1900,Open,999.99", "", "$999.99: no floor"),
        ("uscf-classic", "2250,Open,1500", "", "the rules give none for that category"),
        ("uscf-classic", "1500,Open,1500", "", "at least as high already"),
        ("uschess", "1900,Open,3999", "", "no floor, which would need $4,000"),
        ("uschess", "2250,Open,5000", "", "only prizes for Under-2000 and below"),
        ("uschess", "1700,Open,5000", 1700, "at least as high already"),
    ],
)
def test_the_working_says_why_a_prize_set_no_floor(rules, prize, floor, why):
    steps = workings(open_of(rules, f"Y-03-20,Ann,prize,{prize}", floor=floor))["regular"]
    assert [why in step and "sets a floor" not in step for step in steps] == [True, True]


def club(rules, day, adjustments=None, **options):
    block = f"Ann,1800,40\nBob,1800,40\n{day},Open,1,Ann,Bob,1/2-1/2,G/120"
    return rate(rules, block, adjustments=adjustments, **options)


@pytest.mark.parametrize("rules", RULEBOOKS)
def test_an_adjustment_dated_ahead_waits_for_its_day(rules):
    day, ahead = TODAY - timedelta(70), TODAY + timedelta(150)
    waiting = club(rules, day, f"{ahead},Ann,delta,100")
    assert (column(waiting)["Ann"], waiting.as_of) == (1800, club(rules, day).as_of)
    assert f"Not applied yet: 1 adjustment dated {ahead} or later." in waiting.notes
    assert column(club(rules, day, f"{ahead},Ann,delta,100", as_of=ahead))["Ann"] == 1900
    assert column(club(rules, day, f"{TODAY},Ann,delta,100"))["Ann"] == 1900


@pytest.mark.parametrize(("rules", "settings"), [("fide", {}), ("glicko", {}), ("elo", {"period": "month"})])
def test_it_waits_even_if_the_period_ends_after_it(rules, settings):
    ratings = club(rules, TODAY + timedelta(1), f"{TODAY + timedelta(1)},Ann,delta,100", settings=settings)
    assert ratings.as_of > TODAY
    assert column(ratings)["Ann"] == 1800


@both
@pytest.mark.parametrize(("as_of", "rating"), [(None, 1800), (TODAY, 1800), (TODAY + timedelta(9), 1900)])
def test_a_prize_dated_ahead_waits_too(rules, as_of, rating):
    prize = f"{TODAY + timedelta(9)},Ann,prize,1900,Open,5000"
    assert column(club(rules, TODAY - timedelta(9), prize, as_of=as_of))["Ann"] == rating


def test_a_list_dated_ahead_does_not_date_the_ratings():
    listed = file(f"player,rating,as_of\nAnn,1800,{TODAY + timedelta(30)}", "list.csv")
    assert club("uschess", TODAY - timedelta(9), published=listed).as_of == TODAY - timedelta(9)
