"""Nothing private reaches a public page, the API, a download or the static site."""

import re
from datetime import date

import polars as pl
import pytest
from sites import Visitor, make_book, officer, readable, rows, serving, text

from ratingbook.model.name_order import initials
from ratingbook.views.public.public_book import PublicBook

ROSTER = "player,rating,games,born,id,club,grade"
SCHOOL = """
    Ann Ash,1200,40,1980-05-17,,Town,
    Bob Birch,1100,40,,,Town,
    Zephyr Quill,900,30,2015-02-11,77123,Hidden Hill School,Year 5
    Newt Nye,,,2017-09-23,,Town,Year 3
    2026-03-07,Spring,1,Zephyr Quill,Ann Ash,1-0
    2026-03-07,Spring,1,Newt Nye,Bob Birch,0-1
    2026-03-07,Spring,2,Bob Birch,Zephyr Quill,+/-
    2026-04-04,Quill v Ash,1,Ann Ash,Zephyr Quill,1/2-1/2
    2026-05-02,Zephyr Quill's Birthday Cup,1,Ann Ash,Bob Birch,1-0
"""
SECRETS = r"(?i)zephyr|quill|77123|hidden hill|year [35]|2015-02|2017-09|1980|Feb 2015|Sep 2017|"
SECRETS += r"555-0100|age is used|first estimate"


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    book = make_book(tmp_path_factory.mktemp("school"), "uschess", SCHOOL, ROSTER)
    book.publish("2026-03-31")
    book.adjust("Ann Ash", "delta", 5, date="2026-06-01", reason="Zephyr Quill's father rang from 555-0100")
    book.correct(1, termination="Zephyr Quill won on time")
    book.edit("Zephyr Quill", initials_only=True)
    return book


def crawl(visitor):
    waiting = {"/", "/api/ratings?published=2026-03-31", "/names?q=z", "/predict?white=Z. Q.&black=Ann Ash"}
    waiting |= {f"/api/{kind}/{key}" for kind in ("players", "events") for key in range(1, 5)}
    seen = {}
    while waiting:
        seen[path] = page = visitor.get(path := waiting.pop())
        waiting |= set(re.findall(r'href="(/(?!desk|static)[^"]*)"', page.text)) - set(seen)
    return {path: f"{path} {page.headers.get('content-disposition')} {page.text}" for path, page in seen.items()}


def leaks(pages):
    without_drawings = {path: re.sub(r' d="[^"]*"', "", page) for path, page in pages.items()}
    return {path: found for path, page in without_drawings.items() if (found := re.findall(SECRETS, page))}


def test_the_served_site_keeps_every_secret_and_the_desk_has_them(school):
    with serving(school.path) as site:
        visitor = Visitor(site)
        pages = crawl(visitor)
        assert len(pages) > 30 and leaks(pages) == {}
        assert "Z. Q." in pages["/"] and "Z. Q." in pages["/published/2026-03-31"] and "Q. v Ash" in pages["/events"]
        for asked in ("q=zephyr", "q=quill", "club=Hidden Hill School", "grade=Year 3", "age=Under 12"):
            assert "Nobody fits" in visitor.get(f"/?{asked}").text
        assert visitor.get("/api/ratings?q=quill").json() == visitor.get("/names?q=quill").json() == []
        for name in ("Zephyr Quill", "77123"):
            assert "No player is called" in text(visitor.get("/predict", params={"white": name, "black": "Ann Ash"}))
        for name in ("Newt Nye", "Bob Birch"):
            assert "private details" in text(visitor.get(f"/players/{school.player(name).id}"))
        full = officer(site).get(f"/desk/players/{school.player('Newt Nye').id}/working")
        assert "age is used" in leaks({"desk": full.text})["desk"][0]


def test_the_static_site_keeps_them_too(school, tmp_path, run):
    assert run("site", tmp_path, "--book", school.path).code == 0
    files = [path for path in tmp_path.rglob("*.*") if "static" not in path.parts and path.name[0] != "."]
    assert len(files) > 15 and leaks({path: path.name + readable(path.read_bytes()) for path in files}) == {}


def test_age_lists_are_by_the_first_of_january_once_turned_on(tmp_path):
    year = date.today().year
    block = f"Young,1000,30,,,{year - 10}-01-01\nAlso,990,30,,,{year - 10}-12-31\nOld,900,30,,,{year - 11}-12-31"
    book = make_book(tmp_path, "elo", block)
    book.configure(public_ages=True)
    book.publish(f"{year - 1}-06-30")
    with serving(book.path) as site:
        assert [row[1] for row in rows(Visitor(site).get("/?age=Under 10"))] == ["Young", "Also"]
        last_year = Visitor(site).get(f"/published/{year - 1}-06-30?age=Under 10")
        assert [row[1] for row in rows(last_year)] == ["Young", "Also", "Old"]
        assert "Nobody fits" in Visitor(site).get("/?age=Under 11").text


def test_no_prediction_for_a_newcomer_whose_start_is_their_age(tmp_path):
    with serving(make_book(tmp_path, "uschess", "Ann,1200,40\nNewt Small,,,,,2017-09-23").path) as site:
        for typed in ("Newt Small", "newt"):
            assert "Newt Small has no rating yet" in Visitor(site).get(f"/predict?white={typed}&black=Ann").text


@pytest.mark.parametrize(
    ("name", "shown"), [("élodie o'hara", "É. O."), ("Jean-Luc Roy 2", "J. L. R."), ("42", "?"), ("राहुल शर्मा", "र. श.")]
)
def test_initials(name, shown):
    assert pl.select(initials(pl.lit(name))).item() == shown


def test_a_rating_that_is_still_the_start_by_age_is_withheld(tmp_path):
    # 3,000 days old at the first event: 50 × 3000 / 365.25 rounds to 411.
    block = """Kid Losing,,,,,2017-01-01\nAnn,1500,40\nBob,1600,40
        2025-03-20,Quad,1,Kid Losing,Ann,0-1\n2025-03-20,Quad,2,Bob,Ann,0-1\n2025-04-20,April,1,Kid Losing,Bob,0-1
        2025-04-20,April,2,Kid Losing,Ann,0-1\n2025-04-20,April,3,Bob,Kid Losing,1-0\n2025-05-20,May,1,Bob,Ann,1-0"""
    book = make_book(tmp_path, "uschess", block)
    book.publish("2026-03-31")
    assert book.ratings().table.filter(player="Kid Losing")["exact"].to_list() == [411]
    with serving(book.path) as site:
        pages = {path: re.sub(r"<svg.*?</svg>", "", page, flags=re.S) for path, page in crawl(Visitor(site)).items()}
    assert len(pages) > 10
    assert [
        found for body in pages.values() for found in re.findall(r".{0,40}(?:\b411\b|\b1[56]\d\d\.\d*[1-9])", body)
    ] == []


def misspelt_on_a_list(tmp_path):
    block = "Ann Ash,1200,40\nZephyr Quill,900,30\n2026-02-07,Winter,1,Zephyr Quill,Ann Ash,0-1"
    book = make_book(tmp_path, "elo", block, start=1000)
    book.add("Sephir Kwil", "Ann Ash", "1-0", date="2026-03-07", accept_new=True)
    book.publish("2026-03-31")
    book.edit("Zephyr Quill", initials_only=True)
    return book


@pytest.mark.parametrize(
    ("mend", "shown"),
    [
        (lambda book: book.merge("Sephir Kwil", "Zephyr Quill"), "Z. Q."),
        (lambda book: book.edit("Sephir Kwil", name="Zoe Quill", initials_only=True), "Z. Q."),
        (lambda book: book.correct(2, white="Zephyr Quill"), "S. K."),
        (lambda book: (book.void(2), book.add("Zephyr Quill", "Ann Ash", "1-0", date="2026-03-07")), "S. K."),
    ],
    ids=["merged", "renamed", "game moved", "game entered again"],
)
def test_a_misspelling_on_an_old_list_is_hidden_however_it_was_mended(tmp_path, mend, shown):
    mend(book := misspelt_on_a_list(tmp_path))
    with serving(book.path) as site:
        pages = crawl(Visitor(site))
        assert [row[1] for row in rows(Visitor(site).get("/published/2026-03-31"))] == ["Ann Ash", shown, "Z. Q."]
    assert [path for path, page in pages.items() if re.search("(?i)sephir|kwil", page)] == []


def test_an_old_list_names_one_who_has_left_if_nobody_is_protected(tmp_path):
    book = misspelt_on_a_list(tmp_path)
    book.void(2)
    book.edit("Zephyr Quill", initials_only=False)
    with serving(book.path) as site:
        assert "Sephir Kwil" in Visitor(site).get("/published/2026-03-31").text


@pytest.mark.parametrize(
    ("name", "event", "shown"),
    [
        ("Zephyr Alder Quill", "Zephyr Quill Cup", "Z. Q. Cup"),
        ("Zephyr Quill", "ZephyrQuill2026", "Z.2026"),
        ("Zoë O'Hara", "Zoe OHara's Cup", "Z. O. Cup"),
        ("Jo Strauß", "JO STRAUSS CUP", "J. S. CUP"),
        ("王小明", "王小明杯 2026", "王. 2026"),
        ("राहुल शर्मा", "राहुल शर्मा Cup", "र. श. Cup"),
        ("Maria de la Cruz", "Copa de la Ciudad", "Copa de la Ciudad"),
        ("Zephyr Quill", "Quill Street Open", "Quill Street Open"),
        ("X", "Spring Open", "Spring Open"),
        ("Ed Bo", "", "Games"),
    ],
)
def test_an_event_named_after_a_protected_player_who_has_no_game_left(tmp_path, name, event, shown):
    book = make_book(tmp_path, "elo", f"2026-03-07,{event},1,Ann,Bob,1-0\n2026-01-07,Winter,1,Ann,{name},1-0")
    book.edit(name, initials_only=True)
    book.void(2)
    assert PublicBook(book.snapshot()).events["name"].to_list() == [shown]


@pytest.mark.parametrize("late_result", [False, True])
def test_a_start_by_age_on_an_old_list_stays_withheld_once_the_rating_has_moved(tmp_path, late_result):
    block = "Kid Losing,,,,,2017-01-01\nAnn,1500,40\nBob,1600,40\n"
    block += "".join(f"2025-03-20,Quad,{n},Kid Losing,{name},0-1\n" for n, name in enumerate(["Ann", "Bob"] * 2, 1))
    book = make_book(tmp_path, "uschess", block)
    book.publish("2026-03-31")
    assert book.ratings(published="last").table.filter(player="Kid Losing")["rating"].to_list() == [411]
    book.add("Kid Losing", "Ann", "1-0", date="2024-11-02" if late_result else "2026-04-04", event="Another")
    for published in (False, True):
        if published:
            book.publish("2026-04-30")
        with serving(book.path) as site:
            visitor = Visitor(site)
            pages = {path: re.sub(r"<svg.*?</svg>", "", page, flags=re.S) for path, page in crawl(visitor).items()}
            kid = visitor.get("/api/ratings", params={"q": "kid", "published": "2026-04-30" * published}).json()[0]
        assert [path for path, page in pages.items() if re.search(r"\b411\b", page)] == []
        assert kid["rating"] > 411 and kid["change"] is None


@pytest.mark.parametrize("rules", ["elo", "uscf-classic"])
def test_a_start_by_age_on_an_old_list_stays_withheld_under_another_rulebook(tmp_path, rules):
    block = "Kid Losing,,,,,2017-01-01\nAnn,1500,40\nBob,1600,40\n"
    block += "".join(f"2025-03-20,Quad,{n},Kid Losing,{name},0-1\n" for n, name in enumerate(["Ann", "Bob"] * 2, 1))
    book = make_book(tmp_path, "uschess", block)
    book.publish("2026-03-31")
    book.configure(rules=rules)
    for published in ("", "2026-04-30"):
        if published:
            book.publish(published)
        with serving(book.path) as site:
            visitor = Visitor(site)
            pages = {path: re.sub(r"<svg.*?</svg>", "", page, flags=re.S) for path, page in crawl(visitor).items()}
            kid = visitor.get("/api/ratings", params={"q": "kid", "published": published}).json()[0]
        assert [path for path, page in pages.items() if re.search(r"\b411\b", page)] == []
        assert kid["rating"] and kid["change"] is None


def test_the_parts_of_a_change_do_not_stop_at_a_start_by_age(tmp_path):
    block = "Kid Losing,,,,,2017-01-01\nAnn,1500,40\nBob,1600,40\n2025-03-20,Quad,1,Kid Losing,Ann,1-0\n"
    block += "".join(f"2025-03-20,Quad,{n},Kid Losing,{name},0-1\n" for n, name in enumerate(["Bob", "Ann", "Bob"], 2))
    book = make_book(tmp_path, "uschess", block)
    book.publish("2025-03-31")
    book.correct(1, result="0-1")
    book.add("Kid Losing", "Ann", "1-0", date="2025-04-04", event="Another")
    assert book.explain("Kid Losing", since="last").table["after"][0] == 411
    with serving(book.path) as site:
        _, (words, _), _ = rows(Visitor(site).get("/players/1"), ".why:has(td.strong)")
    assert words == "Corrections to your own results; games that were not on that list"
