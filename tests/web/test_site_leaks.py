"""Random school books, and a search of all that the public can fetch from them.

Addresses come from links and from the API's own description, so a new page is searched without being named here.
"""

import random
import re
from datetime import date, timedelta
from html import unescape
from urllib.parse import urlencode, urljoin, urlsplit

import pytest
from sites import Visitor, make_book, readable, serving

from ratingbook.ledger import published
from ratingbook.views.public.privacy import public_form
from ratingbook.views.public.public_book import PublicBook
from ratingbook.web.static_site import write_site

ADULTS = ("Ann Ash", "Bob Birch", "Cy Cedar")
CHILDREN = ("Dot Dunlin", "Eli Egret", "Zephyr Quill")
PROTECTED = r"(?i)zephyr|quill|sephir|kwil"
CONTROLS = ("G/5", "G/25", "G/45", "G/90")  # Blitz, Quick, both Quick and Regular, and Regular
# Where a chart puts things, and the fractions on its scale. The test that swaps birthdays covers those.
DRAWING = r'\s(?:d|c?[xy][12]?|points|width|height|viewBox|transform|style)="[^"]*"'
DRAWING += r'|"(?:left|top)": \[.*?\]|\d+\.\d+</text>'
FRACTION = r"\b\d{3,4}\.\d*[1-9]"


def school(folder, seed, year, edited=1, birthdays=lambda days: days):
    """Return a book whose children lose every game, and so keep their starts by age; and the secret figures."""
    chance, first = random.Random(seed), date(year, 3, 7)
    # No start is a round number, which a page may hold for other reasons.
    starts = birthdays(chance.sample([start for start in range(360, 490) if start % 5], len(CHILDREN)))
    born = [first - timedelta(round(start / 50 * 365.25)) for start in starts]
    lines = [f"{name},{chance.randrange(1500, 1900)},60,,,1980-05-17" for name in ADULTS]
    lines += [f"{name},,,,,{day}" for name, day in zip(CHILDREN, born, strict=True)]
    controls = ["G/25", *chance.sample(CONTROLS, 2), "G/90"]
    for week, control in enumerate(controls):
        day = first + timedelta(7 * week)
        for number in range(1, 5):
            for child, adult in zip(CHILDREN, chance.sample(ADULTS, 3), strict=True):
                lines.append(f"{day},Week {week},{number},{child},{adult},0-1,{control}")
    lines.append(f"{first + timedelta(22)},Zephyr Quill Cup,1,Ann Ash,Bob Birch,1-0,G/90")
    folder.mkdir(exist_ok=True)
    book = make_book(folder, "uschess", "\n".join(lines))
    book.add("Sephir Kwil", "Cy Cedar", "0-1", date=first + timedelta(23), accept_new=True)
    book.publish(date(year, 3, 31))
    # A section in progress and a team league. The children have lost whatever they have played.
    book.new_event("Post", ["Ann Ash", "Bob Birch", "Dot Dunlin", "Zephyr Quill"], date=first + timedelta(26))
    for child in ("Dot Dunlin", "Zephyr Quill"):
        book.add(child, "Ann Ash", "0-1", date=first + timedelta(27), event="Post")
    boards = [(child, adult, "0-1") for child, adult in zip(CHILDREN, ADULTS, strict=True)]
    book.add_card("Quill Shield", "Zephyr's Knights", "Elders", boards, date=first + timedelta(28))
    book.edit("Zephyr Quill", initials_only=True)
    book.merge("Sephir Kwil", "Zephyr Quill")
    book.adjust("Zephyr Quill", "delta", 3, date=date(year, 4, 2), reason="Zephyr Quill was misreported")
    for child in CHILDREN[:edited]:
        book.edit(child, born="", **chance.choice([{}, {"rating": 1000, "games": 10}]))
    book.enrol("New Name", accept_new=True)
    book.merge("Eli Egret", "New Name")
    book.publish(date(year, 4, 30))
    # A start counts as 400 more in the special formula. The adjustment added 3 to one.
    return book, [*born, *(start + more for start in starts for more in (0, 3, 400))]


def api_addresses(visitor, book):
    """Yield each route of the API, with every id in its path and every published list in its query."""
    days = visitor.get("/api/published").json()
    for path, methods in visitor.get("/api/openapi.json").json()["paths"].items():
        addresses = {re.sub(r"\{.*?\}", str(key), path) for key in {*book.player_ids, *book.event_ids}}
        yield from addresses
        if any(each["name"] == "published" for each in methods["get"].get("parameters", ())):
            yield from (f"{address}?published={day}" for address in addresses for day in days)


def everything_public(book, folder):
    """Return the text of every page, API reply, download and static file, by its address."""
    public, found = PublicBook(book.snapshot()), {}
    with serving(book.path) as site, Visitor(site) as visitor:
        waiting = {"/", *api_addresses(visitor, public), *(f"/names?q={letter}" for letter in "qsz")}
        waiting |= {"/predict?" + urlencode({"white": name, "black": public.names[0]}) for name in public.names}
        while waiting:
            reply = visitor.get(address := waiting.pop())
            assert reply.status_code < 500, address
            found[address] = f"{reply.headers.get('content-disposition')} {readable(reply.content)}"
            for link in re.findall(r'href="([^"#]+)', reply.text):
                link = urljoin(address, unescape(link))
                is_ours = link.startswith("/") and not link.startswith(("/desk", "/signin", "/static"))
                # The sortings and filters of a page multiply, so each path is fetched with few of them.
                alike = sum(urlsplit(each).path == urlsplit(link).path for each in (*found, *waiting))
                if is_ours and link not in found and ("?" not in link or alike < 3):
                    waiting.add(link)
    write_site(public, folder)
    files = (path for path in folder.rglob("*.*") if path.parent.name != "static" and path.name[0] != ".")
    return found | {str(path.relative_to(folder)): readable(path.read_bytes()) for path in files}


def without_marks(monkeypatch):
    """Publish as earlier releases did, which stored nothing about private cells."""
    issue = published.issue

    def unmarked(draft, day, table, about):
        issue(draft, day, table, {name: value for name, value in about.items() if name != "private"})

    monkeypatch.setattr(published, "issue", unmarked)


# Before 2020 a start came from one other list, and since then from a blend of them.
@pytest.mark.parametrize(
    ("seed", "year", "edited", "marked"), [(1, 2025, 1, True), (2, 2019, 3, True), (3, 2025, 3, False)]
)
def test_nothing_public_has_a_protected_name_or_a_start_by_age(tmp_path, monkeypatch, seed, year, edited, marked):
    if not marked:
        without_marks(monkeypatch)
    book, secrets = school(tmp_path, seed, year, edited)
    issued = book.ratings(published=date(year, 3, 31)).table
    assert issued.filter(issued["rating"].is_in(secrets[3:]))["list"].n_unique() > 1
    pages = everything_public(book, tmp_path / "site")
    assert {"/api/players/1", "/csv/players/1.csv", f"/published/{year}-03-31", "players/1.html"} <= set(pages)
    section, league = (book.events().filter(event=name)["id"].item() for name in ("Post", "Quill Shield"))
    tables = (f"standings/{section}", f"teams/{league}", "season", "highlights", "lists/regular")
    assert {f"{root}download/{table}.xlsx" for table in tables for root in ("", "/")} <= set(pages)
    assert {f"/frame/{table}" for table in tables} | {"/api/season/highlights", f"/season/{year}"} <= set(pages)
    for address in (f"/events/{section}", f"/api/events/{section}/standings", f"/events/{league}", "season.html"):
        assert "Z. Q." in pages[address]
    assert "Z. Knights" in pages[f"/api/events/{league}/teams"]
    secret = rf"{PROTECTED}|(?<![\w.])(?:{'|'.join(map(str, secrets))})(?!\w|\.\d)"
    leaks = {}
    for address, page in pages.items():
        # Once no child has a birth date, only the earlier list's fractions hold a trace of one.
        rounded = edited < len(CHILDREN) or f"{year}-03-31" in address
        if found := re.findall(secret + f"|{FRACTION}" * rounded, re.sub(DRAWING, "", f"{address} {page}")):
            leaks[address] = found
    assert leaks == {}


def test_the_site_is_the_same_when_the_children_swap_birthdays(tmp_path):
    """This covers what a search cannot: ranks, the order of rows, totals and the points of a chart."""
    sites = []
    for name, birthdays in (("up", sorted), ("down", lambda starts: sorted(starts, reverse=True))):
        book, _ = school(tmp_path / name, 4, 2025, birthdays=birthdays)
        write_site(PublicBook(book.snapshot()), folder := tmp_path / name / "site")
        sites.append({path.relative_to(folder): path.read_bytes() for path in folder.rglob("[!.]*.*")})
    assert len(sites[0]) > 30 and [path for path in sites[0] if sites[0][path] != sites[1][path]] == []


def register_site(folder, secrets, hidden_childs):
    """Return all that the public gets from a book whose grades, ages and `diet` were once public, and then after that.

    `secrets` has a grade, a year of birth and a diet for each of two children. Zephyr is shown by initials.
    """
    children = zip(CHILDREN, (900, 800, 700), [*secrets, hidden_childs], strict=True)
    lines = [f"{name},{rating},{grade},{year}-05-01,{diet},OR" for name, rating, (grade, year, diet) in children]
    folder.mkdir()
    block = "\n".join([*lines, "2025-03-01,Open,1,Dot Dunlin,Zephyr Quill,1-0"])
    book = make_book(folder, "elo", block, roster="name,rating,grade,born,diet,state")
    book.edit("Zephyr Quill", initials_only=True)
    book.configure(public_ages=True, public_fields=["diet", "state"])
    book.publish("2025-03-31")
    filters = ["", "grade=K-3", "age=Under+10", "where=diet=vegan", "where=diet="]
    addresses = ["/api/players/1", "/players/1"]
    for path in ("/", "/published/2025-03-31", "/csv/published/2025-03-31/main.csv", "/frame/lists/main"):
        addresses += [f"{path}?{each}" for each in (*filters, "sort=grade", "sort=age", "sort=diet")]
    for day in ("", "2025-03-31"):
        addresses += [f"{path}?published={day}&{each}" for path in ("/api/ratings", "/top") for each in filters]
        for name in ("grade", "grade-range", "age", "diet", "state"):
            paths = (f"/api/ratings?per={name}&", f"/top/main/{name}?", f"/download/top/main/{name}.csv?")
            addresses += [f"{path}published={day}" for path in paths]
    with serving(book.path) as site, Visitor(site) as visitor:

        def fetched():
            write_site(site.versions.latest().book, folder / "site")
            files = (folder / "site").rglob("[!.]*.*")
            found = {each: visitor.get(each).text.replace(site.address.url, "") for each in addresses}
            return found | {str(path.relative_to(folder)): readable(path.read_bytes()) for path in files}

        while_public = fetched()
        book.configure(public_ages=False, private_fields="diet")
        return while_public, fetched()


def test_no_page_filter_or_order_depends_on_a_private_field_grade_or_age(tmp_path):
    year = date.today().year
    young, old = ("2", year - 8, "vegan"), ("7", year - 13, "halal")
    was, now = register_site(tmp_path / "one", [young, old], ("1", year - 7, "vegan"))
    swapped_was, swapped_now = register_site(tmp_path / "two", [old, young], ("9", year - 15, "kosher"))
    assert now.keys() == swapped_now.keys() and [each for each in now if now[each] != swapped_now[each]] == []
    assert "site/top/main/state.html" in now and "site/top/main/diet.html" not in now
    # These same questions do tell the two books apart while the values are public.
    telling = {each for each in was if was[each] != swapped_was[each]}
    assert {
        "/?grade=K-3",
        "/?age=Under+10",
        "/published/2025-03-31?where=diet=vegan",
        "site/top/main/diet.html",
    } < telling
    assert not any("kosher" in page for page in swapped_was.values())
    assert [each for each in was if re.search("grade=|age=|=vegan", each) and "Z. Q." in was[each]] == []


def steps_of(book, name):
    public = PublicBook(book.snapshot())
    return public.explainer.explain(public.names.index(name)).steps


def test_an_adult_who_met_a_child_has_a_working_without_the_childs_figures(tmp_path):
    block = """Ann,1500,60,,,1980-05-17\nBob,1500,60\nKid,,,,,2017-01-01\nPat,,,,,1970-02-03
        2025-03-20,Quad,1,Kid,Ann,0-1\n2025-03-20,Quad,2,Ann,Bob,1/2-1/2\n2025-04-20,April,1,Pat,Bob,1-0"""
    book = make_book(tmp_path, "uschess", block)
    working = steps_of(book, "Ann")[0].working
    assert working.rows == [
        ["Kid", "–", "–", "1", "–"],
        ["Bob", "1500", "1500", "½", "0.50"],
        ["Total", "", "", "1½", "–"],
    ]
    # N* = 50 / sqrt(0.662 + 0.00000739 × (2569 − 1500)²) = 16.57
    assert {"K = 800 ÷ (16.6 + 2) = 43.1.", "1500 + – = 1500."} <= set(working.lines)
    assert "is used: 1300" in steps_of(book, "Pat")[0].working.lines[0]


def test_a_peak_that_is_a_start_by_age_stays_private_after_the_rating_falls(tmp_path):
    block = "Kid,,,,,2017-01-01\nAnn,1500,60\nLow,600,60\n2025-05-20,May,1,Kid,Low,0-1\n"
    block += "".join(f"2025-03-20,Long,{number},Kid,Ann,0-1\n" for number in range(1, 27))
    book = make_book(tmp_path, "uschess", block)
    book.publish("2025-05-31")
    assert book.ratings().table.filter(player="Kid")["peak"].item() == 411  # 50 × 3000 days / 365.25
    public = PublicBook(book.snapshot())
    for table in (public.table, public.published_table(date(2025, 5, 31))):
        rating, peak = table.filter(player="Kid").select("rating", "peak").row(0)
        assert rating < 250 and peak is None


def test_nothing_shows_a_juniors_k(tmp_path):
    block = "Ann,1800,60,,,1980-05-17\nJo,1730,60,,,2012-06-01\n2025-03-20,Open,1,Jo,Ann,1/2-1/2,90+30"
    book = make_book(tmp_path, "fide", block)
    pages = everything_public(book, tmp_path / "site")
    # At K = 40 and an expected score of 0.41, Jo stands to win 24 or lose 16.
    assert [address for address, page in pages.items() if re.search(r"K is 40|>\+24|>−16|\+4\.00", page)] == []
    assert all(stake in pages["/predict?white=Jo&black=Ann"] for stake in (">+8", ">−12"))
    assert [steps_of(book, name)[0].working.rows[0][-3:] for name in ("Ann", "Jo")] == [
        ["0.60", "20", "-2.00"],
        ["–", "–", "–"],
    ]


def test_an_exported_league_table_has_no_protected_name(tmp_path):
    book, _ = school(tmp_path, 1, 2025)
    book.export_standings("Quill Shield", tmp_path / "table.html", teams=True)
    table = (tmp_path / "table.html").read_text()
    assert "Z. Knights" in table and not re.search(PROTECTED, table)


def test_a_view_with_no_public_form_is_refused(tmp_path):
    with pytest.raises(TypeError, match="no public form"):
        public_form(make_book(tmp_path, "elo", "Ann,1500,60").ratings())
