"""The loops that call a rulebook's steps: by game, by period and by event. They are rules too.

Each is made by a function that takes the steps, so that the compiler sees those as constants and can inline them.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ratingbook.engine.runners import Runner, Scratch, prefetch
from ratingbook.engine.seating import Room, seat_event
from ratingbook.model.arrays import Floats, Ints
from ratingbook.rulebooks.arithmetic import rule
from ratingbook.rulebooks.notes import STEP, Subject, Trace, write_note
from ratingbook.rulebooks.pool import Pool
from ratingbook.rulebooks.procedures import (
    AnySection,
    ByEvent,
    ByGame,
    ByPeriod,
    Event,
    Game,
    Period,
    Player,
    Section,
    store_rating,
)
from ratingbook.rulebooks.storage import Column, Table

NO_START, WHITE_UNRATED, BLACK_UNRATED = 120, 1, 2
"""A game is skipped as NO_START, plus either or both of the others, if a player has no rating and none is assumed."""
_AHEAD = 12  # a player's row is fetched this many turns before it is needed
_CACHED_PLAYERS = 10_000  # fewer than this stay in the processor's cache anyway
Loop = Callable[..., None]


class Play(NamedTuple):
    """The games, for the loops by game and by period."""

    white: Column[int]
    black: Column[int]
    score: Column[int]
    day: Column[int]
    time: Column[int]  # empty if no game has one
    list_number: Column[int]  # -1 for none; empty if every game is on the first list
    skipped: Column[int]
    player_count: int
    start: float
    prefetching: bool
    game: Table[Game]  # one row, for the game in hand


class Periods(NamedTuple):
    key: Column[int]  # by game; the games of one period share it
    due: Column[int]  # by game
    present: Column[int]  # the slots that have played in the period in hand
    player_count: int
    prefetching: bool
    period: Table[Period]  # one row


def loop_for(pool: Pool, run: Runner, compiled: bool) -> Callable[[int, int], None]:
    """Return a function that rates the games from `first` up to `stop`."""
    steps, season = pool.rulebook.steps, pool.season
    shared, prefetching = (pool.held, pool.terms, season.trace), compiled and pool.players > _CACHED_PLAYERS
    if isinstance(steps, ByGame):
        return run(_by_game(steps), _play(pool, prefetching), *shared)
    key = season.games.event if isinstance(steps, ByPeriod) and steps.period == "event" else season.due
    present = np.zeros(len(pool.held) if steps.new_rating else 0, dtype=np.int32)
    periods = Periods(key, season.due, present, pool.players, prefetching, Scratch(Period, 1))
    if isinstance(steps, ByPeriod):
        return run(
            _by_period(steps.add_game, steps.new_rating, steps.before_period),
            _play(pool, prefetching),
            periods,
            *shared,
        )
    rate_events = run(_by_event(steps), pool.events, Room.to_fit(pool, steps.entrant), pool.skipped, periods, *shared)
    firsts = pool.events.first_game.astype(np.int64)
    return lambda first, stop: rate_events(*firsts.searchsorted([first, stop]).tolist())


def _play(pool: Pool, prefetching: bool) -> Play:
    games, order, time = pool.season.games, pool.season.order, pool.record.games["time"].to_numpy()
    time = time[:0] if not time.any() else time if order is None else time[order]
    lists = np.zeros(0, dtype=np.int8) if (pool.lists_by_game == 1).all() else pool.first_lists()
    columns = games.white, games.black, games.score, games.day, time, lists, pool.skipped
    return Play(*columns, pool.players, pool.newcomer, prefetching, Scratch(Game, 1))


@cache
def _by_game(steps: ByGame[Any, Any]) -> Loop:
    new_rating, before_game = steps.new_rating, steps.before_game

    def rate_games(first: int, stop: int, play: Play, players: Table[Player], terms: Any, trace: Trace) -> None:
        whites, blacks, scores, days, times, lists, _, player_count, _, prefetching, _ = play
        game, tracing, has_times, has_lists, offset = play.game[0], trace.on, len(times) > 0, len(lists) > 0, 0
        for number in range(first, stop):
            if prefetching and number + _AHEAD < stop:
                _prefetch_game(number + _AHEAD, play, players)
            if has_lists:
                game.list_number, offset = lists[number], lists[number] * player_count
                if offset < 0:
                    continue
            white_slot, black_slot = offset + whites[number], offset + blacks[number]
            white, black = players[white_slot], players[black_slot]
            if math.isnan(white.rating + black.rating) and not _start_both(number, white, black, play):
                continue
            game.game_number = number
            game.day = day = days[number]
            if has_times:
                game.time = times[number]
            if before_game is not None:
                before_game(white, game, terms)
                before_game(black, game, terms)
            white_before = white_after = white.rating
            black_before = black_after = black.rating
            if day > white.frozen:
                game.is_white, game.half_points = True, scores[number]
                if tracing:
                    _turn_to(game, white_slot, trace)
                white_after = new_rating(white, black, game, terms, trace)
            if day > black.frozen:
                game.is_white, game.half_points = False, 2 - scores[number]
                if tracing:
                    _turn_to(game, black_slot, trace)
                black_after = new_rating(black, white, game, terms, trace)
                store_rating(black, black_after, 1)
            if day > white.frozen:
                store_rating(white, white_after, 1)
            if tracing:
                _close_step(trace, white_slot, number, white_before, False, white)
                _close_step(trace, black_slot, number, black_before, False, black)

    return rate_games


@cache
def _by_period(add_game: Callable[..., None], new_rating: Callable[..., float], before_period: Any) -> Loop:
    def rate_periods(
        first: int, stop: int, play: Play, periods: Periods, players: Table[Player], terms: Any, trace: Trace
    ) -> None:
        whites, blacks, scores, days, times, lists, _, player_count, _, prefetching, _ = play
        game, tracing, has_times, has_lists, offset = play.game[0], trace.on, len(times) > 0, len(lists) > 0, 0
        period, keys, present = periods.period[0], periods.key, 0
        for number in range(first, stop):
            if prefetching and number + _AHEAD < stop:
                _prefetch_game(number + _AHEAD, play, players)
            if present and keys[number] != keys[number - 1]:
                present = _close_period(new_rating, present, periods, players, terms, trace)
            if has_lists:
                game.list_number, offset = lists[number], lists[number] * player_count
                if offset < 0:
                    continue
            white_slot, black_slot = offset + whites[number], offset + blacks[number]
            white, black = players[white_slot], players[black_slot]
            if white.last_game < 0 or black.last_game < 0:
                if math.isnan(white.rating + black.rating) and not _start_both(number, white, black, play):
                    continue
                period.due, period.list_number = periods.due[number], game.list_number
                for slot in (white_slot, black_slot):
                    if players[slot].last_game < 0:
                        periods.present[present] = slot
                        present += 1
                        if before_period is not None:
                            before_period(players[slot], period, terms)
            game.game_number = white.last_game = black.last_game = number
            game.day = day = days[number]
            if has_times:
                game.time = times[number]
            if day > white.frozen:
                game.is_white, game.half_points = True, scores[number]
                if tracing:
                    _turn_to(game, white_slot, trace)
                add_game(white, black, game, terms, trace)
                white.played += 1
            if day > black.frozen:
                game.is_white, game.half_points = False, 2 - scores[number]
                if tracing:
                    _turn_to(game, black_slot, trace)
                add_game(black, white, game, terms, trace)
                black.played += 1
        _close_period(new_rating, present, periods, players, terms, trace)

    return rate_periods


@cache
def _by_event(steps: ByEvent[Any, Any, Any, Any]) -> Loop:
    rate_section, before_event, new_rating = steps.rate_section, steps.before_event, steps.new_rating

    def rate_events(
        first: int,
        stop: int,
        events: Table[Event],
        room: Room,
        skipped: Column[int],
        periods: Periods,
        players: Table[Player],
        terms: Any,
        trace: Trace,
    ) -> None:
        """`first` and `stop` count events, not games."""
        present, results, count = 0, room.results, periods.player_count
        for row in range(first, stop):
            event = events[row]
            lists = seat_event(event, room, players)
            if trace.on:
                for entrant in room.entrants[: room.seats[lists - 1].stop_entrant if lists else 0]:
                    _turn_to(entrant, entrant.slot, trace)
            if before_event is not None:
                for at in range(lists):
                    seats = room.seats[at]
                    entrants = room.entrants[seats.first_entrant : seats.stop_entrant]
                    before_event(
                        Section(event, seats.list_number, entrants, results, players, count, skipped, terms, trace)
                    )
            for at in range(lists):
                seats = room.seats[at]
                entrants = room.entrants[seats.first_entrant : seats.stop_entrant]
                section = Section(event, seats.list_number, entrants, results, players, count, skipped, terms, trace)
                rate_section(section)
                if new_rating is not None:
                    present = _add_to_period(section, present, periods)
                elif trace.on:
                    for entrant in section.entrants:
                        slot, before, private = entrant.slot, entrant.before, entrant.private_before
                        _close_step(trace, slot, entrant.game_number, before, private, players[slot])
            if new_rating is not None:  # noqa: SIM102 (the compiler drops the branch only if it is tested alone)
                if row + 1 == stop or events[row + 1].due != event.due:
                    periods.period[0].due = event.due
                    present = _close_period(new_rating, present, periods, players, terms, trace)

    return rate_events


@rule
def _add_to_period(section: AnySection, present: int, periods: Periods) -> int:
    """Add the entrants who had a game rated to those present, and return the new count."""
    for entrant in section.entrants:
        last = entrant.stop_result - 1
        while last >= entrant.first_result and section.skipped[section.results[last].game_number]:
            last -= 1
        if last >= entrant.first_result:
            player = section.players[entrant.slot]
            if player.last_game < 0:
                periods.present[present] = entrant.slot
                present += 1
            player.last_game = section.results[last].game_number
    return present


@rule
def _close_period(
    new_rating: Callable[..., float], present: int, periods: Periods, players: Table[Player], terms: Any, trace: Trace
) -> int:
    """Rate those present. Return the number who are left, which is none."""
    period = periods.period[0]
    for at in range(present):
        if periods.prefetching and at + _AHEAD < present:
            prefetch(players, periods.present[at + _AHEAD])
        slot = periods.present[at]
        player = players[slot]
        period.slot, period.game_number, period.before = slot, player.last_game, player.rating
        if player.played:
            period.list_number = slot // periods.player_count
            if trace.on:
                _turn_to(period, slot, trace)
            store_rating(player, new_rating(player, period, terms, trace), player.played)
        if trace.on:
            _close_step(trace, slot, player.last_game, period.before, False, player)
        player.played, player.last_game = 0, -1
    return 0


@rule
def _prefetch_game(number: int, play: Play, players: Table[Player]) -> None:
    offset = max(play.list_number[number], 0) * play.player_count if len(play.list_number) else 0
    prefetch(players, offset + play.white[number])
    prefetch(players, offset + play.black[number])


@rule
def _start_both(number: int, white: Player, black: Player, play: Play) -> bool:
    """Give the starting rating to whoever has no rating. If there is none to give, skip the game and return False."""
    if math.isnan(play.start):
        unrated = WHITE_UNRATED * math.isnan(white.rating) + BLACK_UNRATED * math.isnan(black.rating)
        play.skipped[number] = NO_START + unrated
        return False
    white.rating = play.start if math.isnan(white.rating) else white.rating
    black.rating = play.start if math.isnan(black.rating) else black.rating
    return True


@rule
def _turn_to(subject: Subject, slot: int, trace: Trace) -> None:
    subject.slot, subject.watched = slot, trace.working and trace.watched[slot % len(trace.watched)]


@rule
def _close_step(trace: Trace, slot: int, game: int, before: float, was_private: bool, player: Player) -> None:
    if trace.watched[slot % len(trace.watched)]:
        values = before, player.rating, player.games * 1.0, 0.0, was_private * 1.0, player.private * 1.0
        write_note(trace, STEP * 1.0, slot, game, values)


def each(run: Runner, step: Callable[..., float], numbers: Ints, *shared: object) -> Floats:
    """Return `step(number, *shared)` for each of the numbers."""
    found = np.empty(len(numbers))
    run(_for_each(step), np.array(numbers, dtype=np.int64), found, shared)(0, len(numbers))
    return found


@cache
def _for_each(step: Callable[..., float]) -> Loop:
    def for_each(first: int, stop: int, numbers: Column[int], found: Column[float], shared: tuple[Any, ...]) -> None:
        for at in range(first, stop):
            found[at] = step(numbers[at], *shared)

    return for_each
