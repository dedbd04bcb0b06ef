"""A function for each job. `make docs` writes this file from the jobs' declarations: don't edit it."""
from __future__ import annotations

from typing import IO, TYPE_CHECKING, Literal, TypeAlias

from ._library import FilePath
from ._options import Pairs, Table, Texts
from ._result import Result
from ._run import run as _run

if TYPE_CHECKING:
    from ._book import Book

Workbook: TypeAlias = "Book | FilePath | bytes | IO[bytes] | Result"


def svm(
    data: Table,
    *,
    label: str | int | None = None,
    positive: str | float | None = None,
    features: Texts | None = None,
    C: float | Literal["auto"] | None = None,
    class_weight: Pairs | None = None,
    standardize: bool = False,
    kernel: Literal["linear", "poly", "rbf"] | None = None,
    gamma: float | Literal["auto"] | None = None,
    degree: int | None = None,
    probabilities: bool = False,
    table_rows: int | None = None,
    no_solve: bool = False,
    folds: int | None = None,
    fold_column: str | int | None = None,
    seed: int | None = None,
    missing: Literal["refuse", "drop"] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    header: int | str | None = None,
    locale: str | None = None,
    output: FilePath | bool | None = None,
) -> Result:
    """Separate classes with a support vector machine.

    Args:
        data: a CSV, TSV or .xlsx file, a DataFrame, an array, rows, or a dict of columns
        label: (COLUMN) the column of classes (default: the last)
        positive: (VALUE) the positive class; all other labels are negative
        features: (A,B) the columns to learn from (default: all with numbers)
        C: (X|auto) a soft margin with this penalty (default: a hard margin)
        class_weight: (WEIGHTS) multiply C by class: balanced, or such as yes=5,no=1
        standardize: scale each feature to mean 0 and deviation 1
        kernel: (linear|poly|rbf) the kernel (default: linear)
        gamma: (X|auto) the kernel's scale (default: from the data)
        degree: (N) the degree of the poly kernel (default: 3)
        probabilities: also fit each class's probability, by Platt's method
        table_rows: (N) the most rows with a full product table (default: 500)
        no_solve: write the workbook unsolved, to press Solve yourself
        folds: (N) cross-validate: predict each of N parts of the rows from the others
        fold_column: (COLUMN) likewise, with the parts that this column names
        seed: (N) the seed of the shuffle into folds (default: 0)
        missing: (refuse|drop) what to do with rows that have gaps (default: refuse)
        sheet: (NAME) the sheet that holds the data, in an .xlsx file
        encoding: (NAME) of text that isn't Unicode, such as CP932 or Windows-1252
        delimiter: (CHAR) between fields: one character, tab or space (default: detected)
        decimal: (point|comma) the decimal mark (default: detected)
        header: (LINE) the line that names the columns, or none (default: detected)
        locale: (TAG) regional settings of an .xlsx file's formulas, such as de-DE
        output: write a workbook that shows every step as formulas; True keeps a workbook only in memory, as the
            result's `book`
    """
    return _run("svm", [data], {
        "label": label,
        "positive": positive,
        "features": features,
        "C": C,
        "class-weight": class_weight,
        "standardize": standardize,
        "kernel": kernel,
        "gamma": gamma,
        "degree": degree,
        "probabilities": probabilities,
        "table-rows": table_rows,
        "no-solve": no_solve,
        "folds": folds,
        "fold-column": fold_column,
        "seed": seed,
        "missing": missing,
        "sheet": sheet,
        "encoding": encoding,
        "delimiter": delimiter,
        "decimal": decimal,
        "header": header,
        "locale": locale,
    }, output)


def regress(
    data: Table,
    *,
    target: str | int | None = None,
    features: Texts | None = None,
    method: Literal["exact", "gd"] | None = None,
    degree: int | None = None,
    interactions: bool = False,
    no_intercept: bool = False,
    standardize: bool = False,
    rate: float | None = None,
    iterations: int | None = None,
    start: float | None = None,
    keep_diverged: bool = False,
    folds: int | None = None,
    fold_column: str | int | None = None,
    seed: int | None = None,
    missing: Literal["refuse", "drop"] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    header: int | str | None = None,
    locale: str | None = None,
    output: FilePath | bool | None = None,
) -> Result:
    """Fit a line by least squares, exactly or by gradient descent.

    As the command describes it: A workbook that regress wrote is made anew, with its own settings.

    Args:
        data: a CSV, TSV or .xlsx file, a DataFrame, an array, rows, or a dict of columns
        target: (COLUMN) the column to predict; required
        features: (A,B) the columns to learn from (default: all with numbers)
        method: (exact|gd) gd is gradient descent (default: exact)
        degree: (N) add the features' powers up to this one (default: 1)
        interactions: add the product of each pair of features
        no_intercept: fit through the origin
        standardize: let gd work on terms of mean 0 and deviation 1
        rate: (X) the step size of gd (default: one that converges)
        iterations: (N) the steps of gd (default: until it converges, or 10000)
        start: (X) where each parameter of gd starts (default: 0)
        keep_diverged: write the workbook even if the descent diverges
        folds: (N) cross-validate: predict each of N parts of the rows from the others
        fold_column: (COLUMN) likewise, with the parts that this column names
        seed: (N) the seed of the shuffle into folds (default: 0)
        missing: (refuse|drop) what to do with rows that have gaps (default: refuse)
        sheet: (NAME) the sheet that holds the data, in an .xlsx file
        encoding: (NAME) of text that isn't Unicode, such as CP932 or Windows-1252
        delimiter: (CHAR) between fields: one character, tab or space (default: detected)
        decimal: (point|comma) the decimal mark (default: detected)
        header: (LINE) the line that names the columns, or none (default: detected)
        locale: (TAG) regional settings of an .xlsx file's formulas, such as de-DE
        output: write a workbook that shows every step as formulas; True keeps a workbook only in memory, as the
            result's `book`
    """
    return _run("regress", [data], {
        "target": target,
        "features": features,
        "method": method,
        "degree": degree,
        "interactions": interactions,
        "no-intercept": no_intercept,
        "standardize": standardize,
        "rate": rate,
        "iterations": iterations,
        "start": start,
        "keep-diverged": keep_diverged,
        "folds": folds,
        "fold-column": fold_column,
        "seed": seed,
        "missing": missing,
        "sheet": sheet,
        "encoding": encoding,
        "delimiter": delimiter,
        "decimal": decimal,
        "header": header,
        "locale": locale,
    }, output)


def descend(
    formula: str,
    *,
    start: Pairs | None = None,
    rate: float | None = None,
    iterations: int | None = None,
    keep_diverged: bool = False,
    output: FilePath | bool | None = None,
) -> Result:
    """Minimise a formula by gradient descent.

    As the command describes it: FORMULA is written as in a cell, with names for its variables.

    Args:
        start: (x=6,y=1) the variables and where they start; required
        rate: (X) the step size (default: one that converges)
        iterations: (N) the steps (default: until it converges, or 10000)
        keep_diverged: write the workbook even if the descent diverges
        output: write a workbook with a row of formulas for each step; True keeps a workbook only in memory, as the
            result's `book`
    """
    return _run("descend", [formula], {
        "start": start,
        "rate": rate,
        "iterations": iterations,
        "keep-diverged": keep_diverged,
    }, output)


def predict(
    model: Workbook,
    data: Table,
    *,
    keep: Texts | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    header: int | str | None = None,
    locale: str | None = None,
    output: FilePath | bool | None = None,
) -> Result:
    """Apply a saved SVM or regression workbook to new rows.

    As the command describes it: Columns are matched by name, and the predictions are printed as CSV.

    Args:
        model: a Book, whatever cellsolve.open() takes, or a Result that has a book
        data: a CSV, TSV or .xlsx file, a DataFrame, an array, rows, or a dict of columns
        keep: (A,B) the columns to copy, or none (default: IDs, dates and names)
        sheet: (NAME) the sheet that holds the data, in an .xlsx file
        encoding: (NAME) of text that isn't Unicode, such as CP932 or Windows-1252
        delimiter: (CHAR) between fields: one character, tab or space (default: detected)
        decimal: (point|comma) the decimal mark (default: detected)
        header: (LINE) the line that names the columns, or none (default: detected)
        locale: (TAG) regional settings of an .xlsx file's formulas, such as de-DE
        output: write the predictions to this .csv or .xlsx file; True keeps a workbook only in memory, as the
            result's `book`
    """
    return _run("predict", [model, data], {
        "keep": keep,
        "sheet": sheet,
        "encoding": encoding,
        "delimiter": delimiter,
        "decimal": decimal,
        "header": header,
        "locale": locale,
    }, output)


def calc(
    book: Workbook,
    *,
    get: Texts | None = None,
    csv: bool = False,
    set: Pairs | None = None,
    load: Pairs | None = None,
    sheet: str | None = None,
    seed: int | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    header: int | str | None = None,
    locale: str | None = None,
    output: FilePath | bool | None = None,
) -> Result:
    """Recalculate a workbook, changing and reading cells.

    As the command describes it: Formulas that can't be calculated keep their stored results. They are listed, as
    are stale pivot tables and iterations that don't converge, and the exit status is then 4.

    Args:
        book: a Book, whatever cellsolve.open() takes, or a Result that has a book
        get: (RANGE) print a cell, a range, a name or a whole sheet; or several, in a list
        csv: print those cells as CSV, at full precision
        set: (CELL=VALUE) first put a number, text or =formula in a cell; or several, in a list or a dict
        load: (RANGE=FILE) before that, fill a range or a table from a data file; or several, in a list or a dict
        sheet: (NAME) the sheet of addresses that don't name one
        seed: (N) the seed of RAND and the other random functions
        encoding: (NAME) of a data file that isn't Unicode, such as Windows-1252
        delimiter: (CHAR) between its fields (default: detected)
        decimal: (point|comma) its decimal mark (default: detected)
        header: (LINE) its line of headings, or none (default: detected)
        locale: (TAG) regional settings, such as de-DE (default: as the stored results show)
        output: save the recalculated workbook; True keeps a workbook only in memory, as the result's `book`
    """
    return _run("calc", [book], {
        "get": get,
        "csv": csv,
        "set": set,
        "load": load,
        "sheet": sheet,
        "seed": seed,
        "encoding": encoding,
        "delimiter": delimiter,
        "decimal": decimal,
        "header": header,
        "locale": locale,
    }, output)


def check(
    book: Workbook,
    *,
    ignore: Texts | None = None,
    locale: str | None = None,
) -> Result:
    """List stale results, errors, cycles and likely slips.

    As the command describes it: The exit status is 4 if anything is found, so it can guard a workbook in CI.

    Args:
        book: a Book, whatever cellsolve.open() takes, or a Result that has a book
        ignore: (KIND,KIND) stale, error, cycle, uncalculated, odd or text-number
        locale: (TAG) regional settings, such as de-DE (default: as the stored results show)
    """
    return _run("check", [book], {
        "ignore": ignore,
        "locale": locale,
    })


def trace(
    book: Workbook,
    cell: str,
    *,
    depth: int | None = None,
    dependents: bool = False,
    set: Pairs | None = None,
    load: Pairs | None = None,
    sheet: str | None = None,
    seed: int | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    header: int | str | None = None,
    locale: str | None = None,
) -> Result:
    """Show how a cell is worked out, step by step.

    As the command describes it: Each line has a cell's label, its formula, the formula with the values filled in,
    and the result. An error is followed to the cell where it began.

    Args:
        book: a Book, whatever cellsolve.open() takes, or a Result that has a book
        depth: (N) how many formulas to follow (default: 4)
        dependents: show what depends on the cell instead
        set: (CELL=VALUE) first put a number, text or =formula in a cell; or several, in a list or a dict
        load: (RANGE=FILE) before that, fill a range or a table from a data file; or several, in a list or a dict
        sheet: (NAME) the sheet of addresses that don't name one
        seed: (N) the seed of RAND and the other random functions
        encoding: (NAME) of a data file that isn't Unicode, such as Windows-1252
        delimiter: (CHAR) between its fields (default: detected)
        decimal: (point|comma) its decimal mark (default: detected)
        header: (LINE) its line of headings, or none (default: detected)
        locale: (TAG) regional settings, such as de-DE (default: as the stored results show)
    """
    return _run("trace", [book, cell], {
        "depth": depth,
        "dependents": dependents,
        "set": set,
        "load": load,
        "sheet": sheet,
        "seed": seed,
        "encoding": encoding,
        "delimiter": delimiter,
        "decimal": decimal,
        "header": header,
        "locale": locale,
    })


def solve(
    book: Workbook,
    *,
    max: str | None = None,
    min: str | None = None,
    target: Pairs | None = None,
    vary: Texts | None = None,
    such_that: Texts | None = None,
    allow_negative: bool = False,
    new: bool = False,
    overwrite_formulas: bool = False,
    trials: int | None = None,
    method: str | None = None,
    gap: float | None = None,
    time_limit: float | None = None,
    report: bool = False,
    get: Texts | None = None,
    export: FilePath | None = None,
    set: Pairs | None = None,
    load: Pairs | None = None,
    sheet: str | None = None,
    seed: int | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    header: int | str | None = None,
    locale: str | None = None,
    output: FilePath | bool | None = None,
) -> Result:
    """Solve a workbook's Solver model.

    As the command describes it: The model is the one stored by Excel's Solver dialog; the options define or amend
    it, and `sheet` chooses among several. Ctrl-C keeps the best point so far.

    Args:
        book: a Book, whatever cellsolve.open() takes, or a Result that has a book
        max: (CELL) maximise this cell
        min: (CELL) minimise this cell
        target: (CELL=VALUE) bring this cell to a number, or to another cell
        vary: (RANGE) the cells that may change; or several, in a list
        such_that: (TEXT) a constraint, such as 'B2:B9 <= D2:D9'; or several, in a list
        allow_negative: let variables without a lower bound go below 0
        new: start afresh, and not from the stored model
        overwrite_formulas: allow variable cells that hold formulas
        trials: (N) optimise the mean over this many draws of RAND and its kin
        method: (NAME) use only this method or engine, such as search
        gap: (SHARE) stop within this share of the bound, such as 0.01
        time_limit: (SECONDS) then keep the best point found (default: 60)
        report: add Answer, Sensitivity and Limits sheets
        get: (RANGE) print a cell, a range, a name or a whole sheet; or several, in a list
        export: (FILE) first write the model as .mps, .lp or .nl
        set: (CELL=VALUE) first put a number, text or =formula in a cell; or several, in a list or a dict
        load: (RANGE=FILE) before that, fill a range or a table from a data file; or several, in a list or a dict
        sheet: (NAME) the sheet of addresses that don't name one
        seed: (N) the seed of RAND and the other random functions
        encoding: (NAME) of a data file that isn't Unicode, such as Windows-1252
        delimiter: (CHAR) between its fields (default: detected)
        decimal: (point|comma) its decimal mark (default: detected)
        header: (LINE) its line of headings, or none (default: detected)
        locale: (TAG) regional settings, such as de-DE (default: as the stored results show)
        output: save the workbook with the answer in it; True keeps a workbook only in memory, as the result's
            `book`
    """
    return _run("solve", [book], {
        "max": max,
        "min": min,
        "target": target,
        "vary": vary,
        "such-that": such_that,
        "allow-negative": allow_negative,
        "new": new,
        "overwrite-formulas": overwrite_formulas,
        "trials": trials,
        "method": method,
        "gap": gap,
        "time-limit": time_limit,
        "report": report,
        "get": get,
        "export": export,
        "set": set,
        "load": load,
        "sheet": sheet,
        "seed": seed,
        "encoding": encoding,
        "delimiter": delimiter,
        "decimal": decimal,
        "header": header,
        "locale": locale,
    }, output)


def sweep(
    book: Workbook,
    *,
    over: Pairs | None = None,
    each: Texts | None = None,
    by: Texts | float | None = None,
    cases: Table | None = None,
    keep: Texts | None = None,
    blank: Literal["error", "keep"] | None = None,
    get: Texts | None = None,
    no_solve: bool = False,
    max: str | None = None,
    min: str | None = None,
    target: Pairs | None = None,
    vary: Texts | None = None,
    such_that: Texts | None = None,
    allow_negative: bool = False,
    new: bool = False,
    overwrite_formulas: bool = False,
    trials: int | None = None,
    method: str | None = None,
    gap: float | None = None,
    time_limit: float | None = None,
    set: Pairs | None = None,
    load: Pairs | None = None,
    sheet: str | None = None,
    seed: int | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    header: int | str | None = None,
    locale: str | None = None,
    output: FilePath | bool | None = None,
) -> Result:
    """Solve again over a grid or table of inputs, or rank them.

    As the command describes it: Prints a line of CSV for each case. The time limit is for each case, and one that
    fails doesn't stop the rest. Ctrl-C keeps the cases that are done.

    Args:
        book: a Book, whatever cellsolve.open() takes, or a Result that has a book
        over: (CELL=FROM:TO:STEP) or CELL=1,5%,text; a STEP of x10 multiplies; or several, in a list or a dict
        each: (RANGE) move these inputs one at a time, and rank them; or several, in a list
        by: (STEP) how far: a percentage or a number (default: 10%); or several, in a list
        cases: (FILE) a table with a row for each case, and cells for headings
        keep: (A,B) its columns to carry through as text, such as keys
        blank: (error|keep) its blanks fail, or leave the workbook's value (default: error)
        get: (RANGE) cells to show (default: the variables); or several, in a list
        no_solve: only calculate each case
        max: (CELL) maximise this cell
        min: (CELL) minimise this cell
        target: (CELL=VALUE) bring this cell to a number, or to another cell
        vary: (RANGE) the cells that may change; or several, in a list
        such_that: (TEXT) a constraint, such as 'B2:B9 <= D2:D9'; or several, in a list
        allow_negative: let variables without a lower bound go below 0
        new: start afresh, and not from the stored model
        overwrite_formulas: allow variable cells that hold formulas
        trials: (N) optimise the mean over this many draws of RAND and its kin
        method: (NAME) use only this method or engine, such as search
        gap: (SHARE) stop within this share of the bound, such as 0.01
        time_limit: (SECONDS) then keep the best point found (default: 60)
        set: (CELL=VALUE) first put a number, text or =formula in a cell; or several, in a list or a dict
        load: (RANGE=FILE) before that, fill a range or a table from a data file; or several, in a list or a dict
        sheet: (NAME) the sheet of addresses that don't name one
        seed: (N) the seed of RAND and the other random functions
        encoding: (NAME) of a data file that isn't Unicode, such as Windows-1252
        delimiter: (CHAR) between its fields (default: detected)
        decimal: (point|comma) its decimal mark (default: detected)
        header: (LINE) its line of headings, or none (default: detected)
        locale: (TAG) regional settings, such as de-DE (default: as the stored results show)
        output: write the table to a .csv file, or with charts to a new .xlsx; True keeps a workbook only in memory,
            as the result's `book`
    """
    return _run("sweep", [book], {
        "over": over,
        "each": each,
        "by": by,
        "cases": cases,
        "keep": keep,
        "blank": blank,
        "get": get,
        "no-solve": no_solve,
        "max": max,
        "min": min,
        "target": target,
        "vary": vary,
        "such-that": such_that,
        "allow-negative": allow_negative,
        "new": new,
        "overwrite-formulas": overwrite_formulas,
        "trials": trials,
        "method": method,
        "gap": gap,
        "time-limit": time_limit,
        "set": set,
        "load": load,
        "sheet": sheet,
        "seed": seed,
        "encoding": encoding,
        "delimiter": delimiter,
        "decimal": decimal,
        "header": header,
        "locale": locale,
    }, output)


def simulate(
    book: Workbook,
    *,
    get: Texts | None = None,
    trials: int | None = None,
    percentiles: Texts | float | None = None,
    csv: bool = False,
    first_trial: int | None = None,
    recalculate: bool = False,
    set: Pairs | None = None,
    load: Pairs | None = None,
    sheet: str | None = None,
    seed: int | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    header: int | str | None = None,
    locale: str | None = None,
    output: FilePath | bool | None = None,
) -> Result:
    """Draw the random functions many times, and sum up the results.

    As the command describes it: Each trial draws RAND, RANDBETWEEN and RANDARRAY afresh, so any distribution is a
    formula. The same seed gives the same result. Ctrl-C keeps the trials so far.

    Args:
        book: a Book, whatever cellsolve.open() takes, or a Result that has a book
        get: (RANGE) the cells to sum up; or several, in a list
        trials: (N) how many times to draw (default: 10000)
        percentiles: (P,P) those to give (default: 1,5,10,25,50,75,90,95,99)
        csv: print each trial as a line of CSV, and no summary
        first_trial: (N) where to start, for a run in pieces (default: 1)
        recalculate: calculate every trial in the cells, which is slower
        set: (CELL=VALUE) first put a number, text or =formula in a cell; or several, in a list or a dict
        load: (RANGE=FILE) before that, fill a range or a table from a data file; or several, in a list or a dict
        sheet: (NAME) the sheet of addresses that don't name one
        seed: (N) the seed of RAND and the other random functions
        encoding: (NAME) of a data file that isn't Unicode, such as Windows-1252
        delimiter: (CHAR) between its fields (default: detected)
        decimal: (point|comma) its decimal mark (default: detected)
        header: (LINE) its line of headings, or none (default: detected)
        locale: (TAG) regional settings, such as de-DE (default: as the stored results show)
        output: write a new workbook with the figures and charts; True keeps a workbook only in memory, as the
            result's `book`
    """
    return _run("simulate", [book], {
        "get": get,
        "trials": trials,
        "percentiles": percentiles,
        "csv": csv,
        "first-trial": first_trial,
        "recalculate": recalculate,
        "set": set,
        "load": load,
        "sheet": sheet,
        "seed": seed,
        "encoding": encoding,
        "delimiter": delimiter,
        "decimal": decimal,
        "header": header,
        "locale": locale,
    }, output)


def diff(
    old: Workbook,
    new: Workbook,
    *,
    limit: int | None = None,
) -> Result:
    """Say what changed between two versions of a workbook.

    As the command describes it: Causes come first, then the results that moved most. Inserted and deleted rows and
    columns are lined up. The exit status is 4 if anything differs.

    Args:
        old: a Book, whatever cellsolve.open() takes, or a Result that has a book
        new: a Book, whatever cellsolve.open() takes, or a Result that has a book
        limit: (N) show so many of each kind (default: 20, and 10000 in JSON)
    """
    return _run("diff", [old, new], {
        "limit": limit,
    })


def functions(
    name: str | None = None,
    *,
    markdown: bool = False,
    output: FilePath | bool | None = None,
) -> Result:
    """List the worksheet functions, or describe one.

    As the command describes it: Arguments in square brackets may be left out.

    Args:
        markdown: print the list as a Markdown page
        output: write the list to this file
    """
    return _run("functions", [name], {
        "markdown": markdown,
    }, output)


class BookJobs:
    """The jobs that begin with a workbook, as its methods."""

    predict = predict
    calc = calc
    check = check
    trace = trace
    solve = solve
    sweep = sweep
    simulate = simulate
    diff = diff
