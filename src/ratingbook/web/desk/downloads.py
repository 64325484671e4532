"""Files that the desk makes for the browser to save.

No link to one has the `download` attribute. With it, a browser would save the sign-in page as if it were the file.
"""

import zipfile
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from litestar.response import Stream

from ratingbook.model.problems import Refused
from ratingbook.web.site import download_headers


def download(name: str, write: Callable[[Path], object]) -> Stream:
    """Send the file that `write` puts at the path that it is given. A folder there is sent as a zip."""
    folder = TemporaryDirectory(prefix="ratingbook-")  # removes itself too if the download is abandoned
    try:
        write(path := Path(folder.name, name))
        path = _zipped(path) if path.is_dir() else path
    except BaseException:
        folder.cleanup()
        raise

    def content() -> Iterator[bytes]:
        with folder, path.open("rb") as file:
            yield from iter(partial(file.read, 2**20), b"")

    headers = download_headers(path.name) | {"content-length": str(path.stat().st_size)}
    return Stream(content(), media_type="application/octet-stream", headers=headers)


def check_format(form: str, forms: Collection[str]) -> None:
    if form not in forms:
        raise Refused(f"choose a format: {', '.join(forms)}")


def _zipped(folder: Path) -> Path:
    with zipfile.ZipFile(path := Path(f"{folder}.zip"), "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(folder.rglob("*")):
            archive.write(file, file.relative_to(folder))
    return path
