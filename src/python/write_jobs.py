#!/usr/bin/env python3
"""Writes cellsolve/_jobs.py, a typed function for each job, from what the program's help declares.

Usage: write_jobs.py PROGRAM [FILE]
"""
import keyword
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

WIDTH = 116

PROLOGUE = '''"""A function for each job. `make docs` writes this file from the jobs' declarations: don't edit it."""
from __future__ import annotations

from typing import IO, TYPE_CHECKING, Literal, TypeAlias

from ._library import FilePath
from ._options import Pairs, Table, Texts
from ._result import Result
from ._run import run as _run

if TYPE_CHECKING:
    from ._book import Book

Workbook: TypeAlias = "Book | FilePath | bytes | IO[bytes] | Result"
'''

BOOK = ("Workbook", "a Book, whatever cellsolve.open() takes, or a Result that has a book")
OPERANDS = {"BOOK": BOOK, "MODEL": BOOK, "OLD": BOOK, "NEW": BOOK,
            "DATA": ("Table", "a CSV, TSV or .xlsx file, a DataFrame, an array, rows, or a dict of columns")}
PLACEHOLDERS = {"N": "int", "X": "float", "SECONDS": "float", "SHARE": "float", "FILE": "Table", "CELL": "str",
                "NAME": "str", "TAG": "str", "CHAR": "str", "RANGE": "str", "TEXT": "str", "COLUMN": "str | int",
                "LINE": "int | str", "WEIGHTS": "Pairs"}
NUMBER_LISTS = ("STEP", "P,P")
WRITTEN_FILES = ("export",)


class Parameter(NamedTuple):
    name: str
    declaration: str
    help: str


def help_of(*job: str) -> str:
    return subprocess.check_output([sys.argv[1], "help", *job], encoding="utf-8")


def python_name(option: str) -> str:
    name = option.replace("-", "_")
    return name + "_" if keyword.iskeyword(name) else name


def reword(text: str) -> str:
    """Writes --time-limit as time_limit, and makes it safe in a docstring."""
    text = re.sub(r"(?<!\S)--(\w[\w-]*)", lambda found: f"`{python_name(found[1])}`", text)
    return re.sub(r"(?<!\S)-o\b", "`output`", text).replace("\\", "\\\\").replace('"""', '\\"""')


def type_of(option: str, placeholder: str, repeatable: bool) -> str:
    if option in WRITTEN_FILES:
        return "FilePath"
    if "=" in placeholder:
        return "Pairs"
    if repeatable or "," in placeholder:
        return "Texts | float" if placeholder in NUMBER_LISTS else "Texts"
    choices = placeholder.split("|")
    words = ", ".join(f'"{choice}"' for choice in choices if choice.islower())
    types = [PLACEHOLDERS.get(choice, "str | float") for choice in choices if not choice.islower()]
    return " | ".join(types + [f"Literal[{words}]"] * bool(words))


def operand_parameter(role: str) -> Parameter:
    name = role.strip("[]").lower()
    kind, text = OPERANDS.get(role, ("str | None = None" if role.startswith("[") else "str", ""))
    return Parameter(name, f"{name}: {kind}", text)


def option_parameter(option: str, placeholder: str, text: str) -> Parameter:
    name = python_name(option)
    if option == "output":
        extra = "; True keeps a workbook only in memory, as the result's `book`" * bool(re.search("workbook|xlsx", text))
        return Parameter(name, "output: FilePath | bool | None = None", text + extra)
    if not placeholder:
        return Parameter(name, f"{name}: bool = False", text)
    kind = type_of(option, placeholder, text.endswith("; repeatable"))
    text = text.replace("; repeatable", "; or several, in a " + ("list or a dict" if kind == "Pairs" else "list"))
    return Parameter(name, f"{name}: {kind} | None = None", f"({placeholder}) {text}")


def wrap(text: str, indent: int, hanging: int = 0) -> list[str]:
    return textwrap.wrap(text, WIDTH, initial_indent=" " * indent, subsequent_indent=" " * (indent + hanging),
                         break_on_hyphens=False)


def function(job: str) -> tuple[list[str], bool]:
    """Its lines, and whether it begins with a workbook."""
    usage, about, listed = help_of(job).split("\n\n")[:3]
    roles = usage.split()[3:-1]
    found = re.findall(r"^  (?:-., )?--(\S+) (\S*)\s+(.*)", listed, re.M)
    options = {name: option_parameter(name, *rest) for name, *rest in found if name not in ("json", "help")}
    operands = [operand_parameter(role) for role in roles]
    summary, *details = [line for line in about.splitlines() if not line.startswith("DATA is")]

    declared = [item.declaration for item in operands] + ["*"] * bool(options)
    lines = [f"def {job}(", *(f"    {text}," for text in declared + [item.declaration for item in options.values()])]
    lines += [") -> Result:", f'    """{reword(summary)}', ""]
    lines += [*wrap("As the command describes it: " + reword(" ".join(details)), 4), ""] if details else []
    lines.append("    Args:")
    for item in (*operands, *options.values()):
        lines += wrap(f"{item.name}: {reword(item.help)}", 8, 4) if item.help else []
    lines += ['    """', f'    return _run("{job}", [{", ".join(item.name for item in operands)}], {{']
    lines += [f'        "{name}": {item.name},' for name, item in options.items() if name != "output"]
    lines.append("    }, output)" if "output" in options else "    })")
    return lines, bool(roles) and OPERANDS.get(roles[0]) is BOOK


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    jobs = re.findall(r"^  (\w+)", help_of().split("Commands:\n")[1].split("\n\n")[0], re.M)
    functions = {job: function(job) for job in jobs}
    parts = [PROLOGUE.rstrip()]
    parts += ["\n".join(lines) for lines, _ in functions.values()]
    parts.append('class BookJobs:\n    """The jobs that begin with a workbook, as its methods."""\n\n' +
                 "\n".join(f"    {job} = {job}" for job, (_, on_book) in functions.items() if on_book))
    path = Path(sys.argv[2]) if len(sys.argv) > 2 else Path(__file__).parent / "cellsolve" / "_jobs.py"
    path.write_text("\n\n\n".join(parts) + "\n", "utf-8")


if __name__ == "__main__":
    main()
