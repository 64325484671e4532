"""The half of Book that changes it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Unpack

from ratingbook.intake.options import Day, Reading, ReadingOptions
from ratingbook.ledger.file import BookFile
from ratingbook.ledger.settings import write_settings
from ratingbook.model.dates import option_day
from ratingbook.office.bookwork import adding, adjusting, configuring, corrections, importing, lists, members
from ratingbook.office.bookwork.work import How, Work, change
from ratingbook.office.rating import Inputs, as_list
from ratingbook.views.changes import Change

Player = str | int
"""A name, an id, or the book's own id: an int, or text such as "#12"."""
Event = str | int
"""A name, with or without the section, or the book's id: an int, or text such as "#12"."""
_READS_TYPING = ("same", "accept_new", "day_first", "month_first")


class ImportOptions(ReadingOptions, How, total=False):
    pass


class Changes:
    _file: BookFile

    def import_results(
        self,
        games: "Inputs | None" = None,
        *,
        roster: "Inputs | None" = None,
        adjustments: "Inputs | None" = None,
        source: str | None = None,
        update: bool = False,
        replace: Event | None = None,
        **options: Unpack[ImportOptions],
    ) -> Change:
        """Enter what is new in the files, all or nothing.

        Rows changed or removed since the same `source` (by default, the file's name) last came are shown in
        `differences`, and applied only with `update`. `replace` voids an event and enters the files in its place.
        """
        how, reading = _parted(options)

        def act(work: Work) -> None:
            files = (as_list(games), as_list(roster), as_list(adjustments))
            importing.run(work, importing.Delivery(*files, source, update, replace, _reading_for(work, reading)))

        return change(self._file, "import", how, act)

    import_ = import_results

    def add(self, white: Player, black: Player, result: str, **options: Any) -> Change:
        """One game, dated today unless `date` is given. Other keywords are columns of the games table, or `same`
        and `accept_new`."""
        how, reading, fields = _with_fields(options)

        def act(work: Work) -> None:
            read = _reading_for(work, reading, "time_control" not in fields)
            adding.add(work, white, black, {**fields, "result": result}, read)

        return change(self._file, "add", how, act)

    def add_games(self, games: Sequence[tuple[str, str, str]], **options: Any) -> Change:
        """Up to 300 games, each as White, Black and the result, in one change. Keywords are those of `add`."""
        how, reading, fields = _with_fields(options)

        def act(work: Work) -> None:
            adding.add_several(work, games, fields, _reading_for(work, reading, "time_control" not in fields))

        return change(self._file, "add", how, act)

    def correct(
        self,
        game: int,
        *,
        white: Player | None = None,
        black: Player | None = None,
        new_player: bool = False,
        **options: Any,
    ) -> Change:
        """Change a game's players or any of its columns. With `new_player`, the name given is another person's."""
        how, reading, fields = _with_fields(options)
        sides = {side: who for side, who in (("white", white), ("black", black)) if who is not None}

        def act(work: Work) -> None:
            corrections.correct(work, game, sides, new_player, fields, _reading_for(work, reading, False))

        return change(self._file, "correct", how, act)

    def correct_event(self, which: Event, /, **options: Any) -> Change:
        """Change a column, such as `event`, `date`, `time_control` or `rated`, in every game of an event."""
        how, reading, fields = _with_fields(options)

        def act(work: Work) -> None:
            corrections.correct_event(work, which, fields, _reading_for(work, reading, False))

        return change(self._file, "correct", how, act)

    def void(
        self,
        games: int | Iterable[int] = (),
        *,
        event: Event | None = None,
        adjustment: int | None = None,
        **how: Unpack[How],
    ) -> Change:
        """Withdraw games, a whole event or an adjustment. Importing the same report again does not bring them back."""
        ids = list(games) if isinstance(games, Iterable) else [games]
        return change(self._file, "void", how, lambda work: corrections.void(work, ids, event, adjustment))

    def merge(self, duplicate: Player, player: Player, **how: Unpack[How]) -> Change:
        return change(self._file, "merge", how, lambda work: corrections.merge(work, duplicate, player))

    def adjust(
        self,
        player: Player,
        kind: str,
        value: float | str | None = None,
        *,
        date: Day | None = None,
        list: str | None = None,
        event: str | None = None,
        amount: float | None = None,
        **how: Unpack[How],
    ) -> Change:
        """A rating, delta, floor, ceiling, title or prize, from `date` or today. It needs a `reason`."""
        day = adjusting.today() if date is None else option_day(date, "date")
        return change(
            self._file,
            "adjust",
            how,
            lambda work: adjusting.adjust(work, player, kind, value, day, list, event, amount),
        )

    def enrol(
        self, name: str, *, id: str | None = None, initials_only: bool = False, accept_new: bool = False, **options: Any
    ) -> Change:
        """A new player. Other keywords are columns of the roster."""
        how, _, fields = _with_fields(options)
        return change(
            self._file, "enrol", how, lambda work: members.enrol(work, name, id, initials_only, accept_new, fields)
        )

    def edit(
        self,
        player: Player,
        *,
        name: str | None = None,
        id: str | None = None,
        initials_only: bool | None = None,
        **options: Any,
    ) -> Change:
        """Change columns of the roster; "" clears one. `rating` is the rating with which the player started."""
        how, _, fields = _with_fields(options)
        return change(self._file, "edit", how, lambda work: members.edit(work, player, name, id, initials_only, fields))

    def undo(self, change_id: int | None = None, **how: Unpack[How]) -> Change:
        """Reverse a change: by default the last that stands. Undoing an undo brings the change back."""
        return change(self._file, "undo", how, lambda work: corrections.undo(work, change_id))

    def publish(self, as_of: Day, **how: Unpack[How]) -> Change:
        day = option_day(as_of, "as_of")
        return change(self._file, "publish", how, lambda work: lists.publish(work, day))

    def configure(
        self,
        *,
        name: str | None = None,
        public_ages: bool | None = None,
        start: float | None = None,
        settings: Mapping[str, object] | None = None,
        unset: Iterable[str] = (),
        **options: Unpack[ImportOptions],
    ) -> Change:
        """Change the book's settings. Reading options are kept for later imports; `unset` restores defaults."""
        how, reading = _parted(options)

        def act(work: Work) -> None:
            was = work.before.settings
            new = configuring.changed(was, name, public_ages, start, settings, reading, unset)
            write_settings(work.draft, new)
            work.summary = configuring.summary(was, new)

        return change(self._file, "settings", how, act)


def _parted(options: Mapping[str, Any]) -> tuple[How, dict[str, Any]]:
    """Whatever is not a reading option is left for `change` to check."""
    reading = {name: value for name, value in options.items() if name in ReadingOptions.__annotations__}
    how: Any = {name: value for name, value in options.items() if name not in reading}
    return how, {name: value for name, value in reading.items() if value not in (None, False)}


def _with_fields(options: Mapping[str, Any]) -> tuple[How, dict[str, Any], dict[str, Any]]:
    """How the change is made, how what is typed is read, and the columns that are typed."""
    how: Any = {name: value for name, value in options.items() if name in How.__annotations__}
    reading = {name: options[name] for name in _READS_TYPING if options.get(name)}
    others = (*how, *_READS_TYPING)
    return how, reading, {name: value for name, value in options.items() if name not in others and value is not None}


def _reading_for(work: Work, given: Mapping[str, Any], with_time_control: bool = True) -> Reading:
    """The options that the book keeps, under those that are given."""
    kept = dict(work.before.settings.reading)
    if "day_first" in given or "month_first" in given:
        kept |= {"day_first": False, "month_first": False}
    if not with_time_control:
        kept.pop("time_control", None)
    same = {**given.get("same", {}), **{name: player for name, player in work.answers.items() if player is not None}}
    kept |= given
    kept["same"] = same
    return Reading(**kept)
