"""Sections written as FIDE's TRF16 and as US Chess's DBF files. Each player has at most one cell a round."""

from collections.abc import Mapping, Sequence

from ratingbook.formats import dbase
from ratingbook.formats.crosstables import trf, uschess, uschess_dbf
from ratingbook.formats.crosstables.section import IDLE, Cell, Entry, Kind, Section, whole_number
from ratingbook.formats.writing import western
from ratingbook.model.problems import Misused, Refused
from ratingbook.model.wording import count, quoted, some

MOST_PLAYERS, MOST_ROUNDS, _MOST_SECTIONS = 9999, 99, 99
DETAILS = {"city": "H_CITY", "state": "H_STATE", "zip": "H_ZIPCODE", "country": "H_COUNTRY", "affiliate": "H_AFF_ID",
           "director": "H_CTD_ID", "assistant": "H_ATD_ID", "federation": "", "arbiter": "", "rounds": ""}  # fmt: skip
"""What a body asks about an event and a record does not hold, with its field in US Chess's file."""

_US_CHESS_NEEDS = ("affiliate", "director", "city", "state", "zip")
_TRF_RESULTS = {meaning: sign for sign, meaning in reversed(trf.RESULTS.items())}
_TRF_BYES = "ZHF"  # by half points
_US_LETTERS = {meaning: letter for letter, meaning in uschess.LETTERS.items()} | {(Kind.PAIRING_BYE, 2): "B"}
_EVENT_FIELDS = {
    "H_FORMAT": 5, "H_PROGRAM": 10, "H_EVENT_ID": 12, "H_NAME": 35, "H_TOT_SECT": 2, "H_BEG_DATE": 8, "H_END_DATE": 8,
    "H_AFF_ID": 8, "H_CITY": 21, "H_STATE": 2, "H_ZIPCODE": 10, "H_COUNTRY": 21, "H_SENDCROS": 1, "H_CTD_ID": 8,
    "H_ATD_ID": 8, "H_OTHER_TD": 255,
}  # fmt: skip
_SECTION_FIELDS = {
    "S_EVENT_ID": 12, "S_SEC_NUM": 2, "S_SEC_NAME": 30, "S_R_SYSTEM": 1, "S_TIMECTL": 40, "S_CTD_ID": 8, "S_ATD_ID": 8,
    "S_TRN_TYPE": 1, "S_TOT_RNDS": 2, "S_LST_PAIR": 4, "S_BEG_DATE": 8, "S_END_DATE": 8, "S_SCH_LVL": 1,
    "S_GR_PRIX": 1, "S_GP_PTS": 3, "S_FIDE": 1,
}  # fmt: skip
_PLAYER_FIELDS = {
    "D_EVENT_ID": 12, "D_SEC_NUM": 2, "D_PAIR_NUM": 4, "D_MEM_ID": 8, "D_NAME": uschess_dbf.NAME_WIDTH, "D_STATE": 2,
    "D_RATING": 4,
}  # fmt: skip


def checked_details(details: Mapping[str, str]) -> dict[str, str]:
    if unknown := [name for name in details if name not in DETAILS]:
        raise Misused(f"an event has no detail {quoted(unknown[0])}; choose from {', '.join(DETAILS)}")
    return {name: " ".join(details.get(name, "").split()) for name in DETAILS}


def _rounds(section: Section) -> int:
    rounds = max((at for entry in section.entries for at, _ in entry.cells), default=0)
    if rounds > MOST_ROUNDS or len(section.entries) > MOST_PLAYERS:
        raise Refused(
            f"the event needs {count(rounds, 'round')} for {count(len(section.entries), 'player')}, and a crosstable "
            f"holds up to {MOST_ROUNDS} rounds and {MOST_PLAYERS:,} players; export it as CSV"
        )
    return rounds


def _row(entry: Entry, rounds: int) -> list[Cell]:
    cells = dict(entry.cells)
    return [cells.get(at, IDLE) for at in range(1, rounds + 1)]


def _rating(entry: Entry) -> str:
    return next((f"{rating.before:.0f}" for rating in entry.ratings if rating.before), "")


def note_changed_names(names: Sequence[str], notes: list[str]) -> None:
    if names:
        notes.append(f"{count(len(names), 'name')} did not fit the format, and had to change: {some(names, 5, '; ')}.")


def trf16(section: Section, details: Mapping[str, str], notes: list[str]) -> bytes:
    rounds, entries = _rounds(section), section.entries
    points = {entry.number: sum(cell.score for _, cell in entry.cells) / 2 for entry in entries}
    ranks = {number: rank for rank, number in enumerate(sorted(points, key=lambda number: -points[number]), 1)}
    cells = [(at, cell) for entry in entries for at, cell in entry.cells]
    pending = sum(cell.kind == Kind.PENDING for _, cell in cells) // 2
    planned = whole_number(details["rounds"] or str(rounds)) or 0
    if not rounds <= planned <= MOST_ROUNDS:
        raise Misused(
            f"the number of rounds must be from {rounds} to {MOST_ROUNDS}, and not {quoted(details['rounds'])}"
        )
    lines = [
        f"012 {' - '.join(filter(None, (section.event, section.name)))}",
        f"022 {details['city']}",
        f"032 {details['federation']}",
        f"042 {section.start.replace('-', '/')}",
        f"052 {section.end.replace('-', '/')}",
        f"062 {len(entries)}",
        f"072 {sum(bool(_rating(entry)) for entry in entries)}",
        f"092 {'Match' if section.match else 'Individual'}",
        f"102 {details['arbiter']}",
        f"122 {section.control}",
        f"XXR {planned}",
    ]
    # py4swiss cannot read the line of round dates. It is written only where a rating office needs it.
    if section.round_dates and section.start != section.end:
        if pending or planned > rounds:
            notes.append("The rounds' dates are left out until the event is finished.")
        else:
            days = (section.round_dates.get(at, "")[2:].replace("-", "/") for at in range(1, rounds + 1))
            lines.append("132".ljust(trf.FIRST_ROUND) + "".join(day.ljust(trf.ROUND_WIDTH) for day in days))
    if any(rating.before and rating.body != "fide" for entry in entries for rating in entry.ratings):
        lines.append(trf.NOT_FIDE_RATINGS)
    # Rounds in which no game has a result are left off, so that a pairing program takes them as still to come.
    begun = max(at for at, cell in cells if cell.opponent and cell.kind != Kind.PENDING)
    for entry in entries:
        last = max([begun, *(at for at, cell in entry.cells if cell.score)])
        results = "".join(map(_trf_cell, _row(entry, last)))
        lines.append(
            f"001 {entry.number:>4}  {entry.title:>3} {entry.name[: trf.NAME_WIDTH]:<{trf.NAME_WIDTH}} "
            f"{_rating(entry):>4}     {entry.id.partition(':')[2]:>11} {'':10} "
            f"{points[entry.number]:>4.1f} {ranks[entry.number]:>4}{results}"
        )
    if pending:
        notes.append(
            f"TRF has no place for a game without a result, so it leaves out {count(pending, 'pending game')}."
        )
    if no_id := [entry.name for entry in entries if not entry.id]:
        notes.append(f"FIDE will want the FIDE ids of {count(len(no_id), 'player')}: {some(no_id, 5, '; ')}.")
    note_changed_names([entry.name for entry in entries if len(entry.name) > trf.NAME_WIDTH], notes)
    return "".join(f"{line if line.startswith('001') else line.rstrip()}\r\n" for line in lines).encode()


def _trf_cell(cell: Cell) -> str:
    if cell.opponent and cell.kind != Kind.PENDING:
        return f"  {cell.opponent:>4} {cell.colour} {_TRF_RESULTS[cell.kind, cell.score]}"
    # Pairing programs take only a bye's letter where there is no opponent, even for a forfeit.
    return f"  0000 - {'U' if cell.kind == Kind.PAIRING_BYE else _TRF_BYES[cell.score]}"


def _us_cell(cell: Cell) -> str:
    kind = Kind.FORFEIT if cell.kind == Kind.UNRATED else cell.kind
    played = f"{cell.opponent}{cell.colour.upper()}" if kind == Kind.PLAYED else "0"
    return _US_LETTERS[kind, cell.score] + played


def uschess_files(
    sections: Sequence[Section], systems: Sequence[str], details: Mapping[str, str], notes: list[str]
) -> dict[str, bytes]:
    """Return the three DBF files, in format 2C. `systems` has each section's letter: R, Q, or D for dual."""
    entries = [entry for section in sections for entry in section.entries]
    kinds = [cell.kind for entry in entries for _, cell in entry.cells]
    if Kind.PENDING in kinds:
        raise Refused(f"{count(kinds.count(Kind.PENDING) // 2, 'game')} of the event are pending; enter or void them")
    if len(sections) > _MOST_SECTIONS:
        raise Refused(f"a US Chess report holds up to {_MOST_SECTIONS} sections")
    if Kind.UNRATED in kinds:
        notes.append(f"{count(kinds.count(Kind.UNRATED) // 2, 'game')} marked as not rated went in as unplayed.")
    if no_id := [entry.name for entry in entries if not entry.id]:
        notes.append(f"US Chess will want the member ids of {count(len(no_id), 'player')}: {some(no_id, 5, '; ')}.")
    if blank := [name for name in _US_CHESS_NEEDS if not details[name]]:
        notes.append(f"US Chess will want these details of the event, which are blank: {', '.join(blank)}.")
    if not sections[0].event:
        notes.append("US Chess will want a name for the event.")
    rounds = max(map(_rounds, sections))
    event = {
        **{DETAILS[name]: western(value) for name, value in details.items()},
        **{"H_FORMAT": "2C", "H_PROGRAM": "RATINGBOOK", "H_SENDCROS": "N", "H_TOT_SECT": str(len(sections))},
        "H_COUNTRY": western(details["country"]) or "USA",
        "H_NAME": western(sections[0].event),
        "H_BEG_DATE": min(section.start for section in sections).replace("-", ""),
        "H_END_DATE": max(section.end for section in sections).replace("-", ""),
    }
    about, players, changed = [], [], []
    for number, (section, system) in enumerate(zip(sections, systems, strict=True), 1):
        about.append(_section_record(section, number, system, event))
        for entry in section.entries:
            name = western(entry.name)[: uschess_dbf.NAME_WIDTH]
            changed += [entry.name] * (name != entry.name)
            players.append(
                {
                    "D_SEC_NUM": str(number),
                    "D_PAIR_NUM": str(entry.number),
                    "D_MEM_ID": entry.id.partition(":")[2].zfill(8),
                    "D_NAME": name if any(map(str.isalnum, name)) else f"Player {number}-{entry.number}",
                    "D_RATING": _rating(entry) or "0",
                    **{f"D_RND{at:02}": _us_cell(cell) for at, cell in enumerate(_row(entry, rounds), 1)},
                }
            )
    note_changed_names(changed, notes)
    player_fields = _PLAYER_FIELDS | {f"D_RND{at:02}": 7 for at in range(1, rounds + 1)}
    tables = {"H": (_EVENT_FIELDS, [event]), "S": (_SECTION_FIELDS, about), "D": (player_fields, players)}
    return {uschess_dbf.FILES[letter]: dbase.table_bytes(*table) for letter, table in tables.items()}


def _section_record(section: Section, number: int, system: str, event: Mapping[str, str]) -> dict[str, str]:
    return {
        "S_SEC_NUM": str(number),
        "S_SEC_NAME": western(section.name) or f"Section {number}",
        "S_R_SYSTEM": system,
        "S_TIMECTL": western(section.control.replace("+", ";+")),
        "S_CTD_ID": event["H_CTD_ID"],
        "S_ATD_ID": event["H_ATD_ID"],
        "S_TRN_TYPE": "M" if section.match else "S",
        "S_TOT_RNDS": str(_rounds(section)),
        "S_LST_PAIR": str(len(section.entries)),
        "S_BEG_DATE": section.start.replace("-", ""),
        "S_END_DATE": section.end.replace("-", ""),
        **dict.fromkeys(("S_SCH_LVL", "S_GR_PRIX", "S_FIDE"), "N"),
    }
