"""The half of Book that changes it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Unpack

from ratingbook.intake.options import Day, ReadingOptions
from ratingbook.ledger.file import BookFile
from ratingbook.model.dates import option_day, today
from ratingbook.office import adjusting, configuring, corrections, event_changes, importing, members, publishing
from ratingbook.office.member_fields import Dated
from ratingbook.office.rating import Inputs, as_list
from ratingbook.office.transaction import How, Transaction, change
from ratingbook.views.changes import Change

Player = str | int
"""A name, an id, or the book's own id: an int, or text such as "#12"."""
Event = str | int
"""A name, with or without the section, or the book's id: an int, or text such as "#12"."""
_READS_TYPING = (
    "same",
    "accept_new",
    "accept_same",
    "exact_names",
    "day_first",
    "month_first",
    "events",
    "overlap",
    "update",
)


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
        replace: Event | None = None,
        **options: Unpack[ImportOptions],
    ) -> Change:
        """Enter what is new in the files, all or nothing.

        Rows changed or removed since the same `source` (by default, the file's name) last came are shown in
        `differences`, and applied only with `update`. `replace` voids an event and enters the files in its place.
        """
        how, reading = parted(options)
        files = as_list(games), as_list(roster), as_list(adjustments)
        return change(
            self._file, "import", how, lambda each: importing.import_files(each, *files, source, replace), reading
        )

    def add(self, white: Player, black: Player, result: str, **options: Any) -> Change:
        """Enter one game, dated today unless `date` is given.

        Other keywords are columns of the games table, or answers such as `same`, `accept_new` and `overlap`.
        """
        return self.add_games([(white, black, result)], **options)

    def add_games(self, games: Sequence[tuple[Player, Player, str]], **options: Any) -> Change:
        """Enter up to 300 games, each as White, Black and the result, in one change. Keywords are those of `add`."""
        how, reading, fields = _with_fields(options)
        return change(self._file, "add", how, lambda each: importing.add_games(each, games, fields), reading)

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
        return change(
            self._file, "correct", how, lambda each: corrections.correct(each, game, sides, new_player, fields), reading
        )

    def correct_event(self, which: Event, /, **options: Any) -> Change:
        """Change a column, such as `event`, `date`, `time_control` or `rated`, in every game of an event."""
        how, reading, fields = _with_fields(options)
        return change(
            self._file, "correct", how, lambda each: event_changes.correct_event(each, which, fields), reading
        )

    def split_event(self, event: Event, from_date: Day, **how: Unpack[How]) -> Change:
        """Make an event's games from this date on an event of their own, whose id is in `counts["event_id"]`."""
        day = option_day(from_date, "from_date")
        return change(self._file, "split", how, lambda each: event_changes.split(each, event, day))

    def join_events(self, event: Event, *others: Event, **how: Unpack[How]) -> Change:
        """Make the other events part of the first, which keeps its id and name."""
        return change(self._file, "join", how, lambda each: event_changes.join(each, event, others))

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
        return change(self._file, "void", how, lambda each: corrections.void(each, ids, event, adjustment))

    def merge(self, duplicate: Player, player: Player, **how: Unpack[How]) -> Change:
        return change(self._file, "merge", how, lambda each: corrections.merge(each, duplicate, player))

    def adjust(
        self,
        player: Player,
        kind: str,
        value: float | str | None = None,
        *,
        date: Day | None = None,
        list: str | None = None,
        event: str | None = None,
        amount: float | str | None = None,
        **how: Unpack[How],
    ) -> Change:
        """A rating, delta, floor, ceiling, title or prize, from `date` or today. It needs a `reason`."""
        day = today() if date is None else option_day(date, "date")
        return change(
            self._file,
            "adjust",
            how,
            lambda each: adjusting.adjust(each, player, kind, value, day, list, event, amount),
        )

    def enrol(
        self,
        name: str,
        *,
        id: str | None = None,
        initials_only: bool = False,
        fields: Mapping[str, str] | None = None,
        from_date: Day | None = None,
        **options: Any,
    ) -> Change:
        """Enter a new player. Other keywords are as in `edit`, or `accept_new`."""
        (how, reading, columns), dated = _with_fields(options), Dated(fields, from_date)
        return change(
            self._file, "enrol", how, lambda each: members.enrol(each, name, id, initials_only, columns, dated), reading
        )

    def edit(
        self,
        player: Player,
        *,
        name: str | None = None,
        id: str | None = None,
        initials_only: bool | None = None,
        fields: Mapping[str, str] | None = None,
        from_date: Day | None = None,
        back: Day | None = None,
        **options: Any,
    ) -> Change:
        """Change columns of the roster; "" clears one. `rating` is the rating with which the player started.

        `fields` are the club's own. They, `club` and `grade` hold from `from_date` on, or from today.
        `left` is the day of leaving, and `back` the day of coming back.
        """
        (how, reading, columns), dated = _with_fields(options), Dated(fields, from_date, back)
        return change(
            self._file,
            "edit",
            how,
            lambda each: members.edit(each, player, name, id, initials_only, columns, dated),
            reading,
        )

    def undo(self, change_id: int | None = None, **how: Unpack[How]) -> Change:
        """Reverse a change: by default the last that stands. Undoing an undo brings the change back."""
        return change(self._file, "undo", how, lambda each: corrections.undo(each, change_id))

    def publish(self, as_of: Day, **how: Unpack[How]) -> Change:
        day = option_day(as_of, "as_of")
        return change(self._file, "publish", how, lambda each: publishing.publish(each, day))

    def configure(
        self,
        *,
        rules: str | None = None,
        name: str | None = None,
        public_ages: bool | None = None,
        start: float | None = None,
        settings: Mapping[str, object] | None = None,
        issue_ids: int | None = None,
        school_year: str | None = None,
        public_fields: str | Sequence[str] = (),
        private_fields: str | Sequence[str] = (),
        unset: Iterable[str] = (),
        **options: Unpack[ImportOptions],
    ) -> Change:
        """Change the book's settings. Reading options are kept for later imports; `unset` restores defaults.

        Other `rules` rate the same record by another rulebook, whose own settings start from their defaults.
        `issue_ids` is the first id to give to players who have none, and `school_year`, as in "08-15", the day on which
        grades move up. `public_fields` lets the public see fields of the club's own, and `private_fields` ends that.
        """
        how, reading = parted(options)

        def act(transaction: Transaction) -> None:
            was, fields = transaction.before.settings, transaction.people().fields
            was = configuring.with_register(was, fields, issue_ids, school_year, public_fields, private_fields)
            configuring.configure(
                transaction, configuring.changed(was, rules, name, public_ages, start, settings, reading, unset)
            )

        return change(self._file, "settings", how, act)


def parted(options: Mapping[str, Any]) -> tuple[How, dict[str, Any]]:
    """Whatever is not a reading option is left for `change` to check."""
    reading = {
        name: value for name, value in options.items() if name in ReadingOptions.__annotations__ and name != "answers"
    }
    how: Any = {name: value for name, value in options.items() if name not in reading}
    return how, {name: value for name, value in reading.items() if value not in (None, False)}


def _with_fields(options: Mapping[str, Any]) -> tuple[How, dict[str, Any], dict[str, Any]]:
    """How the change is made, how what is typed is read, and the columns that are typed."""
    how: Any = {name: value for name, value in options.items() if name in How.__annotations__}
    reading = {name: options[name] for name in _READS_TYPING if options.get(name)}
    others = (*how, *_READS_TYPING)
    return how, reading, {name: value for name, value in options.items() if name not in others and value is not None}
