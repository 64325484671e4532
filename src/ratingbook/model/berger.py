"""The pairings of an all-play-all, by the Berger tables of FIDE's General Regulations for Competitions, Annex 1."""

Round = list[tuple[int, int]]
"""White and Black on each board, by their numbers from 1."""


def berger_table(players: int) -> list[Round]:
    """Return the rounds of one cycle. With an odd number of players, one of them is free in each round."""
    last = players + players % 2
    circle, rounds = last - 1, []
    for number in range(circle):
        # The highest number stays in its place and alternates colours, while the others move half way round.
        first = number * (last // 2) % circle
        top = (last, first + 1) if number % 2 else (first + 1, last)
        others = [((first + board) % circle + 1, (first - board) % circle + 1) for board in range(1, last // 2)]
        rounds.append([top, *others] if last == players else others)
    return rounds


def all_play_all(players: int, cycles: int) -> list[Round]:
    """Return the rounds of all the cycles. Every second cycle has the colours reversed."""
    table = berger_table(players)
    # FIDE recommends exchanging the last two rounds before another cycle, to avoid one colour three times running.
    exchanged = table[:-2] + table[-2:][::-1]
    # With three rounds to a cycle, two exchanged cycles in a row would bring that back, so they alternate.
    changed = range(0, cycles, 2) if len(table) == 3 and cycles > 1 else range(cycles - 1)
    return [
        [(black, white) if cycle % 2 else (white, black) for white, black in boards]
        for cycle in range(cycles)
        for boards in (exchanged if cycle in changed else table)
    ]
