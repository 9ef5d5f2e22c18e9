"""What all charts share: their columns, their labels, and the cell around them."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ...errors import HelperError
from ..checks import as_list
from ..source import Cell, Code, evaluate, fill, keywords, literal, write_cell
from ..table import Table, inferred

MOST_LINES = 10
#: As many as the default cycle has colours.
MOST_SERIES = 10
_ISO_DATE = r"\d{4}-(0\d|1[0-2])(-[0-3]\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?)?"
_CALENDAR = (
    "january february march april may june july august september october november december "
    "monday tuesday wednesday thursday friday saturday sunday"
)
_PLACES = {form: at for at, name in enumerate(_CALENDAR.split()) for form in (name, name[:3])}


class Chart:
    """The cell computes `$table`, draws it on `$ax`, and shows the figures behind the picture."""

    def __init__(self, table: Table, options: dict[str, Any]) -> None:
        self.table, self.options = table, options
        self.summary = fill("$table.describe()")
        self.lines: list[str] = []
        #: Lines that the chart can do without, should the cell grow too long.
        self.extras: list[str] = []
        #: What the title must admit, such as that only a sample is drawn.
        self.caveats: list[str] = []
        #: Arguments of `ax.set`.
        self.axes: dict[str, Any] = {}
        #: Names that the picture shows, whose characters may need care.
        self.texts: list[object] = []

    def draw(self, template: str, **style: object) -> None:
        """Adds a line, in which `$style` stands for the keyword arguments."""
        self.lines.append(fill(template, style=keywords(style)))

    def name(self, title: str, x: object, y: object, sideways: bool = False) -> None:
        """Sets the texts that no option gives. A chart on its side has its `x` running down."""
        caveats = "".join(f" ({caveat})" for caveat in self.caveats)
        x, y = self.options.get("x_label", x), self.options.get("y_label", y)
        x, y = (y, x) if sideways else (x, y)
        title = self.options.get("title", title) + caveats
        self.axes = {"title": title, "xlabel": str(x), "ylabel": str(y), **self.axes}
        self.table.notes += [f"The chart shows: {caveat}." for caveat in self.caveats]

    def column(self, option: str) -> str:
        if option not in self.options or len(names := as_list(self.options[option])) != 1:
            raise HelperError(f"This chart needs one column in the option {option}.")
        return self.table.column(names[0])

    def numbers(self, option: str, split_by: str | None, *others: str) -> list[str]:
        """The numeric columns that an option names, by default all that have no other role."""
        taken = {split_by, *others}
        default = [label for label in self.table.numbers() if label not in taken]
        labels = [self.table.numeric(name) for name in as_list(self.options.get(option, default))]
        most = 1 if split_by else MOST_SERIES
        if not 0 < len(labels) <= most or taken & set(labels):
            raise HelperError(f"In {option}, name at most {most} numeric columns of its own.")
        self.texts += labels
        return list(dict.fromkeys(labels))

    def categories(self, label: str, most: int | None = None) -> str:
        """Prepares a column of categories. Months and weekdays get their own order."""
        values = self.table.frame[self.table.category(label)]
        levels = self.table.frame[label].dropna().unique().tolist()
        if most and len(levels) > most:
            raise HelperError(f"{literal(label)} has {len(levels):,} values; at most {most:,} fit.")
        if inferred(values) == "string" and all(level.lower() in _PLACES for level in levels):
            # One row for each may be a year that starts in April.
            if len(levels) < values.count():
                levels.sort(key=lambda level: _PLACES[level.lower()])
            self.table.convert(label, "$pd.Categorical($column, $all, ordered=True)", all=levels)
        self.texts += [label, *levels[:1000]]
        return label

    def color(self, x: str | None = None) -> str | None:
        """The column that splits the data into series, if any."""
        label = self.column("color") if "color" in self.options else x
        return self.categories(label, MOST_SERIES) if label and label != x else None

    def is_continuous(self, label: str) -> bool:
        """Whether a column holds numbers or times, which it then does as matplotlib needs them."""
        values = self.table.frame[label]
        held = inferred(values)
        if held == "string" and values.dropna().str.fullmatch(_ISO_DATE).all():
            self.table.convert(label, '$pd.to_datetime($column, format="ISO8601")')
        elif held in ("date", "datetime"):
            self.table.convert(label, "$pd.to_datetime($column, utc=True)")
        elif held == "period":
            self.table.convert(label, "$column.dt.to_timestamp()")
        elif self.table.kind(label) == "duration":
            self.table.convert(label, "$column.dt.total_seconds()")
            self.caveats.append(f"{label} in seconds")
        elif self.table.kind(label) == "number":
            self.table.numeric(label)
        return self.table.kind(label) in ("date", "number")

    def scale(self, axis: str, labels: list[str]) -> None:
        """Sets a log scale if one is asked for, and says what that cannot show."""
        if not self.options.get(f"log_{axis}"):
            return
        self.axes[f"{axis}scale"] = "log"
        for label in map(self.table.numeric, labels):
            if (self.table.frame[label] <= 0).any():
                self.table.convert(label, "$column.where($column > 0)")
                self.caveats.append(f"positive {self.table.column(label)} only")

    def complete(self, *labels: str | None) -> list[str]:
        """These columns, each once. Says how many rows lack a value in one of them."""
        named = list(dict.fromkeys(label for label in labels if label is not None))
        lacking = self.table.frame[named].isna().any(axis=1)
        if lacking.all():
            raise HelperError(f"No row has a value in all of {literal(named)}.")
        if lacking.any():
            self.table.notes.append(f"Rows left out for missing values: {lacking.sum():,}.")
        return named

    def cell(self) -> Cell:
        start = [fill("$table = $data", data=self.table.code), *self.lines]
        settings = fill("$ax.set($settings)", settings=keywords(self.axes))
        end, notes = [settings, *self._text_settings(), fill("$plt.show()")], self.table.notes
        for lines in (
            [*self.extras, *end, self.summary],
            [*self.extras, *end],
            [*end, self.summary],
            end,
        ):
            cell = write_cell([*start, *lines], notes, MOST_LINES)
            if cell["source"].count("\n") < MOST_LINES:
                break
        if self.summary not in lines:  # A model without vision still needs the figures.
            notes.append(
                f"The figures:\n{evaluate(self.summary, table=self.table.frame).to_string()}"
            )
        return cell

    def _text_settings(self) -> list[str]:
        """Keeps matplotlib from drawing "$1 to $5" as maths, and other scripts as boxes."""
        texts = [str(text) for text in (*self.axes.values(), *self.texts)]
        has_dollars = any(text.count("$") > 1 for text in texts)
        font = _font_for({ord(character) for text in texts for character in text})
        settings = keywords({"parse_math": False if has_dollars else None, "family": font})
        chosen = fill("$ax.figure.findobj($plt.Text)")
        if has_dollars and "log" in texts:  # The ticks of a log scale are maths.
            chosen = Code(f'[text for text in {chosen} if "$" in text.get_text()]')
        return [fill("$plt.setp($chosen, $set)", chosen=chosen, set=settings)] if settings else []


def _font_for(characters: set[int]) -> list[str] | None:
    """The default font and an installed one with the scripts after Cyrillic, if any are needed."""
    from matplotlib import font_manager

    rare = {character for character in characters if character >= 0x530}
    rare -= font_manager.get_font(font_manager.findfont("DejaVu Sans")).get_charmap().keys()
    for font in sorted(font_manager.fontManager.ttflist if rare else [], key=lambda f: f.name):
        usable = font.weight == 400 and "Last Resort" not in font.name and Path(font.fname).exists()
        if usable and all(map(font_manager.get_font(font.fname).get_char_index, rare)):
            return ["sans-serif", font.name]
    return None


def rotation(names: Iterable[object]) -> int:
    """How far names must be turned to stand side by side along the bottom of a chart."""
    # Wide scripts take about two Latin letters' room, and three bytes.
    widths = [(len(str(name)) + len(str(name).encode(errors="replace"))) // 2 for name in names]
    return 0 if (max(widths) + 1) * len(widths) <= 56 else 90
