"""The rules of the Valley League, which is invented. Copy this folder to start a rulebook of your own.

Article 1. A newcomer starts at 1200.
Article 2. A game moves a rating by K times the score less the expected score. K is doubled for the first ten games.
Article 3. A win that follows two or more wins earns a bonus.
"""

from typing import NamedTuple

from ratingbook.rulebooks import interface as rb
from valley_league.tables import CLASSES, NOVICE_FACTOR, NOVICE_GAMES, START


@rb.state
class Member(rb.Player):
    streak: int = 0  # wins in a row


class Terms(NamedTuple):
    k: float
    bonus: float


@rb.noted
class Change(NamedTuple):
    k: float
    score: float
    expected: float
    bonus: float


@rb.rule
def new_rating(player: Member, opponent: Member, game: rb.Game, terms: Terms, trace: rb.Trace) -> float:
    """Article 2."""
    k = terms.k * NOVICE_FACTOR if player.games < NOVICE_GAMES else terms.k
    score, expected = game.half_points / 2, rb.logistic(player.rating - opponent.rating, 400)
    bonus = streak_bonus(player, game, terms)
    rb.note(trace, game, Change(k, score, expected, bonus))
    return player.rating + k * (score - expected) + bonus


@rb.rule
def streak_bonus(player: Member, game: rb.Game, terms: Terms) -> float:
    """Article 3."""
    player.streak = player.streak + 1 if game.half_points == 2 else 0
    return terms.bonus if player.streak >= 3 else 0.0


class ValleyPool(rb.Pool):
    def __init__(self, rulebook: rb.Rulebook, season: rb.Season) -> None:
        super().__init__(rulebook, season)
        self.held.streak[:] = self.from_roster("streak", blank=0)
        self.terms = Terms(rulebook.settings["k"], rulebook.settings["bonus"])

    def describe(self, step: rb.RatingStep) -> rb.Working:
        k, score, expected, bonus = step.one(Change)
        lines = [f"Article 2: {rb.number(k)} × ({rb.number(score)} − {rb.number(expected, 4)})."]
        if bonus:
            lines.append(f"Article 3: a bonus of {rb.number(bonus)} for a run of wins.")
        return rb.Working(lines)


class Valley(rb.Rulebook):
    name, title, summary = "valley", "Valley League", "Game by game, with a bonus for a run of wins."
    default_start, classes = START, CLASSES
    steps = rb.ByGame(new_rating, player=Member)
    body, id_pattern = "valley", "V[0-9]{3}"
    roster_columns = {"streak": rb.RosterColumn(0, 1000, label="Wins in a row")}  # noqa: RUF012
    known_settings = (
        rb.Setting("k", "K factor", "20", "The most that one game can move a rating", rb.settings.number(0, 100)),
        rb.Setting("bonus", "Bonus", "5", "For a third or later win in a row", rb.settings.number(0, 50)),
    )

    def pool(self, season: rb.Season) -> rb.Pool:
        return ValleyPool(self, season)
