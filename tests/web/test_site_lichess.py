"""A book under `lichess`, whose ratings are cut off and whose first list is mostly empty."""

import pytest
from sites import Visitor, make_book, serving, text

# Two newcomers become 1745.10 and 1258.52.
GAME = "2024-06-01,Arena,1,Ann Ash,Bob Birch,1-0,10+0"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(make_book(tmp_path_factory.mktemp("lichess"), "lichess", GAME).path) as served:
        yield Visitor(served)


@pytest.mark.parametrize("address", ["/", "/players/2", "/events/1"])
def test_every_page_cuts_the_fraction_off(site, address):
    page = text(site.get(address))
    assert "1258" in page
    assert "1259" not in page


def test_a_prediction_is_for_the_list_that_has_games(site):
    assert "Bob Birch rapid 1258" in text(site.get("/predict", params={"white": "Ann", "black": "Bob"}))


@pytest.mark.parametrize(("colour", "lead"), [("", "+11.78"), ("black", "-11.78")])
def test_the_calculator_takes_a_time_control_and_a_colour(site, colour, lead):
    asked = {"rating": 1500, "opponent": 1500, "result": "1-0", "colour": colour, "control": "3+2"}
    page = text(site.get("/calculator", params=asked))
    assert "Beat Opponent 1 (1500, RD 50)" in page
    assert f"With a lead of {lead}," in page
    assert "multiplied by 1.005" in page


@pytest.mark.parametrize(
    ("rules", "control", "words"), [("lichess", "fast", "is not a time control"), ("fide", "1+0", "rate no game")]
)
def test_the_calculator_refuses_a_time_control_that_no_list_takes(site, rules, control, words):
    asked = {"rules": rules, "rating": 1500, "opponent": 1500, "result": "1-0", "control": control}
    assert words in text(site.get("/calculator", params=asked))
