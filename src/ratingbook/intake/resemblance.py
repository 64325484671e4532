"""Players whose names are so close that the officer is asked, or told."""

from collections import defaultdict

import numpy as np
import polars as pl

from ratingbook.intake import lookalikes
from ratingbook.intake.register import Register
from ratingbook.model.arrays import Ints
from ratingbook.model.problems import MOST_LISTED, Doubt, Findings, Locate, Problem
from ratingbook.model.wording import count, quoted, some


def close_players(register: Register, first_new: int = 0, short_forms: bool = False) -> list[tuple[int, int]]:
    """Pairs of players with close names, of whom the second is numbered from `first_new`.

    Two ids in one scheme make two people, however close the names.
    """
    aliases = register.aliases
    owners = aliases["player"].to_numpy()
    rows = np.array(lookalikes.close_pairs(aliases["name"], short_forms), dtype=np.int64).reshape(-1, 2)
    pairs = {(low, high) for low, high in np.sort(owners[rows]).tolist() if low != high and high >= first_new}
    involved = aliases.filter(pl.col("id") != "", pl.col("player").is_in({person for pair in pairs for person in pair}))
    schemes: defaultdict[int, set[str]] = defaultdict(set)
    for person, each in involved.select("player", "id").iter_rows():
        schemes[person].add(each.partition(":")[0])
    return sorted(pair for pair in pairs if not schemes[pair[0]] & schemes[pair[1]])


def question_newcomers(register: Register, first_new: int, player: Ints, locate: Locate, findings: Findings) -> None:
    """Stop at each new name that is close to a known player's. `player` is what `identify` gave."""
    if first_new in (0, len(register.players)):
        return
    near: defaultdict[int, list[int]] = defaultdict(list)
    for old, new in close_players(register, first_new):
        if old < first_new:
            near[new].append(old)
    doubtful = sorted(near)[:MOST_LISTED]
    called = register.players["name"]
    for new, place in zip(doubtful, locate([int((player == new).argmax()) for new in doubtful]), strict=True):
        doubt = Doubt(called[new], tuple(called[old] for old in near[new]))
        message = (f"{quoted(doubt.name)} is new, and close to "
                   f"{some([quoted(name) for name in doubt.candidates], 5, ' and ')}; "
                   f'give --same "{doubt.name}={doubt.candidates[0]}" '
                   f'if they are one person, or --accept-new')  # fmt: skip
        findings.problems.append(Problem(message, place, doubt=doubt))


def resemblance_notes(register: Register, first_new: int) -> list[str]:
    if first_new == len(register.players):
        return []
    pairs = close_players(register, first_new, short_forms=first_new > 0)
    called = register.players["name"]
    shown = [*(f"{called[a]} / {called[b]}" for a, b in pairs[:5]), *pairs[5:]]
    return [f"{count(len(pairs), 'pair')} of similar names taken as different people: {some(shown, 5, '; ')}. "
            "--same NAME=PLAYER joins two."] if pairs else []  # fmt: skip
