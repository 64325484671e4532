"""The method of Book that erases a player."""

from contextlib import suppress
from typing import TYPE_CHECKING

from ratingbook.ledger import rewriting
from ratingbook.ledger.file import BookFile
from ratingbook.model.problems import Refused
from ratingbook.office.book_changes import Player

if TYPE_CHECKING:
    from ratingbook.views.erasure import Erasure


class Erasing:
    _file: BookFile

    def erase(
        self,
        player: Player,
        *,
        yes: bool = False,
        reason: str | None = None,
        who: str | None = None,
        expect: int | str | None = None,
    ) -> "Erasure":
        """Remove a person's names and details from all that the book and its site keep. It cannot be undone.

        Without `yes`, nothing is written and the result says what would go.
        """
        from ratingbook.office.erasing.erase import erase

        return erase(self._file, player, yes, reason or "", who, expect)

    def _finish_erasing(self) -> None:
        """A clean-up that cannot be done now must not keep anybody from reading the book."""
        if rewriting.unfinished(self._file).exists():
            from ratingbook.office.erasing.clean_up import finish

            with suppress(Refused):
                finish(self._file)
