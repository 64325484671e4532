"""A schools' register at the desk, and its public top lists. All the children are invented."""

import io
from datetime import date

import polars as pl
import pytest
from sites import Visitor, invited, make_book, officer, readable, rows, serving, text

from ratingbook.views.public.public_book import PublicBook
from ratingbook.web.static_site import write_site

YEAR = date.today().year
HEADER = "name,rating,grade,school,gender,born"
CHILDREN = f"""
    Ann Lee,900,K,Oak,F,{YEAR - 6}-03-01
    Bob Ray,800,3,Oak,M,{YEAR - 9}-03-01
    "van Dam, Cy",800,3,Elm,M,{YEAR - 9}-04-01
    Di Fox,700,3,Elm,F,{YEAR - 10}-03-01
    Ed Orr,1200,10,Ash,M,{YEAR - 16}-03-01
    Zephyr Quill,1000,2,Oak,F,{YEAR - 8}-03-01
"""
AUTUMN = """#,Name,ID,Grade,Team,Rd 1
1,"Ray, Bob",1002,3,Elm,W2
2,"Kim, Flo",,2,Elm,L1
"""


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    """Its tests change nothing."""
    book = make_book(tmp_path_factory.mktemp("league"), "elo", CHILDREN, roster=HEADER)
    book.edit("Zephyr Quill", initials_only=True)
    book.configure(issue_ids=1001, public_ages=True, public_fields="gender")
    book.publish(date.today())
    book.enrol("Gus Hay", rating=1500, club="Oak", grade="4")
    book.edit("Gus Hay", left="2020-01-01")
    with serving(book.path) as site:
        yield book, site, officer(site)


def names(visitor, query):
    return [row["player"] for row in visitor.get(f"/api/ratings?{query}").json()]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("grade=K-3", ["Ann Lee", "Bob Ray", "Cy van Dam", "Di Fox"]),
        ("grade=K&grade=9-12", ["Ed Orr", "Ann Lee"]),
        ("club=ash&club=Elm&where=gender=M", ["Ed Orr", "Cy van Dam"]),
        ("where=gender=F&where=gender=M&age=Under+8", ["Ann Lee"]),
        ("q=fox&q=orr", ["Ed Orr", "Di Fox"]),
    ],
)
def test_filters_mean_the_same_everywhere(league, query, expected):
    visitor = league[2]
    assert sorted(names(visitor, query)) == sorted(names(visitor, f"{query}&published={date.today()}"))
    assert sorted(names(visitor, query)) == sorted(expected)
    page = visitor.get(f"/?{query}")
    assert [row[1] for row in rows(page)] == names(visitor, query)
    link = page.text.split('href="/csv/')[1].split('"')[0].replace("&amp;", "&")
    assert pl.read_csv(visitor.get(f"/csv/{link}").content)["player"].to_list() == names(visitor, query)


def test_public_top_lists(league, tmp_path):
    book, _, visitor = league

    def top(query):
        return [(row["group"], row["player"]) for row in visitor.get(f"/api/ratings?top=1&{query}").json()]

    by_grade = top("per=grade")
    assert sorted(by_grade[1:3]) == [("3", "Bob Ray"), ("3", "Cy van Dam")]
    assert by_grade[::3] == [("K", "Ann Lee"), ("10", "Ed Orr")]
    assert top("per=gender") == [("F", "Ann Lee"), ("M", "Ed Orr")]
    assert top("per=school&where=gender=F") == [("Elm", "Di Fox"), ("Oak", "Ann Lee")]
    # Ed was 15 on 1 January.
    assert top("per=age")[3:5] == [("Under 14", "Ann Lee"), ("Under 16", "Ed Orr")]
    assert top("per=grade-range")[-2:] == [("K-12", "Ed Orr"), ("9-12", "Ed Orr")]
    assert visitor.get("/api/ratings?q=ann").json()[0]["fields"] == {"gender": "F"}
    assert [row[1] for row in rows(visitor.get("/top?top=2"))] == ["Ed Orr Ash, grade 10", "Z. Q."]
    assert [row[0] for row in rows(visitor.get("/top/main/gender?grade=3"))] == ["1", "1", "1"]
    for address in ("/frame/top/main/gender", "/download/top/main/gender.xlsx"):
        found = readable(visitor.get(f"{address}?top=1").content)
        assert "Ann Lee" in found and "Di Fox" not in found
    assert [visitor.get(each).status_code for each in ("/top/main/born", "/top?top=0", "/top/none")] == [400, 400, 404]
    write_site(PublicBook(book.snapshot()), tmp_path)
    assert "Grades K-3" in (tmp_path / "top/main/grade-range.html").read_text()
    assert pl.read_csv(tmp_path / "download/top/main/gender.csv")["group"].to_list() == ["F", "F", "M", "M", "M"]


def test_a_field_may_have_any_name_on_the_static_site(tmp_path):
    book = make_book(tmp_path, "elo", "Ann,900,3B,<b>", roster="name,rating,class,Département")
    book.configure(public_fields=["class", "département"])
    write_site(PublicBook(book.snapshot()), tmp_path / "site")
    assert "Class 3B" in (tmp_path / "site/top/main/class.html").read_text("utf-8")
    assert "Département &lt;b&gt;" in (tmp_path / "site/top/main/xn--dpartement-b7a.html").read_text("utf-8")


def test_the_players_page_filters_the_register(league):
    def found(query):
        return [row[0] for row in rows(league[2].get(f"/desk/players?{query}"))]

    assert found("grade=K-2,10&field=gender&value=f") == ["Ann Lee", "Zephyr Quill initials only"]
    assert found("club=Elm&club=Ash") == ["Cy van Dam", "Di Fox", "Ed Orr"]
    assert found("who=left") == found("field=gender&value=") == ["Gus Hay left 1 Jan 2020"]
    assert found("q=1002") == ["Bob Ray"]


def test_the_desks_top_lists_have_full_names_but_publish_nothing_private(league):
    olive = league[2]
    assert [row[1] for row in rows(olive.get("/desk/top?per=gender&top=1"))] == ["Zephyr Quill", "Ed Orr"]
    assert "Zephyr Quill" in olive.get("/desk/top/export?per=gender&top=1&format=csv").text
    page = olive.get("/desk/top/export?per=gender&top=1&format=html").text
    assert "Ann Lee" in page and "Zephyr" not in page
    assert olive.get("/desk/top/export?under=9&format=html").status_code == 400
    assert "format=html" not in olive.get("/desk/top?per=age").text


def test_a_reporter_downloads_the_directors_file_without_protected_names(league):
    _, site, olive = league
    director, address = invited(site, olive, "Dee", "reporter"), "/desk/directors/export?format=csv&full_names=yes"
    assert "6 players" in director.get("/desk/directors").text
    table = pl.read_csv(io.BytesIO(director.get(f"{address}&field=gender&value=F").content))
    assert table["Name"].to_list() == ["Fox, Di", "Lee, Ann", "Orr, Ed", "Ray, Bob", "van Dam, Cy", "Z. Q."]
    assert table.row(-1) == (1006, "Z. Q.", 1000, 0, None, None)
    assert "Quill, Zephyr" in olive.get(address).text
    assert Visitor(site).get(address).url.path == "/signin"
    assert director.get("/desk/log/2/newcomers?format=csv").status_code == 403


def test_an_officer_keeps_the_register(desk):
    book, olive = desk("elo", CHILDREN, roster=HEADER)

    def change(page, button, **fields):
        done = olive.confirm(olive.press(olive.get(page), button, **fields))
        assert "Done:" in done.text, text(done)

    change("/desk/settings", "Preview", issue_ids="1001", school_year="08-15", choose=["Show the field 'gender'"])
    assert book.settings[-3:] == (1001, "08-15", ["gender"])

    ann = "/desk/players/1"
    assert 'name="field:gender" type="text" value="F"' in olive.get(ann).text
    change(ann, "Preview the details", new_field="Home State", new_value="OR", **{"field:gender": ""})
    assert book.player("Ann Lee").fields == {"home_state": "OR"}
    assert "both its name and its value" in olive.press(olive.get(ann), "Preview the details", new_field="x").text
    change(ann, "Preview the day", left="2024-01-31")
    assert "Ann Lee" not in book.ratings().table["player"] and 'value="2024-01-31"' in olive.get(ann).text
    change(ann, "Preview the day", came_back="2024-09-01")
    assert "Ann Lee" in book.ratings().table["player"]
    assert "Ann Lee" not in book.ratings("2024-06-01").table["player"]

    preview = olive.submit("/desk/import", text=AUTUMN)
    preview = olive.press(preview, "Go on", date=str(date.today()))
    assert rows(preview, "#newcomers") == [["1007", "Kim, Flo", "Elm", "2"]]
    assert rows(preview, "#changed-details") == [["Bob Ray", "Oak", "Elm", "not applied", "club", str(date.today())]]
    done = olive.confirm(olive.press(preview, "Preview again", choose=["Apply"]))
    assert rows(done, "#newcomers") == [["1007", "Kim, Flo", "Elm", "2"]]
    assert rows(done, "#changed-details") == [["Bob Ray", "club", "Oak", "Elm"]]
    sent = olive.get(f"/desk/log/{book.version}/newcomers?format=csv").content.decode("utf-8-sig")
    assert sent.splitlines() == ["ID,Name,Grade,Team", '1007,"Kim, Flo",2,Elm']
    roster = olive.submit("/desk/import", files={"roster": ("more.csv", b"Name,Rating,Shirt\nGus Hay,700,M")})
    assert "columns kept as the club's own fields: 'shirt'" in text(roster)
    assert "own fields: gender" in text(olive.get("/desk/log/2"))
    assert "Most active" in olive.get("/desk/season").text
    assert "Most active" in olive.get("/desk/season/export?highlights=yes&format=csv").text

    change("/desk/settings", "Preview", issue_ids="", school_year="", choose=["Show the field 'gender'"])
    assert (book.settings.issue_ids, book.settings.school_year, list(book.settings.public_fields)) == (None, None, [])


def test_match_points_and_a_mistyped_team_at_the_desk(desk):
    book, olive = desk("elo", "Ann,1500,60\nBob,1500,60\nCy,1500,60")
    book.add_card("League", "Northport", "Southby", [("Ann", "Bob", "1-0")], date="2025-01-10")
    book.add_card("League", "Eastwick", "Southby", [("Cy", "Bob", "1-0")], date="2025-01-17")
    page = f"/desk/leagues/{book.fixtures()['event_id'][0]}"
    olive.confirm(olive.press(olive.get(page), "Preview the match points", match_points="3-1-0"))
    assert book.league_table("League").table["match_points"].to_list() == [3, 3, 0]

    asked = olive.press(olive.get("/desk/leagues/fixtures/2"), "Preview the correction", home="Northprot")
    assert "is close to 'Northport'" in text(asked)
    olive.confirm(olive.press(asked, "Go on", choose=["It is 'Northport'"]))
    assert book.card(2).home == "Northport"
    book.correct_card(2, home="Northprot", answers={"team northprot": "new"})
    assert book.card(2).home == "Northprot"
