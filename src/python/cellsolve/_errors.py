"""The exceptions, one for each kind of failure."""
from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._result import Result


class Error(Exception):
    """A call couldn't be carried out. A model without a solution is no error."""


class FileError(Error, OSError):
    """A file can't be read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """There is no such file to read."""


class ContentError(Error, ValueError):
    """What a file, a cell or a formula holds is at fault."""


class UsageError(Error, ValueError):
    """An option or an argument is wrong, or the workbook is closed."""


class LimitError(Error):
    """The input is past a documented limit."""


class OutOfMemoryError(LimitError, MemoryError):
    """The work would take more memory than is left."""


class StaleError(Error):
    """The value may be out of date: see Book.stale."""


class NoAnswerError(Error):
    """A job was to write a file, but has no answer to put in it."""

    result: Result


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a job that had something to show: `result` holds it."""

    result: Result
