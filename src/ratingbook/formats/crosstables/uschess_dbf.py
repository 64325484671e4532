"""The three DBF files that a director uploads to US Chess: the event, its sections and their players."""

import re
from collections import defaultdict

from ratingbook.formats import dbase
from ratingbook.formats.bundles import LARGEST_CROSSTABLE, Bundle
from ratingbook.formats.crosstables import limits, uschess
from ratingbook.formats.crosstables.section import Entry, Section, read_rating, whole_number
from ratingbook.formats.file_options import FileOptions
from ratingbook.formats.input_file import InputFile
from ratingbook.model.problems import Place, Problem, Refused

FILES = {"H": "THEXPORT.DBF", "S": "TSEXPORT.DBF", "D": "TDEXPORT.DBF"}
NAME_WIDTH = 30
Fields = dict[str, str]


def sections(bundle: Bundle, options: FileOptions) -> list[Section]:
    tables = _tables(bundle, options)
    events, players = tables["H"][1], defaultdict(list)
    if len(events) != 1:
        raise Refused(Problem(f"the file has {len(events)} events, and should have one", Place(tables["H"][0])))
    for row, record in enumerate(tables["D"][1], 1):
        players[record.get("D_SEC_NUM", "").lstrip("0")].append((Place(tables["D"][0], row, "record"), record))
    found = [
        _section(events[0], fields, players.pop(fields.get("S_SEC_NUM", "").lstrip("0"), []))
        for fields in tables["S"][1]
    ]
    if players or not found:
        place = next((rows[0][0] for rows in players.values()), Place(tables["S"][0]))
        raise Refused(Problem(f"a section is missing from {FILES['S']}; export the three files again", place))
    return found


def _tables(bundle: Bundle, options: FileOptions) -> dict[str, tuple[str, list[Fields]]]:
    """Find the three tables by their fields, whatever the files are called."""
    tables: dict[str, tuple[str, list[Fields]]] = {}
    for file in (InputFile.of(part, options) for part in bundle.parts):
        if file.size > LARGEST_CROSSTABLE:
            file.refuse(f"the file is larger than {LARGEST_CROSSTABLE >> 20} MiB, which no rating report is")
        names, size, records = dbase.read_records(file)
        limits.check(file.name, rows=size, cells=size * len(names))
        letter = names[0][:2].removesuffix("_")
        if letter in tables:
            file.refuse(f"this is a second {FILES[letter]}; keep each event's files in a folder or zip of their own")
        if letter == "D" and "D_RND01" not in names:
            file.refuse("the file has no D_RND01 field; export it in US Chess's format 2C")
        if letter in FILES:
            tables[letter] = (file.name, list(records))
    if missing := [name for letter, name in FILES.items() if letter not in tables]:
        message = (
            f"a US Chess report is three DBF files, and this lacks {' and '.join(missing)}; give their folder or zip"
        )
        raise Refused(Problem(message, Place(bundle.name)))
    return tables


def _section(event: Fields, fields: Fields, records: list[tuple[Place, Fields]]) -> Section:
    kind = fields.get("S_TRN_TYPE", "").upper()
    section = Section(
        event=event.get("H_NAME", ""),
        name=fields.get("S_SEC_NAME", ""),
        start=fields.get("S_BEG_DATE") or event.get("H_BEG_DATE", ""),
        end=fields.get("S_END_DATE") or event.get("H_END_DATE", ""),
        control=fields.get("S_TIMECTL", ""),
        stated_players=whole_number(fields.get("S_LST_PAIR", "")) or 0,
        half_k=fields.get("S_K_FACTOR") == "H",
        match=kind == "M",
    )
    rows: list[tuple[Entry, list[str]]] = []
    for place, record in records:
        number = whole_number(record.get("D_PAIR_NUM", "")) or 0
        results = [text for name, text in record.items() if re.fullmatch(r"D_RND[0-9]+", name)]
        if "H_FORMAT" not in event and rows and rows[-1][0].number == number:
            rows[-1][1].extend(results)  # the older layout runs on past ten rounds
            continue
        member = uschess.member_id(record.get("D_MEM_ID", ""))
        name = " ".join(record.get("D_NAME", "").split()) or member.replace(f"{uschess.BODY}:", "Member ")
        entry = Entry(number, name, place, id=member, cut=len(name) >= NAME_WIDTH)
        if "D_RATING" in record:
            entry.ratings = [read_rating(record["D_RATING"], uschess.BODY)]
        rows.append((entry, results))
    uschess.add_cells(section, rows, double=kind == "2")
    return section
