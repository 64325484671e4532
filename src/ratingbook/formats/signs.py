"""What marks a text as one of the crosstable formats that no table of games can resemble."""

import re

from ratingbook.formats.input_file import InputFile

TRF = re.compile(r"(?m)^ *001 [ \d]{3}\d |^012 .*\n+0[2-9]2\b")
US_CHESS_CROSSTABLE = re.compile(r"\| *USCF ID */|\| *[0-9]{8} */ *O?[RQB]:")
US_CHESS_REPORT = re.compile(r"(?m)^[> ]*(?:[0-9]{8} +[0-9]{1,4} .{1,60} [A-Z$#%]-{1,3}[0-9]|Memb ID +PAIR)")
_GLANCE = 2**11


def starts_as_crosstable(file: InputFile) -> bool:
    """Whether a sign comes so early that the file need not be tried as a table first. PGN may quote a crosstable."""
    start = file.first_bytes(_GLANCE).decode("latin-1")
    return '"]' not in start and any(sign.search(start) for sign in (TRF, US_CHESS_CROSSTABLE, US_CHESS_REPORT))
