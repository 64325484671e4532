"""Keeps a folder of generated files up to date, and never deletes or overwrites a file that it did not write."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from ratingbook.model.problems import MOST_LISTED, Place, Problem, Refused

# A file is ours if this lists its path with the digest of its present content. A line is added before its file is
# written, so a run that is cut short leaves nothing that the next one takes for somebody else's.
MANIFEST = ".ratingbook-site"
_HEADING = "ratingbook wrote these files, and replaces or removes only these\n"
_LINE = re.compile(r"^([0-9a-f]{32}) ((?:[\w-]+/)*[\w-]+\.\w+)$", re.MULTILINE)


class FolderUpdate(NamedTuple):
    files: int
    changed: int
    removed: int
    left: list[str]  # no longer part of the site, but altered by somebody, so not removed


def write_folder(folder: Path, files: Mapping[str, Callable[[], bytes]]) -> FolderUpdate:
    try:
        return _write(folder, files)
    except OSError as error:
        raise Refused(f"{error.filename or folder}: the site cannot be written: {error.strerror}") from error


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _write(folder: Path, files: Mapping[str, Callable[[], bytes]]) -> FolderUpdate:
    manifest, listed = folder / MANIFEST, defaultdict[str, set[str]](set)
    if manifest.is_symlink() or manifest.exists():
        text = "" if manifest.is_symlink() else manifest.read_text("ascii", "replace")
        if not text.startswith(_HEADING):
            raise Refused(f"{manifest} was not written by ratingbook; move it, or choose another folder")
        for digest, path in _LINE.findall(text):
            listed[path].add(digest)
    folders = {
        parent
        for name in {path.rpartition("/")[0] for path in (*files, *listed)}
        for parent in (Path(name), *Path(name).parents)
        if parent.name
    }
    foreign = [each.as_posix() for each in sorted(folders) if (folder / each).is_symlink() or (folder / each).is_file()]
    ours: dict[str, str] = {}
    left: list[str] = []
    for path in dict.fromkeys((*files, *listed)) if not foreign else ():
        target = folder / path
        if target.is_symlink() or target.exists():
            found = (
                _digest(target.read_bytes()) if path in listed and target.is_file() and not target.is_symlink() else ""
            )
            if found in listed.get(path, ()):
                ours[path] = found
            else:
                (foreign if path in files else left).append(path)
    if foreign:
        message = "ratingbook did not write this, or it has been changed since; move it, or choose another folder"
        raise Refused(Problem(message, Place(str(folder / path))) for path in foreign[:MOST_LISTED])

    for name in {path.rpartition("/")[0] for path in files}:
        (folder / name).mkdir(parents=True, exist_ok=True)
    stale = [path for path in ours if path not in files]
    for path in stale:
        (folder / path).unlink()
    changed, part = 0, folder / f"{MANIFEST}.part"
    part.unlink(missing_ok=True)
    lines = [_HEADING]
    with manifest.open("a", buffering=1, encoding="ascii") as journal:
        journal.write(_HEADING if not journal.tell() else "\n")
        for path, make in files.items():
            digest = _digest(content := make())
            lines.append(f"{digest} {path}\n")
            if ours.get(path) != digest:
                journal.write(lines[-1])
                part.write_bytes(content)
                part.replace(folder / path)
                changed += 1
    part.write_text("".join(lines), encoding="ascii")
    part.replace(manifest)
    return FolderUpdate(len(files), changed, len(stale), left)
