"""The calls of cellsolve.h, and the care of its handles."""
from __future__ import annotations

import ctypes
import itertools
import os
import threading
from collections.abc import Callable, Generator, Iterator
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from ._errors import (ContentError, Error, FileError, LimitError, MissingFileError, OutOfMemoryError, StaleError,
                      UsageError)

T = TypeVar("T")
FilePath: TypeAlias = str | os.PathLike[str]


class Block(ctypes.Structure):
    _fields_ = [("rows", c_size_t), ("columns", c_size_t), ("numbers", POINTER(c_double)),
                ("kinds", POINTER(ctypes.c_ubyte)), ("texts", POINTER(ctypes.c_char)), ("text_size", c_size_t),
                ("is_cell", c_bool)]


class DefinedName(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("sheet", c_char_p), ("formula", c_char_p), ("hidden", c_bool)]


_HANDLE = c_void_p
_OUT = POINTER(c_void_p)
_SIZE_OUT = POINTER(c_size_t)

# The result and then the arguments of each call.
_PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "version": (c_char_p,),
    "error_kind": (c_int, _HANDLE),
    "error_message": (c_char_p, _HANDLE),
    "error_is_memory": (c_bool, _HANDLE),
    "error_free": (None, _HANDLE),
    "options_new": (_HANDLE,),
    "options_add": (None, _HANDLE, c_char_p, c_char_p),
    "options_watch": (None, _HANDLE, c_void_p, c_void_p),
    "options_free": (None, _HANDLE),
    "report_verdict": (c_int, _HANDLE),
    "report_json": (c_char_p, _HANDLE),
    "report_summary": (c_char_p, _HANDLE),
    "report_save": (c_bool, _HANDLE, c_char_p, _OUT),
    "report_free": (None, _HANDLE),
    "book_new": (_HANDLE,),
    "book_watch": (None, _HANDLE, c_void_p, c_void_p),
    "book_free": (None, _HANDLE),
    "open": (_HANDLE, c_char_p, _OUT),
    "open_memory": (_HANDLE, c_char_p, c_size_t, c_char_p, _OUT),
    "save": (c_bool, _HANDLE, c_char_p, _OUT),
    "save_memory": (POINTER(ctypes.c_char), _HANDLE, _SIZE_OUT, _OUT),
    "check_save": (c_bool, _HANDLE, c_char_p, _OUT),
    "check_distinct": (c_bool, c_char_p, c_char_p, _OUT),
    "locale": (c_char_p, _HANDLE),
    "set_locale": (c_bool, _HANDLE, c_char_p, _OUT),
    "sheet_name": (c_char_p, _HANDLE, c_size_t),
    "active_sheet": (c_size_t, _HANDLE),
    "add_sheet": (c_bool, _HANDLE, c_char_p, _OUT),
    "extent": (c_bool, _HANDLE, c_char_p, _SIZE_OUT, _SIZE_OUT, _OUT),
    "names": (POINTER(DefinedName), _HANDLE, _SIZE_OUT),
    "dates_from_1904": (c_bool, _HANDLE),
    "set": (c_bool, _HANDLE, c_char_p, c_char_p, _OUT),
    "set_text": (c_bool, _HANDLE, c_char_p, c_char_p, _OUT),
    "set_number": (c_bool, _HANDLE, c_char_p, c_double, _OUT),
    "set_block": (c_bool, _HANDLE, c_char_p, POINTER(Block), _OUT),
    "get_block": (c_bool, _HANDLE, c_char_p, POINTER(Block), _OUT),
    "get_formula": (c_char_p, _HANDLE, c_char_p, _OUT),
    "calculate": (c_bool, _HANDLE, _OUT),
    "stale_note": (c_char_p, _HANDLE, c_size_t),
    "data_read": (_HANDLE, c_char_p, _HANDLE, _OUT),
    "data_from_block": (_HANDLE, POINTER(c_char_p), POINTER(Block), _HANDLE, _OUT),
    "data_free": (None, _HANDLE),
    "job_text": (c_char_p, c_size_t, c_int),
    "job_has": (c_bool, c_size_t, c_int),
    "job_operand": (c_char_p, c_size_t, c_size_t),
    "job_option": (c_char_p, c_size_t, c_size_t, c_int),
    "run": (_HANDLE, c_char_p, _HANDLE, _HANDLE, c_char_p, _HANDLE, _OUT, _OUT),
    "diff": (_HANDLE, _HANDLE, _HANDLE, _HANDLE, _OUT),
}

# By CellsolveErrorKind.
_EXCEPTIONS: dict[int, type[Error]] = {1: FileError, 2: ContentError, 3: LimitError, 4: UsageError, 6: StaleError}


def _load() -> ctypes.CDLL:
    """Installing puts the library, or a link to it, beside this file."""
    path = os.environ.get("CELLSOLVE_LIBRARY") or str(Path(__file__).with_name("libcellsolve.so"))
    try:
        library = ctypes.CDLL(path)
        for name, (result, *arguments) in _PROTOTYPES.items():
            function = getattr(library, f"cellsolve_{name}")
            function.restype, function.argtypes = result, arguments
    except (OSError, AttributeError) as cause:
        raise ImportError(f"cellsolve can't use its library: {cause}. Install the package with make or pip, or "
                          "set CELLSOLVE_LIBRARY to the libcellsolve.so of the same version") from None
    return library


lib = _load()


def encode(text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"a string is needed, not {type(text).__name__}")
    if "\0" in text:
        raise UsageError(f"{text!r} has a NUL character")
    return text.encode("utf-8", "surrogatepass")  # which the library refuses, naming the place


def decode(text: bytes) -> str:
    """A message may quote a file's name, which needn't be UTF-8."""
    return text.decode("utf-8", "replace")


def version() -> str:
    return decode(lib.cellsolve_version())


def encode_path(path: FilePath) -> bytes:
    name = os.fsencode(path)
    if b"\0" in name:
        raise UsageError(f"{path!r} has a NUL character")
    return name


def texts_of(text_at: Callable[[int], Any]) -> Iterator[str]:
    """A list that the library gives by index, up to its NULL."""
    index = 0
    while (text := text_at(index)) is not None:
        yield decode(text)
        index += 1


def take_error(error: c_void_p) -> Error:
    """Frees the library's error, and gives the exception of its kind."""
    handle, error.value = error.value, None
    kind = _EXCEPTIONS.get(lib.cellsolve_error_kind(handle), Error)
    if lib.cellsolve_error_is_memory(handle):
        kind = OutOfMemoryError
    message = decode(lib.cellsolve_error_message(handle))
    lib.cellsolve_error_free(handle)
    return kind(message)


def call(function: Callable[..., Any], *arguments: object) -> Any:
    """Makes a call whose last argument is an error."""
    error = c_void_p()
    result = function(*arguments, error)
    if error:
        raise take_error(error)
    return result


def _call_on(pointer: int, function: Callable[..., Any], arguments: tuple[object, ...]) -> Any:
    return call(function, pointer, *arguments)


def read_file(function: Callable[..., Any], path: FilePath, *arguments: object) -> Any:
    """Makes a call that reads the file of its first argument."""
    try:
        return call(function, encode_path(path), *arguments)
    except FileError as error:
        if os.path.exists(path):
            raise
        raise MissingFileError(*error.args) from None


def _keep_going(caught: list[BaseException]) -> Generator[bool, None, None]:
    while True:
        try:
            for _ in itertools.repeat(None):
                yield not caught
        except GeneratorExit:
            return
        except BaseException as interrupt:
            # Without this frame, since clearing a traceback's frames would end the generator.
            caught.append(interrupt.with_traceback(interrupt.__traceback__ and interrupt.__traceback__.tb_next))


class Watch:
    """A progress callback that lets Python run its signal handlers, and cancels if one raises.

    A handler's exception comes as soon as any Python code runs. In a function that is before its
    `try`, and ctypes would print the exception and drop it. A generator resumes inside its `try`.
    """

    def __init__(self) -> None:
        self.caught: list[BaseException] = []
        steps = _keep_going(self.caught)
        next(steps)
        self.callback = ctypes.CFUNCTYPE(c_bool)(steps.__next__)  # it ignores the arguments

    def raise_caught(self) -> None:
        if self.caught:
            interrupt = self.caught[0]
            self.caught.clear()
            raise interrupt from None


class BookHandle:
    """Owns a CellsolveBook, and lends it to one user at a time."""

    _pointer: int | None = None  # None while it is lent, too

    def __init__(self, pointer: int) -> None:
        self._free = lib.cellsolve_book_free  # the module's names are gone when Python exits
        self._pointer = pointer
        self._lock = threading.RLock()
        self._watch = Watch()
        self.closed = False
        self.from_1904: bool = lib.cellsolve_dates_from_1904(pointer)
        lib.cellsolve_book_watch(pointer, self._watch.callback, None)

    def use(self, action: Callable[..., T], *arguments: object) -> T:
        """Calls action(pointer, *arguments). Other threads wait; a signal handler is refused."""
        with self._lock:
            pointer, self._pointer = self._pointer, None
            if pointer is None:
                raise UsageError("the workbook is closed" if self.closed else "the workbook is in use")
            try:
                return action(pointer, *arguments)
            finally:
                self._pointer = pointer
                if self._watch.caught:
                    self._watch.raise_caught()

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Makes a call that takes the book first and an error last."""
        return self.use(_call_on, function, arguments)

    def close(self) -> None:
        with self._lock:
            if self._pointer is None and not self.closed:
                raise UsageError("the workbook is in use")
            pointer, self._pointer, self.closed = self._pointer, None, True
            self._free(pointer)

    def __del__(self) -> None:
        self._free(self._pointer)
