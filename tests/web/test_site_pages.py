"""The public pages. Expected ratings are those of the rule sheets and of shared/pitfalls.md."""

import csv
import io
import re
import time
from contextlib import ExitStack
from datetime import date, timedelta

import polars as pl
import pytest
import sites
import tiny
from selectolax.lexbor import LexborHTMLParser
from sites import Visitor, make_book, rows, serving, text
from tiny import for_any_date

from ratingbook.rulebooks import RULEBOOKS
from ratingbook.views import search
from ratingbook.views.search import matching, searchable
from ratingbook.web import served
from ratingbook.web.pages import events, players
from ratingbook.web.served import PageCache

QUAD = """
    Ann,1605,80,1830,1600
    Bob,1600,40
    Cy,1600,40
    Di,1600,40
    1996-09-07,Quad,1,Ann,Bob,0-1
    1996-09-07,Quad,2,Cy,Ann,1-0
    1996-09-07,Quad,3,Ann,Di,1-0
"""


@pytest.fixture(scope="module")
def quad(tmp_path_factory):
    with serving(make_book(tmp_path_factory.mktemp("quad"), "uscf-classic", QUAD).path) as site:
        yield Visitor(site)


def page_of(visitor, name):
    return next(row["page"] for row in visitor.get("/api/ratings").json() if row["player"] == name)


def test_list_api_and_csv_agree_with_the_rules(quad):
    expected = [("Bob", 1616), ("Cy", 1616), ("Ann", 1600), ("Di", 1584)]
    assert [(row[1], int(row[2])) for row in rows(quad.get("/"))] == expected
    assert [(row["player"], row["rating"]) for row in quad.get("/api/ratings").json()] == expected
    table = csv.DictReader(io.StringIO(quad.get("/csv/lists/regular.csv").text))
    assert [(row["player"], int(row["rating"])) for row in table] == expected


def test_search_and_filters(quad):
    assert [row[1] for row in rows(quad.get("/?q=AN"))] == ["Ann"]
    assert [row[1] for row in rows(quad.get("/?class=C"))] == ["Di"]
    assert "Nobody fits" in quad.get("/?q=.*zz(").text
    assert [row["player"] for row in quad.get("/api/ratings?offset=1&limit=2").json()] == ["Cy", "Ann"]


def test_player_page_has_the_working_the_floor_and_the_opponents(quad):
    page = quad.get(f"/players/{page_of(quad, 'Ann')}")
    assert "1588 is below the floor" in text(page)
    assert "Floor 1600" in page.text and "Peak 1830" in page.text and 'class="chart-band' in page.text
    assert rows(page)[-3:] == [["Bob", "0", "0", "1"], ["Cy", "0", "0", "1"], ["Di", "1", "0", "0"]]


def test_crosstable(quad):
    assert rows(quad.get("/events/1")) == [
        ["1", "1 Ann", "1", "L2", "L3", "W4", "1467", "1605", "1600", "−5"],
        ["1", "2 Bob", "1", "W1", "", "", "2005", "1600", "1616", "+16"],
        ["1", "3 Cy", "1", "", "W1", "", "2005", "1600", "1616", "+16"],
        ["4", "4 Di", "0", "", "", "L1", "1205", "1600", "1584", "−16"],
    ]


def test_openapi_describes_every_column_of_the_list(quad):
    description = quad.get("/api/openapi.json").json()
    assert all(path.startswith("/api/") and set(item) == {"get"} for path, item in description["paths"].items())
    assert set(quad.get("/api/ratings").json()[0]) <= set(
        description["components"]["schemas"]["ApiRating"]["properties"]
    )
    assert quad.post("/api/ratings").status_code == 405


@pytest.mark.parametrize(
    "path",
    ["/players/99", "/players/x", "/events/99", "/lists/none", "/published/2001-01-01", "/csv/players/x.csv",
     "/csv/lists/regular", "/api/players/99", "/api/ratings?published=x", "/static/none.css", f"/events/{10**30}"],
)  # fmt: skip
def test_what_does_not_exist_is_not_found(quad, path):
    assert quad.get(path).status_code == 404


@pytest.mark.parametrize("path", ["/?page=x", "/api/ratings?limit=-1", "/calculator?rules=x&opponent=1&result=1-0"])
def test_bad_questions_are_refused(quad, path):
    assert quad.get(path).status_code == 400


def test_calculator_with_typed_opponents(quad):
    asked = {"rules": "uscf-classic", "rating": 1400, "games": 5, "opponent": 800, "result": "1-0"}
    assert "Your new rating 1367" in text(quad.get("/calculator", params=asked))
    asked = {"rules": "fide", "rating": 1800, "games": 50, "opponent": 1700, "result": "1-0"}
    assert "rating 1807" in text(quad.get("/calculator", params=asked))
    problems = text(quad.get("/calculator", params={"rating": "nan", "opponent": ["1500", "x"], "result": ["", "1-0"]}))
    assert "3 problems in all" in problems


@pytest.mark.parametrize("rules", RULEBOOKS)
def test_calculator_gives_a_winner_points_under_every_rulebook(quad, rules):
    page = quad.get("/calculator", params={"rules": rules, "rating": 1600, "opponent": 1600, "result": "1-0"})
    assert 'class="up"' in page.text, text(page)


@pytest.mark.parametrize(("rules", "adult", "junior"), [("dwz", 1714, 1721), ("fide", 1710, 1720)])
def test_calculator_takes_a_year_of_birth_where_k_goes_by_age(quad, rules, adult, junior):
    asked, this_year = {"rules": rules, "rating": 1700, "opponent": 1700, "result": "1-0"}, date.today().year
    for age, rating in ((40, adult), (12, junior)):
        assert f"rating {rating}" in text(quad.get("/calculator", params=asked | {"born": this_year - age}))


def test_calculator_with_a_crosstable(quad, shared):
    pasted = (shared / "samples/uscf-report/two-sections.txt").read_text()
    page = quad.post("/calculator/paste", data={"rules": "uschess", "text": pasted})
    name, _, rating, _ = next(row for row in rows(page) if "FIR" in row[0].upper())
    assert abs(int(rating) - 1943) <= 2  # as US Chess printed it
    assert (
        "Rating used" in quad.post("/calculator/paste", data={"rules": "uschess", "text": pasted, "player": name}).text
    )


def test_pasted_text_is_never_a_path(quad, tmp_path):
    (games := tmp_path / "games.csv").write_text("white,black,result\nSecret,Other,1-0\n")
    page = quad.post("/calculator/paste", data={"rules": "elo", "text": str(games)})
    assert page.status_code == 400 and "Secret" not in page.text


def test_prediction_gives_the_points_at_stake(quad):
    page = quad.get("/predict", params={"white": "bob", "black": "Cy"})
    assert rows(page) == [["Bob", "1616", "+16", "0", "−16"], ["Cy", "1616", "+16", "0", "−16"]]
    assert "did you mean Bob" in text(quad.get("/predict", params={"white": "Bobb", "black": "Cy"}))


def test_a_late_report_shows_at_once_and_leaves_the_published_list(tmp_path):
    book = make_book(tmp_path, "uscf-classic", "Ann,1500,40\nBob,1700,40\nCy,1400,40\n1996-06-08,June,1,Ann,Bob,1-0")
    book.publish("1996-06-30")
    with serving(book.path) as site:
        visitor = Visitor(site)
        assert rows(visitor.get("/"))[1][1:3] == ["Ann", "1524"]
        book.add("Cy", "Ann", "1-0", date="1996-05-25", event="May")
        assert rows(visitor.get("/"))[1][1:4] == ["Ann", "1505", "−19"]
        assert rows(visitor.get("/published/1996-06-30"))[1][1:3] == ["Ann", "1524"]
        why = rows(visitor.get(f"/players/{page_of(visitor, 'Ann')}"), ".why")[:3]
        assert [row[1] for row in why] == ["1524", "−19", "1505"] and "not on that list" in why[1][0]


def why(visitor, name):
    return rows(visitor.get(f"/players/{page_of(visitor, name)}"), ".why:has(td.strong)")[1:-1]


def test_the_page_gives_the_parts_of_explain_since_without_a_replay(tmp_path, monkeypatch):
    roster = "".join(f"{name},1500,40\n" for name in ("Ann", "Bob", "Cy", "Di"))
    block = f"{roster}2025-09-08,League,1,Ann,Bob,1-0\n2025-09-22,League,2,Ann,Cy,1-0"
    book = make_book(tmp_path, "uschess", block)
    book.publish("2025-09-30")
    (lost,) = book.add("Ann", "Di", "0-1", date="2025-10-06", event="League", round=3).moves.filter(player="Ann")[
        "change"
    ]
    with serving(book.path) as site:
        visitor = Visitor(site)
        visitor.get("/")
        monkeypatch.setattr("ratingbook.engine.replay.Replay.__init__", None)
        assert why(visitor, "Ann") == [["Games that were not on that list", f"−{-lost}"]]


def test_the_page_calls_only_a_correction_a_correction(tmp_path):
    book = make_book(tmp_path, "elo", "2025-01-10,Cup,1,Ann,Bob,1-0\n2025-01-11,Cup,2,Bob,Cy,1-0")
    book.publish("2025-01-31")
    book.configure(settings={"k": 100})
    book.correct(1, result="0-1")
    with serving(book.path) as site:
        visitor, settings = Visitor(site), "A change to the rules or their settings"
        assert why(visitor, "Ann") == [[settings, "+34"], ["Corrections to your own results", "−100"]]
        # Cy's loss cost 32 x 0.523, and costs 100 x 0.571 to Bob at 1450, or 100 x 0.429 to Bob at 1550.
        assert [points for _, points in why(visitor, "Cy")] == ["−40", "+14"]
        assert why(visitor, "Cy")[1][0].startswith("Other people's")


def test_a_published_list_keeps_its_name_and_rules_when_the_rulebook_changes(tmp_path):
    book = make_book(tmp_path, "elo", "2025-01-10,Cup,1,Ann,Bob,1-0", start=1500)
    book.publish("2025-01-31")
    book.configure(rules="uscf-classic")
    with serving(book.path) as site:
        visitor = Visitor(site)
        page = visitor.get("/published/2025-01-31/main")
        assert rows(page)[0][1:3] == ["Ann", "1516"] and "Elo" in page.text
        assert [words for words, _ in why(visitor, "Ann")] == ["A change to the rules or their settings"]


def test_the_old_view_is_served_while_a_large_one_is_built(tmp_path, monkeypatch):
    book = make_book(tmp_path, "uscf-classic", QUAD)
    monkeypatch.setattr(served, "QUICK_GAMES", 1)
    with serving(book.path) as site:
        visitor = Visitor(site)
        with site.versions._lock:
            book.enrol("Newt", rating=2000)
            assert rows(visitor.get("/"))[0][1] == "Bob"
        for _ in range(500):
            if "Newt" in visitor.get("/").text:
                break
            time.sleep(0.02)
        assert rows(visitor.get("/"))[0][1] == "Newt"


def test_old_addresses_survive_a_merge_and_a_voided_game(tmp_path):
    book = make_book(tmp_path, "uscf-classic", QUAD)
    di = book.player("Di").id
    book.void(1)
    book.merge("Di", "Cy")
    with serving(book.path) as site:
        assert "<h1>Cy" in Visitor(site).get(f"/players/{di}").text
        assert "<h1>Quad" in Visitor(site).get("/events/1").text


@pytest.mark.parametrize("rules", RULEBOOKS)
@pytest.mark.parametrize("filled", [False, True])
def test_every_page_opens_under_every_rulebook(tmp_path, rules, filled):
    block = """
        Ann,1800,50
        Bob,1700,50
        Idle
        2025-03-01,Spring,1,Ann,Bob,1-0
        2025-03-01,Spring,1,Newt,BYE,+/-
        2025-03-01,Spring,2,Newt,Ann,1/2-1/2
        2025-03-20,,,Bob,Ann,1-0
        2025-03-21,Later,1,Bob,Newt,*
    """
    if not filled:
        book = sites.Book.create(tmp_path / "a.ratingbook", rules)
    else:
        book = make_book(tmp_path, rules, block, start=1500, settings=for_any_date(rules))
        book.publish("2025-04-30")
    with serving(book.path) as site:
        visitor = Visitor(site)
        paths = ["/", "/events", "/rules", "/published", "/data", "/calculator", "/predict", "/names?q=a"]
        paths += [f"/published/{day}" for day in visitor.get("/api/published").json()]
        for kind, keys in (
            ("players", {row["page"] for row in visitor.get("/api/ratings").json()}),
            ("events", [row["event"] for row in visitor.get("/api/events").json()]),
        ):
            assert len(keys) >= 3 * filled
            paths += [
                path for key in keys for path in (f"/{kind}/{key}", f"/api/{kind}/{key}", f"/csv/{kind}/{key}.csv")
            ]
        assert [path for path in paths if visitor.get(path).status_code != 200] == []
        if filled:
            assert next(row for row in rows(visitor.get("/events/1")) if row[1].endswith("Ann"))[-3] == "1800"


def test_the_rules_page_has_the_ccla_chart(tmp_path):
    with serving(make_book(tmp_path, "ccla", "Ann,1500,30").path) as site:
        assert ["100–119", "11", "21", "5"] in rows(Visitor(site).get("/rules"))


def test_the_page_cache_drops_the_least_recently_used():
    cache = PageCache(room=25)
    for key in (b"a", b"b"):
        cache.put(key, b"x" * 10)
    cache.get(b"a")
    cache.put(b"c", b"x" * 10)
    assert [bool(cache.get(key)) for key in (b"a", b"b", b"c")] == [True, False, True]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("muller", [0]),
        ("ZOË M", [0]),
        ("o'ha", [1]),
        ("hara, se", [1]),
        ("ивано", [2]),
        ("王", [4]),
        ("soren", [5]),
        ("søren LUKASZ", [5]),
        ("e", [0, 1, 5]),
        ("xx", []),
    ],
)
@pytest.mark.parametrize("few", [0, 10])
def test_search_ignores_case_accents_and_word_order(typed, found, few, monkeypatch):
    monkeypatch.setattr(search, "_FEW", few)
    names = pl.Series(["Zoë Müller", "O'Hara, Seán", "Иван Иванов", "?", "王小明", "Søren Łukasz"])
    assert matching(searchable(names.to_frame().with_row_index(), names), typed)["index"].to_list() == found


def test_a_long_crosstable_comes_in_pages_that_link_to_each_other(tmp_path, run, monkeypatch):
    monkeypatch.setattr(events, "MOST_LINES", 3)
    book = make_book(tmp_path, "uscf-classic", QUAD)
    with serving(book.path) as site:
        first, second = (Visitor(site).get(f"/events/1?page={number}") for number in (1, 2))
    assert [row[1] for row in rows(first)] == ["1 Ann", "2 Bob", "3 Cy"] and "4 players" in first.text
    assert rows(second) == [["4", "4 Di", "0", "L1", "1205", "1600", "1584", "−16"]]
    assert 'href="?page=2#no-4"' in first.text and 'href="#no-2"' in first.text and 'id="no-4"' in second.text
    run("site", tmp_path / "out", "--book", book.path)
    assert 'href="1.html#no-1"' in (tmp_path / "out/events/1-2.html").read_text(encoding="utf-8")


def test_a_long_career_comes_in_pages_from_the_latest(tmp_path, run, monkeypatch):
    monkeypatch.setattr(players, "MOST_STEPS", 2)
    monkeypatch.setattr(players, "MOST_OPPONENTS", 1)
    games = "".join(f"\n2025-0{n}-01,Cup {n},1,Ann,{name},1-0" for n, name in enumerate(["Bob", "Bob", "Cy"], 1))
    book = make_book(tmp_path, "elo", "Ann,1500,40\nBob,1500,40\nCy,1500,40" + games)

    def cups(html):
        return re.findall(r"<span>Cup (\d)", html)

    with serving(book.path) as site:
        olive = sites.officer(site)
        assert [cups(olive.get(f"/players/1?page={n}").text) for n in (1, 2)] == [["3", "2"], ["1"]]
        assert [cups(olive.get(f"/desk/players/1/working?page={n}").text) for n in (1, 2)] == [["2", "3"], ["1"]]
        assert "All 2 opponents" in olive.get("/players/1").text
        assert [row[0] for row in rows(olive.get("/players/1?opponents=all"), ".why")] == ["Bob", "Cy"]
    run("site", tmp_path / "out", "--book", book.path)
    assert cups((tmp_path / "out/players/1.html").read_text(encoding="utf-8")) == ["3", "2", "1"]


@pytest.mark.parametrize(
    ("old", "new"), list(zip(RULEBOOKS, [*list(RULEBOOKS)[1:], next(iter(RULEBOOKS))], strict=True))
)
def test_a_published_list_keeps_its_rules_when_the_book_takes_others(tmp_path, run, old, new):
    games = "".join(f"\n2025-0{n}-01,Cup {n},1,Ann,{name},1-0" for n, name in enumerate(["Bob", "Cy", "Bob"], 1))
    book = make_book(tmp_path, old, "Ann,1800,40\nBob,1700,40\nCy,2100,40" + games, settings=for_any_date(old))
    book.publish("2025-04-30")
    title, first = book.rulebook.title, book.rulebook.lists[0]
    paths = ["/published/2025-04-30", "/api/ratings?published=2025-04-30", f"/csv/published/2025-04-30/{first}.csv"]
    with serving(book.path) as site:
        visitor = Visitor(site)
        issued = [visitor.get(path).text for path in paths]
        book.configure(rules=new, settings=for_any_date(new))
        book.publish("2025-05-31")
        book.add("Ann", "Cy", "0-1", date="2025-06-01")
        assert book.rulebook.title in text(visitor.get("/"))
        assert [visitor.get(path).text for path in paths] == issued and title in text(visitor.get(paths[0]))
        assert book.rulebook.title in text(visitor.get("/published/2025-05-31"))
        book.undo(5)
        for path in ("/", "/players/1", "/api/players/1", "/events/1", "/rules", "/api/ratings"):
            assert visitor.get(path).status_code == 200
        listed, *parts, now = (row[1] for row in rows(visitor.get("/players/1"), ".why:has(td.strong)"))
        assert int(listed) + sum(int(part.replace("−", "-")) for part in parts) == int(now)
    assert run("site", tmp_path / "out", "--book", book.path).code == 0
    assert (tmp_path / f"out/published/2025-04-30/{first}.csv").read_bytes().decode() == issued[2]


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the day is moved on by changing the time zone")
def test_a_running_site_takes_up_an_adjustment_on_its_day(tmp_path):
    with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        stack.callback(time.tzset)
        stack.callback(patch.undo)
        patch.setenv("TZ", "WEST+12")
        time.tzset()
        book = make_book(tmp_path, "elo", "Ann,1500,40")
        book.adjust("Ann", "delta", 100, date=date.today() + timedelta(1), reason="Appeal")
        visitor = Visitor(stack.enter_context(serving(book.path)))
        assert rows(visitor.get("/"))[0][2] == "1500"
        patch.setenv("TZ", "EAST-12")
        time.tzset()
        time.sleep(1.1)  # the site looks at the book once a second
        assert rows(visitor.get("/"))[0][2] == "1600" and visitor.get("/api/ratings").json()[0]["rating"] == 1600


def test_a_half_point_bye_scores_in_the_crosstable(tmp_path):
    book = make_book(tmp_path, "elo", "2025-03-01,Spring,1,Ann,Bob,1-0\n2025-03-01,Spring,1,BYE,Cy,1/2-1/2")
    with serving(book.path) as site:
        lines = rows(Visitor(site).get("/events/1"))
    assert [line[1] for line in lines] == ["1 Ann", "2 Cy", "3 Bob"]
    assert (lines[1][2], lines[1][3]) == ("½", "H")


def test_a_crosstable_shows_only_the_colours_that_were_reported(tmp_path):
    book = make_book(tmp_path, "elo", "2025-01-10,Cup,1,Ann,Bob,1-0")
    book.import_results(tiny.file("No,Name,R1,Total\n1,Ann,W2,1\n2,Cy,L1,0", "open.csv"), date="2025-02-01")
    with serving(book.path) as site:
        cells = LexborHTMLParser("".join(Visitor(site).get(f"/events/{key}").text for key in (1, 2))).css("td a")
    assert {each.attributes["title"]: each.attributes["class"].split()[1:] for each in cells} == {
        "beat Bob, as White": ["white"],
        "lost to Ann, as Black": ["black"],
        "beat Cy": [],
        "lost to Ann": [],
    }


def test_the_calculator_takes_opponents_as_established_at_the_typed_ratings(quad):
    games = {"opponent": [1250, 1400, 1500, 1550], "result": ["1-0", "1-0", "1-0", "1/2-1/2"]}
    page = quad.get("/calculator", params={"rules": "uschess", "rating": 1300, "games": 45, **games})
    assert "rating 1469 " in text(page)  # the rule sheet's example
    # By Glickman's formulas with both deviations at 50: g = 0.988, E = 0.362, and a gain of 9.
    page = quad.get("/calculator", params={"rules": "glicko2", "rating": 1500, "opponent": 1600, "result": "1-0"})
    assert "rating 1509 " in text(page)


def test_a_prediction_takes_part_of_a_name_that_fits_one_player(tmp_path):
    block = "2025-01-10,Cup,1,Edith Marrowfat,Ed Catkin,1-0\n2025-01-10,Cup,1,Gus Catkin,Gus,1-0"
    with serving(make_book(tmp_path, "elo", "Gus,1500\nGus Catkin,1500\n" + block).path) as site:
        visitor = Visitor(site)
        assert [row[0] for row in rows(visitor.get("/predict?white=edith&black=gus"))] == ["Edith Marrowfat", "Gus"]
        assert "could be Gus Catkin or Ed Catkin" in text(visitor.get("/predict?white=edith&black=catkin"))


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ({"rules": "ccla"}, "These rules need a rating to start from"),
        ({"rules": "elo", "k": "x"}, "“K factor” must be a number from 0 to 1000, not 'x'"),
        ({"rules": "uschess", "rated_wins": "-1"}, "“Rated wins so far” must be a number from 0 to"),
        ({"rules": "fide", "peak": "4001"}, "“Peak rating” must be a number from 0 to 4000"),
    ],
)
def test_the_calculator_names_its_own_boxes_in_a_refusal(quad, typed, words):
    page = text(quad.get("/calculator", params={"opponent": 1600, "result": "1-0", **typed}))
    assert words in page and "row 1" not in page
