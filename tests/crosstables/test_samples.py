"""Real files of each format, against the counts in their manifest and what the files themselves print."""

import csv
import io
import re
import subprocess
import sys
import zipfile

import chromium
import pytest
from playwright.sync_api import sync_playwright
from sheets import games
from tiny import refusal

import ratingbook
from ratingbook import formats
from ratingbook.formats.file_options import FileOptions

REFUSED = {
    "swisssys/entries-only.sjson": "no results",
    "wintd/pairing-sheet.txt": "no results",
    "grid/swiss-master.html": "--partial",
    "club-sheet/ladder/ved.csv": "not who played them",
    "club-sheet/ladder/savof.csv": "not who played them",
}
PLAYED = ["1-0", "0-1", "1/2-1/2"]


@pytest.fixture
def samples(shared):
    return shared / "samples"


def counts(table):
    people = (set(table["white"]) | set(table["black"])) - {"BYE"}
    return len(people), table["result"].is_in(PLAYED).sum(), table.select("event", "section").n_unique()


@pytest.mark.parametrize(
    "form", ["trf", "uscf-dbf", "msa", "uscf-report", "uscf-json", "swisssys", "wintd", "chess-results", "grid"]
)
def test_players_and_played_games(samples, form):
    with (samples / "manifest.csv").open() as manifest:
        rows = [
            row for row in csv.DictReader(manifest) if row["format"] == form and row["played_games"] not in ("", "0")
        ]
    assert rows
    for row in rows:
        path, partial = samples / row["file"], row["file"] in REFUSED
        (report,) = formats.read_reports(path, FileOptions(partial=partial))
        assert sum(len(section.entrants) for section in report.printed) == int(row["players"]), path
        given = path if form == "uscf-dbf" else io.BytesIO(path.read_bytes())
        assert counts(ratingbook.read(given, partial=partial).table)[1] == int(row["played_games"]), path


@pytest.mark.parametrize(("name", "cause"), REFUSED.items())
def test_refused(samples, name, cause):
    assert cause in refusal(ratingbook.read, samples / name)


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (("msa/two-sections-paste.txt", "uscf-report/two-sections.txt"), (33, 54, 2)),
        (("chess-results/congress-crosstable.html", "chess-results/congress-round1.html"), (38, 83, 1)),
        (("grid/round-robin.html", "chess-results/round-robin-pairings.html"), (9, 35, 1)),
        (("grid/vega.html", "pgn/vega-round.pgn"), (11, 29, 1)),
        (("swisssys/one-game.sjson", "uscf-dbf/swisssys11"), (2, 1, 1)),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_one_event_in_two_formats_counts_once(samples, names, expected, step):
    assert counts(ratingbook.read([samples / name for name in names[::step]]).table) == expected


def test_the_whole_name_is_kept_whichever_file_comes_first(samples):
    msa, report = samples / "msa/two-sections-paste.txt", samples / "uscf-report/two-sections.txt"
    orders = ([report], [report, msa], [msa])
    cut, both, whole = (max(ratingbook.rate(files, "uschess").table["player"].str.len_chars()) for files in orders)
    assert cut == 17 < both == whole


def test_dbf_files_as_a_folder_a_zip_or_three_names(samples):
    folder, packed = samples / "uscf-dbf/swisssys11", io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in folder.iterdir():
            archive.write(path, f"event/{path.name.lower()}")
    read = [ratingbook.read(given) for given in (folder, io.BytesIO(packed.getvalue()), sorted(folder.iterdir()))]
    assert [(counts(each.table), len(each.notes)) for each in read] == [((2, 1, 1), 1)] * 3
    assert "lacks THEXPORT.DBF and TSEXPORT.DBF" in refusal(
        ratingbook.read, io.BytesIO((folder / "TDEXPORT.DBF").read_bytes())
    )


MARATHON, USSA = "2026 New Year's Tuesday Night Marathon", "20260808-10 - USSA Closed 2026 Open"
FROME = "Frome Chess Congress 2026 - Open"
# Each file's event, its sections, the first and last day of its games, and some of its players.
PRINTED = {
    "trf/bunratty-minor.tab": ("Bunratty 2011", "", "2011-02-25 2011-02-27", "O'Lobel, Nal|Zet, Peldovu"),
    "trf/krause-2005-open.trf": ("9. Refa-Kovu-Gedenkturnier", "", "2005-07-31", "Hubafom,Pundule|pisisiron"),
    "trf/latin1-weekender.tab":
        ("e2e4 Irish Championship Juniors", "", "2011-07-02 2011-07-03", "Jokatago, Kofe|Tetimok, Sonelt"),
    "trf/lichess-swiss.trf": ("Mai 5 Plus 0 Turnier", "", "2020-05-29", "kofanakakigekegos|binakaretigan"),
    "uscf-dbf/swisssys11": ("dbf_test", "open", "2026-03-30", "Nasivu|Peral"),
    "msa/two-sections-paste.txt": ("", "OPEN|RESERVE", "2022-06-15", "PERAL V TIREMO"),
    "msa/one-section-page.html":
        ("SNOOPY SNAGS A PIECE SWISS", "OPEN", "2025-07-10", "VERI H PULDANK|ZUGORTORE KOLTI TODO RUTOGOM"),
    "uscf-report/two-sections.txt": ("2022 LATE SPRING SWISS", "OPEN|RESERVE", "2022-06-15", "PERALOSE, SAFAF"),
    "uscf-report/rows-only.txt": ("", None, "", "HALET, BIBEK BIV|DE KODOFA, BINA|PIGILEKE, PATOLEN"),
    "uscf-json/extra-games.json": ("", None, "", "Jofad Sabonu|PIRAT HIBOL"),
    "uscf-json/under-1600.json": ("", None, "", "Hekent Vovenet|Lor Zaregevu"),
    "uscf-json/under-1800.json": ("", None, "", "Hefe Vovenet|KOBA JODELA"),
    "swisssys/one-game.sjson": ("dbf_test", "open", "", "Nasivu|Peral"),
    "swisssys/standings-and-pairings.html":
        (MARATHON, "2000+|1600-1999|U1600|Extra Games", "", "Vodekak Tobutil|Dulkot Pulte|Tavalu Henava-Jukareda"),
    "wintd/crosstable.txt":
        ("20-05 - Nasobadu Memorial", "Reserve", "", "Hevuletas, Nan|Pinagon, Takem|Zikanove, Volad Bis"),
    "chess-results/congress-crosstable.html":
        (FROME, "", "", "Tegork Jare|Denarvefu Dukavantef (Lun)|Rigabork Sorig Koba"),
    "chess-results/congress-round1.html": (FROME, "", "2026-05-15", "Pame, Pufo|Birto, Punofi Z|Sotendit, Sotenk"),
    "chess-results/flags-crosstable.html":
        ("2026 British Chess Championships: Championship", "", "2026-08-09", "Mcpatef Nafe B|Lorka Punkanolo"),
    "chess-results/round-robin-pairings.html":
        (USSA, "", "2026-08-08 2026-08-10", "Pamal, Nabem|Rorv, Hebekortolv Per"),
    "chess-results/unfinished-crosstable.html":
        ("Jeddah Season Chess Championship Qualifiers - 10 August 2026", "", "", "Tafelk Zevikilkord"),
    "grid/round-robin.html": (USSA, "", "", "Lorkamo, Telude|Rorv, Hebekortolv Per|Nolvime, Dovo"),
    "grid/swiss-master.html": ("", None, "", "SUVEL BIKOMOR ZEVAGO|ZELONK HENVOGEN VILOL"),
    "grid/swissperfect.txt": ("", None, "", "Rogufam, Nofulva|McHamilolo, Nanveme"),
    "grid/vega.html": ("Chess in AppliedTech. T1. Nov2018", "", "", "Lundonir Zesent|Lolonv Hefara|Pavando Zesent"),
    "../faults/files/vega-number-in-name.html": ("Harbour Cup", "", "2025-03-04", "Ida Marsh|Olaf Reed"),
    "../faults/files/vega-rating-in-name.html": ("Harbour Cup", "", "2025-03-04", "Ida Marsh|Olaf Reed"),
}  # fmt: skip


def check_what_is_printed(path, name, **options):
    """A section of None stands for an untitled file, which is shown under its own name."""
    event, sections, days, players = PRINTED[name]
    table = ratingbook.read(path, partial=name in REFUSED, **options).table.fill_null("")
    assert set(table["event"]) == {event}
    assert set(table["section"]) == ({path.stem} if sections is None else set(sections.split("|")))
    assert {table["date"].min(), table["date"].max()} == set(days.split(" "))
    names = {*table["white"], *table["black"]}
    assert names >= set(players.split("|"))
    assert not [each for each in names if re.search(r"\b[0-9]|^W?[GIFC]M ", each)]
    return table


@pytest.mark.parametrize("name", PRINTED)
def test_titles_dates_and_names(samples, name):
    check_what_is_printed(samples / name, name)


def test_pages_copied_from_a_browser(samples, tmp_path):
    names = ["chess-results/flags-crosstable.html", "chess-results/congress-round1.html", "grid/vega.html"]
    names += [name for name in PRINTED if "vega-" in name]
    with sync_playwright() as playwright:
        if not (program := chromium.find(playwright)):
            pytest.skip("no Chromium")
        page = playwright.chromium.launch(executable_path=program).new_context(offline=True).new_page()
        copies = []
        for name in names:
            page.set_content((samples / name).read_text(encoding="utf-8"), wait_until="domcontentloaded")
            copies.append(page.evaluate("getSelection().selectAllChildren(document.body), getSelection().toString()"))
    for name, text, played in zip(names, copies, [419, 13, 29, 1, 1], strict=True):
        (tmp_path / "pasted.txt").write_text(text, encoding="utf-8")
        assert counts(check_what_is_printed(tmp_path / "pasted.txt", name, answers={"unplayed": "played"}))[1] == played


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("markdown-table.md", ["Ida Marsh 1-0 Olaf Reed"]),
        ("swiss-chess.csv", ["Ida Marsh 1-0 Olaf Reed"]),
        ("papi-grid.html", ["1 Olaf Reed 0-1 Ida Marsh"]),
        ("standings-between-pairings.html", ["Ida Marsh 1-0 Olaf Reed", "Pia Stone 1-0 Uwe Thorn"]),
    ],
)
def test_tables_of_clubs(shared, name, expected):
    assert games(shared / "faults/files" / name) == expected


@pytest.mark.parametrize(("name", "players"), [("trf/bunratty-minor.tab", 17), ("trf/latin1-weekender.tab", 5)])
def test_hidden_byes_are_noted(samples, name, players):
    assert f"totals of {players} players exceed" in ratingbook.read(samples / name).notes[0]


def test_a_table_of_games_loads_no_crosstable_reader(tmp_path):
    (tmp_path / "games.csv").write_text("white,black,result\nAnn,Bob,1-0\n")
    script = (
        "import sys, ratingbook; ratingbook.rate(sys.argv[1], 'elo'); "
        "print([m for m in sys.modules if 'crosstables' in m])"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "games.csv"], capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == "[]"
