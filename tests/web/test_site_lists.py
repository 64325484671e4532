"""The public rating list: its order, its search, its captions and its form on paper."""

import csv
import io
from datetime import date

import pytest
from sites import Visitor, make_book, rows, serving, text

from ratingbook.views.public.crosstable import CrosstableLine
from ratingbook.views.public.list_filters import ListRow
from ratingbook.web.pages import lists
from ratingbook.web.render import FRAGMENTS

CLUB = """
    Zoe,1800,30,North,
    Łukasz,1700,90,,
    ann <i>,1600,60,South & <b>,
    Bob,1500,45,East,
    Quentin,1400,50,,quick
    1996-06-08,June,1,Zoe,Łukasz,1/2-1/2
    1996-07-06,,1,Zoe,Łukasz,1/2-1/2
"""


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    folder = tmp_path_factory.mktemp("club")
    book = make_book(folder, "uscf-classic", CLUB, roster="player,rating,games,club,list", settings={"quick_k": "16"})
    book.publish("1996-09-30")
    book.publish("1996-09-10")
    book.edit("Zoe", club="Polar")
    with serving(book.path) as site:
        yield Visitor(site)


def names(page):
    return [row[1] for row in rows(page) if len(row) > 1]


@pytest.mark.parametrize(
    ("sort", "order"),
    [
        ("player", ["Bob", "ann <i>", "Łukasz", "Zoe"]),
        ("rating", ["Bob", "ann <i>", "Łukasz", "Zoe"]),
        ("-games", ["Łukasz", "ann <i>", "Bob", "Zoe"]),
        ("club", ["Bob", "Zoe", "ann <i>", "Łukasz"]),
        ("-club", ["ann <i>", "Zoe", "Bob", "Łukasz"]),
        ("exact", ["Zoe", "Łukasz", "ann <i>", "Bob"]),
    ],
)
def test_the_whole_list_is_sorted_before_it_is_cut_into_pages(club, monkeypatch, sort, order):
    monkeypatch.setattr(lists, "PAGE", 2)
    assert [name for number in (1, 2) for name in names(club.get(f"/?sort={sort}&page={number}"))] == order
    download = club.get(f"/csv/lists/regular.csv?sort={sort}").content.decode("utf-8-sig")
    assert [row["player"] for row in csv.DictReader(io.StringIO(download))] == order


def test_events_sort_and_one_without_a_name_is_called_by_its_date(club):
    assert [row[0] for row in rows(club.get("/events"))] == ["Games of 6 Jul 1996", "June"]
    assert [row[0] for row in rows(club.get("/events?sort=end"))] == ["June", "Games of 6 Jul 1996"]


def test_a_part_of_a_list_says_so_on_paper_and_leads_to_the_whole(club, monkeypatch):
    monkeypatch.setattr(lists, "PAGE", 3)
    part = club.get("/?show=Established")
    assert "These are rows 1 to 3 of 4." in text(part)
    assert 'href="?show=Established&amp;all=yes&amp;sort=player#print"' in part.text
    assert len(names(club.get("/?show=Established&all=yes&sort=player"))) == 4


def test_a_search_finds_a_player_who_is_only_on_another_list(club):
    assert "On other lists Quentin , Quick 1400" in text(club.get("/?q=quen"))
    assert "On other lists" not in text(club.get("/?q=zoe"))


def test_a_list_keeps_its_caption_when_an_earlier_one_is_published(club):
    assert "since the player's first rating" in text(club.get("/published/1996-09-30"))


def test_an_old_list_is_filtered_by_the_clubs_of_its_time(club):
    assert 'value="North"' in club.get("/published/1996-09-30").text
    assert names(club.get("/published/1996-09-30?club=North")) == ["Zoe"]


@pytest.mark.parametrize("path", ["/", "/published/1996-09-30", "/rules", "/calculator"])
def test_settings_go_by_their_labels(club, path):
    words = text(club.get(path))
    assert "_" not in words and "--" not in words
    assert ("K on the Quick list: 16." in words) == (path != "/calculator")


def test_a_withheld_provisional_rating_is_a_dash():
    row = ListRow(None, "Ann", 1, None, None, 4, "provisional", None, None, None, None, [])
    html = FRAGMENTS.list_rows([row], {"change", "class", "games", "peak", "club"}, "/", "")
    assert ">–</abbr>" in html and "None" not in html and "provisional" not in html


def test_the_fragments_escape_every_text():
    typed, has = '"<x>', {"class", "grade", "club"}
    line = CrosstableLine(1, 0, 1, 0, None, None, [], {1: [("W", "beat", 0, "white")]})
    pieces = [
        FRAGMENTS.list_rows(
            [ListRow(1, typed, key, 1, 1, 1, "", typed, 1, typed, typed, [typed]) for key in (1, None)], has, "", ""
        ),
        FRAGMENTS.elsewhere_items([(typed, 1, typed, 1), (typed, None, typed, 1)], "", ""),
        FRAGMENTS.opponent_rows([(typed, 1, 0, 0, 0)], "", ""),
        FRAGMENTS.event_rows([(1, typed, None, date(2025, 1, 1), 1)], "", ""),
        FRAGMENTS.crosstable_rows([line], None, False, 0, (), {0: 1}, [typed], [1], [typed], 1, "", ""),
        FRAGMENTS.season_rows([(typed, *[1] * 11)], "", ""),
        FRAGMENTS.files(typed, typed, typed, "", False, typed, typed),
        FRAGMENTS.table(typed, [typed], [[typed]], typed),
    ]
    assert all("&lt;x&gt;" in each and "<x>" not in each for each in pieces)


def test_no_order_tells_which_of_two_withheld_ratings_is_higher(tmp_path):
    def orders(folder, abe_born, zed_born):
        folder.mkdir()
        games = "".join(f"2026-03-07,Spring,{n},Ann,{name},1-0\n" for n, name in enumerate(("Zed", "Abe"), 1))
        block = f"Ann,1800,40,\nZed,,,{zed_born}\nAbe,,,{abe_born}\n{games}"
        with serving(make_book(folder, "uschess", block, roster="player,rating,games,born").path) as site:
            visitor, columns = Visitor(site), ("rating", "change", "class", "games", "peak")
            assert [row[2] for row in rows(visitor.get("/"))][1:] == ["–", "–"]
            return [names(visitor.get(f"/?sort={sign}{column}")) for column in columns for sign in ("", "-")]

    assert orders(tmp_path / "a", "2015-01-01", "2019-01-01") == orders(tmp_path / "b", "2019-01-01", "2015-01-01")
