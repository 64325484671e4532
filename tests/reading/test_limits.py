"""Each stated limit on reading, from both sides. Those too large to build quickly are lowered first."""

import bz2
import gzip
import io
import json
import random
import re
import zipfile
from importlib import import_module
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter
from sheets import msa, trf
from tiny import refusal

import ratingbook
from ratingbook.formats import crosstables, input_file, long_lines, parquet_footer, workbook_zip, worksheet
from ratingbook.formats.crosstables import html_limits, limits
from ratingbook.office.uploads import Upload

MIB = 2**20
HEADER, GAME = b"white,black,result\n", b"Ann,Bob,1-0\n"
zstd = import_module(input_file._PACKERS[b"\x28\xb5\x2f\xfd"])


def read(content):
    return len(ratingbook.read(io.BytesIO(content.encode() if isinstance(content, str) else content)).table)


@pytest.mark.parametrize("ending", [b"\n", b"\r"])
def test_a_line_of_one_mebibyte_and_no_more(ending):
    def pgn(length):
        return b'[White "Ann"]\n[Black "Bob"]\n[Result "1-0"]\n\n'.replace(b"\n", ending) + b"x" * length + ending

    assert read(pgn(MIB)) == 1
    assert "the line is longer than 1 MiB" in refusal(read, pgn(MIB + 1))


@pytest.mark.parametrize("after", [b"", b"\n" + GAME])
def test_a_long_line_far_down_a_table_is_named(after):
    assert "line 200002: the line is longer" in refusal(read, HEADER + GAME * 200_000 + b"," * 2 * MIB + after)


def test_the_search_for_a_long_line_agrees_with_splitting(monkeypatch):
    monkeypatch.setattr(long_lines, "LONGEST_LINE", 8)
    monkeypatch.setattr(long_lines, "_GLANCE", 3)
    chance = random.Random(1)
    for _ in range(2000):
        data = bytes(chance.choices(b"aaaaa\n", k=chance.randrange(40)))
        first = re.search(rb"[^\n]{9}", data)
        assert long_lines._long_line(io.BytesIO(data), len(data)) == (first.start() if first else None)


def test_a_roster_has_the_same_limit():
    roster = io.BytesIO(b"player\n" + b"x" * (MIB + 1))
    assert "line 2: the line is longer" in refusal(ratingbook.rate, io.BytesIO(HEADER + GAME), "elo", roster=roster)


TABLE = "<table><tr><th>No.<th>Name<th>1.Rd<tr><td>1<td>Ann<td>2w1<tr><td>2<td>Bob<td>1b0</table>"


def test_a_page_may_be_one_long_line_below_a_short_one():
    assert read(f"<!-- saved -->\n<html><body>{'<p>News</p>' * 100_000}{TABLE}") == 1


@pytest.mark.parametrize("packer", [gzip, bz2, zstd])
def test_a_small_file_that_unpacks_to_gigabytes_is_refused_at_its_start(packer, monkeypatch):
    monkeypatch.setattr(input_file, "FREELY_PACKED_TEXT", MIB)
    monkeypatch.setattr(input_file, "LARGEST_UNPACKED", 40 * MIB)  # reaching this would give another message
    assert "200 times its size" in refusal(read, packer.compress(GAME * 400_000) * 2000)
    assert read(packer.compress(HEADER + GAME * 80_000)) == 80_000


def test_a_file_that_packs_as_results_do_is_not_refused(monkeypatch):
    monkeypatch.setattr(input_file, "FREELY_PACKED_TEXT", 0)
    chance = random.Random(1)
    rows = "".join(f"Ann {chance.randrange(99)},Bob {chance.randrange(99)},1-0\n" for _ in range(5000))
    assert read(gzip.compress(HEADER + rows.encode())) == 5000


def test_an_open_file_is_read_no_further_than_the_limit(monkeypatch):
    class Endless(io.RawIOBase):
        def read(self, size):
            return GAME * 100

    monkeypatch.setattr(input_file, "LARGEST_UNPACKED", len(HEADER + GAME))
    assert read(HEADER + GAME) == 1
    assert "larger than" in refusal(read, HEADER + GAME + b"\n")
    assert "larger than" in refusal(ratingbook.read, Endless())


def test_a_file_opened_as_text_in_the_wrong_encoding():
    opened = io.TextIOWrapper(io.BytesIO(HEADER + "Zoë,Bob,1-0".encode("latin-1")), encoding="utf-8")
    assert "binary mode" in refusal(ratingbook.read, opened)


def test_the_largest_file(tmp_path, monkeypatch):
    (path := tmp_path / "games.csv").write_bytes(HEADER + GAME)
    monkeypatch.setattr(input_file, "LARGEST_FILE", len(HEADER + GAME))
    assert len(ratingbook.read(path).table) == 1
    path.write_bytes(HEADER + GAME + b"\n")
    assert "larger than" in refusal(ratingbook.read, path)


def workbook(more=b"", rows=(("white", "black", "result"), ("Ann", "Bob", "1-0")), extra_files=0):
    """`more` is XML for further rows."""
    plain, changed = io.BytesIO(), io.BytesIO()
    with xlsxwriter.Workbook(plain) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</sheetData>", more + b"</sheetData>"))
        for number in range(extra_files):
            new.writestr(str(number), "")
    return changed.getvalue()


@pytest.mark.parametrize(
    "stray",
    [
        b'<row r="1048576"><c r="AC1048576"><v>1</v></c></row>',
        b"<row><c r='xfd1048576'><v>1</v></c></row>",
        b'<row><c r="A999999999"><v>1</v></c></row>',
        b'<row r="900000">' + b"<c><v>1</v></c>" * 9000 + b"</row>",
    ],
    ids=["column 29", "lower case", "past the last row", "no references"],
)
def test_a_stray_cell(stray):
    assert "stray cell" in refusal(read, workbook(stray))


def test_the_span_of_a_sheet(monkeypatch):
    monkeypatch.setattr(worksheet, "MOST_CELLS", 27 * 100)
    assert read(workbook(b'<row r="100"><c r="AA100"><v>1</v></c></row>')) == 1
    assert "stray cell" in refusal(read, workbook(b'<row r="101"><c r="AA101"><v>1</v></c></row>'))


def test_a_far_cell_that_is_only_formatted_is_no_stray():
    assert read(workbook(b'<row r="1048576"><c r="AMJ1048576" s="0"/></row>')) == 1


def test_a_workbook_that_unpacks_too_far(monkeypatch):
    monkeypatch.setattr(input_file, "FREELY_PACKED", MIB)
    assert read(workbook(b" " * (MIB // 2))) == 1
    assert "200 times its size" in refusal(read, workbook(b" " * 4 * MIB))


def test_a_long_text_counts_for_each_cell_that_has_it(monkeypatch):
    def noted(size):
        return workbook(rows=[("white", "black", "result"), *[("Ann", "Bob", "1-0", "n" * 30_000)] * size])

    monkeypatch.setattr(workbook_zip, "LARGEST_WORKBOOK", MIB)
    assert read(noted(30)) == 30
    assert "more than 1 MiB" in refusal(read, noted(35))


def test_a_zip_of_many_files(monkeypatch):
    monkeypatch.setattr(workbook_zip, "MOST_PARTS", len(zipfile.ZipFile(io.BytesIO(workbook())).namelist()))
    assert read(workbook()) == 1
    assert "no workbook" in refusal(read, workbook(extra_files=1))


def test_an_error_in_a_workbook_is_not_taken_for_an_empty_cell():
    row = b'<row r="2"><c r="A2" t="str"><v>Ann</v></c><c r="B2" t="e"><f>1/0</f><v>#REF!</v></c></row>'
    roster = io.BytesIO(workbook(row, [("player", "rating")]))
    assert "row 2: rating '#REF!'" in refusal(ratingbook.rate, io.BytesIO(HEADER + GAME), "elo", roster=roster)


def standings(rounds, players=2):
    items = [
        {
            "lastName": f"Player {number + 1}",
            "roundOutcomes": [{"outcome": "Draw", "opponentOrdinal": (number ^ 1) + 1}] * rounds,
        }
        for number in range(players)
    ]
    return json.dumps({"items": items})


def swisssys(rounds, players=2):
    entries = [{"Name": f"Player {n + 1}", "Results": [f"=;{(n ^ 1) + 1}"] * rounds} for n in range(players)]
    return json.dumps({"Sections": [{"Players": entries}]})


def drawn_trf(rounds):
    return trf(("Ann", "", "", "   2 w =  " * rounds), ("Bob", "", "", "   1 b =  " * rounds))


def drawn_msa(rounds):
    return msa(("Ann", "R: 1500", "", "D2 " * rounds), ("Bob", "R: 1500", "", "D1 " * rounds))


def emailed(rounds):
    return f"10000001 1 Ann 1500 1500{' D---2' * rounds}\n10000002 2 Bob 1500 1500{' D---1' * rounds}"


def sheet(rounds):
    return f"No.,Name{''.join(f',Rd {at + 1}' for at in range(rounds))}\n1,Ann{',D2' * rounds}\n2,Bob{',D1' * rounds}"


@pytest.mark.parametrize("write", [standings, swisssys, drawn_trf, drawn_msa, emailed, sheet])
def test_999_rounds_and_no_more(write):
    assert read(write(999)) == 999
    assert "more than 999 rounds" in refusal(read, write(1000))


@pytest.mark.parametrize("write", [standings, swisssys, drawn_trf, drawn_msa, emailed, sheet])
def test_the_cells_of_a_crosstable(write, monkeypatch):
    monkeypatch.setitem(limits.MOST, "cells", 200)
    assert read(write(10)) == 10
    assert "more than 200 cells" in refusal(read, write(101))


@pytest.mark.parametrize("write", [standings, swisssys])
def test_the_players_in_json(write, monkeypatch):
    monkeypatch.setitem(limits.MOST, "players", 10)
    assert read(write(1, 10)) == 5
    assert "more than 10 players" in refusal(read, write(1, 11))


@pytest.mark.parametrize("write", [drawn_trf, drawn_msa, emailed])
def test_100000_lines_and_no_more(write):
    text = write(1) + "\n" * (100_000 - write(1).count("\n"))
    assert read(text) == 1
    assert "more than 100,000 lines" in refusal(read, text + "\n")


def test_the_rows_of_a_table_leave_out_empty_ones(monkeypatch):
    monkeypatch.setitem(limits.MOST, "rows", 3)
    assert read(sheet(1) + "\n,," * 10) == 1
    assert "more than 3 rows" in refusal(read, sheet(1) + "\n3,Cy,H")


@pytest.mark.parametrize("write", [drawn_trf, drawn_msa, emailed, sheet])
def test_the_sections_of_a_file(write, monkeypatch):
    monkeypatch.setitem(limits.MOST, "sections", 3)
    assert read((write(1) + "\n") * 3) == 3
    assert "more than 3 sections" in refusal(read, (write(1) + "\n") * 4)


def test_rounds_past_the_edge_of_a_table_in_text_are_not_lost():
    def table(rounds):
        rows = [["No.", "Name", *(f"Rd{at + 1}" for at in range(rounds))], ["1.", "Ann", *["D2"] * rounds]]
        return "\n".join("".join(f"{cell:10}" for cell in row) for row in [*rows, ["2.", "Bob", *["D1"] * rounds]])

    assert read(table(198)) == 198
    assert "wider than 2,000" in refusal(read, table(199))


def test_json_100_deep_and_no_deeper():
    def nested(depth):
        return standings(1)[:-1] + ', "more": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"

    assert read(nested(100)) == 1
    for depth in (101, 500_000):
        assert "more than 100 deep" in refusal(read, nested(depth))


@pytest.mark.parametrize("opening", ["<div>", "<div></span>", "<li><dd>", "<p><b id=1></p>", "<table><tr><td>"])
def test_tags_that_are_not_closed(opening):
    assert read(f"<html>{TABLE}{opening * 1000}{'</table>' * 1000}") == 1
    assert "not closed" in refusal(read, f"<html>{TABLE}{opening * 5001}")


def test_a_cell_closes_the_tags_in_it_and_a_script_has_none():
    rows = "".join(f"<tr><td><font><b>{n + 1}<td><font><b>Player {n}<td><font>D{(n ^ 1) + 1}" for n in range(1100))
    assert read(f"<script>{'i<n;' * 6000}</script><table><tr><th>No.<th>Name<th>Rd 1{rows}</table>") == 550


def test_the_tags_and_attributes_of_a_page(monkeypatch):
    def page(attributes):
        return f"<html><p {' '.join(f'a{n}=1' for n in range(attributes))}>{TABLE}"

    assert read(page(1000)) == 1
    assert "more than 1,000 attributes" in refusal(read, page(1001))
    monkeypatch.setattr(html_limits, "MOST_TAGS", TABLE.count("<"))
    assert read(TABLE) == 1
    assert "tags; save" in refusal(read, TABLE + "<br>")


def test_the_manual_states_the_limits():
    page = (Path(__file__).parents[2] / "docs/limits.md").read_text(encoding="utf-8")
    counts = [
        *limits.MOST.values(),
        html_limits.MOST_TAGS,
        html_limits.DEEPEST,
        worksheet.MOST_CELLS,
        worksheet.FREE_CELLS,
        workbook_zip.MOST_PARTS,
    ]
    sizes = [long_lines.LONGEST_LINE, input_file.FREELY_PACKED, workbook_zip.LARGEST_WORKBOOK]
    for stated in [*(f"{each:,}" for each in counts), *(f"{each // MIB} MiB" for each in sizes)]:
        assert re.search(rf"[ |]{stated}(?![,0-9][0-9])", page), stated


def test_a_workbook_that_has_lost_some_bytes():
    whole = workbook()
    assert "not a spreadsheet that can be read" in refusal(read, whole[:100] + whole[140:])


def test_the_size_of_a_crosstable(monkeypatch):
    monkeypatch.setattr(crosstables, "LARGEST_CROSSTABLE", len(drawn_trf(1)))
    assert read(drawn_trf(1)) == 1
    assert "a crosstable may have up to" in refusal(read, drawn_trf(1) + "\n")


def distinct(column, size):
    return f"white,black,result,{column}\n" + "".join(f"Ann,Bob,1-0,Kind {n}\n" for n in range(size))


@pytest.mark.parametrize(
    ("write", "limit", "step"),
    [
        (lambda n: "\n" * n + "date,white,black,result\n2025-03-01,Ann,Bob,1-0", 49, 1),
        (lambda n: f"white,black,result,note\nAnn,Bob,1-0,{'n' * n}", 131_072, 1),
        (lambda n: f"white,black,result\n{'A' * n},Bob,1-0", 200, 1),
        (lambda n: f"white,black,result,event\nAnn,Bob,1-0,{'E' * n}", 1000, 1),
        (lambda n: f"white,black,result\nAnn,Bob,{'1-0':{n}}", 200, 1),
        (lambda n: f"white,black,result,round\nAnn,Bob,1-0,{n}", 1_000_000, 1),
        (lambda n: f"white,black,result,date\nAnn,Bob,1-0,{n}-12-31", 2199, 1),
        (lambda n: f"white,black,result,date\nAnn,Bob,1-0,{n}-01-01", 1400, -1),
        (lambda n: distinct("termination", n), 29_999, 1),
        (lambda n: distinct("time_control", n), 29_999, 1),
    ],
    ids=[
        "above the header",
        "cell",
        "name",
        "event",
        "result",
        "round",
        "last year",
        "first year",
        "causes",
        "controls",
    ],
)
def test_the_values_in_a_table_of_games(write, limit, step):
    assert read(write(limit))
    assert refusal(read, write(limit + step))


@pytest.mark.parametrize(("row", "limit"), [("Ann,{},50", 4000), ("Ann,1500,{}", 10_000_000)])
def test_the_values_in_a_roster(row, limit):
    def rated(value):
        roster = io.BytesIO(f"player,rating,games\n{row.format(value)}".encode())
        return ratingbook.rate(io.BytesIO(HEADER + GAME), "elo", roster=roster).table

    assert len(rated(limit)) == 2
    assert f"{limit:,}" in refusal(rated, limit + 1)


def test_a_parquet_file_of_one_row_many_times():
    def repeated(size):
        rows = pl.select(white=pl.repeat("Ann", size), black=pl.lit("Bob"), result=pl.lit("1-0"))
        rows.write_parquet(out := io.BytesIO())
        return out.getvalue()

    assert read(repeated(1_000_000)) == 1_000_000
    assert "rows for each of its bytes" in refusal(read, repeated(1_000_001))


@pytest.mark.parametrize("as_category", [False, True])
def test_a_parquet_file_of_long_names(as_category, monkeypatch):
    monkeypatch.setattr(input_file, "FREELY_PACKED", MIB)
    names = pl.Series(["A" * 20_000] * 200, dtype=pl.Categorical) if as_category else [f"{n:9999}" for n in range(200)]
    pl.DataFrame({"white": names, "black": "Bob", "result": "1-0"}).write_parquet(out := io.BytesIO(), statistics=False)
    assert "200 times its size" in refusal(read, out.getvalue())


def test_the_unpacked_size_of_parquet_is_the_one_that_arrow_finds():
    parquet = pytest.importorskip("pyarrow.parquet")
    rows = pl.DataFrame({f"c{n}": [-1.5, 2, None] * 20 for n in range(20)}).with_columns(
        text=pl.lit("Zoë"), flag=True, day=pl.date(2025, 3, 1), nested=pl.lit([1, -2])
    )
    rows.write_parquet(by_polars := io.BytesIO(), row_group_size=3)
    parquet.write_table(rows.to_arrow(), by_arrow := io.BytesIO(), write_page_index=True)
    for saved in (by_polars, by_arrow):
        footer = parquet.read_metadata(saved)
        sizes = [footer.row_group(at).total_byte_size for at in range(footer.num_row_groups)]
        assert parquet_footer.unpacked_size(saved) == sum(sizes)


@pytest.mark.parametrize("ending", [b"\n", b"\r"])
def test_a_small_file_that_unpacks_to_millions_of_blank_lines(ending):
    packed = gzip.compress(HEADER + GAME + ending * 2_000_000)
    assert "rows for each of its bytes" in refusal(read, packed)
    assert "rows for each of its bytes" in refusal(Upload, "games.gz", packed)


def test_a_compressed_text_has_its_own_limit_on_lines():
    assert "2 rows for each of its bytes" in refusal(read, gzip.compress(HEADER + GAME + b"\n" * 400_000))


def test_a_round_in_full_width_digits():
    assert ratingbook.read(io.StringIO("round,white,black,result\n３,Ann,Bob,1-0")).table["round"].item() == "3"
