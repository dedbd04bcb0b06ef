"""Running a job: its operands, its options, its output and its result."""
from __future__ import annotations

import contextlib
import itertools
import os
import tempfile
from collections.abc import Callable, Iterable, Mapping
from ctypes import c_char_p, c_void_p
from pathlib import Path
from typing import Any

from . import _book
from ._blocks import is_scalar, to_block, to_data, with_named_index
from ._errors import ContentError, Error, Interrupted, NoAnswerError, OutOfMemoryError, UsageError
from ._library import FilePath, Watch, call, decode, encode, encode_path, lib, read_file
from ._options import Job, Speller, jobs
from ._result import Result, parse_json
from ._values import is_instance

_BOOK_ROLES = ("BOOK", "MODEL", "OLD", "NEW")
_TABLE_OPTIONS = ("load", "cases")
_WORKBOOK_EXTENSIONS = (".xlsx", ".xlsm", ".xltx", ".xltm", ".xlam", ".xlsb", ".xls", ".ods")


def _is_path(value: object) -> bool:
    return isinstance(value, (str, os.PathLike))


def _is_content(value: object) -> bool:
    """A file's bytes, or an open file. A frame may have a column that is called "read"."""
    return isinstance(value, bytes) or callable(getattr(value, "read", None))


def _holding(books: list[_book.Book], action: Callable[[dict[int, int]], Result], held: dict[int, int]) -> Result:
    """Calls the action with each book's pointer, by its id. One order of locking rules out deadlock."""
    waiting = [book for book in books if id(book) not in held]
    if not waiting:
        return action(held)
    book = min(waiting, key=id)
    return book._handle.use(lambda pointer: _holding(books, action, {**held, id(book): pointer}))


class _Run:
    """One run. What it makes is freed when `cleanup` closes."""

    def __init__(self, job: Job, output: FilePath | bool | None, cleanup: contextlib.ExitStack) -> None:
        self.job, self.cleanup = job, cleanup
        self.path = None if output is None or isinstance(output, bool) else encode_path(output)
        workbook = output is True or (self.path or b"").lower().decode("latin-1").endswith(_WORKBOOK_EXTENSIONS)
        self.saves_summary = bool(output) and job.saves_summary and not (workbook and job.also_workbook)
        if self.saves_summary and workbook:
            raise UsageError(f"{job.name} writes text, and no workbook")
        self.keeps_book = (output is True or self.path is not None) and not self.saves_summary
        self.books: list[_book.Book] = []
        self.inputs: list[FilePath] = []
        self.data: int | None = None
        self.text: bytes | None = None
        self.folder = ""  # of the tables that were given in memory
        self.headers: list[str] = []  # of each such table, as the option "header" would say
        self.listed: list[str] = []  # the inputs whose values "over" has as a list
        self.counter = itertools.count(1)
        cleanup.push(self.reword_failure)

    def reword_failure(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Error) and self.folder:
            error.args = (self.without_folder(str(error)),)

    def take_book(self, source: Any) -> None:
        if isinstance(source, Result):
            if source.book is None:
                raise UsageError(f"this result of {source.job} has no workbook; give that job output=True")
            source = source.book
        if not isinstance(source, _book.Book):
            self.inputs += [source] if _is_path(source) else []
            source = _book.open(source)
        self.books.append(source)

    def store_table(self, option: str, table: Any) -> str:
        """Puts it in a file. Values go in a workbook, which keeps their kinds as text wouldn't."""
        if not self.folder:
            self.folder = self.cleanup.enter_context(tempfile.TemporaryDirectory(prefix="cellsolve-"))
        path = os.path.join(self.folder, f"{option}-{next(self.counter)}")
        if _is_content(table):
            content = table if isinstance(table, bytes) else table.read()
            if isinstance(content, str):
                content = content.removeprefix("\ufeff").encode("utf-8-sig")
            Path(path).write_bytes(content)
            return path
        # A Series or a flat list is one column, without a heading.
        if is_instance(table, "pandas", "Series"):
            names, block = None, to_block(table)
        else:
            table = table if hasattr(table, "__len__") else list(table)
            table = with_named_index(table) if option == "load" else table
            flat = isinstance(table, (list, tuple)) and all(map(is_scalar, table))
            names, block = to_data(table, False if flat or getattr(table, "ndim", 0) == 1 else None)
        with _book.Book() as book:
            if names:
                book["A1"] = [names]
            book._handle.call(lib.cellsolve_set_block, b"A2" if names else b"A1", block)
            if option == "cases" and sum(row.count(None) < len(row) for row in book.rows()) < block.rows + bool(names):
                raise ContentError("a case has no value at all, so it would be left out")
            book.save(path)
        self.headers.append("1" if names else "none")
        return path

    def make_options(self, pairs: Iterable[tuple[str, str | None]]) -> int:
        options: int = lib.cellsolve_options_new()
        self.cleanup.callback(lib.cellsolve_options_free, options)
        for name, text in pairs:
            lib.cellsolve_options_add(options, encode(name), None if text is None else encode(text))
        return options

    def spell(self, values: Mapping[str, object]) -> list[tuple[str, str | None]]:
        book = self.books[0] if self.books else None
        point = values.get("locale") is None and (book is None or book.locale == "en-US")
        speller = Speller(point, book is not None and book._handle.from_1904, self.store_table)
        pairs = [(name, text) for name, value in values.items() if value is not None
                 for text in speller.spell(self.job.options[name], value)]
        over: Any = values.get("over")
        self.listed = [name for name, given in over.items() if not is_scalar(given)] if hasattr(over, "items") else []
        # One header holds for all the tables, so it is settled only if all are known to agree.
        tables = sum(name in _TABLE_OPTIONS for name, _ in pairs)
        if values.get("header", "") is None and len(set(self.headers)) == 1 and len(self.headers) == tables:
            pairs.append(("header", self.headers[0]))
        return pairs

    def take_data(self, table: Any, pairs: list[tuple[str, str | None]]) -> None:
        # A job that copies columns needs them as they were written.
        options = self.make_options([*pairs, ("keep", "")] if "keep" in self.job.options else pairs)
        if _is_content(table):
            table = self.store_table("data", table)
        if _is_path(table):
            self.inputs.append(table)
            self.data = read_file(lib.cellsolve_data_read, table, options)
        else:
            header = dict(pairs).get("header")
            if header not in (None, "none", "1"):
                raise UsageError('for a table in memory, "header" is 1 or "none"')
            names, block = to_data(table, None if header is None else header == "1")
            listed = None if names is None else (c_char_p * len(names))(*map(encode, names))
            self.data = call(lib.cellsolve_data_from_block, listed, block, options)
        self.cleanup.callback(lib.cellsolve_data_free, self.data)

    def check_output(self, book: int | None) -> None:
        """So that a refusal doesn't come after the work."""
        if not self.job.saves_book:
            for source in self.inputs:
                call(lib.cellsolve_check_distinct, encode_path(source), self.path)
        if not self.saves_summary:
            call(lib.cellsolve_check_save, book if self.job.saves_book else None, self.path)

    def read_report(self, report: int) -> Result:
        if (text := lib.cellsolve_report_json(report)) is None:
            raise OutOfMemoryError("there isn't memory for the results")
        results = parse_json(self.without_folder(decode(text)))
        summary = self.without_folder(decode(lib.cellsolve_report_summary(report)))
        if self.job.json_lines:
            results["cases"] = [parse_json(line) for line in summary.split("\n") if line]
            summary = ""
            for name, case in itertools.product(self.listed, results["cases"]):
                if isinstance(shown := case["inputs"].get(name), str):  # without the mark that kept it text
                    case["inputs"][name] = shown.removeprefix("'")
        return Result(self.job.name, lib.cellsolve_report_verdict(report), results, summary)

    def without_folder(self, text: str) -> str:
        return text.replace(self.folder + os.sep, "") if self.folder else text

    def work(self, options: int, held: dict[int, int]) -> Result:
        pointers = [held[id(book)] for book in self.books]
        first = pointers[0] if pointers else None
        if self.path is not None:
            self.check_output(first)
        watch, made = Watch(), c_void_p()
        lib.cellsolve_options_watch(options, watch.callback, None)
        try:
            if len(pointers) > 1:
                report = call(getattr(lib, f"cellsolve_{self.job.name}"), *pointers, options)
            else:
                wanted = made if self.keeps_book and not self.job.saves_book else None
                report = call(lib.cellsolve_run, encode(self.job.name), first, self.data, self.text, options, wanted)
        except Error:
            watch.raise_caught()
            raise
        self.cleanup.callback(lib.cellsolve_report_free, report)
        book = _book.Book._adopt(made.value) if made.value else None
        result = self.read_report(report)
        result.book = self.books[0] if self.keeps_book and self.job.saves_book else book
        if watch.caught and self.job.survives_interrupt and type(watch.caught[0]) is KeyboardInterrupt:
            interrupt = Interrupted()
            interrupt.result = result
            raise interrupt
        watch.raise_caught()
        if self.saves_summary and result.verdict != "no answer":
            call(lib.cellsolve_report_save, report, self.path)
        return result

    def deliver(self, result: Result) -> None:
        if self.path is not None and result.verdict == "no answer":
            error = NoAnswerError(f"{os.fsdecode(self.path)} was not written: {result.to_dict().get('message')}")
            error.result = result
            raise error
        if self.path is not None and result.book is not None:
            result.book.save(os.fsdecode(self.path))


def run(name: str, operands: list[Any], values: Mapping[str, object], output: FilePath | bool | None = None) -> Result:
    """Runs a job, with its options by their names on the command line."""
    job = jobs()[name]
    roles = list(zip(job.operands, operands))
    with contextlib.ExitStack() as cleanup:
        this = _Run(job, output, cleanup)
        for role, operand in roles:
            if role in _BOOK_ROLES:
                this.take_book(operand)
            elif role != "DATA" and operand is not None:
                this.text = encode(operand)
        pairs = this.spell(values)
        for role, operand in roles:
            if role == "DATA":
                this.take_data(operand, pairs)
        if job.json_lines:  # the result takes the lines of JSON, and a file those of CSV
            pairs += [("json", None), ("csv", None)] if this.saves_summary else [("json", None)]
        options = this.make_options(pairs)
        result = _holding(this.books, lambda held: this.work(options, held), {})
        this.deliver(result)
    return result
