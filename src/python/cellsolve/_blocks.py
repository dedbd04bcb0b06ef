"""Lists, numpy arrays and pandas frames to a CellsolveBlock, and back."""
from __future__ import annotations

import contextlib
import ctypes
import gc
import itertools
import operator
import struct
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any, NamedTuple, TypeAlias

from ._errors import ContentError, UsageError
from ._library import Block
from ._values import (BLANK, BOOLEAN, DATE, DATE_TIME, DURATION, ERROR, FORMULA, NUMBER, TEXT, TIME, CellError,
                      Formula, exact_float, from_number, in_python_units, is_instance, to_cell)

_DOUBLE = ctypes.sizeof(ctypes.c_double)
_LARGEST_SAFE_INTEGER = 2**53
_PLAIN_KINDS = {float: NUMBER, int: NUMBER, str: TEXT, bool: BOOLEAN, type(None): BLANK}
_NUMBER_TYPES = {float, int}
_SAMPLED_ROWS = 32
_OTHER = 255  # a kind that is yet to be found
_WORDED = (TEXT, ERROR, FORMULA)
_SMALL_TOPS = bytes([*range(0x43), *range(0x80, 0xC3)])

_Parts: TypeAlias = tuple[bytes, bytes | None, list[str]]
"""The packed numbers, the kinds unless all are numbers, and the texts."""


def is_scalar(value: object) -> bool:
    return isinstance(value, (str, bytes, bytearray)) or not isinstance(value, Iterable) or getattr(value, "ndim", 1) == 0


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


def _mask(kinds: bytes | bytearray, wanted: Iterable[int]) -> bytes | bytearray:
    """1 for each cell of a wanted kind, and 0 for the others."""
    table = bytearray(256)
    for kind in wanted:
        table[kind] = 1
    return kinds.translate(table)


def _places(kinds: bytes | bytearray, *wanted: int) -> Iterable[int]:
    """Where the cells of these kinds are. No Python runs for the others, which are usually many."""
    gaps = _mask(kinds, wanted).split(b"\1")[:-1]
    return map(operator.add, itertools.accumulate(map(len, gaps)), itertools.count())


def _pack(numbers: Sequence[Any], has_integers: bool) -> bytes:
    """Fails for an integer that would lose digits."""
    try:
        packed = struct.Struct(f"{len(numbers)}d").pack(*numbers)
        # The byte with the top of each exponent shows whether any number is as large as 2**49.
        tops = packed[_DOUBLE - 1 if sys.byteorder == "little" else 0::_DOUBLE] if has_integers else b""
        doubtful = bool(tops.translate(None, _SMALL_TOPS))
    except struct.error:  # one is too large for a float
        packed, doubtful = b"", True
    for number in numbers if doubtful else ():
        if type(number) is int:
            exact_float(number)
    return packed


def _split(values: list[Any], from_1904: bool) -> _Parts:
    """It overwrites the list."""
    types = set(map(type, values))
    if types <= _NUMBER_TYPES:
        return _pack(values, int in types), None, []
    if types == {str}:
        return bytes(len(values) * _DOUBLE), bytes([TEXT]) * len(values), values
    kinds = bytearray(map(_PLAIN_KINDS.get, map(type, values), itertools.repeat(_OTHER)))
    for i in _places(kinds, _OTHER):
        kinds[i], values[i] = to_cell(values[i], from_1904)
    texts = list(itertools.compress(values, _mask(kinds, _WORDED)))
    for i in _places(kinds, BLANK, *_WORDED):
        values[i] = 0.0
    return _pack(values, int in types), bytes(kinds), texts


def _odd_columns(rows: Sequence[Sequence[object]]) -> list[int]:
    """Those in which a sample of the rows below the first has more than numbers."""
    sample = itertools.islice(rows, 1, None, len(rows) // _SAMPLED_ROWS)
    return [i for i, column in enumerate(zip(*sample)) if not set(map(type, column)) <= _NUMBER_TYPES]


def _odd_parts(width: int, odd: list[int]) -> list[list[slice]]:
    """The first row, and the odd columns below it. In each part, the cells of its slices take turns."""
    return [[slice(width)], [slice(width + column, None, width) for column in odd]]


def _split_table(values: list[Any], width: int, odd: list[int], from_1904: bool) -> _Parts | None:
    """As _split, but only the first row and the odd columns are looked at cell by cell.

    Gives None if another cell is no number.
    """
    kinds, texts = bytearray([NUMBER]) * len(values), []
    for places in filter(None, _odd_parts(width, odd)):
        picked: list[Any] = [None] * (len(range(len(values))[places[0]]) * len(places))
        for i, place in enumerate(places):
            picked[i::len(places)] = values[place]
        own_numbers, own_kinds, own_texts = _split(picked, from_1904)
        texts += own_texts
        for i, place in enumerate(places):
            values[place] = memoryview(own_numbers).cast("d")[i::len(places)].tolist()
            if own_kinds:
                kinds[place] = own_kinds[i::len(places)]
    types = set(map(type, values))
    return (_pack(values, int in types), bytes(kinds), texts) if types <= _NUMBER_TYPES else None


def _flatten(rows: Sequence[Sequence[object]]) -> list[object]:
    values: list[object] = []
    for row in rows:
        values += row
    return values


def _from_rows(rows: Sequence[Sequence[object]], from_1904: bool) -> Block:
    width = len(rows[0]) if rows else 0
    if set(map(len, rows)) - {width}:
        odd = next(i for i, row in enumerate(rows) if len(row) != width)
        raise UsageError(f"row {odd + 1} has {len(rows[odd])} values, but row 1 has {width}")
    parts = None
    if width and len(rows) > _SAMPLED_ROWS and len(odd_columns := _odd_columns(rows)) < width:
        parts = _split_table(_flatten(rows), width, odd_columns, from_1904)
    return _block(len(rows), width, *(parts or _split(_flatten(rows), from_1904)))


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


def _array_values(array: Any) -> list[Any]:
    values: list[Any] = (in_python_units(array) if array.dtype.kind in "mM" else array).tolist()
    return values


def _from_array(array: Any, from_1904: bool) -> Block:
    numpy = sys.modules["numpy"]
    if array.ndim > 2:
        raise UsageError(f"cells have two dimensions, and the array has {array.ndim}")
    if array.dtype.names:
        return _from_rows(list(zip(*(_array_values(array[name].ravel()) for name in array.dtype.names))), from_1904)
    array = numpy.atleast_2d(array)
    if not is_instance(array, "numpy.ma", "MaskedArray") and _holds_numbers(array):
        return _number_block(array)
    return _from_rows(_array_values(array), from_1904)


def _column_values(column: Any) -> list[Any]:
    """Of a pandas column. One of whole days gives dates."""
    days = column.dtype.kind == "M" and column.dt.tz is None and column.dt.normalize().equals(column)
    values: list[Any] = (column.dt.date if days else column).tolist()
    return values


def _from_frame(frame: Any, header: bool, from_1904: bool) -> Block:
    """Columns of numbers move whole."""
    numpy = sys.modules["numpy"]
    top, shape = int(header), (len(frame) + header, frame.shape[1])
    numbers, kinds = numpy.empty(shape), numpy.full(shape, NUMBER, "uint8")
    parts: list[tuple[Any, list[str]]] = []  # texts, with their places among all the cells

    def put(where: tuple[Any, Any], first: int, step: int, values: list[Any]) -> None:
        packed, found, texts = _split(values, from_1904)
        numbers[where] = numpy.frombuffer(packed)
        if found:
            kinds[where] = numpy.frombuffer(found, "uint8")
            parts.append((first + step * numpy.frombuffer(_mask(found, _WORDED), bool).nonzero()[0], texts))

    if header:
        put((0, slice(None)), 0, 1, [name if is_scalar(name) else heading(name) for name in frame.columns])
    if set(frame.dtypes) == {numpy.dtype(float)}:
        numbers[top:] = frame.to_numpy()
    else:
        for i, (_, column) in enumerate(frame.items()):
            if isinstance(column.dtype, numpy.dtype) and _holds_numbers(column.to_numpy()):
                numbers[top:, i] = column.to_numpy()
            else:
                put((slice(top, None), i), top * shape[1] + i, shape[1], _column_values(column))
    texts = numpy.array([*itertools.chain.from_iterable(part for _, part in parts)], object)
    if parts:
        texts = texts[numpy.concatenate([places for places, _ in parts]).argsort(kind="stable")]
    return _number_block(numbers, kinds.tobytes(), texts.tolist())


def heading(name: object) -> str:
    """A column's name as text. One of several levels has them all."""
    return " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)


def with_named_index(table: Any) -> Any:
    """A frame's index is data if it has a name, as after groupby or set_index, and is no column too."""
    if not is_instance(table, "pandas", "DataFrame"):
        return table
    headings = set(map(heading, table.columns))
    levels = [i for i, name in enumerate(table.index.names) if name is not None and heading(name) not in headings]
    return table.reset_index(levels) if levels else table


def _as_list(values: Any) -> Sequence[Any]:
    if isinstance(values, (list, tuple)):
        return values
    if isinstance(values, (Set, Mapping)) or is_scalar(values):
        raise TypeError(f"a row or a column is a sequence of values, not {type(values).__name__}")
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


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """Looking for cycles among new rows, again and again, would take three times as long as making them."""
    was_enabled = gc.isenabled()
    try:
        gc.disable()
        yield
    finally:
        if was_enabled:
            gc.enable()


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
        if self.kinds.count(TEXT) == len(self.kinds):
            return self.texts
        values: list[Any] = memoryview(self.numbers).cast("d").tolist()
        if self.kinds.count(NUMBER) == len(self.kinds):
            return values
        for i, text in zip(_places(self.kinds, TEXT, ERROR), self.texts):
            values[i] = text
        for i in _places(self.kinds, BLANK):
            values[i] = None
        for i in _places(self.kinds, ERROR):
            values[i] = CellError(values[i])
        for i in _places(self.kinds, BOOLEAN, DATE, DATE_TIME, TIME, DURATION):
            values[i] = from_number(self.kinds[i], values[i], self.from_1904)
        return values

    def to_rows(self) -> list[list[Any]]:
        if not self.kinds:
            return [[] for _ in range(self.rows)]
        if self.rows <= _SAMPLED_ROWS:
            return self._rows_of_any()
        odd = [column for column in range(self.columns)
               if self.kinds[self.columns + column::self.columns].count(NUMBER) < self.rows - 1]
        with _collector_paused():
            return self._rows_of_any() if 2 * len(odd) > self.columns else self._rows_of_table(odd)

    def _rows_of_any(self) -> list[list[Any]]:
        values = self.values()
        return [values[i:i + self.columns] for i in range(0, len(values), self.columns)]

    def _rows_of_table(self, odd: list[int]) -> list[list[Any]]:
        """Where only the first row and the odd columns hold more than numbers."""
        head, body = _odd_parts(self.columns, odd)
        head_texts = _mask(self.kinds[:self.columns], _WORDED).count(1)
        rows: list[Any] = memoryview(self.numbers).cast("d", (self.rows, self.columns)).tolist()
        rows[0] = self._pick(head, self.texts[:head_texts])
        values = self._pick(body, self.texts[head_texts:]) if odd else []
        for i, column in enumerate(odd):
            for row, value in zip(rows[1:], values[i::len(odd)]):
                row[column] = value
        return rows

    def _pick(self, places: list[slice], texts: list[str]) -> list[Any]:
        count = len(range(len(self.kinds))[places[0]]) * len(places)
        numbers, kinds = bytearray(count * _DOUBLE), bytearray(count)
        for i, place in enumerate(places):
            kinds[i::len(places)] = self.kinds[place]
            memoryview(numbers).cast("d")[i::len(places)] = memoryview(self.numbers).cast("d")[place]
        return Cells(1, count, numbers, bytes(kinds), texts, self.from_1904).values()

    def _numbers(self) -> Any:
        import numpy
        return numpy.frombuffer(self.numbers).reshape(self.rows, self.columns)

    def to_array(self, name: str) -> Any:
        if self.texts:
            first = _mask(self.kinds, _WORDED).index(1)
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
        texts = numpy.array(self.texts, object)
        rows, columns = numpy.divmod(numpy.frombuffer(_mask(self.kinds, _WORDED), bool).nonzero()[0], self.columns or 1)

        def part(where: tuple[Any, Any], own_texts: Any) -> list[Any]:
            return Cells(1, kinds[where].size, bytearray(numbers[where].tobytes()), kinds[where].tobytes(),
                         texts[own_texts].tolist(), self.from_1904).values()

        frame = pandas.DataFrame(numbers[top:])
        if _mask(self.kinds, range(NUMBER + 1, FORMULA)).find(1, top * self.columns) >= 0:
            frame = pandas.DataFrame({
                i: numbers[top:, i] if kinds[top:, i].max() <= NUMBER
                else _series(part((slice(top, None), i), (columns == i) & (rows >= top)), kinds[top:, i])
                for i in range(self.columns)})
        if top:
            frame.columns = [_column_name(name, i) for i, name in enumerate(part((0, slice(None)), rows == 0))]
        return frame


def _column_name(heading: object, index: int) -> object:
    """As pandas.read_excel gives it."""
    if heading is None:
        return f"Unnamed: {index}"
    return int(heading) if isinstance(heading, float) and heading.is_integer() else heading


def _series(values: list[Any], kinds: Any) -> Any:
    """A column that isn't all numbers. Dates get pandas' own type, if they fit it."""
    import pandas
    if set(kinds.tobytes()) <= {BLANK, DATE, DATE_TIME}:
        try:
            return pandas.Series(pandas.to_datetime(values))
        except pandas.errors.OutOfBoundsDatetime:
            pass
    return pandas.Series(values)
