"""What erasing a player removes, or would remove, and what it leaves."""

from dataclasses import dataclass
from pathlib import Path

from ratingbook.model.wording import count

BEYOND_REACH = (
    "Beyond its reach are downloaded backups, exports, the files that were imported, and a static site until it is "
    "written and uploaded again."
)


@dataclass(frozen=True)
class Erasure:
    id: int | None
    """The change in the log. None for a preview."""
    based_on_token: str
    """Of the book's last change before it, for `expect`."""
    name: str
    player_id: int
    label: str
    goes: list[str]
    stays: list[str]
    backups: list[Path]
    """The copies beside the book that hold one of the person's names."""
    notes: list[str]

    @property
    def summary(self) -> str:
        who = f"{self.name} (#{self.player_id})"
        return f"Erased {who}, who is now {self.label}." if self.id else f"Erasing {who} cannot be undone."

    @property
    def about_backups(self) -> str:
        if not self.backups:
            return "No backup beside the book holds the name."
        return f"The name is still in {count(len(self.backups), 'backup')}. Make a new backup, and then delete:"

    def __str__(self) -> str:
        return "\n".join(
            [
                self.summary,
                "What went:" if self.id else "What goes:",
                *(f"  {each}" for each in self.goes),
                "What stays:",
                *(f"  {each}" for each in self.stays),
                *self.notes,
                self.about_backups,
                *(f"  {each}" for each in self.backups),
                BEYOND_REACH,
            ]
        )

    __repr__ = __str__
