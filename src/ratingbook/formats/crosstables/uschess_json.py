"""A section's standings from US Chess's ratings service."""

from ratingbook.formats.crosstables import limits, uschess
from ratingbook.formats.crosstables.documents import Fields, is_json_with, load, objects, text
from ratingbook.formats.crosstables.section import (
    BLACK,
    WHITE,
    Cell,
    Entry,
    Kind,
    Section,
    read_rating,
    read_total,
    whole_number,
)
from ratingbook.formats.input_file import InputFile
from ratingbook.model.problems import Place
from ratingbook.model.report import Rating

OUTCOMES = {
    "Win": "W", "Draw": "D", "Loss": "L", "WinForfeit": "X", "DrawForfeit": "Z", "Forfeit": "F",
    "ByeFull": "B", "ByeHalf": "H", "Unpaired": "U", "WinAsym": "N", "DrawAsym": "R", "LossAsym": "S",
    "NotReported": "A", "ReportNoResult": "A",
}  # fmt: skip
_LETTER_OF = {outcome.lower(): letter for outcome, letter in OUTCOMES.items()}
_COLOURS = {"White": WHITE, "Black": BLACK}


def sections(file: InputFile) -> list[Section]:
    if not is_json_with(file, "roundOutcomes"):
        return []
    pages = load(file)
    found = [Section()]
    players = [player for page in pages for player in objects(page, "items") or [page] if "roundOutcomes" in player]
    rounds = max((len(objects(player, "roundOutcomes")) for player in players), default=0)
    limits.check(file.name, players=len(players), rounds=rounds)
    for row, player in enumerate(players, 1):
        if text(player, "ordinal") == "1" and any(entry.number == 1 for entry in found[-1].entries):
            found.append(Section())
        found[-1].entries.append(_entry(found[-1], player, Place(file.name, row, "player")))
    for section in found:
        section.if_cut_short = "save every page of the standings in the one file"
        uschess.settle_lists(section)
    if pages and pages[-1].get("hasNextPage") is True:
        found[-1].complain(
            Place(file.name), f"the list is cut short after {len(players)} players; {found[-1].if_cut_short}"
        )
    return found


def _entry(section: Section, player: Fields, place: Place) -> Entry:
    entry = Entry(
        whole_number(text(player, "ordinal")) or len(section.entries) + 1,
        f"{text(player, 'firstName')} {text(player, 'lastName')}".strip(),
        place,
        total=read_total(text(player, "score")),
        id=uschess.member_id(text(player, "memberId")),
    )
    for at, outcome in enumerate(objects(player, "roundOutcomes"), 1):
        round_number = whole_number(text(outcome, "roundNumber")) or at
        # In a ladder the two players may have the game in different rounds.
        own, theirs = (whole_number(text(outcome, f"{side}RoundNumber")) for side in ("player", "opponent"))
        if own and theirs and own != theirs:
            round_number = min(own, theirs)
        if letter := _LETTER_OF.get(text(outcome, "outcome").lower()):
            opponent, colour = whole_number(text(outcome, "opponentOrdinal")), _COLOURS.get(text(outcome, "color"), "")
            entry.cells.append((round_number, Cell(*uschess.LETTERS[letter], opponent or 0, colour)))
        else:
            section.unreadable(entry, round_number, text(outcome, "outcome"), "Win, Loss or Draw")
    played = sum(cell.kind == Kind.PLAYED and cell.opponent > 0 for _, cell in entry.cells)
    for fields in objects(player, "ratings"):
        if list_name := uschess.LISTS.get(text(fields, "ratingSystem") or text(fields, "ratingSource")):
            entry.ratings.append(_rating(fields, list_name, played))
    return entry


def _rating(fields: Fields, list_name: str, played: int) -> Rating:
    exact, whole = (
        [read_rating(text(fields, f"{when}Rating{form}")).before for when in ("pre", "post")]
        for form in ("Decimal", "")
    )
    before, after = (precise or rounded for precise, rounded in zip(exact, whole, strict=True))
    games_after = whole_number(text(fields, "postProvisionalGameCount")) or None
    games = max(games_after - played, 0) if games_after and before else None
    return Rating(before, games, uschess.BODY, list_name, after, games_after, rounded=exact[1] is None)
