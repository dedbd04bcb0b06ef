"""The jobs as the library declares them, and Python values spelled as their options."""
from __future__ import annotations

import functools
import operator
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple, TypeAlias

from ._blocks import is_scalar
from ._errors import UsageError
from ._library import FilePath, decode, lib, texts_of
from ._values import BLANK, BOOLEAN, DATE, TEXT, Formula, is_instance, to_cell

Table: TypeAlias = FilePath | Iterable[Any]
"""A path, a file's bytes or an open file; or a DataFrame, an array, rows, a dict of columns or a list of dicts."""
Texts: TypeAlias = str | Iterable[str | float]
"""As on the command line, or a list."""
Pairs: TypeAlias = str | Iterable[str] | Mapping[Any, Any]
"""Such as "B2=5", a list of those, or {"B2": 5}."""

# CellsolveJobText, CellsolveJobTrait and CellsolveOptionText
_JOB_NAME = 0
_TRAITS = range(5)
_OPTION_TEXTS = (0, 1, 2, 4)  # the name, the placeholder, the help, and whether it is repeatable


class Option(NamedTuple):
    name: str
    placeholder: str  # "" for a flag
    help: str
    repeatable: bool


class Job(NamedTuple):
    name: str
    operands: list[str]
    options: dict[str, Option]
    saves_book: bool
    saves_summary: bool
    survives_interrupt: bool
    json_lines: bool
    also_workbook: bool


def _describe(job: int, name: str) -> Job:
    options = {}
    for i, _ in enumerate(texts_of(lambda i: lib.cellsolve_job_option(job, i, _OPTION_TEXTS[0]))):
        option, placeholder, text, repeatable = (decode(lib.cellsolve_job_option(job, i, which) or b"")
                                                 for which in _OPTION_TEXTS)
        options[option] = Option(option, placeholder, text, bool(repeatable))
    operands = list(texts_of(lambda i: lib.cellsolve_job_operand(job, i)))
    return Job(name, operands, options, *(lib.cellsolve_job_has(job, trait) for trait in _TRAITS))


@functools.cache
def jobs() -> dict[str, Job]:
    names = texts_of(lambda job: lib.cellsolve_job_text(job, _JOB_NAME))
    return {name: _describe(job, name) for job, name in enumerate(names)}


def _number(number: float, point: bool) -> str:
    """In full. Without `point`, 2.5 is 25E-1, which every locale reads alike."""
    text = repr(number).removesuffix(".0")
    if point or "." not in text:
        return text
    digits, _, exponent = text.partition("e")
    whole, _, fraction = digits.partition(".")
    return f"{whole}{fraction}E{int(exponent or 0) - len(fraction)}"


class Speller(NamedTuple):
    """Writes values as the command line would have them."""

    point: bool  # the workbook's entries have a decimal point
    from_1904: bool
    store_table: Callable[[str, Any], str]  # writes an option's table to a file, and gives its path

    def word(self, value: Any) -> str:
        if isinstance(value, os.PathLike):
            return os.fsdecode(value)
        if hasattr(value, "__index__") and not isinstance(value, bool) and not is_instance(value, "numpy", "bool_"):
            return str(operator.index(value))
        kind, content = to_cell(value, self.from_1904)
        if isinstance(content, str):
            return content
        if kind == BOOLEAN:
            return "TRUE" if content else "FALSE"
        if kind == DATE and isinstance(value, date):
            return value.isoformat()
        return "" if kind == BLANK else _number(content, True)

    def entry(self, cells: str, value: object) -> str:
        """What book[cells] = value would put there."""
        if not is_scalar(value):
            raise UsageError(f'"set" takes one value for {cells}; set several with book["{cells}"] = values')
        kind, content = to_cell(value, self.from_1904)
        if isinstance(content, str):
            return "'" + content if kind == TEXT else content
        if isinstance(value, (datetime, time)) and kind != BLANK and not value.microsecond:
            return value.strftime("%H:%M:%S" if isinstance(value, time) else "%Y-%m-%d %H:%M:%S")
        if kind in (BLANK, BOOLEAN, DATE):
            return self.word(value)
        if abs(content) == float("inf"):
            raise UsageError(f"{cells} can't hold infinity")
        return _number(content, self.point)

    def item(self, value: Any) -> str:
        """For the list of "over", which is a line of CSV. A string stays text."""
        if isinstance(value, Formula):
            raise UsageError(f'"over" takes values, and no formula such as {value}')
        if isinstance(value, str) and value != value.rstrip():
            raise UsageError(f'"over" would drop the space that ends {value!r}; give it in "cases"')
        if isinstance(value, str) and (not value.isalpha() or value.upper() in ("TRUE", "FALSE")):
            return "\"'" + value.replace('"', '""') + '"'
        return self.word(value)

    def joined(self, option: Option, words: Iterable[str]) -> str:
        listed = list(words)
        for word in listed:
            if "," in word:
                hint = "; name a column by its number instead" if option.placeholder == "A,B" else ""
                raise UsageError(f'"{option.name}" is a list with commas between, so it can\'t have {word!r}{hint}')
        if not listed and "or none" not in option.help:
            raise UsageError(f'"{option.name}" is an empty list')
        return ",".join(listed) if listed else "none"

    def right_side(self, option: Option, left: str, value: Any) -> str:
        if option.name == "set":
            return self.entry(left, value)
        if is_scalar(value) and not isinstance(value, bytes):
            return self.word(value)
        if option.placeholder.endswith("FILE"):
            return self.store_table(option.name, value)
        if option.name == "over":
            return ",".join(map(self.item, value))
        return self.joined(option, map(self.word, value))

    def spell(self, option: Option, value: Any) -> Iterator[str | None]:
        """A text for each time that the option is given; None for a flag."""
        if not option.placeholder:
            if to_cell(value)[0] != BOOLEAN and value not in (0, 1):
                raise TypeError(f'"{option.name}" is True or False, not {value!r}')
            yield from [None] if value else []
        elif option.placeholder == "SECONDS" and isinstance(value, timedelta):
            yield self.word(value.total_seconds())
        elif is_scalar(value) and not isinstance(value, bytes):
            yield self.word(value)
        elif option.placeholder == "FILE":
            yield self.store_table(option.name, value)
        else:
            words: Iterable[str] = map(self.word, [value] if isinstance(value, bytes) else value)
            if isinstance(value, Mapping) or ("=" in option.placeholder and hasattr(value, "items")):
                words = (f"{left}={self.right_side(option, self.word(left), right)}" for left, right in value.items())
            yield from words if option.repeatable else [self.joined(option, words)]
