"""What a job gives."""
from __future__ import annotations

import csv
import html
import io
import itertools
import json
import keyword
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

from ._values import CellError

if TYPE_CHECKING:
    from ._book import Book

_VERDICTS: tuple[Literal["answer", "no answer", "findings"], ...] = ("answer", "no answer", "findings")
_MOST_ROWS_SHOWN = 30
_MOST_LINES_SHOWN = 100
# The result that frame() takes by default is the first of these that the job has.
_MAIN_RESULTS = ("cases", "predictions", "differences", "findings", "outputs", "variables", "functions")
_CELL_ERRORS = {error.value: error for error in CellError}


def _revive_error(found: dict[str, Any]) -> Any:
    name = found.get("error")
    return _CELL_ERRORS.get(name, found) if len(found) == 1 and isinstance(name, str) else found


def parse_json(text: str) -> Any:
    return json.loads(text, object_hook=_revive_error)


def _flatten(record: dict[str, Any]) -> dict[str, Any]:
    """Brings a nested dict's entries to the top, under its own name too where theirs is taken."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat.update({f"{key}.{name}" if name in flat or name in record else name: item
                         for name, item in value.items()})
        else:
            flat[key] = value
    return flat


def _names(cases: list[dict[str, Any]]) -> list[str]:
    """A sweep's columns, with the inputs first. Cases of `each` differ in theirs."""
    inputs = [name for case in cases for name in itertools.takewhile("status".__ne__, case)]
    return list(dict.fromkeys(itertools.chain(inputs, *cases)))


def _show(value: object) -> str:
    return "" if value is None else f"{value:.10g}" if isinstance(value, float) else str(value)


class Result:
    """A job's results. Each key of the command's JSON is an attribute: result.status, result.weights.

    result["status"] works too, and the key "class" is result.class_. A sweep has `cases`.
    """

    job: str
    """The job's name."""
    verdict: Literal["answer", "no answer", "findings"]
    """With "findings" the job is done, but there are faults, differences or stale cells."""
    notes: list[str]
    """The remarks and warnings."""
    book: Book | None
    """The job's workbook, if it was given output=True or the name of one."""

    def __init__(self, job: str, verdict: int, results: dict[str, Any], summary: str) -> None:
        self.job, self.verdict, self.book = job, _VERDICTS[verdict], None
        self.notes = results.pop("notes", [])
        self._results, self._summary = results, summary

    @property
    def ok(self) -> bool:
        """Whether there is an answer, and no finding."""
        return self.verdict == "answer"

    @property
    def summary(self) -> str:
        """The results for people to read, much as the command prints them."""
        return self._text(None) if "cases" in self._results and not self._summary else self._summary

    def to_dict(self) -> dict[str, Any]:
        """All the results, by their keys."""
        return dict(self._results)

    def frame(self, key: str | None = None) -> Any:
        """A result as a pandas DataFrame: by default the cases, trials, predictions, terms or the like."""
        import pandas
        if key is None and self.job == "simulate" and self._summary.startswith("trial,"):
            return pandas.read_csv(io.StringIO(self._summary), index_col=0, float_precision="round_trip")
        if key is None and self.job == "regress" and "terms" in self._results:
            return self._coefficients()
        key = key or next((name for name in _MAIN_RESULTS if name in self._results), None)
        if key is None:
            raise TypeError(f"name one of the results of {self.job}: {', '.join(self._results)}")
        found = self[key]
        if key == "predictions":
            figures = {name: self._results[name] for name in ("scores", "probabilities") if name in self._results}
            return pandas.DataFrame({key: found, **figures})
        if key == "cases":
            cases = [_flatten(case) for case in found]
            return pandas.DataFrame(cases, columns=_names(cases))
        if isinstance(found, dict):
            records = [_flatten(item) if isinstance(item, dict) else {key: item} for item in found.values()]
            return pandas.DataFrame(records, index=list(found))
        items = found if isinstance(found, list) else [found]
        return pandas.DataFrame([_flatten(item) if isinstance(item, dict) else item if isinstance(item, list)
                                 else {key: item} for item in items])

    def _coefficients(self) -> Any:
        import pandas
        names, weights = self["terms"], self["weights"]
        figures = {key: self[key] for key in ("standard_errors", "t_values", "p_values") if key in self}
        if all(len(column) > len(names) for column in figures.values()):  # or the fit has no intercept
            names, weights = ["intercept", *names], [self["intercept"], *weights]
        return pandas.DataFrame({"weights": weights, **figures}, index=names)

    def _missing(self, key: str) -> str:
        if self.verdict == "no answer":
            return f"{self.job} has no answer, and so no {key!r}: {self._results.get('message')}"
        return f"{self.job} has no result {key!r}; it has {', '.join(self._results)}"

    def __getitem__(self, key: str) -> Any:
        if key not in self._results:
            raise KeyError(self._missing(key))
        return self._results[key]

    def __contains__(self, key: object) -> bool:
        return key in self._results

    __iter__ = None  # or Python would try result[0], result[1] and so on

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        key = name[:-1] if keyword.iskeyword(name[:-1]) and name.endswith("_") else name
        if key not in self._results:
            raise AttributeError(self._missing(key))
        return self._results[key]

    def __getstate__(self) -> dict[str, Any]:
        """The workbook travels as its file, so that another process can hand back any result."""
        return {**vars(self), "book": None if self.book is None or self.book.closed else self.book.to_bytes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        from ._book import open  # which imports this module
        vars(self).update(state, book=state["book"] and open(state["book"]))

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *(key + "_" * keyword.iskeyword(key) for key in self._results)})

    def _table(self, most: int | None) -> tuple[list[Sequence[str]], int]:
        """For a job whose summary is a table: its heading and first rows, and how many are left out."""
        rows: list[Sequence[str]] = []
        if self._results.get("cases"):
            cases = [_flatten(case) for case in self._results["cases"][:most]]
            names = [name for name in _names(cases) if any(case.get(name) is not None for case in cases)]
            rows = [names, *([_show(case.get(name)) for name in names] for case in cases)]
            return rows, len(self._results["cases"]) - len(cases)
        if "predictions" in self._results:
            lines = csv.reader(io.StringIO(self._summary))
            rows = list(itertools.islice(lines, None if most is None else most + 1))
            rows = rows or [["prediction"], *([_show(item)] for item in self._results["predictions"][:most])]
            return rows, len(self._results["predictions"]) - len(rows) + 1
        return rows, 0

    def _text(self, most: int | None) -> str:
        rows, left_out = self._table(most)
        if rows:
            widths = [max(map(len, column)) for column in zip(*rows)]
            lines = ["  ".join(map(str.rjust, row, widths)) for row in rows]
        else:
            lines = self._summary.splitlines()
            left_out = 0 if most is None else max(len(lines) - _MOST_LINES_SHOWN, 0)
            lines = lines[:len(lines) - left_out]
        return "".join(f"{line}\n" for line in lines) + (f"... and {left_out} more\n" if left_out else "")

    def __repr__(self) -> str:
        return (self._text(_MOST_ROWS_SHOWN) + "\n".join(self.notes)).rstrip() or f"<result of {self.job}>"

    def _repr_html_(self) -> str:
        def line(tag: str, cells: Sequence[str]) -> str:
            return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"

        rows, left_out = self._table(_MOST_ROWS_SHOWN)
        status = self._results.get("status")
        parts = [f"<p><strong>{html.escape(self.job + (f': {status}' if status else ''))}</strong></p>"]
        if rows:
            body = "".join(line("td", row) for row in rows[1:])
            parts.append(f"<table><thead>{line('th', rows[0])}</thead><tbody>{body}</tbody></table>")
            parts.append(f"<p>... and {left_out} more</p>" if left_out else "")
        else:
            parts.append(f"<pre>{html.escape(self._text(_MOST_ROWS_SHOWN))}</pre>")
        if self.notes:
            parts.append("<pre>" + html.escape("\n".join(self.notes)) + "</pre>")
        # The classes keep Jupyter from reading $B$2 as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
