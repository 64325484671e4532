"""How reports are to be read, and the officer's answers to the questions that they raise."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import TypeAlias, TypedDict

from ratingbook.formats.file_options import FileOptions
from ratingbook.model.leagues import HOME_WHITE
from ratingbook.model.problems import Choice, Misused

Day: TypeAlias = str | date
EVENT_RULES = ("named", "day", "week", "month")
_VALUES = {
    "events": EVENT_RULES,
    "home_white": HOME_WHITE,
    "overlap": ("same", "different"),
    "roster_ratings": ("starting", "current"),
    "no_moves": ("played", "forfeit"),
}


class ReadingOptions(TypedDict, total=False):
    """The keywords of every call that reads results. Each is the command-line option of the same name."""

    columns: Mapping[str, str | int]
    encoding: str | None
    no_moves: str | None
    date: Day | None
    day_first: bool
    month_first: bool
    date_is_end: bool
    event: str | None
    events: str | None
    time_control: str | None
    home_white: str | None
    same: Mapping[str, str]
    accept_new: bool
    accept_same: bool
    exact_names: bool
    overlap: str | None
    update: bool
    roster_ratings: str | None
    use_printed: bool
    partial: bool
    answers: Mapping[str, str | None]


@dataclass(frozen=True)
class Reading:
    columns: Mapping[str, str | int] = field(default_factory=dict)
    encoding: str | None = None
    no_moves: str | None = None
    date: Day | None = None
    day_first: bool = False
    month_first: bool = False
    date_is_end: bool = False
    event: str | None = None
    events: str | None = None
    time_control: str | None = None
    home_white: str | None = None
    same: Mapping[str, str] = field(default_factory=dict)
    accept_new: bool = False
    accept_same: bool = False
    exact_names: bool = False
    overlap: str | None = None
    update: bool = False
    roster_ratings: str | None = None
    use_printed: bool = False
    partial: bool = False
    answers: Mapping[str, str | None] = field(default_factory=dict)
    """Answers to single questions: for a problem's `subject`, the `alone` of one of its choices."""
    by_file: Callable[[str], FileOptions] | None = None

    @property
    def of_files(self) -> FileOptions:
        year_last = self.day_first or self.month_first
        return FileOptions(
            self.columns, self.encoding, self.no_moves, self.partial, self.answers, year_last, by_file=self.by_file
        )

    def __post_init__(self) -> None:
        if self.day_first and self.month_first:
            raise Misused("dates are either day first or month first, and not both")
        for keyword, values in _VALUES.items():
            if (given := getattr(self, keyword)) not in (None, *values):
                choices = (Choice(value, {keyword: value}) for value in values)
                raise Misused(f"{given!r} is not one of {', '.join(values)}", *choices)
