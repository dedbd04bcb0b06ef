"""A workbook."""
from __future__ import annotations

import ctypes
import io
import os
import re
from ctypes import c_size_t, c_void_p
from typing import IO, Any, NoReturn

from ._blocks import Cells, heading, to_block, with_named_index
from ._errors import OutOfMemoryError, UsageError
from ._jobs import BookJobs
from ._library import (Block, BookHandle, FilePath, call, decode, encode, encode_path, lib, read_file, take_error,
                       texts_of)
from ._values import TEXT, CellError, Formula, from_number, is_instance

_LARGEST_SAFE_NUMBER = 2.0**53
_TABLE_DATA = re.compile(r"([\w.\\]+)(?:\[(?:#Data|([^][#@]*)|(\[[^#].*\]))\])?")  # Sales, Sales[a], Sales[[a]:[b]]
_set_number, _get_block = lib.cellsolve_set_number, lib.cellsolve_get_block


def _read_cells(pointer: int, cells: bytes, from_1904: bool) -> Cells:
    block = Block()
    call(_get_block, pointer, cells, block)
    return Cells.copy_of(block, from_1904)


def _read_value(pointer: int, cells: bytes, from_1904: bool) -> object:
    """One cell's value, which loops read so often that it takes a short way; or a range's rows."""
    block, error = Block(), c_void_p()
    if not _get_block(pointer, cells, block, error):
        raise take_error(error)
    if not block.is_cell:
        return Cells.copy_of(block, from_1904).to_rows()
    if not block.text_size:
        return from_number(block.kinds[0], block.numbers[0], from_1904)
    text = block.texts[:block.text_size - 1].decode()
    return text if block.kinds[0] == TEXT else CellError(text)


class Book(BookJobs):
    """A workbook: Book() is a new one with the sheet Sheet1, and cellsolve.open() reads one.

    Cells are named as in a formula: "B2", "Plan!B2:E9" or a defined name. Without a sheet's name
    they lie on the sheet in front. Reading calculates whatever the edits have made necessary.
    Threads may share a book; they take turns.
    """

    def __init__(self) -> None:
        self._handle = BookHandle(lib.cellsolve_book_new())

    @classmethod
    def _adopt(cls, pointer: int) -> Book:
        book = cls.__new__(cls)
        book._handle = BookHandle(pointer)
        return book

    def __getitem__(self, cells: str) -> Any:
        """A cell's value, or a range or a sheet as a list of rows.

        A value is a float, str, bool, CellError, date, datetime, time or timedelta, or None.
        """
        return self._handle.use(_read_value, encode(cells), self._handle.from_1904)

    def __setitem__(self, cells: str, values: object) -> None:
        """Sets all the cells or, on failure, none.

        One value fills a range. A list, rows, an array or a frame goes into a range of its shape, or
        begins at a single cell. A string stays text, unless it is a Formula. None and NaN clear.
        """
        if (type(values) is float or type(values) is int) and abs(values) <= _LARGEST_SAFE_NUMBER:
            self._handle.call(_set_number, encode(cells), values)
        elif type(values) is str:
            self._handle.call(lib.cellsolve_set_text, encode(cells), encode(values))
        else:
            self.write(cells, values)

    def __delitem__(self, cells: str) -> None:
        self.write(cells, None)

    __iter__ = None  # or Python would try book[0], book[1] and so on

    def write(self, cells: str, values: Any, *, header: bool = True) -> None:
        """As book[cells] = values. With header=False, a frame goes in without its columns' names or its index."""
        if header and is_instance(values, "pandas", "DataFrame"):
            values = with_named_index(values)
            headings = self._table_part(cells, "[#Headers]")
            if headings:
                wanted, given = self.rows(headings)[0], [heading(name) for name in values.columns]
                if sorted(wanted) != sorted(given):
                    raise UsageError(f"{cells} has the columns {wanted}, but the frame has {given}")
                values, header = values.iloc[:, [given.index(name) for name in wanted]], False
        self._handle.call(lib.cellsolve_set_block, encode(cells), to_block(values, self._handle.from_1904, header))

    def enter(self, cells: str, entry: str) -> None:
        """Fills cells as if a person typed the entry: "12%" is a number, and "=A1*2" a formula."""
        self._handle.call(lib.cellsolve_set, encode(cells), encode(entry))

    def formula(self, cell: str) -> Formula | None:
        """The cell's formula, or None."""
        text = self._handle.call(lib.cellsolve_get_formula, encode(cell))
        return Formula(decode(text)) if text else None

    def _name_range(self, cells: str | None, sheet: str | None) -> str:
        if sheet is None and cells is not None:
            return cells
        quoted = (self.active_sheet if sheet is None else sheet).replace("'", "''")
        return f"'{quoted}'!{'A:XFD' if cells is None else cells}"

    def _table_part(self, cells: str, items: str) -> str | None:
        """If the cells are the data of a table with a header, the address of those items of it."""
        found = _TABLE_DATA.fullmatch(cells)
        if not found:
            return None
        table, column, columns = found.groups()
        chosen = f",[{column}]" if column else f",{columns}" if columns else ""
        try:
            self._cells(f"{table}[[#Headers]{chosen}]")
        except UsageError:
            return None
        return f"{table}[{items}{chosen}]"

    def _cells(self, cells: str) -> Cells:
        return self._handle.use(_read_cells, encode(cells), self._handle.from_1904)

    def rows(self, cells: str | None = None, *, sheet: str | None = None) -> list[list[Any]]:
        """Cells as a list of rows, even if there is just one. Without `cells`, the whole sheet."""
        return self._cells(self._name_range(cells, sheet)).to_rows()

    def array(self, cells: str | None = None, *, sheet: str | None = None) -> Any:
        """Cells as a two-dimensional numpy array of floats.

        A blank is NaN, TRUE is 1, and a date is its number. Text or an error raises ContentError.
        """
        name = self._name_range(cells, sheet)
        return self._cells(name).to_array(name)

    def frame(self, cells: str | None = None, *, sheet: str | None = None, header: bool = True) -> Any:
        """Cells as a pandas DataFrame, whose columns the first row names, or a table's header."""
        headed = self._table_part(cells, "[#Headers],[#Data]") if cells and header else None
        return self._cells(headed or self._name_range(cells, sheet)).to_frame(header)

    @property
    def sheets(self) -> list[str]:
        """The sheets' names, in order."""
        return self._handle.use(lambda book: list(texts_of(lambda i: lib.cellsolve_sheet_name(book, i))))

    @property
    def active_sheet(self) -> str:
        """The name of the sheet in front."""
        return self._handle.use(lambda book: decode(lib.cellsolve_sheet_name(book, lib.cellsolve_active_sheet(book))))

    def add_sheet(self, name: str) -> None:
        """Adds an empty sheet after the others."""
        self._handle.call(lib.cellsolve_add_sheet, encode(name))

    def extent(self, sheet: str | None = None) -> tuple[int, int]:
        """The rows and the columns from A1 to the sheet's last value."""
        rows, columns = c_size_t(), c_size_t()
        self._handle.call(lib.cellsolve_extent, None if sheet is None else encode(sheet), rows, columns)
        return rows.value, columns.value

    @property
    def names(self) -> dict[str, str]:
        """What each defined name stands for, but for hidden ones. A sheet's own is "'Plan'!Name"."""

        def read(book: int) -> dict[str, str]:
            count = c_size_t()
            names = lib.cellsolve_names(book, count)
            return {self._name_range(decode(name.name), name.sheet and decode(name.sheet)): decode(name.formula)
                    for name in names[:count.value] if not name.hidden}

        return self._handle.use(read)

    @property
    def locale(self) -> str:
        """The regional settings that it is calculated with, such as "de-DE". It can be set."""
        return decode(self._handle.use(lib.cellsolve_locale))

    @locale.setter
    def locale(self, tag: str) -> None:
        self._handle.call(lib.cellsolve_set_locale, encode(tag))

    @property
    def stale(self) -> list[str]:
        """Notes on the cells that only Excel can bring up to date. Reading one raises StaleError."""

        def read(book: int) -> list[str]:
            call(lib.cellsolve_calculate, book)
            notes = list(texts_of(lambda i: lib.cellsolve_stale_note(book, i)))
            if notes and notes[0].startswith("there isn't memory"):  # a true note begins with a cell
                raise OutOfMemoryError(notes[0])
            return notes

        return self._handle.use(read)

    def to_bytes(self) -> bytes:
        """Calculates, and gives the .xlsx file's bytes."""

        def save(book: int) -> bytes:
            size = c_size_t()
            start = call(lib.cellsolve_save_memory, book, size)
            return bytes(ctypes.cast(start, ctypes.POINTER(ctypes.c_char * size.value)).contents)

        return self._handle.use(save)

    def save(self, file: FilePath | IO[bytes]) -> None:
        """Calculates, and writes to a path or a binary file. A failure leaves a path's file whole."""
        if isinstance(file, (str, os.PathLike)):
            self._handle.call(lib.cellsolve_save, encode_path(file))
        else:
            file.write(self.to_bytes())

    def close(self) -> None:
        """Frees the workbook, without saving it. Any later use raises UsageError."""
        self._handle.close()

    @property
    def closed(self) -> bool:
        """Whether close() has been called."""
        return self._handle.closed

    def __enter__(self) -> Book:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a workbook can't be copied or pickled; pass on its to_bytes(), and open those")

    def __repr__(self) -> str:
        return "<cellsolve.Book, closed>" if self.closed else f"<cellsolve.Book with the sheets {self.sheets}>"


def open(file: FilePath | bytes | bytearray | memoryview | IO[bytes]) -> Book:
    """Reads a workbook from a path, from its bytes or from a binary file, which isn't kept open."""
    if isinstance(file, (str, os.PathLike)):
        return Book._adopt(read_file(lib.cellsolve_open, file))
    if isinstance(file, io.TextIOBase):
        raise UsageError('a workbook\'s file must be opened as binary, with "rb"')
    if not isinstance(file, (bytes, bytearray, memoryview)) and not hasattr(file, "read"):
        raise TypeError(f"a workbook is opened from a path, bytes or a file, not from a {type(file).__name__}")
    content = bytes(file) if isinstance(file, (bytes, bytearray, memoryview)) else file.read()
    name = getattr(file, "name", None)
    shown = encode_path(name) if isinstance(name, str) else None
    return Book._adopt(call(lib.cellsolve_open_memory, content, len(content), shown))
