"""Samples from a table in long form (values by group) or wide form (a column for each)."""

from __future__ import annotations

from typing import Any

from ...errors import HelperError
from ..checks import as_list, find, listed
from ..dtypes import inferred, levels
from ..source import literal
from ..table import Label
from .study import Study

_MOST_GROUPS = 200
_MOST_CODES = 12
# Groups that code can name by a literal. Others, such as dates and intervals, become text.
_SPELLABLE = ("string", "integer", "floating", "boolean")


def independent(study: Study, least: int, most: int = _MOST_GROUPS) -> list[Any]:
    """Writes `samples`, a dict of Series by name, and returns them."""
    table = study.table
    by = _grouping(study)
    if by is None:
        study.expect_columns(least, most, "a column for each sample, or one with the option by")
        labels = [table.numeric(label) for label in study.columns]
        samples = {label: table.values(label).dropna() for label in labels}
        study.write(
            """
            samples = {name: data[name].dropna() for name in $labels}
            print("Missing values dropped:", data[$labels].isna().sum().to_dict())
            """,
            labels=labels,
        )
    else:
        value = table.numeric(study.columns[0])
        chosen = _levels(study, value, by, least, most)
        rows = study.keep_complete(value, by)
        samples = {level: rows[value][rows[by] == level] for level in chosen}
        study.write(
            "samples = {name: rows.loc[rows[$by] == name, $value] for name in $levels}"
            if "groups" in study.options
            else "samples = dict(list(rows.groupby($by, observed=True)[$value]))",
            by=by,
            value=value,
            levels=chosen,
        )
    small = [str(name) for name, sample in samples.items() if len(sample) < 2]
    if small:
        raise HelperError(
            f"Every sample needs two values or more, unlike {listed(small)}. "
            "The option groups chooses which to compare."
        )
    return list(samples.values())


def differences(study: Study) -> Any:
    """Writes `values`, the first of each pair minus the second, and returns them."""
    by = _grouping(study)
    if by is None:
        study.expect_columns(2, 2, "two columns, or one with the options by and id")
        first, second = (study.table.numeric(label) for label in study.columns)
        rows = study.keep_complete(first, second, least=2)
        values = rows[first] - rows[second]
    else:
        values = _pair_by_id(study, by)
    study.write(
        """
        first, second = rows.columns
        values = rows[first] - rows[second]
        print(f"Differences are {first} minus {second}")
        """
    )
    return values


def one_sample(study: Study) -> Any:
    """Writes `values`, a single column, and returns them."""
    study.expect_columns(1, 1, "one column")
    label = study.table.numeric(study.columns[0])
    rows = study.keep_complete(label, least=2)
    study.write("values = rows[$label]", label=label)
    return rows[label]


def describe(study: Study, *statistics: str) -> None:
    study.write(
        """
        summary = pd.DataFrame({k: v.agg($statistics) for k, v in samples.items()}).T
        print(summary.to_string(float_format="{:.7g}".format))
        """,
        statistics=["count", *statistics],
    )


def _grouping(study: Study) -> Label | None:
    """The column that groups the values, which then are `study.columns[0]`. None for wide form."""
    table, options = study.table, study.options
    by = table.column(options.get("by")) if "by" in options else _implied_grouping(study)
    if by is None:
        if "groups" in options or "id" in options:
            raise options.error("groups and id need the option by.")
        return None
    study.columns = [*(label for label in study.columns if label != by), by]
    if len(study.columns) != 2:
        raise options.error("With by, name one column of values.")
    return table.category(by)


def _implied_grouping(study: Study) -> Label | None:
    table = study.table
    if len(study.columns) != 2 or study.options.flag("wide"):
        return None
    numeric = [label for label in study.columns if table.kind(label) == "number"]
    if len(numeric) < 2:
        return next((label for label in study.columns if numeric and label not in numeric), None)
    coded, other = sorted(numeric, key=lambda label: table.values(label).nunique())
    codes = table.values(coded).dropna().unique()
    few = len(codes) <= min(_MOST_CODES, table.values(other).nunique() / 2)
    if not few or any(code % 1 for code in codes) or study.test == "normality":
        return None
    if set(codes) == {0, 1}:
        table.notes.append(
            f'{coded} is taken as the groups. If it is a sample, pass {{"wide": true}}.'
        )
        return coded
    # A wrong guess would give a confident answer to another question.
    raise HelperError(
        f"{literal(coded)} may be codes of groups or a sample. If it groups {literal(other)}, "
        f'pass the options {literal({"by": coded})}; otherwise pass {{"wide": true}}.'
    )


def _levels(study: Study, value: Label, by: Label, least: int, most: int) -> list[Any]:
    """The groups to compare, in order. If the model chose them, `data` keeps only their rows."""
    table = study.table
    if inferred(levels(table.values(by))) not in _SPELLABLE:
        table.convert_to_text(by)
    found = table.complete(value, by)[by].drop_duplicates().sort_values().tolist()
    noun = f"group of {literal(by)} named"
    wanted = as_list(study.options.get("groups"))
    chosen = list(dict.fromkeys(find(level, found, noun) for level in wanted)) or found
    if not least <= len(chosen) <= most:
        amount = str(least) if least == most else f"{least} to {most}"
        raise HelperError(
            f"{study.test} compares {amount} groups, not {len(chosen)}: {listed(map(str, chosen))}."
            " Choose among them with the option groups; anova and kruskal compare more than two."
        )
    if wanted:
        study.write("data = data[data[$by].isin($levels)]", by=by, levels=chosen)
    return chosen


def _pair_by_id(study: Study, by: Label) -> Any:
    table = study.table
    if "id" not in study.options:
        raise study.options.error(
            "Pairs in long form need the option id, the column that links them."
        )
    value, subject = table.numeric(study.columns[0]), table.category(study.options.get("id"))
    if subject in (value, by):
        raise study.options.error("id must be a column of its own.")
    chosen = _levels(study, value, by, 2, 2)
    rows = study.keep_complete(subject, by, value)
    rows = rows[rows[by].isin(chosen)]
    if rows.duplicated([subject, by]).any():
        raise HelperError(
            f"Some values of {literal(subject)} occur more than once in a group, so the pairs are "
            "unclear. Aggregate them with transform_data first."
        )
    pairs = rows.pivot(index=subject, columns=by, values=value).dropna()
    if len(pairs) < 2:
        raise HelperError(f"Fewer than two values of {literal(subject)} occur in both groups.")
    study.write(
        """
        wide = rows.pivot(index=$subject, columns=$by, values=$value)
        rows = wide.reindex(columns=$levels).dropna()
        print(f"Pairs: {len(rows)}; dropped as incomplete: {len(wide) - len(rows)}")
        """,
        by=by,
        subject=subject,
        value=value,
        levels=chosen,
    )
    return pairs[chosen[0]] - pairs[chosen[1]]
