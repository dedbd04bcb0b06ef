"""A spreadsheet engine with a built-in Solver.

    with cellsolve.open("plan.xlsx") as book:
        book["H14"] = 520
        answer = book.solve(time_limit=10)
        print(answer.status, answer.objective, book["B8:E8"])
        book.save("solved.xlsx")

Each command of the program is a function here, with a keyword for each of its options, and gives a
Result. Those that begin with a workbook are also methods of Book.
"""
from ._book import Book, open
from ._errors import (ContentError, Error, FileError, Interrupted, LimitError, MissingFileError, NoAnswerError,
                      OutOfMemoryError, StaleError, UsageError)
from ._jobs import calc, check, descend, diff, functions, predict, regress, simulate, solve, svm, sweep, trace
from ._library import version as _version
from ._result import Result
from ._values import CellError, Formula, Value

__version__ = _version()
__all__ = [
    "Book", "CellError", "Formula", "Result", "Value", "open",
    "calc", "check", "descend", "diff", "functions", "predict", "regress", "simulate", "solve", "svm", "sweep", "trace",
    "ContentError", "Error", "FileError", "Interrupted", "LimitError", "MissingFileError", "NoAnswerError",
    "OutOfMemoryError", "StaleError", "UsageError",
]
