"""Files that arrive from the web."""

import zipfile
from contextlib import suppress

from ratingbook.formats.input_file import InputFile

LARGEST_UPLOAD = 64 * 2**20
LARGEST_UNPACKED = 4 * LARGEST_UPLOAD


class Upload(InputFile):
    """A file from the web, which may not unpack to as much as one from the officer's own disk."""

    def __init__(self, name: str, content: bytes) -> None:
        super().__init__(name, content)
        if self.first_bytes(2) == b"PK":
            # What is wrong with a damaged zip or workbook is for its reader to say.
            with (
                suppress(zipfile.BadZipFile, NotImplementedError, UnicodeError),
                zipfile.ZipFile(self.open()) as archive,
            ):
                self._limit(sum(part.file_size for part in archive.infolist()))

    def _limit(self, size: int) -> None:
        if size > LARGEST_UNPACKED:
            self.refuse(f"it unpacks to more than {LARGEST_UNPACKED >> 20} MB; split it, or use the command line")
