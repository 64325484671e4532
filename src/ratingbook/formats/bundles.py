"""Files that make one report together: US Chess's three DBF files, loose, in a folder or in a zip."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from ratingbook.formats.input_file import InputFile
from ratingbook.model.problems import Place, Problem, Refused

LARGEST_CROSSTABLE = 32 * 2**20
_MOST_PARTS = 30


@dataclass
class Bundle:
    name: str
    parts: Sequence[Any]  # paths, open files or sources


def grouped(inputs: Sequence[Any]) -> list[Any]:
    """Return the inputs, with the DBF files of each folder joined into one bundle."""
    together: list[Any] = []
    folders: dict[Path, list[Any]] = {}
    for given in inputs:
        name = os.fspath(given) if isinstance(given, str | os.PathLike) else str(getattr(given, "name", ""))
        if isinstance(given, Bundle) or not _names_a_dbf(name):
            together.append(given)
            continue
        path = Path(name)
        if path.parent not in folders:
            folders[path.parent] = []
            together.append(Bundle(str(path), folders[path.parent]))
        folders[path.parent].append(given)
    return [each.parts[0] if isinstance(each, Bundle) and len(each.parts) == 1 else each for each in together]


def bundle_of(given: object) -> Bundle | None:
    """Return the DBF files that an input stands for. Naming one of the three brings the other two from beside it."""
    if not (isinstance(given, str | os.PathLike) and _names_a_dbf(os.fspath(given))):
        return given if isinstance(given, Bundle) else None
    path = Path(given)
    try:
        if not path.is_file():
            return None
        kin = {f"t{letter}{path.name[2:].lower()}" for letter in "hsd"}
        parts = sorted({path, *(part for part in path.parent.iterdir() if part.name.lower() in kin)})
    except OSError as error:
        raise Refused(Problem(f"the file cannot be read: {error.strerror}", Place(str(path)))) from None
    return Bundle(str(path), parts)


def bundle_in(file: InputFile) -> Bundle | None:
    """Return the DBF files in a zip, or a lone DBF file that came with no path."""
    if is_dbase(file):
        return Bundle(file.name, [file])
    if file.first_bytes(4) != b"PK\x03\x04":
        return None
    import zipfile

    try:
        with file.open() as stream, zipfile.ZipFile(stream) as archive:
            # Some programs part the folders in a zip with backslashes; this kind of path takes either.
            members = [member for member in archive.infolist() if is_dbf_name(PureWindowsPath(member.filename).name)]
            if len(members) > _MOST_PARTS or sum(member.file_size for member in members) > LARGEST_CROSSTABLE:
                file.refuse("the zip holds more than one event's DBF files can be; make one zip for each event")
            parts = [(f"{file.name}/{member.filename}", archive.read(member)) for member in members]
    except Refused:
        raise
    except zipfile.BadZipFile:
        return None  # the spreadsheet reader says what is wrong
    except Exception as error:  # each method of packing has errors of its own
        file.refuse(f"the zip cannot be unpacked ({error}); make it again, with no password")
    return Bundle(file.name, [InputFile(*part) for part in parts]) if parts else None


def is_dbase(file: InputFile) -> bool:
    """Recognise a US Chess DBF file by its version byte and the name of its first field."""
    start = file.first_bytes(34)
    return start[:1] == b"\x03" and start[32:] in (b"H_", b"S_", b"D_")


def _names_a_dbf(path: str) -> bool:
    return path.lower().endswith(".dbf") and is_dbf_name(Path(path).name)


def is_dbf_name(name: str) -> bool:
    return name.lower().endswith(".dbf") and not name.startswith("._")
