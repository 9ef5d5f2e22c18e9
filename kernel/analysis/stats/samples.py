"""Samples from a table in long form (values by group) or wide form (a column for each)."""

from __future__ import annotations

from typing import Any

from ...errors import HelperError
from ..checks import as_list, find, listed
from ..source import literal
from .study import Study

_MOST_CODES = 12
_BY_COLUMN = """
    $rows = $data[$labels]
    print("Missing values left out:", $rows.isna().sum().to_dict())
    $samples = {name: column.dropna() for name, column in $rows.items()}
"""
_BY_GROUP = "$samples = {name: $rows.loc[$rows[$by] == name, $value] for name in $chosen}"


def independent(study: Study, least: int, most: int = 200, values: int = 2) -> list[Any]:
    """Writes `$samples`, a dict of Series by name, and returns them."""
    if by := _grouping(study):
        value = study.table.numeric(study.columns[0])
        chosen = _choose_groups(study, value, by, least, most)
        rows = study.keep_complete(value, by)
        samples = {name: rows.loc[rows[by] == name, value] for name in chosen}
        study.write(_BY_GROUP, by=by, value=value, chosen=chosen)
    else:
        study.expect_columns(least, most, "a column for each sample, or one with the option by")
        labels = [study.table.numeric(label) for label in study.columns]
        samples = {label: study.table.frame[label].dropna() for label in labels}
        study.write(_BY_COLUMN, labels=labels)
    study.expect_values(samples, values)
    return list(samples.values())


def single(study: Study, paired: bool) -> Any:
    """Writes `$values`, one column or the first of each pair minus the second, and returns them."""
    if paired and (by := _grouping(study)):
        rows = _pair_by_id(study, by)
    else:
        study.expect_columns(1 + paired, 1 + paired, "two columns" if paired else "one column")
        rows = study.keep_complete(*map(study.table.numeric, study.columns))
    labels = rows.columns.tolist()
    study.write(f"$values = $rows[$a]{' - $rows[$b]' * paired}", a=labels[0], b=labels[-1])
    values = rows[labels[0]] - rows[labels[1]] if paired else rows[labels[0]]
    study.expect_values({" minus ".join(map(str, labels)): values.map("{:.12g}".format)})
    return values


def _grouping(study: Study) -> str | None:
    """The column that groups the values, which then are `study.columns[0]`. None for wide form."""
    table, name = study.table, study.options.get("by")
    if name is None and len(study.columns) == 2 and not study.options.get("wide"):
        few, many = sorted(study.columns, key=lambda label: table.frame[label].nunique())
        codes = table.frame[few].dropna().unique()
        if table.kind(few) != "number" or set(codes) == {0, 1}:
            name = few
        elif len(codes) <= min(_MOST_CODES, table.frame[many].nunique() / 2) and not any(codes % 1):
            # A wrong guess would give a confident answer to another question.
            raise HelperError(f'{few} may be codes of groups. Pass it as by, or {{"wide": true}}.')
    if name is None:
        if study.options.keys() & {"groups", "id"}:
            raise HelperError("The options groups and id need the option by.")
        return None
    by = table.category(name)
    study.columns = [label for label in study.columns if label != by]
    study.expect_columns(1, 1, f"one column of values beside the groups in {literal(by)}")
    return by


def _choose_groups(study: Study, value: str, by: str, least: int, most: int) -> list[Any]:
    """The groups to compare, in order. If the model chose them, the table keeps only their rows."""
    table, wanted = study.table, as_list(study.options.get("groups"))
    found = table.frame[[value, by]].dropna()[by].drop_duplicates().sort_values().tolist()
    if {*map(type, found)} - {str, int, float, bool}:
        table.cast(by, "string")  # Code cannot name an interval by a literal.
        found = [str(name) for name in found]
    chosen = list(dict.fromkeys(find(name, found, "group named") for name in wanted)) or found
    if not least <= len(chosen) <= most:
        raise HelperError(
            f"{study.test} cannot compare {len(chosen)} groups: {listed(map(str, chosen))}. "
            "Choose among them with the option groups; anova and kruskal compare more than two."
        )
    if wanted:
        table.apply("$data.loc[lambda d: d[$by].isin($chosen)]", by=by, chosen=chosen)
    return chosen


def _pair_by_id(study: Study, by: str) -> Any:
    table, value = study.table, study.table.numeric(study.columns[0])
    if "id" not in study.options or (subject := table.category(study.options["id"])) in (value, by):
        raise HelperError("Pairs in long form need the option id, the column that links them.")
    chosen = _choose_groups(study, value, by, 2, 2)
    table.apply("$data[$labels].dropna()", labels=[subject, by, value])
    if table.frame.duplicated([subject, by]).any():
        raise HelperError(f"Some values of {literal(subject)} occur more than once in a group.")
    table.apply("$data.pivot(index=$id, columns=$by, values=$y)", id=subject, by=by, y=value)
    study.write("$pairs = $data.reindex(columns=$chosen)\n$rows = $pairs.dropna()", chosen=chosen)
    study.write('print(f"Pairs: {len($rows)}; incomplete: {len($pairs) - len($rows)}")')
    return table.frame.reindex(columns=chosen).dropna()
