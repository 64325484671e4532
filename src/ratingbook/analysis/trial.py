"""A backtest: every model's predictions of the same games."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ratingbook.analysis import forecasts, tuning
from ratingbook.analysis.evidence import Evidence, opening_roster
from ratingbook.analysis.fit import Progress, quietly
from ratingbook.analysis.scoring import log_losses
from ratingbook.model.arrays import Floats, Ints
from ratingbook.model.dates import written
from ratingbook.model.months import first_day, month_of
from ratingbook.model.problems import Advice, Refused
from ratingbook.model.record import Record
from ratingbook.model.wording import count
from ratingbook.rulebooks import RULEBOOKS, open_rulebook, rulebook_classes
from ratingbook.rulebooks.declarations import GIVE_ROSTER, GIVE_START
from ratingbook.rulebooks.mistakes import error_in_words
from ratingbook.rulebooks.rulebook import Rulebook

FIT = "strength"


class Forecast(NamedTuple):
    model: str
    settings: str
    expected: Floats  # for each game scored


class Trial(NamedTuple):
    evidence: Evidence
    games: Ints  # those scored, in the evidence
    entries: list[Forecast]  # the fit's is last
    notes: list[str]


def trial(
    record: Record, own: Rulebook, list_name: str, since: int | None, tune: bool, progress: Progress = quietly
) -> Trial:
    """Score every model on the same games.

    `own` is the rulebook that the record was read for. It keeps its settings, and lends the others its start.
    """
    evidence = Evidence.of(record, list_name, own.start)
    games = _scored(evidence, since, tune)
    notes, entries = _scope_notes(record, evidence, games), []
    practice = _practice(evidence, games) if tune else games[:0]
    names = [each.name for each in rulebook_classes()]
    for done, name in enumerate(names):
        progress("Running the rulebooks", done, len(names))
        try:
            rulebook = own if name == own.name else open_rulebook(name, own.start)
            plain = forecasts.on_one_list(record, list_name, rulebook)
            expected = forecasts.by_rulebook(plain, rulebook, evidence, games)
        except Refused as refusal:
            cause = refusal.problems[0]
            # Every rulebook shares the start, but no other choice would reach this one.
            shared = [GIVE_START] if GIVE_START in cause.choices else []
            notes.append(Advice(f"{name} is left out, as it cannot rate this history: {cause.message}.", *shared))
            continue
        except Exception as error:
            if name in RULEBOOKS or name == own.name:
                raise
            notes.append(f"{name} is left out, as its package failed: {error_in_words(error)}.")
            continue
        blanks = int(np.isnan(expected).sum())
        if blanks == len(games):
            notes.append(Advice(f"{name} is left out, as it had no ratings to predict from.", GIVE_START, GIVE_ROSTER))
            continue
        if blanks:
            notes.append(f"{name} lacked a rating in {count(blanks, 'game')}; those count as predictions of ½.")
        entries.append(_forecast(name, rulebook, expected))
        if tune and tuning.tunable(rulebook):
            best = tuning.tuned(rulebook, partial(_loss, plain, evidence, practice))
            entries.append(_forecast(f"{name}-tuned", best, forecasts.by_rulebook(plain, best, evidence, games)))
    if tune:
        first, last = (written(day) for day in evidence.day[practice[[0, -1]]])
        notes.append(f"Settings were tuned on {count(len(practice), 'earlier game')}, from {first} to {last}.")
    entries.append(Forecast(FIT, "", forecasts.by_fit(evidence, games, progress)))
    return Trial(evidence, games, entries, notes)


def _forecast(model: str, rulebook: Rulebook, expected: Floats) -> Forecast:
    settings = " ".join(f"{name}={value}" for name, value in rulebook.changed.items())
    return Forecast(model, settings, np.nan_to_num(expected, nan=0.5))


def _loss(record: Record, evidence: Evidence, games: Ints, rulebook: Rulebook) -> float:
    expected = forecasts.by_rulebook(record, rulebook, evidence, games, tuning=True)
    return float(log_losses(np.nan_to_num(expected, nan=0.5), evidence.score[games]).mean())


def _after_first_month(evidence: Evidence) -> int:
    return int(first_day(month_of(int(evidence.day[0])) + 1))


def _scored(evidence: Evidence, since: int | None, tune: bool) -> Ints:
    if not evidence.month_known.any():
        raise Refused("there is nothing to backtest, as no rated game has a known month; give the games their dates")
    games = np.flatnonzero(
        evidence.month_known & (evidence.day >= (_after_first_month(evidence) if since is None else since))
    )
    if not len(games):
        last = written(evidence.day[evidence.month_known][-1])
        raise Refused(
            "a backtest predicts each month from those before it, so it needs games from two months or more"
            if since is None
            else f"no game of a known month is as late as {written(since)}; the last is of {last}",
            code="nothing-to-score",
        )
    if tune and since is None:
        months = month_of(evidence.day[games])
        games = games[months >= min(max(months[len(games) // 2], months[0] + 1), months[-1])]
    return games


def _practice(evidence: Evidence, games: Ints) -> Ints:
    """The games to tune on: the later half of those before the scored months, by when ratings have settled."""
    stop = int(np.searchsorted(evidence.day, first_day(month_of(int(evidence.day[games[0]])))))
    earlier = np.arange(np.searchsorted(evidence.day, _after_first_month(evidence)), stop)
    if not len(earlier):
        raise Refused(
            "tuning needs two months of games before those that are scored; score from a later day, or give more games",
            code="nothing-to-tune-on",
        )
    dated = earlier[evidence.month_known[earlier]]
    earlier = dated if len(dated) >= len(earlier) / 10 else earlier
    return earlier[len(earlier) // 2 :]


def _scope_notes(record: Record, evidence: Evidence, games: Ints) -> list[str]:
    first, last = evidence.day[games[[0, -1]]]
    notes = [f"Scored {count(len(games), 'game')} from {written(first)} to {written(last)}, each from earlier months."]
    if vague := int((~evidence.month_known).sum()):
        notes.append(f"Learnt from but not scored, as the month is not known: {count(vague, 'game')}.")
    if record.adjustments:
        notes.append("Adjustments are left out, as they may have been made with hindsight.")
    if dropped := len(record.starts) - len(opening_roster(record)):
        notes.append(f"Left out, as their as_of date is after games here: {count(dropped, 'roster rating')}.")
    return notes
