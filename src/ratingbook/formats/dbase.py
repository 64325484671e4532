"""dBASE III tables of text fields, to and from bytes."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from ratingbook.formats.input_file import InputFile

_HEADER = struct.Struct("<4BIHH17xB2x")
_WINDOWS_1252 = 3  # the header's mark for that code page
_FIELD = struct.Struct("<11sc4xBB14x")


def read_records(file: InputFile) -> tuple[list[str], int, Iterator[dict[str, str]]]:
    """The field names, the number of records, and those that are not marked as deleted."""
    data = file.data
    *_, size, start, width, _ = _HEADER.unpack(data[: _HEADER.size].ljust(_HEADER.size, b"\0"))
    fields, offset = {}, 1
    for at in range(_HEADER.size, min(start, len(data)) - _FIELD.size + 1, _FIELD.size):
        if data[at] == 0x0D:
            break
        name, _, length, _ = _FIELD.unpack_from(data, at)
        fields[name.partition(b"\0")[0].decode("latin-1").upper()] = slice(offset, offset + length)
        offset += length
    if not fields or offset > width or len(fields) > width:
        file.refuse("this is not a dBASE file that can be read; export it again")
    if start + size * width > len(data):
        file.refuse(f"the file is cut short: it should have {size:,} records; export it again")
    records = (data[at : at + width] for at in range(start, start + size * width, width))
    read = (
        {name: record[span].decode("cp1252", "replace").strip(" \0") for name, span in fields.items()}
        for record in records
        if record[:1] != b"*"
    )
    return list(fields), size, read


def table_bytes(widths: Mapping[str, int], records: Sequence[Mapping[str, str]]) -> bytes:
    """Return a dBASE file of the records. Fields that a record lacks are blank, and longer values are cut."""
    today, start = date.today(), _HEADER.size + _FIELD.size * len(widths) + 1
    sizes = len(records), start, sum(widths.values()) + 1
    parts = [_HEADER.pack(3, today.year - 1900, today.month, today.day, *sizes, _WINDOWS_1252)]
    parts += [_FIELD.pack(name.encode(), b"C", width, 0) for name, width in widths.items()]
    parts.append(b"\r")
    for record in records:
        text = "".join(record.get(name, "")[:width].ljust(width) for name, width in widths.items())
        parts.append(b" " + text.encode("cp1252", "replace"))
    return b"".join(parts) + b"\x1a"
