"""Reads a sheet of an Excel or OpenDocument workbook."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import tee
from typing import Any

from ..errors import HelperError
from .cells import Row, filled, is_blank, is_missing_mark
from .grid import Grid
from .layout import LISTED_ROWS, Layout
from .layout_finder import find_layout
from .notes import Notes
from .options import PLACEMENT, STRUCTURE, pick
from .packages import require
from .recipe import Code, Reading, Recipe
from .source import Source
from .wording import estimate, quoted

GLANCED_ROWS = 60
READ_CELLS = 300_000

_AS_STORED = {"dtype": object, "na_filter": False}
_VALUE_OPTIONS = ("dtype", "na_values", "keep_default_na")
_ABOUT_THE_DATA = re.compile(r"read ?me|notes?|about|info|cover|contents|metadata|legend", re.I)


@dataclass
class Sheet:
    cells: list[list[Any]]
    rows: list[Row]


def read_workbook(source: Source, given: dict[str, Any], notes: Notes, closing: ExitStack) -> Grid:
    book = closing.enter_context(require("pandas").ExcelFile(source.unpacked()))
    heights = _stated_heights(book)
    name = _choose_sheet(book, given.get("sheet_name"), notes)
    if book.engine == "openpyxl":
        closing.enter_context(_parsed_once(book.book[name]))
    width = max(map(len, _load(book, name, GLANCED_ROWS).rows), default=1)
    limit = max(READ_CELLS // width, GLANCED_ROWS)
    sheet = _load(book, name, limit)
    if all(map(is_blank, sheet.rows)):
        raise HelperError(f"The sheet {name!r} is empty. Sheets: {quoted(book.sheet_names)}.")
    whole = len(sheet.rows) < limit
    # The only sheet needs no name, which may differ from one month's file to the next.
    recipe = Recipe("pd.read_excel", {"sheet_name": name} if len(book.sheet_names) > 1 else {})
    layout = find_layout(sheet.rows, given if whole else {**given, "skipfooter": 0}, notes)
    if layout:
        _select(recipe, layout)
    recipe.options.update(pick(given, STRUCTURE if layout else STRUCTURE + PLACEMENT))
    if not whole:
        recipe.options.pop("skipfooter", None)
        recipe.options.update(pick(given, ["skipfooter"]))
    if "nrows" in given:
        recipe.options.pop("skipfooter", None)
    first_rows = (
        {} if whole else {"nrows": min(limit // 10, given.get("nrows", limit)), "skipfooter": 0}
    )
    layout = None if pick(given, STRUCTURE) else layout
    cells = _cells(book, recipe, sheet, layout, first_rows)
    if layout and not pick(given, _VALUE_OPTIONS) and book.engine == "openpyxl":
        _restore_zeros(book.book[name], layout, recipe, cells, notes)
    source.give_to_binary_reader(recipe)

    def read(recipe: Recipe) -> Reading:
        frame = replace(recipe, options={**recipe.options, **first_rows}).run(book)
        _doubt_gaps(frame, notes)
        if whole:
            return Reading(recipe, frame, content=source.content(None))
        height = heights.get(name) or 0
        size = f"{estimate(height)} rows by its own count" if height >= limit else "more rows"
        return Reading(recipe, frame, f"{size}, and its end was not seen")

    return Grid(recipe, cells, read)


def _stated_heights(book: Any) -> dict[str, int | None]:
    """Each sheet's stated row count, which pandas discards once it has read the sheet."""
    if book.engine == "openpyxl":
        return {sheet.title: sheet.max_row for sheet in book.book.worksheets}
    if book.engine == "xlrd":
        return {sheet.name: sheet.nrows for sheet in book.book.sheets()}
    return {}


@contextmanager
def _parsed_once(sheet: Any) -> Iterator[None]:
    """Keeps the rows that have been read. Parsing them is nearly all of a preview's time."""
    parse = sheet.iter_rows
    # As pandas does before it reads, since the stated size is often wrong.
    sheet.reset_dimensions()
    kept = parse()

    def iter_rows(**bounds: int) -> Any:
        nonlocal kept
        kept, rows = tee(kept)
        return parse(**bounds) if bounds else rows

    sheet.iter_rows = iter_rows
    try:
        yield
    finally:
        del sheet.iter_rows


def _load(book: Any, name: str, rows: int) -> Sheet:
    frame = require("pandas").read_excel(book, name, header=None, nrows=rows, **_AS_STORED)
    cells = frame.to_numpy().tolist()
    # An error cell such as #DIV/0! arrives as NaN, which is unequal to itself.
    return Sheet(cells, [[str(cell) if cell == cell else "#N/A" for cell in row] for row in cells])


def _choose_sheet(book: Any, wanted: str | int | None, notes: Notes) -> str:
    names: list[str] = book.sheet_names
    if wanted is None:
        chosen = names[0] if len(names) == 1 else _first_with_data(book)
    elif str(wanted) in names and (isinstance(wanted, str) or wanted >= len(names)):
        chosen = str(wanted)
    elif isinstance(wanted, int) and 0 <= wanted < len(names):
        chosen = names[wanted]
    else:
        raise HelperError(f"There is no sheet {wanted!r}. Sheets: {quoted(names, 800)}.")
    if others := [name for name in names if name != chosen]:
        place = notes.doubts if wanted is None else notes.found
        place.append(f"Other sheets (option sheet_name): {quoted(others, 800)}.")
    return chosen


def _first_with_data(book: Any) -> str:
    """The first sheet whose table is nearly as clean and full as the best one."""
    scores = {name: _score(book, name) for name in book.sheet_names}
    return str(next(name for name, score in scores.items() if score >= 0.6 * max(scores.values())))


def _score(book: Any, name: str) -> float:
    rows = _load(book, name, GLANCED_ROWS).rows
    layout = find_layout(rows, {}, Notes())
    if not layout or not layout.body():
        return 0.001 * bool(layout)
    body, width = layout.body(), len(layout.columns)
    density = sum(len(filled(rows[at])) for at in body) / len(body) / width
    score = density * min(len(body), 10) * (min(width, 3) / 3) ** 2
    score *= 1 if len(layout.header.rows) == 1 else 0.5
    is_hidden = book.engine == "openpyxl" and book.book[name].sheet_state != "visible"
    return score / 10 if is_hidden or _ABOUT_THE_DATA.fullmatch(name.strip()) else score


def _select(recipe: Recipe, layout: Layout) -> None:
    strays = layout.strays
    if len(strays) > LISTED_ROWS:
        strays = [at for at in strays if not is_blank(layout.rows[at])]
        recipe.steps.append(Code('{df} = {df}.dropna(how="all", ignore_index=True)'))
    recipe.options.update(layout.options(strays))
    if len(layout.columns) < len(layout.rows[0]):
        recipe.options["usecols"] = f"{_letters(layout.columns[0])}:{_letters(layout.columns[-1])}"


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _cells(
    book: Any, recipe: Recipe, sheet: Sheet, layout: Layout | None, first_rows: dict[str, int]
) -> dict[object, list[Any]]:
    """Takes the cells from the loaded grid where possible, because reading a sheet is slow."""
    options = {**recipe.options, **_AS_STORED, **first_rows}
    if "nrows" in options or layout:
        options.pop("skipfooter", None)
    if layout:
        names = Recipe(recipe.function, {**options, "nrows": GLANCED_ROWS}).run(book).columns
        if len(names) == len(layout.columns):
            rows = [sheet.cells[at] for at in layout.body()]
            cells = (dict.fromkeys(row[at] for row in rows) for at in layout.columns)
            return {name: _known(each) for name, each in zip(names, cells)}
    raw = Recipe(recipe.function, options).run(book)
    return {name: _known(raw.iloc[:, at].unique()) for at, name in enumerate(raw)}


def _known(cells: Any) -> list[Any]:
    return [cell for cell in cells if cell == cell]


def _restore_zeros(
    sheet: Any, layout: Layout, recipe: Recipe, columns: dict[object, list[Any]], notes: Notes
) -> None:
    """Restores the leading zeros of codes that Excel stores as numbers with a format like 00000."""
    number = layout.header.end + 1
    cells = next(sheet.iter_rows(min_row=number, max_row=number), ())
    for (name, values), cell in zip(columns.items(), cells[layout.columns.start :]):
        zeros = cell.number_format or ""
        is_whole = all(is_missing_mark(it) if type(it) is str else type(it) is int for it in values)
        if is_whole and int in map(type, values) and re.fullmatch("00+", zeros):
            pad = Code('.astype("Int64").astype("string").str.zfill({})', len(zeros))
            recipe.convert([name], "", pad)
            notes.found.append(f"{quoted([name])} has the leading zeros that Excel shows.")


def _doubt_gaps(frame: Any, notes: Notes) -> None:
    if len(frame) and (empty := list(frame.columns[frame.isna().all()])):
        notes.doubts.append(f"No values in {quoted(empty)}: empty, or formulas never calculated.")
    if frame.shape[1] < 2 or len(frame) < 3:
        return
    labels = frame.iloc[:, 0]
    if isinstance(labels.iloc[0], str) and labels.isna().mean() >= 0.3:
        notes.doubts.append(
            f"The gaps in {quoted([labels.name])} may be merged cells, which .ffill() would fill."
        )
