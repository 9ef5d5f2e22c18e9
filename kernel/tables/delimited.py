"""Reads CSV and other delimited text."""

from __future__ import annotations

import csv
import io
from collections import Counter
from dataclasses import replace
from typing import Any

from ..errors import HelperError
from .cells import Row, extent, is_blank
from .dialect import SPACES, Dialect, find_dialect
from .encoding import Text
from .fixed_width import fixed_width
from .grid import Grid
from .layout import LISTED_ROWS, Layout
from .layout_finder import find_layout, unique
from .notes import Notes
from .options import PLACEMENT, STRUCTURE, pick
from .recipe import Code, Reading, Recipe
from .source import Sample, Source
from .wording import estimate, row_numbers

Records = list[tuple[Row, str]]

ALIGNMENTS = 12
SLOW_ENGINE_BYTES = 100 << 20


def read_delimited(source: Source, text: Text, given: dict[str, Any], notes: Notes) -> Grid:
    sample = source.sample
    dialect = find_dialect(text.head if sample.whole else text.head[:200_000], given)
    if sample.whole and "sep" not in given:
        dialect = fixed_width(dialect, text.head) or dialect
    records = dialect.split(text.head)
    if not sample.whole:
        records = _with_windows(records[:-1], text.windows, dialect)
    rows = [row for row, _ in records]
    if all(map(is_blank, rows)) or not text.head.strip(",;| \t\r\n"):
        raise HelperError("The file holds no data, only separators or one endless line.")
    _report_dialect(dialect, text.head, notes)

    function = "pd.read_fwf" if dialect.colspecs else "pd.read_csv"
    recipe = Recipe(function, {**dialect.options(), **text.options})
    has_end = sample.whole or bool(sample.windows)
    placing = given if has_end else {**given, "skipfooter": 0}
    layout = find_layout(rows, placing, notes, sample.whole)
    if layout:
        _select(recipe, layout, dialect, sample.whole, notes)
    recipe.options.update(pick(given, STRUCTURE if layout else STRUCTURE + PLACEMENT))
    if "names" in given and "header" not in recipe.options:
        recipe.options["header"] = 0
    content = text.encode("".join(raw for _, raw in records))
    _choose_engine(recipe, content, layout if sample.whole else None, text.head)
    if sample.size > SLOW_ENGINE_BYTES and "skipfooter" in recipe.options:
        notes.doubts.append("skipfooter takes much time and memory on a file of this size.")
    source.give_to_unpacking_reader(recipe)

    raw = _as_text(recipe).run(io.BytesIO(content))

    def read(recipe: Recipe) -> Reading:
        frame = recipe.run(io.BytesIO(content))
        sampling = describe_sampling(sample, len(frame), len(content))
        return Reading(
            recipe, frame, sampling, content=source.content(None if sample.whole else content)
        )

    return Grid(
        recipe, {name: raw.iloc[:, at].dropna().unique() for at, name in enumerate(raw)}, read
    )


def describe_sampling(sample: Sample, rows: int, size: int) -> str | None:
    if sample.whole:
        return None
    where = "start, middle and end" if sample.windows else "start (the end was not seen)"
    return f"{estimate(rows * sample.size / size)} rows, estimated from its {where}"


def _with_windows(head: Records, windows: list[str], dialect: Dialect) -> Records:
    if not head:
        return head
    width = Counter(len(row) for row, _ in head).most_common(1)[0][0]
    records = list(head)
    for window in windows:
        records += _aligned(window, dialect, width, is_last=window is windows[-1])
    return records


def _aligned(window: str, dialect: Dialect, width: int, is_last: bool) -> Records:
    """The complete records of a sample, which may start inside a multi-line quoted field."""
    lines = io.StringIO(window, newline="").readlines()
    for start in range(1, ALIGNMENTS):
        records = dialect.split("".join(lines[start:]))
        records = records if is_last else records[:-1]
        fits = [len(row) == width for row, _ in records if row]
        if fits and fits[0] and sum(fits) > 0.8 * len(fits):
            return records
    return []


def _report_dialect(dialect: Dialect, text: str, notes: Notes) -> None:
    if dialect.quoting == csv.QUOTE_NONE:
        notes.doubts.append("The quote marks do not pair up, so they are kept as part of the text.")
    if "\0" in text:
        notes.doubts.append("The file holds NUL characters. pandas ends a value at the first one.")


def _select(recipe: Recipe, layout: Layout, dialect: Dialect, whole: bool, notes: Notes) -> None:
    rows, body = layout.rows, layout.body()
    _name_surplus_fields(layout, notes)
    # pandas skips empty lines by itself.
    strays = [at for at in layout.strays if len(rows[at]) > 1 or not is_blank(rows[at])]
    recipe.options.update(layout.options(_list_or_filter(recipe, strays, layout, whole)))
    if all(len(row) < 2 and is_blank(row) for row in rows[layout.end :]):
        recipe.options.pop("skipfooter", None)

    lengths = {len(rows[at]) for at in (*layout.header.rows, *body)}
    if len(layout.columns) < max(lengths, default=0):
        recipe.options["usecols"] = layout.columns
        if len(lengths) > 1:
            recipe.options["index_col"] = False
        notes.found.append("Left out the empty columns at the table's edge.")
    if short := [at for at in body if len(rows[at]) < _named_width(layout)]:
        where = row_numbers(short) if whole else "some rows"
        cause = "may be in the wrong columns" if len(dialect.sep) > 1 else "are missing at the end"
        notes.doubts.append(f"Too few fields in {where}: their values {cause}.")


def _named_width(layout: Layout) -> int:
    rows = [layout.rows[at] for at in layout.header.rows or layout.body()[:1]]
    return max(map(extent, rows), default=0)


def _name_surplus_fields(layout: Layout, notes: Notes) -> None:
    """Names any extra fields, or pandas would fail or silently shift columns into the index."""
    rows, body, width = layout.rows, layout.body(), layout.columns.stop
    if layout.names or not body:
        return
    if not layout.header.rows:
        above = " ".join(rows[body[0] - 1]) if body[0] else ""
        comment = above.replace("#", "# ", 1).split()
        if comment[:1] in (["#"], ["%"]) and len(comment) == width + 1:
            layout.names = unique(comment[1:])
            notes.found.append("The column names are from the comment above the data.")
        elif len(rows[body[0]]) < width:
            layout.names = [f"column_{at + 1}" for at in layout.columns]
        return
    names = list(rows[layout.header.rows[0]])
    long = [at for at in body if extent(rows[at]) > len(names)]
    if not long:
        return
    is_labelled = len({rows[at][0] for at in body}) == len(body) > 1
    if is_labelled and all(len(rows[at]) == len(names) + 1 for at in body) and len(long) > 1:
        names.insert(0, "row_name")
        notes.doubts.append("The header is one name short. The first column is read as row names.")
    else:
        names += [f"extra_{at + 1}" for at in range(width - len(names))]
        notes.doubts.append(
            f"More fields than names in {row_numbers(long)}, perhaps from an unquoted separator. "
            "The surplus is in extra_1…, and values may be in the wrong columns."
        )
    layout.names = unique(names)[layout.columns.start :]


def _list_or_filter(recipe: Recipe, strays: list[int], layout: Layout, whole: bool) -> list[int]:
    """The stray rows to skip by number. A sample has no true row numbers, so it uses filters."""
    if whole and len(strays) <= LISTED_ROWS:
        return strays
    rows = layout.rows
    blanks = [at for at in strays if is_blank(rows[at])]
    if blanks:
        recipe.steps.append(Code('{df} = {df}.dropna(how="all", ignore_index=True)'))
    rest = [at for at in strays if not is_blank(rows[at])]
    kept = (*layout.header.rows, *layout.body())
    are_comments = rest and all(rows[at][0].startswith("#") for at in rest)
    if are_comments and not any("#" in cell for at in kept for cell in rows[at]):
        recipe.options["comment"] = "#"
        return []
    if rest and not whole:
        raise HelperError(
            "Headers or comments recur among the rows of this large file. Give skiprows as a "
            "list to read them as data, then filter them out in a cell."
        )
    return rest


def _choose_engine(recipe: Recipe, content: bytes, layout: Layout | None, text: str) -> None:
    """Prefers `skipfooter`, which stays right if the file grows but needs the Python engine."""
    options = recipe.options
    if "nrows" in options or not options.get("skipfooter"):
        options.pop("skipfooter", None)
    elif layout and not _keeps_all_rows(recipe, content, layout):
        del options["skipfooter"]
        options["nrows"] = len(layout.body())
    elif "colspecs" not in options:
        options["engine"] = "python"
    if "\n" not in text and "\r" in text and not {"engine", "colspecs"} & options.keys():
        options["lineterminator"] = "\r"


def _keeps_all_rows(recipe: Recipe, content: bytes, layout: Layout) -> bool:
    if recipe.options.get("sep") == SPACES and b'"' in content:
        return False  # That engine splits at spaces even within quotes.
    trial = _as_text(recipe)
    trial.options["engine"] = "python"
    try:
        return len(trial.run(io.BytesIO(content))) == len(layout.body())
    except (ValueError, csv.Error):
        return False


def _as_text(recipe: Recipe) -> Recipe:
    return replace(
        recipe, options={**recipe.options, "dtype": object, "na_filter": False}, steps=[]
    )
