"""Bytes to text."""

import codecs

from ratingbook.model.problems import Misused
from ratingbook.model.wording import quoted

# Latin-1 differs from Windows-1252 in having the five bytes that it lacks, so with it any file can be decoded.
_USUAL = ["utf_8", "utf_16", "cp1252", "latin_1"]


def decode(data: bytes, encoding: str | None = None) -> str | None:
    """Return the text, or None if it is not in the encoding that the officer has named."""
    from charset_normalizer import from_bytes

    # The library favours the reading most like prose, which a list of names is not: it would make JOSÃ‰ of JOSÉ.
    # With a sample of one byte it goes by the byte-order mark, and by which encodings the whole file is valid in.
    allowed = _USUAL if encoding is None else _allowed_with(encoding)
    best = from_bytes(
        data, steps=1, chunk_size=1, threshold=10, cp_isolation=allowed, preemptive_behaviour=False
    ).best()
    return None if best is None else str(best)


def _allowed_with(encoding: str) -> list[str]:
    """One option serves all of a command's files, so a roster in UTF-8 may come with results in Windows-1250."""
    try:
        name, letter = codecs.lookup(encoding).name, "a".encode(encoding)
    except (LookupError, ValueError):
        raise Misused(f"{quoted(encoding)} is not an encoding; name one such as utf-8, cp1250 or cp1251") from None
    # Most text in UTF-16 is valid as UTF-8 too.
    return ["utf_16", name] if b"\0" in letter else ["utf_8", "utf_16", name]
