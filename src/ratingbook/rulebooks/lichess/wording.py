"""Puts the working of one Lichess game into words."""

import math

from ratingbook.rulebooks.interface import OUTCOMES, RatingStep, Season, Working, number, points, signed
from ratingbook.rulebooks.lichess import steps


def working(step: RatingStep, season: Season) -> Working:
    ageing, opponent, update = step.one(steps.Ageing), step.one(steps.Opponent), step.one(steps.Update)
    name, score = season.opponent(opponent.game_number, step.slot), season.half_points(opponent.game_number, step.slot)
    lines = [
        f"{OUTCOMES[score].capitalize()} {name} ({number(opponent.rating)}, RD {_rd(opponent.variance)}).",
        *_ageing(ageing),
        *_expectation(opponent, step.before),
        f"The game takes the RD from {_rd(ageing.opening)} to {_rd(update.variance)}, "
        f"and the volatility from {ageing.volatility:.6f} to {update.volatility:.6f}.",
        f"RD² ÷ {steps.SCALE} × weight × (score − expected) = {_rd(update.variance)}² ÷ {steps.SCALE} "
        f"× {opponent.weight:.4f} × ({points(score)} − {opponent.expected:.4f}) = {signed(update.change)}.",
    ]
    for multiplier, change in step.all(steps.Multiplied):
        lines.append(f"A gain on this list is multiplied by {number(multiplier, 6)}, which makes {signed(change)}.")
        update = update._replace(change=change)
    for halved in step.all(steps.Halved):
        lines.append(
            f"Against a bot, everything moves half as far: the change is {signed(halved.change)}, "
            f"the RD {_rd(halved.variance)} and the volatility {halved.volatility:.6f}."
        )
        update = steps.Update(*halved)
    return Working([*lines, *_limits(step.one(steps.Limited), update, step.before)])


def _rd(variance: float) -> str:
    return number(math.sqrt(variance))


def _ageing(ageing: steps.Ageing) -> list[str]:
    held, opening = _rd(ageing.held), _rd(ageing.opening)
    if held == opening:
        return []
    if ageing.opening in (steps.LOWEST_RD**2, steps.HIGHEST_RD**2):
        return [f"Before the game, the RD goes from {held} to its limit of {opening}."]
    days = number(ageing.days, 4)
    return [
        f"In {days} day{'s' * (days != '1')} without a game, the RD grew to √({held}² + {steps.PERIODS_PER_DAY} "
        f"× {days} × ({ageing.volatility:.6f} × {steps.SCALE})²) = {opening}."
    ]


def _expectation(opponent: steps.Opponent, rating: float) -> list[str]:
    lead = signed(rating + opponent.advantage - opponent.rating)
    lines = [
        f"The opponent's RD gives the game a weight of {opponent.weight:.4f}. "
        f"With a lead of {lead}, the expected score was {opponent.expected:.4f}."
    ]
    if opponent.advantage:
        lines.append(f"That lead includes {signed(opponent.advantage)} for White's advantage.")
    return lines


def _limits(kept: steps.Limited, update: steps.Update, before: float) -> list[str]:
    lines = []
    if abs(update.change) > steps.LARGEST_CHANGE:
        lines.append(f"One game moves a rating by at most {number(steps.LARGEST_CHANGE)}.")
    if kept.rating == steps.LOWEST_RATING != before + update.change:
        lines.append(f"No rating is lower than {number(steps.LOWEST_RATING)}.")
    if _rd(kept.variance) != _rd(update.variance):
        lines.append(f"The RD is then held at its limit of {_rd(kept.variance)}.")
    if kept.volatility != update.volatility:
        lines.append(f"The volatility is held at its limit of {number(kept.volatility)}.")
    return lines
