"""SwissSys's own tournament file."""

from ratingbook.formats.crosstables import limits, uschess
from ratingbook.formats.crosstables.documents import Fields, is_json_with, load, objects, text
from ratingbook.formats.crosstables.section import IDLE, Cell, Entry, Kind, Section, read_rating, whole_number
from ratingbook.formats.input_file import InputFile
from ratingbook.model.problems import Place

_SIGNS = {"+": "W", "=": "D", "-": "L", "~": "A", "": "A"}


def sections(file: InputFile) -> list[Section]:
    if not is_json_with(file, "Sections", "Overview"):
        return []
    found: list[Section] = []
    players = 0
    for document in load(file):
        overview = document.get("Overview")
        event = text(overview, "Tournament title") if isinstance(overview, dict) else ""
        for fields in objects(document, "Sections"):
            players += len(objects(fields, "Players"))
            limits.check(file.name, players=players, sections=len(found) + 1)
            section = Section(event, text(fields, "Section name"), control=text(fields, "Time control"))
            section.stated_players = whole_number(text(fields, "Number of players")) or 0
            where = f"{file.name}, section {section.name}"
            for row, player in enumerate(objects(fields, "Players"), 1):
                section.entries.append(_entry(section, player, Place(where, row, "player")))
            found.append(section)
    return found


def _entry(section: Section, player: Fields, place: Place) -> Entry:
    number = whole_number(text(player, "Pair number")) or len(section.entries) + 1
    entry = Entry(number, text(player, "Name"), place, ratings=[read_rating(text(player, "Rating"))])
    entry.club, member = text(player, "Team")[:200], text(player, "ID")
    entry.id = uschess.member_id(member) or (member if member.isdigit() and member.strip("0") else "")
    results = player.get("Results")
    results = results if isinstance(results, list) else []
    limits.check(place.source, rounds=len(results))
    for round_number, result in enumerate(results, 1):
        if cells := _cells(str(result)):
            entry.cells += [(round_number, cell) for cell in cells]
        else:
            section.unreadable(entry, round_number, ascii(result).strip("'"), "+;2;W;1")
    return entry


def _cells(result: str) -> list[Cell]:
    sign, written, colour = [part.strip() for part in [*result.split(";"), "", ""][:3]]
    opponent = 0 if written in ("", "-1") else whole_number(written)
    letter = _SIGNS.get(sign, sign.upper())
    if opponent is None or letter not in uschess.LETTERS:
        return []
    kind, score = uschess.LETTERS[letter]
    if kind == Kind.PENDING and not opponent:
        return [IDLE]
    return [Cell(kind, score, opponent, colour.lower() if colour in ("W", "B") else "")]
