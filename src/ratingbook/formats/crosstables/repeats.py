"""Counts once the games that a page shows twice: in a crosstable and in pairings, or in two crosstables."""

from collections import Counter

from ratingbook.formats.crosstables.columns import key
from ratingbook.formats.crosstables.section import Cell, Entry, Kind, Section
from ratingbook.model.wording import quoted


def is_another_view(one: Section, other: Section) -> bool:
    """Whether two crosstables have the same games in different layouts, as by rank and by pairing number."""
    names = [[entry.name for entry in section.entries] for section in (one, other)]
    if (one.grid, names[0]) == (other.grid, names[1]) or sorted(names[0]) != sorted(names[1]):
        return False
    return _played(one) == _played(other)


def has_games_of(crosstable: Section, pairings: Section) -> bool:
    """Whether every game that was played in the pairings is in the crosstable too."""
    games = _played(pairings)
    return bool(games) and games <= _played(crosstable)


def _played(section: Section) -> Counter[tuple[str, str, int]]:
    names = {entry.number: key(entry.name) for entry in section.entries}
    return Counter(
        (names[entry.number], names.get(cell.opponent, ""), cell.score)
        for entry in section.entries
        for _, cell in entry.cells
        if cell.kind == Kind.PLAYED and cell.opponent
    )


def add_pairings(crosstable: Section, pairings: Section) -> None:
    """Give the crosstable what only its pairings show: later results, the rounds' dates, and a grid's colours."""
    crosstable.problems += pairings.problems
    crosstable.round_dates |= pairings.round_dates
    rounds = {at for entry in crosstable.entries for at, cell in entry.cells if at and cell.kind == Kind.PLAYED}
    by_name = {key(entry.name): entry for entry in crosstable.entries}
    rows = {entry.number: by_name.get(key(entry.name)) for entry in pairings.entries}
    for entry in pairings.entries:
        games = [(at, cell) for at, cell in entry.cells if cell.opponent]
        row = rows[entry.number]
        if row is None:
            if any(at not in rounds for at, _ in games):
                message = f"{quoted(entry.name)} is paired, but is not in the standings; save the two apart"
                crosstable.complain(entry.place, message)
            continue
        unmatched = [each for each in row.cells if each[1].opponent and each[1].kind != Kind.PENDING]
        for at, cell in games:
            opponent = rows[cell.opponent]
            if opponent and not _add_game(row, unmatched, at, cell._replace(opponent=opponent.number), at in rounds):
                names = " and ".join(sorted((quoted(row.name), quoted(opponent.name))))
                message = f"the pairings and the crosstable disagree on the game of {names}; mend the one that is wrong"
                if row.number < opponent.number:
                    crosstable.complain(entry.place, message)


def _add_game(row: Entry, unmatched: list[tuple[int, Cell]], round_number: int, cell: Cell, has_round: bool) -> bool:
    """Add a board's cell to the player's row unless the row has that game. Return whether the two agree."""
    if has_round and (cell.kind != Kind.PLAYED or any(at == round_number for at, _ in unmatched)):
        shown = [each for at, each in unmatched if at == round_number and each.opponent == cell.opponent]
        return cell.kind != Kind.PLAYED or not shown or any(each.score == cell.score for each in shown)
    meetings = [(at, each) for at, each in unmatched if each.opponent == cell.opponent and not (at and round_number)]
    same = next(((at, each) for at, each in meetings if each.score == cell.score), None)
    if meetings and cell.kind == Kind.PENDING:
        return True
    if meetings and not same:
        return False
    if same:
        unmatched.remove(same)
        if not same[0]:
            row.cells[row.cells.index(same)] = (round_number, cell)
        return True
    # The crosstable is older than this game.
    row.cells = [
        (at, each)
        for at, each in row.cells
        if not at or at != round_number or (each.opponent and each.kind != Kind.PENDING)
    ]
    row.cells.append((round_number, cell))
    row.total = None
    return True
