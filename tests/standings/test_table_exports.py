"""Lists, standings and season tables as web pages and spreadsheets."""

import polars as pl
import pytest
from books import book_of
from selectolax.lexbor import LexborHTMLParser
from tiny import refusal

MARKUP, FORMULA = "<script>Zoë</script> &amp; Co", "=1+1 Cy"


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    block = f"""
        {MARKUP},1600,50
        {FORMULA},1500,50
        Wilma Young,1400,50
        2025-03-01,<b>Cup,1,{MARKUP},{FORMULA},1-0,
        2025-03-01,<b>Cup,2,{FORMULA},Wilma Young,1-0,
        2025-03-01,<b>Cup,3,Wilma Young,{MARKUP},0-1,
    """
    book = book_of(tmp_path_factory.mktemp("exports"), "elo", block, name="club.ratingbook")
    book.edit("Wilma Young", initials_only=True, club="Hill School")
    book.publish("2025-03-31")
    return book


def cells(path, header):
    page = LexborHTMLParser(path.read_text("ascii"))
    at = [each.text() for each in page.css("th")].index(header)
    return [row.css("td")[at].text() for row in page.css("tbody tr")]


@pytest.mark.parametrize(
    "command",
    [
        ["list"],
        ["list", "--published", "last"],
        ["list", "--published", "last", "--active-since", "2025-01-01"],
        ["list", "--as-of", "2025-03-02"],
        ["standings", "--event", "<b>Cup"],
        ["season"],
    ],
)
def test_a_web_page_stands_alone_with_text_as_text_and_protected_names_withheld(book, run, tmp_path, command):
    path = tmp_path / "table.html"
    assert run("export", *command, path, "--book", book.path).code == 0
    assert cells(path, "Player") == [MARKUP, FORMULA, "W. Y."]
    assert not LexborHTMLParser(path.read_text()).css("script, b, link, [src], [href]")
    assert "Wilma" not in path.read_text() and "Hill" not in path.read_text()


def test_spreadsheets(book, tmp_path):
    book.export_standings("<b>Cup", tmp_path / "cup.xlsx")
    table = pl.read_excel(tmp_path / "cup.xlsx")
    assert table.select("player", "points").rows() == [(MARKUP, 2), (FORMULA, 1), ("W. Y.", 0)]
    book.export_season(tmp_path / "season.csv", sort="change", club="Hill School")
    assert pl.read_csv(tmp_path / "season.csv")["player"].to_list() == ["W. Y."]
    book.export_season(tmp_path / "season.csv", overwrite=True)
    assert f"\n'{FORMULA}," in (tmp_path / "season.csv").read_text("utf-8")
    book.export_season(tmp_path / "best.html", highlights=True)
    assert "Most active" in (tmp_path / "best.html").read_text()
    assert "there already" in refusal(book.export_season, tmp_path / "season.csv")
    assert "choose from csv" in refusal(book.export_season, tmp_path / "season.pdf")
    assert "never takes a book's name" in refusal(book.export_season, book.path, "csv", overwrite=True)


def test_no_export_shows_a_rating_that_tells_an_age(tmp_path):
    # A junior who only draws with another of the same age stays at the start that their age gave.
    block = """
        Kit,,,,,2015-01-01
        Lou,,,,,2015-01-01
        2025-03-01,Juniors,1,Kit,Lou,1/2-1/2,G/90
    """
    book = book_of(tmp_path, "uschess", block)
    start = str(book.standings("Juniors").table["after"][0])
    assert start == "508"  # 50 times 10.16 years
    book.export_standings("Juniors", tmp_path / "a.html")
    book.export_season(tmp_path / "b.html")
    book.export_list(tmp_path / "c.html")
    book.export_list(tmp_path / "d.html", as_of="2025-03-02")
    for page in tmp_path.glob("*.html"):
        assert cells(page, "Player") == ["Kit", "Lou"] and start not in page.read_text()
