"""Standings against the totals, places and tie-breaks that real crosstables print."""

from collections import Counter

import pytest
from selectolax.lexbor import LexborHTMLParser

from ratingbook import Book
from ratingbook.formats.crosstables import reporting

# Each file, with the number of its printed totals, which the manifest gives.
PRINTED = {
    "trf/lichess-swiss.trf": 13,
    "trf/krause-2005-open.trf": 284,
    "trf/bunratty-minor.tab": 103,
    "trf/latin1-weekender.tab": 34,
    "trf/trf26-team-swiss.trf": 249,
    "msa/two-sections-paste.txt": 34,
    "msa/one-section-page.html": 18,
    "uscf-report/two-sections.txt": 34,
    "uscf-report/rows-only.txt": 25,
    "uscf-json/extra-games.json": 8,
    "uscf-json/under-1800.json": 10,
    "uscf-json/under-1600.json": 19,
    "swisssys/standings-and-pairings.html": 97,
    "wintd/crosstable.txt": 7,
    "chess-results/congress-crosstable.html": 38,
    "chess-results/unfinished-crosstable.html": 32,
    "chess-results/flags-crosstable.html": 108,
    "grid/round-robin.html": 9,
    "grid/vega.html": 11,
    "grid/swissperfect.txt": 18,
}


def book_with(path, folder):
    book = Book.create(folder / "club.ratingbook", "elo")
    book.import_results(path, date="2025-01-01", accept_new=True)
    return book


@pytest.mark.parametrize("name", PRINTED)
def test_points_are_the_printed_totals(shared, tmp_path, monkeypatch, name):
    # A total is never stored, so it is taken from the reader on its way to being checked.
    entries = []
    monkeypatch.setattr(reporting, "check_totals", lambda section: entries.extend(section.entries) or [])
    book = book_with(shared / "samples" / name, tmp_path)
    printed = Counter((" ".join(each.name.split()), each.total) for each in entries)
    ours = Counter(
        row for event in book.events()["id"] for row in book.standings(event).table["player", "points"].rows()
    )
    assert printed.total() == PRINTED[name]
    assert not printed - ours


@pytest.mark.parametrize("name", ["grid/round-robin.html", "chess-results/round-robin-pairings.html"])
def test_the_places_and_tie_breaks_of_a_round_robin(shared, tmp_path, name):
    page = LexborHTMLParser((shared / "samples/grid/round-robin.html").read_text("utf-8"))
    rows = [[cell.text().strip().replace(",", ".") for cell in row.css("td")] for row in page.css("tr")]
    printed = sorted(
        [int(row[14]), float(row[13]), float(row[17])] for row in rows if len(row) == 19 and row[0].isdigit()
    )
    # The third player won by forfeit against one who has 2.5. The page adds the winner's own 5 points for that game.
    printed[2][2] += 2.5 - 5
    table = book_with(shared / "samples" / name, tmp_path).standings(1).table
    assert len(printed) == 9
    assert table["rank", "points", "sonneborn_berger"].rows() == list(map(tuple, printed))


def test_four_cycles_with_a_withdrawal(shared, tmp_path):
    book = book_with(shared / "samples/pgn/candidates-1962.pgn", tmp_path)
    (section,) = book.standings("Candidats Tournament").sections
    # Curacao 1962, which Tal left after three cycles.
    assert section.table["points"].to_list() == [17.5, 17, 17, 14, 13.5, 12, 7, 7]
    assert section.grid is not None and section.table["games"].to_list() == [27] * 7 + [21]
