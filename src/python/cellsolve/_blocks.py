"""Lists, numpy arrays and pandas frames to a CellsolveBlock, and back."""
from __future__ import annotations

import ctypes
import itertools
import math
import struct
import sys
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any, NamedTuple

from ._errors import ContentError, UsageError
from ._library import Block
from ._values import (BLANK, BOOLEAN, DATE, DATE_TIME, DURATION, ERROR, NUMBER, TEXT, TIME, CellError, Formula, Value,
                      exact_float, from_number, is_instance, to_cell)

_DOUBLE = ctypes.sizeof(ctypes.c_double)
_LARGEST_SAFE_INTEGER = 2**53
_PLAIN_KINDS = {float: NUMBER, int: NUMBER, str: TEXT, bool: BOOLEAN, type(None): BLANK}


def is_scalar(value: object) -> bool:
    return isinstance(value, (str, bytes)) or not isinstance(value, Iterable) or getattr(value, "ndim", 1) == 0


def _block(rows: int, columns: int, numbers: Any, kinds: bytes | None = None, texts: Sequence[str] = ()) -> Block:
    """`numbers` is bytes or a ctypes pointer. The block keeps what it points to alive."""
    packed = "\0".join([*texts, ""]).encode("utf-8", "surrogatepass")
    if packed.count(0) != len(texts):
        raise UsageError("a cell's text can't have a NUL character")
    block = Block(rows, columns, ctypes.cast(numbers, ctypes.POINTER(ctypes.c_double)), text_size=len(packed))
    block.kinds = ctypes.cast(ctypes.c_char_p(kinds), ctypes.POINTER(ctypes.c_ubyte))
    block.texts = ctypes.cast(ctypes.c_char_p(packed), ctypes.POINTER(ctypes.c_char))
    block.owners = numbers, kinds, packed
    return block


def _pack(numbers: Sequence[object]) -> bytes:
    return struct.Struct(f"{len(numbers)}d").pack(*numbers)


def _has_large_number(packed: bytes) -> bool:
    """Whether any is 2**49 or more in size, by the byte that holds the top of each exponent."""
    tops = packed[_DOUBLE - 1 if sys.byteorder == "little" else 0::_DOUBLE]
    return bool(tops.translate(None, bytes([*range(0x43), *range(0x80, 0xC3)])))


def _pack_plain_numbers(values: Sequence[object]) -> bytes | None:
    """The quick way for ints and floats; None if the values need to be looked at one by one."""
    types = set(map(type, values))
    if not types <= {float, int}:
        return None
    try:
        packed = _pack(values)
    except struct.error:
        return None
    return None if int in types and _has_large_number(packed) else packed


def _split(values: Iterable[Any], from_1904: bool) -> tuple[bytes, list[float], list[str]]:
    """The values' kinds, their numbers, and the texts of those that have one."""
    kinds, numbers, texts = bytearray(), [], []
    for value in values:
        kind = _PLAIN_KINDS.get(type(value))
        if kind is None or (type(value) is int and abs(value) > _LARGEST_SAFE_INTEGER):
            kind, value = to_cell(value, from_1904)
        kinds.append(kind)
        if isinstance(value, str):
            texts.append(value)
            numbers.append(math.nan)
        else:
            numbers.append(math.nan if value is None else value)
    return bytes(kinds), numbers, texts


def _from_rows(rows: Sequence[Sequence[object]], from_1904: bool) -> Block:
    width = len(rows[0]) if rows else 0
    if set(map(len, rows)) - {width}:
        odd = next(i for i, row in enumerate(rows) if len(row) != width)
        raise UsageError(f"row {odd + 1} has {len(rows[odd])} values, but row 1 has {width}")
    values: list[object] = []
    for row in rows:
        values += row
    packed = _pack_plain_numbers(values)
    if packed is not None:
        return _block(len(rows), width, packed)
    kinds, numbers, texts = _split(values, from_1904)
    return _block(len(rows), width, _pack(numbers), kinds, texts)


def _holds_numbers(array: Any) -> bool:
    """For a numpy array. Fails for an integer that would lose digits."""
    if array.dtype.kind in "iu" and array.size:
        if max(int(array.max()), -int(array.min())) > _LARGEST_SAFE_INTEGER:
            for whole in array.ravel().tolist():
                exact_float(whole)
    return array.dtype.kind in "fiu"


def _number_block(array: Any, kinds: bytes | None = None, texts: Sequence[str] = ()) -> Block:
    numbers = sys.modules["numpy"].ascontiguousarray(array, dtype=float)
    rows, columns = numbers.shape
    return _block(rows, columns, numbers.ctypes.data_as(ctypes.c_void_p), kinds, texts)


def _from_array(array: Any, from_1904: bool) -> Block:
    numpy = sys.modules["numpy"]
    if array.ndim > 2:
        raise UsageError(f"cells have two dimensions, and the array has {array.ndim}")
    if array.dtype.names:
        return _from_rows(array.tolist(), from_1904)
    array = numpy.atleast_2d(array)
    if array.dtype.kind in "mM":  # in nanoseconds, these would turn into integers
        days = array.dtype == "datetime64[D]"
        array = array if days else array.astype(f"{array.dtype.kind}8[us]")
    if not is_instance(array, "numpy.ma", "MaskedArray") and _holds_numbers(array):
        return _number_block(array)
    return _from_rows(array.tolist(), from_1904)


def _column_values(column: Any) -> list[Any]:
    """Of a pandas column. One of whole days gives dates."""
    days = column.dtype.kind == "M" and column.dt.tz is None and column.dt.normalize().equals(column)
    return list((column.dt.date if days else column).tolist())


def _from_frame(frame: Any, header: bool, from_1904: bool) -> Block:
    """Columns of numbers move whole."""
    numpy = sys.modules["numpy"]
    top, shape = int(header), (len(frame) + header, frame.shape[1])
    numbers, kinds = numpy.empty(shape), numpy.full(shape, NUMBER, "uint8")
    texts: list[Any] = []  # each with its place among all the cells

    def put(where: tuple[Any, Any], places: range, values: Iterable[Any]) -> None:
        found, numbers[where], words = _split(values, from_1904)
        kinds[where] = numpy.frombuffer(found, "uint8")
        worded = ~numpy.isin(kinds[where], (BLANK, NUMBER, BOOLEAN, DATE, DATE_TIME, TIME, DURATION))
        texts.extend(zip(itertools.compress(places, worded.tolist()), words))

    if header:
        put((0, slice(None)), range(shape[1]), (name if is_scalar(name) else heading(name) for name in frame.columns))
    if set(frame.dtypes) == {numpy.dtype(float)}:
        numbers[top:] = frame.to_numpy()
    else:
        for i, (_, column) in enumerate(frame.items()):
            if isinstance(column.dtype, numpy.dtype) and _holds_numbers(column.to_numpy()):
                numbers[top:, i] = column.to_numpy()
            else:
                put((slice(top, None), i), range(top * shape[1] + i, numbers.size, shape[1]), _column_values(column))
    return _number_block(numbers, kinds.tobytes(), [word for _, word in sorted(texts)])


def heading(name: object) -> str:
    """A column's name as text. One of several levels has them all."""
    return " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)


def _as_list(values: Any) -> Sequence[Any]:
    if isinstance(values, (list, tuple)):
        return values
    if isinstance(values, (Set, Mapping)) or is_scalar(values):
        raise TypeError(f"a row or a column is a sequence of values, not a {type(values).__name__}")
    return _column_values(values) if is_instance(values, "pandas", "Series") else list(values)


def _named_rows(table: Any) -> tuple[list[object], Sequence[Sequence[object]]] | None:
    """The names and rows of a dict of columns or a list of dicts; None for anything else."""
    if isinstance(table, Mapping):
        columns = [_as_list(column) for column in table.values()]
        if len(set(map(len, columns))) > 1:
            sizes = ", ".join(f"{name} has {len(column)}" for name, column in zip(table, columns))
            raise UsageError(f"the columns differ in length: {sizes}")
        return list(table), list(zip(*columns))
    if isinstance(table, (list, tuple)) and table and all(isinstance(row, Mapping) for row in table):
        names = list({name: None for row in table for name in row})
        return names, [[row.get(name) for name in names] for row in table]
    return None


def to_block(values: Any, from_1904: bool = False, header: bool = True) -> Block:
    """A value, a row, rows, an array, a Series as a column, or a table under its columns' names."""
    if is_instance(values, "numpy", "ndarray"):
        return _from_array(values, from_1904)
    if is_instance(values, "pandas", "DataFrame"):
        return _from_frame(values, header, from_1904)
    if is_instance(values, "pandas", "Series"):
        return _from_frame(values.to_frame(), False, from_1904)
    if is_scalar(values):
        return _from_rows([[values]], from_1904)
    rows: Any = values if isinstance(values, Mapping) else _as_list(values)
    named = _named_rows(rows)
    if named:
        return _from_rows([named[0], *named[1]] if header else named[1], from_1904)
    if not rows or is_scalar(rows[0]):
        return _from_rows([_as_list(rows)], from_1904)
    plain = set(map(type, rows)) <= {list, tuple}
    return _from_rows(_as_list(rows) if plain else [_as_list(row) for row in rows], from_1904)


def to_data(table: Any, header: bool | None) -> tuple[list[str] | None, Block]:
    """A table's column names, if it has any, and its cells.

    Of plain rows, the first names the columns if `header` says so or, failing that, if it is all text.
    """
    if is_instance(table, "pandas", "Series"):
        table = table.to_frame()
    if is_instance(table, "pandas", "DataFrame"):
        return [heading(name) for name in table.columns], to_block(table, header=False)
    if is_instance(table, "numpy", "ndarray"):
        if table.dtype.names:
            return list(table.dtype.names), to_block(table)
        if table.dtype.kind not in "OU" and not header:
            return None, to_block(table.reshape(-1, 1) if table.ndim == 1 else table)
        table = table.tolist()
    named = _named_rows(table if isinstance(table, Mapping) else (table := _as_list(table)))
    if named:
        return [heading(name) for name in named[0]], _from_rows(named[1], False)
    rows = [[row] if is_scalar(row) else _as_list(row) for row in table]
    if header is None:
        header = bool(rows) and all(isinstance(name, str) and not isinstance(name, Formula) for name in rows[0])
    if not header or not rows:
        return None, _from_rows(rows, False)
    block = _from_rows(rows[1:], False)
    if block.rows and block.columns != len(rows[0]):
        raise UsageError(f"the header has {len(rows[0])} names, but the rows have {block.columns} values")
    return ["" if name is None else heading(name) for name in rows[0]], block


class Cells(NamedTuple):
    """A copy of a block that was read, so that the book may change again."""

    rows: int
    columns: int
    numbers: bytearray
    kinds: bytes
    texts: list[str]
    from_1904: bool

    @classmethod
    def copy_of(cls, block: Block, from_1904: bool) -> Cells:
        count = block.rows * block.columns
        numbers = bytearray(ctypes.cast(block.numbers, ctypes.POINTER(ctypes.c_char * (count * _DOUBLE))).contents)
        texts = block.texts[:block.text_size].decode().split("\0")[:-1]
        return cls(block.rows, block.columns, numbers, ctypes.string_at(block.kinds, count), texts, from_1904)

    def values(self) -> list[Any]:
        """Row after row."""
        values: list[Value] = list(memoryview(self.numbers).cast("d").tolist())
        texts = iter(self.texts)
        others = self.kinds.translate(bytes(kind != NUMBER for kind in range(256)))
        for i in itertools.compress(itertools.count(), others):
            kind = self.kinds[i]
            if kind == TEXT:
                values[i] = next(texts)
            elif kind == ERROR:
                values[i] = CellError(next(texts))
            else:
                values[i] = from_number(kind, values[i], self.from_1904)  # type: ignore[arg-type]
        return values

    def to_rows(self) -> list[list[Any]]:
        if not self.kinds:
            return [[] for _ in range(self.rows)]
        if self.kinds.count(NUMBER) == len(self.kinds):
            rows: list[Any] = memoryview(self.numbers).cast("d", (self.rows, self.columns)).tolist()
            return rows
        values = self.values()
        return [values[i:i + self.columns] for i in range(0, len(values), self.columns)]

    def _numbers(self) -> Any:
        import numpy
        return numpy.frombuffer(self.numbers).reshape(self.rows, self.columns)

    def to_array(self, name: str) -> Any:
        if self.texts:
            first = next(i for i, kind in enumerate(self.kinds) if kind in (TEXT, ERROR))
            row, column = divmod(first, self.columns)
            raise ContentError(f"{name} holds {self.texts[0]!r}, which is no number, in its row {row + 1}, "
                               f"column {column + 1}")
        return self._numbers()

    def to_frame(self, header: bool) -> Any:
        import numpy
        import pandas
        top = int(header and self.rows > 0)
        numbers = self._numbers()
        kinds = numpy.frombuffer(self.kinds, "uint8").reshape(numbers.shape)
        worded = (kinds == TEXT) | (kinds == ERROR)
        places = numpy.flatnonzero(worded)

        def part(rows: slice, columns: slice) -> list[Any]:
            indexes = numpy.arange(self.rows)[rows, None] * self.columns + numpy.arange(self.columns)[columns]
            texts = [self.texts[i] for i in places.searchsorted(indexes[worded[rows, columns]]).tolist()]
            return Cells(1, indexes.size, bytearray(numbers[rows, columns].tobytes()), kinds[rows, columns].tobytes(),
                         texts, self.from_1904).values()

        plain = (kinds[top:] <= NUMBER).all(axis=0)
        if plain.all():
            frame = pandas.DataFrame(numbers[top:])
        else:
            frame = pandas.DataFrame({i: numbers[top:, i] if plain[i] else _series(part(slice(top, None), slice(i, i + 1)),
                                                                                  kinds[top:, i])
                                      for i in range(self.columns)})
        if top:
            frame.columns = [f"Unnamed: {i}" if name is None else int(name) if type(name) is float and name.is_integer()
                             else name for i, name in enumerate(part(slice(1), slice(None)))]
        return frame


def _series(values: list[Any], kinds: Any) -> Any:
    """A column that isn't all numbers. Dates get pandas' own type, if they fit it."""
    import pandas
    if set(kinds.tolist()) <= {BLANK, DATE, DATE_TIME}:
        try:
            return pandas.Series(pandas.to_datetime(values))
        except pandas.errors.OutOfBoundsDatetime:
            pass
    return pandas.Series(values)
