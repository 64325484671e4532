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
