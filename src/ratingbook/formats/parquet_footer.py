"""How large a Parquet file says that it is unpacked. Polars does not give this figure from the file's footer."""

import io
from typing import IO, Any

_TRUE, _FALSE, _BYTE, _DOUBLE, _BINARY, _LIST, _SET, _STRUCT = 1, 2, 3, 7, 8, 9, 10, 12
_ROW_GROUPS, _COLUMNS, _COLUMN_DETAILS, _UNPACKED_SIZE = 4, 1, 3, 6  # the numbers of fields, in parquet.thrift


def unpacked_size(stream: IO[bytes]) -> int:
    """Raises LookupError if the footer is damaged."""
    end = stream.seek(-8, io.SEEK_END)
    stream.seek(max(end - int.from_bytes(stream.read(4), "little"), 0))
    groups = _struct(io.BytesIO(stream.read()))[_ROW_GROUPS]
    return sum(column[_COLUMN_DETAILS][_UNPACKED_SIZE] for group in groups for column in group[_COLUMNS])


def _struct(stream: IO[bytes]) -> dict[int, Any]:
    """Read a struct in Thrift's compact protocol, and return its fields by number."""
    fields, number = {}, 0
    while head := stream.read(1)[0]:
        number = number + (head >> 4) if head >> 4 else _unsigned(stream) >> 1
        fields[number] = None if head & 15 in (_TRUE, _FALSE) else _value(stream, head & 15)
    return fields


def _value(stream: IO[bytes], kind: int) -> Any:
    if kind == _STRUCT:
        return _struct(stream)
    if kind in (_LIST, _SET):
        head = stream.read(1)[0]
        return [_value(stream, head & 15) for _ in range(head >> 4 if head >> 4 < 15 else _unsigned(stream))]
    if kind in (_TRUE, _FALSE, _BYTE):
        return stream.read(1)[0]
    if kind == _DOUBLE:
        return stream.read(8)[7]
    return stream.read(_unsigned(stream)) if kind == _BINARY else _unsigned(stream) >> 1  # the last bit is the sign


def _unsigned(stream: IO[bytes]) -> int:
    number = 0
    for shift in range(0, 63, 7):
        byte = stream.read(1)[0]
        number |= (byte & 127) << shift
        if byte < 128:
            return number
    return number | stream.read(1)[0] >> 7
