"""The limit on a line's length, checked without reading the whole file."""

import re
from typing import IO

from ratingbook.formats.bundles import LARGEST_CROSSTABLE
from ratingbook.formats.input_file import InputFile

LONGEST_LINE = 2**20  # bytes
_GLANCE = 2**12
_MARKUP = re.compile(r'(?i)<(?:html|table|pre|body|!doctype)\b|\{\s*"')


def refuse_a_long_line(file: InputFile) -> None:
    """Refuse a file with a line past the limit. Web pages and JSON are often all one line, so their limit is higher."""
    if file.size <= LONGEST_LINE:
        return
    with file.open() as stream:
        start = _long_line(stream, file.size)
        if start is None or (file.size <= LARGEST_CROSSTABLE and _MARKUP.search(file.head)):
            return
        stream.seek(0)
        above = sum(stream.read(min(LONGEST_LINE, start - at)).count(b"\n") for at in range(0, start, LONGEST_LINE))
    file.refuse(
        f"the line is longer than {LONGEST_LINE >> 20} MiB; if it holds many games, put each on a line of its own",
        above + 1,
    )


def _long_line(stream: IO[bytes], size: int) -> int | None:
    """Return where the first overlong line starts. Each step leaps to the last line end within the limit."""
    start = 0
    while (stop := start + LONGEST_LINE + 1) <= size:
        for first in (max(stop - _GLANCE, start), start):
            stream.seek(first)
            data = stream.read(stop - first)
            if end := max(data.rfind(b"\n"), data.rfind(b"\r")) + 1:
                break
        else:
            return start
        start = first + end
    return None
