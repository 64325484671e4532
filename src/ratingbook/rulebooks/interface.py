"""Everything that a rulebook is written with, here or in another package. See docs/writing-a-rulebook.md."""

from ratingbook.model.arrays import Flags, Floats, Ints
from ratingbook.model.dates import LONG_AGO, NO_DAY, date_of, written
from ratingbook.model.problems import Advice, Blank, Choice, Misused, Refused
from ratingbook.model.record import Adjustment, Record
from ratingbook.model.time_controls import read_time_control
from ratingbook.model.wording import OUTCOMES, count, number, points, quoted, signed, some
from ratingbook.rulebooks import glicko_formulas as glicko
from ratingbook.rulebooks import settings
from ratingbook.rulebooks.arithmetic import logistic, nearest, rule
from ratingbook.rulebooks.declarations import GIVE_ROSTER, GIVE_START, LATER_EDITION, RosterColumn, RuleTable
from ratingbook.rulebooks.editions import Editions, day
from ratingbook.rulebooks.figures import Figure, Line, Text, fixed
from ratingbook.rulebooks.notes import RatingStep, Subject, Trace, note, noted, values_of
from ratingbook.rulebooks.pool import NO_LIST, Pool, Working, elo_curve
from ratingbook.rulebooks.procedures import (
    ByEvent,
    ByGame,
    ByPeriod,
    Entrant,
    Event,
    Game,
    Period,
    Player,
    Result,
    Section,
    most_meetings,
    on_list,
    results_of,
    store_rating,
)
from ratingbook.rulebooks.rulebook import HeldOn, Order, Rulebook, event_by_event, game_by_game
from ratingbook.rulebooks.season import Games, Season
from ratingbook.rulebooks.settings import Setting
from ratingbook.rulebooks.storage import Column, Int8, Int64, Table, state

__all__ = [
    "GIVE_ROSTER", "GIVE_START", "LATER_EDITION", "LONG_AGO", "NO_DAY", "NO_LIST", "OUTCOMES", "Adjustment", "Advice",
    "Blank", "ByEvent", "ByGame", "ByPeriod", "Choice", "Column", "Editions", "Entrant", "Event", "Figure", "Flags",
    "Floats", "Game", "Games", "HeldOn", "Int8", "Int64", "Ints", "Line", "Misused", "Order", "Period", "Player",
    "Pool", "RatingStep", "Record", "Refused", "Result", "RosterColumn", "RuleTable", "Rulebook", "Season", "Section",
    "Setting", "Subject", "Table", "Text", "Trace", "Working", "count", "date_of", "day", "elo_curve", "event_by_event",
    "fixed", "game_by_game", "glicko", "logistic", "most_meetings", "nearest", "note", "noted", "number", "on_list",
    "points", "quoted", "read_time_control", "results_of", "rule", "settings", "signed", "some", "state",
    "store_rating", "values_of", "written",
]  # fmt: skip
