"""Checks a crosstable's printed totals against its results. Totals are never rated, but they reveal missing games."""

from ratingbook.formats.crosstables.section import Entry, Gap, Kind, Section
from ratingbook.model.wording import count, number, some

# Points for a loss, a draw and a win.
Scoring = tuple[float, float, float]
SCORINGS: tuple[Scoring, ...] = ((0, 0.5, 1), (0, 1, 3), (0, 1, 2), (1, 2, 3), (1, 2, 4))


def check_totals(section: Section) -> list[Gap]:
    """Return the totals that show games to be missing. Lesser doubts go into the section's notes."""
    entries = [entry for entry in section.entries if entry.total is not None]
    if not any(entry.total for entry in entries):
        return []
    scoring = SCORINGS[0]
    if (fitting := _fitting(entries, scoring)) == len(entries):
        return []
    if 2 * fitting < len(entries):
        best = max(SCORINGS, key=lambda each: _fitting(entries, each))
        if 4 * _fitting(entries, best) >= 3 * len(entries):
            scoring = best
        elif section.totals_in_doubt:
            return []
    rounds = max((at for entry in section.entries for at, _ in entry.cells), default=0)
    hidden, gaps = [], []
    for entry in entries:
        total, cells = entry.total or 0, _points(entry, scoring)
        if total == cells or _played_points(entry, scoring) <= total < cells:
            continue  # byes booked for later rounds are often left out
        busy = {at for at, cell in entry.cells if cell.opponent or cell.score}
        if not section.grid and 0 < total - cells <= (rounds - len(busy)) * scoring[2]:
            hidden.append(entry.name)
            continue
        cause = ", so games are missing" if total > cells else ""
        message = f"{entry} has a total of {number(total)}, but the results shown make {number(cells)}{cause}"
        gaps.append(Gap(message, entry.place))
    if hidden:
        section.notes.append(
            f"the totals of {count(len(hidden), 'player')} exceed their results, which is taken to mean "
            f"byes in their idle rounds: {some(hidden, 3, '; ')}."
        )
    if gaps and section.totals_in_doubt and not section.grid:
        section.notes.append(f"{some([gap.sign for gap in gaps], 2, '; ')}.")
        return []
    return gaps


def _points(entry: Entry, scoring: Scoring) -> float:
    points = 0.0
    for _, cell in entry.cells:
        if cell.score or (scoring[0] and cell.kind == Kind.PLAYED):
            points += scoring[cell.score]
    return points


def _played_points(entry: Entry, scoring: Scoring) -> float:
    return sum(scoring[cell.score] for _, cell in entry.cells if cell.opponent and cell.score)


def _fitting(entries: list[Entry], scoring: Scoring) -> int:
    return sum(entry.total == _points(entry, scoring) for entry in entries)
