import pytest
from tiny import column, rate, refusal

# Lowest difference of the row, higher-rated wins, lower-rated wins, draw: the chart as CCLA prints it.
CHART = [
    (0, 16, 16, 0), (20, 15, 17, 1), (40, 14, 18, 2), (60, 13, 19, 3), (80, 12, 20, 4), (100, 11, 21, 5),
    (120, 10, 22, 6), (140, 9, 23, 7), (160, 8, 24, 8), (180, 7, 25, 9), (200, 6, 26, 10), (220, 5, 27, 11),
    (240, 4, 28, 12), (260, 3, 29, 13), (280, 2, 30, 14),
]  # fmt: skip


def after(a, b):
    """Both ratings after A wins, draws and loses, with A as White and as Black."""
    games = ["{A},{B},1-0", "{A},{B},1/2-1/2", "{A},{B},0-1", "{B},{A},0-1", "{B},{A},1/2-1/2", "{B},{A},1-0"]
    lines = [
        f"A{n},{a}\nB{n},{b}\n2025-01-01,Post,1,{game.format(A=f'A{n}', B=f'B{n}')}" for n, game in enumerate(games)
    ]
    rating = column(rate("ccla", "\n".join(lines)))
    found = [(rating[f"A{n}"], rating[f"B{n}"]) for n in range(6)]
    assert found[:3] == found[3:]
    return found[:3]


@pytest.mark.parametrize(("low", "higher", "lower", "draw"), CHART)
def test_both_ends_of_each_row(low, higher, lower, draw):
    for a in (1500 + low, 1500 + (low + 19 if low < 280 else 1500)):
        assert after(a, 1500) == [(a + higher, 1500 - higher), (a - draw, 1500 + draw), (a - lower, 1500 + lower)]


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (1500, 1500, [(1516, 1484), (1500, 1500), (1484, 1516)]),
        (1519, 1500, [(1535, 1484), (1519, 1500), (1503, 1516)]),
        (1520, 1500, [(1535, 1485), (1519, 1501), (1503, 1517)]),
        (1779, 1500, [(1782, 1497), (1766, 1513), (1750, 1529)]),
        (1780, 1500, [(1782, 1498), (1766, 1514), (1750, 1530)]),
        (2300, 1200, [(2302, 1198), (2286, 1214), (2270, 1230)]),
    ],
)
def test_worked_cases(a, b, expected):
    assert after(a, b) == expected


def test_the_printed_chart(run):
    rows = [line.split() for line in run("rules", "ccla").out.splitlines()]
    for low, *cells in CHART:
        assert [*([f"{low}–{low + 19}"] if low < 280 else ["280", "and", "up"]), *map(str, cells)] in rows


def test_one_day_goes_by_order_of_entry_and_not_by_round():
    win, loss = "2025-01-01,Post,2,A,B,1-0", "2025-01-01,Post,1,A,B,0-1"
    assert column(rate("ccla", f"{win}\n{loss}", start=1500)) == {"A": 1499, "B": 1501}
    assert column(rate("ccla", f"{loss}\n{win}", start=1500)) == {"A": 1501, "B": 1499}


def test_a_late_report_is_rated_at_its_end_date():
    assert column(rate("ccla", "2025-02-01,Post,1,A,B,0-1\n2025-01-01,Post,1,A,B,1-0", start=1500))["A"] == 1499


def test_classes():
    classes = {
        2200: "Master",
        2199: "Expert",
        2000: "Expert",
        1999: "A",
        1800: "A",
        1799: "B",
        1600: "B",
        1599: "C",
        1400: "C",
        1399: "D",
        1200: "D",
        1199: "E",
        5: "E",
    }
    found = column(rate("ccla", "\n".join(f"P{rating},{rating}" for rating in classes)), "class")
    assert found == {f"P{rating}": name for rating, name in classes.items()}


def members(block, what, as_of="2025-06-01", **options):
    return column(rate("ccla", block, roster="player,rating,joined,title", as_of=as_of, **options), what)


def test_titles_by_rating():
    titles = {2350: "S", 2349: "M", 2275: "M", 2274: "E", 2210: "E", 2100: "E", 2099: None}
    found = members("\n".join(f"P{rating},{rating},2000-01-01" for rating in titles), "title")
    assert found == {f"P{rating}": title for rating, title in titles.items()}


def test_titles_need_five_full_years():
    assert members("Five,2400,2020-06-01\nShort,2400,2020-06-02\nUnknown,2400", "title") == {
        "Five": "S",
        "Short": None,
        "Unknown": None,
    }


def test_a_title_is_kept_but_not_given_for_a_rating_lost_too_early():
    block = """Ann,2105,2020-03-01\nBob,2105,2020-03-03\nCy,2105\nDi,2105
        2025-03-02,P,1,Ann,Cy,0-1\n2025-03-02,P,1,Bob,Di,0-1"""
    assert members(block, "rating")["Ann"] == members(block, "rating")["Bob"] == 2089
    assert [members(block, "title")[name] for name in ("Ann", "Bob")] == ["E", None]


def test_iccf_titles_are_entered_and_come_first():
    found = members(
        "Ann,2400,2000-01-01,I\nBob,2400,2000-01-01\nCy,2400,2000-01-01,E",
        "title",
        adjustments="2025-01-01,Bob,title,G",
    )
    assert found == {"Ann": "I", "Bob": "G", "Cy": "S"}


def test_honours():
    marks = {
        "2015-06-02": None,
        "2015-06-01": "#",
        "2000-06-02": "#",
        "2000-06-01": "*",
        "1975-06-02": "*",
        "1975-06-01": "**",
    }
    found = members("\n".join(f"P{day},1500,{day}" for day in marks), "honours")
    assert found == {f"P{day}": mark for day, mark in marks.items()}


def test_each_player_without_a_first_rating_is_named_once():
    message = refusal(rate, "ccla", "Ann,1500\n2025-01-01,P,1,Ann,Bob,1-0\n2025-01-02,P,2,Cy,Bob,1-0")
    assert [line.split(" has ")[0] for line in message.splitlines()] == [
        "games.csv, line 2: 'Bob'",
        "games.csv, line 3: 'Cy'",
        "    Take ratings from a roster: --roster FILE",
        "    Set the starting rating: --start RATING",
    ]


def test_a_rating_may_fall_below_zero_with_a_warning():
    ratings = rate("ccla", "Ann,5\nBob,5\n2025-01-01,P,1,Ann,Bob,0-1")
    assert column(ratings) == {"Bob": 21, "Ann": -11}
    assert any("below zero" in note and "Ann" in note for note in ratings.notes)


def test_there_are_no_floors():
    assert "not one that ccla has" in refusal(rate, "ccla", "Ann,1500", adjustments="2025-01-01,Ann,floor,1400")


def test_a_fractional_roster_rating_rounds_halves_up():
    assert column(rate("ccla", "Ann,1500.5\nBob,1502.49"), "exact") == {"Bob": 1502, "Ann": 1501}


def test_explanation_names_the_chart_row():
    text = str(rate("ccla", "Ann,1500\nBob,1560\n2025-02-01,Post,1,Ann,Bob,1-0").explain("ann"))
    assert "1500 → 1519 (+19)" in text
    assert "Beat Bob (1560), a difference of 60" in text
    assert "Chart row 60–79: the lower-rated player won, and takes 19" in text
