"""Where rules keep their figures: classes with named and typed fields, and tables with a row of one class each."""

from dataclasses import astuple, dataclass
from functools import cache
from typing import Annotated, Any, Generic, Protocol, TypeVar, dataclass_transform, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

Row = TypeVar("Row")
Value = TypeVar("Value")
Int8 = Annotated[int, np.int8]
Int64 = Annotated[int, np.int64]
"""A plain `int` field has 32 bits."""
_STORED_AS = {float: np.float64, int: np.int32, bool: np.bool_}
_CACHE_LINE = 64


class Column(Protocol[Value]):
    """A one-dimensional NumPy array, as a rule may use it."""

    def __len__(self) -> int: ...
    def __getitem__(self, at: int, /) -> Value: ...
    def __setitem__(self, at: int, value: Value, /) -> None: ...


@dataclass_transform()
def state(cls: type[Row]) -> type[Row]:
    """Declare figures that rules can read and set. Each field is a float, an int or a bool, with its first value."""
    declared: type[Row] = dataclass(slots=True, repr=False, eq=False)(cls)
    Table(declared, 0)  # a mistake in a field is then reported at the class
    return declared


@cache
def _blank_row(row_type: Any) -> NDArray[np.void]:
    fields = []
    for name, hint in get_type_hints(row_type, include_extras=True).items():
        stored = get_args(hint)[-1] if get_args(hint) else _STORED_AS.get(hint)
        if not (isinstance(stored, type) and issubclass(stored, np.generic)):
            raise TypeError(f"{row_type.__name__}.{name} must be a float, an int or a bool")
        fields.append((name, stored))
    blank = np.zeros(1, np.dtype(fields, align=True))
    blank[0] = astuple(row_type())
    return blank


class Table(Generic[Row]):
    """Rows of one `@state` class. A rule uses `table[3].rating`, and other code the NumPy column, `table.rating[3]`."""

    def __init__(self, row_type: type[Row], size: int) -> None:
        blank = _blank_row(row_type)  # type: ignore[arg-type]
        room = np.zeros(size * blank.itemsize + _CACHE_LINE, np.uint8)
        skip = -room.ctypes.data % _CACHE_LINE
        room = room[skip : skip - _CACHE_LINE]
        if blank.view(np.uint8).any():  # rows of zeros take no memory until they are used
            room.reshape(size, blank.itemsize)[:] = blank.view(np.uint8)
        self.row_type, self.array = row_type, room.view(blank.dtype)
        vars(self).update({name: self.array[name] for name in blank.dtype.names or ()})

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, at: int) -> Row:
        """Outside a rule, this is a copy of the row."""
        return self.row_type(*self.array.item(at))

    def __getattr__(self, name: str) -> NDArray[Any]:
        raise AttributeError(f"the table has no column {name!r}")
