import pytest
from clubs import Club


@pytest.fixture
def club_with(tmp_path):
    """Start a club that has had these reports, one import for each."""

    def club_with(*reports, rules="elo", roster=None, **settings):
        club = Club(tmp_path, rules, roster, **settings)
        for each in reports:
            club.send(each)
        return club

    return club_with
