"""Backups of the book."""

from collections.abc import Iterator
from datetime import date
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from litestar.response import Stream

from ratingbook.web.desk.routes import Answer, Call, shows
from ratingbook.web.site import download_headers


@shows("/desk/backup")
def backup(call: Call) -> Answer:
    folder = TemporaryDirectory(prefix="ratingbook-")  # removes itself too if the download is abandoned
    call.book.backup(copy := Path(folder.name) / "backup.ratingbook")

    def content() -> Iterator[bytes]:
        with folder, copy.open("rb") as file:
            yield from iter(partial(file.read, 2**20), b"")

    headers = download_headers(f"backup-{date.today()}.ratingbook") | {"content-length": str(copy.stat().st_size)}
    return Stream(content(), media_type="application/octet-stream", headers=headers)
