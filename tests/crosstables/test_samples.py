"""Real files of each format, against the counts in their manifest."""

import csv
import io
import subprocess
import sys
import zipfile

import pytest
from tiny import refusal

import ratingbook
from ratingbook import formats
from ratingbook.formats.file_options import FileOptions

REFUSED = {
    "swisssys/entries-only.sjson": "no results",
    "wintd/pairing-sheet.txt": "no results",
    "grid/swiss-master.html": "--partial",
    "club-sheet/ladder/ved.csv": "FIDE TRF",
    "club-sheet/ladder/savof.csv": "FIDE TRF",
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


@pytest.mark.parametrize(
    ("name", "first", "last"),
    [
        ("trf/lichess-swiss.trf", "2020-05-29", "2020-05-29"),
        ("trf/krause-2005-open.trf", "2005-07-31", "2005-07-31"),
        ("trf/bunratty-minor.tab", "2011-02-25", "2011-02-27"),
        ("trf/latin1-weekender.tab", "2011-07-02", "2011-07-03"),
        ("chess-results/flags-crosstable.html", "2026-08-09", "2026-08-09"),
        ("chess-results/round-robin-pairings.html", "2026-08-08", "2026-08-10"),
    ],
)
def test_dates(samples, name, first, last):
    days = ratingbook.read(samples / name).table["date"]
    assert (days.min(), days.max()) == (first, last)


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
