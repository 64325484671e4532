import pytest
from pytest import approx
from tiny import column, rate, refusal

ONE_GAME = "Ann,1600\nBob,1400\n2025-01-01,Club,1,Ann,Bob,1-0"


def expected(difference, scale=400):
    return 1 / (1 + 10 ** (-difference / scale))


def exact(block, **options):
    return column(rate("elo", block, **options), "exact")


def test_textbook_example():
    ratings = rate("elo", ONE_GAME)
    assert column(ratings, "exact") == approx({"Ann": 1607.688, "Bob": 1392.312}, abs=5e-4)
    assert column(ratings) == {"Ann": 1608, "Bob": 1392}
    assert "0.7597" in str(ratings.explain("Ann"))


def test_rounds_of_one_day_go_in_order():
    block = "Ann,1500,30\nBob,1700,30\nCy,1300,30\n2025-03-01,Open,2,Ann,Bob,1-0\n2025-03-01,Open,1,Cy,Ann,1-0"
    assert exact(block) == approx({"Ann": 1500.79, "Bob": 1674.90, "Cy": 1324.31}, abs=0.005)


def test_events_of_one_day_go_by_first_appearance():
    block = "Ann,1500\nBob,1700\nCy,1300\n2025-03-01,Morning,2,Ann,Bob,1-0\n2025-03-01,Evening,1,Cy,Ann,1-0"
    assert exact(block)["Ann"] == approx(1499.21, abs=0.005)


@pytest.mark.parametrize(
    ("settings", "ann", "bob"),
    [
        ({"k": 24}, 1600 + 24 * expected(-200), 1400 - 24 * expected(-200)),
        ({"scale": 480}, 1600 + 32 * expected(-200, 480), 1400 - 32 * expected(-200, 480)),
        ({"advantage": 35}, 1600 + 32 * expected(-235), 1400 - 32 * expected(-235)),
        ({"cap": 199}, 1600 + 32 * expected(-199), 1400 - 32 * expected(-199)),
        ({"cap": 201}, 1600 + 32 * expected(-200), 1400 - 32 * expected(-200)),
        ({"floor": 1395}, 1600 + 32 * expected(-200), 1395),
        ({"rounding": "change"}, 1608, 1392),
    ],
)
def test_settings(settings, ann, bob):
    assert exact(ONE_GAME, settings=settings) == approx({"Ann": ann, "Bob": bob}, abs=1e-9)


@pytest.mark.parametrize(
    ("period", "second", "together"),
    [
        ("game", "2025-03-03,Club", False), ("day", "2025-03-03,Other", True), ("day", "2025-03-04,Club", False),
        ("week", "2025-03-09,Club", True), ("week", "2025-03-10,Club", False), ("month", "2025-03-31,Club", True),
        ("month", "2025-04-01,Club", False), ("event", "2025-04-01,Club", True), ("event", "2025-03-03,Other", False),
    ],
)  # fmt: skip
def test_a_period_is_rated_from_the_ratings_before_it(period, second, together):
    found = exact(f"2025-03-03,Club,1,Ann,Bob,1-0\n{second},2,Ann,Bob,1-0", settings={"period": period})
    assert found["Ann"] == approx(1532 if together else 1516 + 32 * expected(-32))


def test_start_and_own_k():
    found = exact("Ann,1200,10\n2025-01-01,Club,1,Ann,Bob,1-0", roster="player,rating,k", start=1200)
    assert found == {"Ann": 1205, "Bob": 1184}


def test_games_up_to_the_rosters_date_do_not_move_that_player():
    block = "Ann,1500,2025-01-01\n2025-01-01,Club,1,Ann,Bob,1-0\n2025-01-02,Club,2,Ann,Cy,1-0"
    ratings = rate("elo", block, roster="player,rating,as_of")
    assert column(ratings, "exact") == {"Ann": 1516, "Bob": 1484, "Cy": 1484}
    assert "already includes" in str(ratings.explain("Ann"))


def test_adjustments_come_after_that_days_games():
    block = "2025-01-01,Club,1,Ann,Bob,1-0\n2025-01-02,Club,2,Ann,Cy,1-0"
    ratings = rate("elo", block, adjustments="2025-01-01,Ann,delta,-16,,,,Wrongly paired")
    assert ratings.history.filter(player="Ann").select("kind", "after").rows() == [
        ("games", 1516),
        ("adjustment", 1500),
        ("games", 1516),
    ]
    assert "Wrongly paired" in str(ratings.explain("Ann"))


def test_every_wrong_setting_is_named():
    message = refusal(rate, "elo", ONE_GAME, settings={"k": "nan", "speed": 1})
    assert "setting “K factor” (k) takes a number" in message
    assert "no setting 'speed'" in message


def test_an_adjustment_inside_a_period_does_not_split_it():
    block = "2025-03-03,Club,1,Ann,Bob,1-0\n2025-03-20,Club,2,Ann,Bob,1-0"
    assert exact(block, settings={"period": "month"}, adjustments="2025-03-10,Bob,title,Captain")["Ann"] == 1532
