"""One Python value to a cell's kind and content, and back."""
from __future__ import annotations

import decimal
import enum
import math
import numbers
import sys
from datetime import date, datetime, time, timedelta
from typing import Any, TypeAlias

from ._errors import UsageError

# CellsolveCellKind
BLANK, NUMBER, TEXT, BOOLEAN, ERROR, DATE, DATE_TIME, TIME, DURATION, FORMULA = range(10)

_DAY = timedelta(days=1)
_MILLISECONDS_PER_DAY = 86_400_000
_FALSE_LEAP_DAY = 60  # Excel counts a 29 February 1900


class Formula(str):
    """A formula, such as Formula("=SUM(B2:B9)"). Any other string that is set stays text."""

    __slots__ = ()

    def __new__(cls, text: str) -> Formula:
        return super().__new__(cls, text if text.startswith("=") else "=" + text)

    def __repr__(self) -> str:
        return f"Formula({super().__repr__()})"


class CellError(enum.Enum):
    """An error value in a cell. It is no string, so it differs from the text "#N/A"."""

    NULL = "#NULL!"
    DIV0 = "#DIV/0!"
    VALUE = "#VALUE!"
    REF = "#REF!"
    NAME = "#NAME?"
    NUM = "#NUM!"
    NA = "#N/A"
    GETTING_DATA = "#GETTING_DATA"
    SPILL = "#SPILL!"
    CONNECT = "#CONNECT!"
    BLOCKED = "#BLOCKED!"
    UNKNOWN = "#UNKNOWN!"
    FIELD = "#FIELD!"
    CALC = "#CALC!"

    def __str__(self) -> str:
        return self.value

    def __repr__(self) -> str:
        return f"CellError.{self.name}"


Value: TypeAlias = float | str | bool | CellError | datetime | date | time | timedelta | None


def is_instance(value: object, module: str, name: str) -> bool:
    """Asks without importing the module: a value of its type means that it is loaded."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def exact_float(whole: int) -> float:
    if whole.bit_length() <= sys.float_info.max_exp - 1 and float(whole) == whole:
        return float(whole)
    shown = str(whole) if whole.bit_length() < 200 else "a huge integer"
    raise UsageError(f"a cell can't hold {shown} exactly; pass str() of it to keep its digits, or float() to round it")


def _serial(moment: datetime, from_1904: bool) -> float:
    if moment.tzinfo is not None:
        raise UsageError(f"a cell has no time zone, and {moment} has one; convert it, and then remove the zone")
    first = datetime(1904 if from_1904 else 1900, 1, 1)
    if moment < first:
        raise UsageError(f"this workbook's dates begin in {first.year}, after {moment:%Y-%m-%d}")
    days = (moment - first) / _DAY
    return days if from_1904 else days + 1 + (days + 1 >= _FALSE_LEAP_DAY)


def in_python_units(times: Any) -> Any:
    """numpy's dates or spans in days or microseconds. Python's types hold no others, and numpy gives integers."""
    if times.dtype.kind == "m":
        return times.astype("timedelta64[us]")
    numpy = sys.modules["numpy"]
    days = times.astype("datetime64[D]")
    if numpy.any((days < numpy.datetime64(date.min)) | (days > numpy.datetime64(date.max))):
        raise UsageError("a cell's date lies between the years 1900 and 9999")
    return days if numpy.datetime_data(times.dtype)[0] in "YMWD" else times.astype("datetime64[us]")


def _unwrap(value: Any) -> Any:
    """The scalars of numpy and pandas as Python's own."""
    if is_instance(value, "numpy", "generic") or (is_instance(value, "numpy", "ndarray") and not value.ndim):
        return (in_python_units(value) if value.dtype.kind in "mM" else value).tolist()
    if is_instance(value, "pandas", "Period") or is_instance(value, "pandas", "Interval"):
        return str(value)
    pandas = sys.modules.get("pandas")
    return None if pandas and (value is pandas.NA or value is pandas.NaT) else value


def to_cell(value: object, from_1904: bool = False) -> tuple[int, float | str]:
    """The kind of cell that holds the value, and its number or its text."""
    if type(value) is float:
        return BLANK if math.isnan(value) else NUMBER, value
    if type(value) not in (str, date, datetime):
        value = _unwrap(value)
    if isinstance(value, str):
        return FORMULA if isinstance(value, Formula) else TEXT, value
    if value is None:
        return BLANK, math.nan
    if isinstance(value, bool):
        return BOOLEAN, float(value)
    if isinstance(value, int):
        return NUMBER, exact_float(value)
    if isinstance(value, CellError):
        return ERROR, value.value
    if isinstance(value, datetime):
        return DATE_TIME, _serial(value, from_1904)
    if isinstance(value, date):
        return DATE, _serial(datetime.combine(value, time()), from_1904)
    if isinstance(value, time):
        return TIME, _serial(datetime.combine(date(1904, 1, 1), value), True)
    if isinstance(value, timedelta):
        return DURATION, value / _DAY
    if isinstance(value, decimal.Decimal) and value.as_tuple().exponent == 0:  # as a database gives an ID
        return NUMBER, exact_float(int(value))
    if isinstance(value, (numbers.Real, decimal.Decimal)):
        return to_cell(float(value))
    raise TypeError(f"a cell can't hold a value of type {type(value).__name__}")


def from_number(kind: int, number: float, from_1904: bool) -> Value:
    """The value of a cell that has no text. Times are rounded to Excel's milliseconds."""
    if kind == NUMBER:
        return number
    if kind == BLANK:
        return None
    if kind == BOOLEAN:
        return number != 0
    span = timedelta(milliseconds=round(number * _MILLISECONDS_PER_DAY))
    if kind == DURATION:
        return span
    zero = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 31 if number < _FALSE_LEAP_DAY else 30)
    moment = zero + min(span, datetime.max - zero)
    if kind == TIME:
        return moment.time()
    return moment.date() if kind == DATE else moment
