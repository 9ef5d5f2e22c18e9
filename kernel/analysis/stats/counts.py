"""Tests of a table of counts."""

from __future__ import annotations

from ...errors import HelperError
from ..source import Code, literal
from ..table import Label
from .study import Study

_MOST_CELLS = 100_000
# The conditional estimate sums over every possible table.
_MOST_FOR_CONDITIONAL = 20_000


def chi_square(study: Study) -> None:
    rows, columns, _ = _counts(study, allow_single=True)
    if columns == 1:
        study.write(
            """
            chi2, p = stats.chisquare(counts)
            dof, scale, expected = len(counts) - 1, total, np.full(len(counts), counts.mean())
            print(f"Chi-square test of equal shares: chi2 = {chi2:.6g}, df = {dof}, p = {p:.4g}")
            """
        )
    else:
        study.write(
            """
            chi2, p, dof, expected = stats.chi2_contingency(counts, correction=False)
            scale = total * (min(counts.shape) - 1)
            print(f"Chi-square test of independence: chi2 = {chi2:.6g}, df = {dof}, p = {p:.4g}")
            """
        )
    if (rows, columns) == (2, 2):
        study.write(
            """
            yates = stats.chi2_contingency(counts)
            print(f"With Yates' correction: chi2 = {yates.statistic:.6g}, p = {yates.pvalue:.4g}")
            """
        )
    study.write(
        r"""
        low, high = (  # from the noncentral chi-square distribution
            np.sqrt(special.chndtrinc(chi2, dof, q) / scale) if stats.chi2.cdf(chi2, dof) > q else 0
            for q in ($upper, 1 - $upper)
        )
        print(f"$effect = {np.sqrt(chi2 / scale):.4g}, $ci [{low:.4g}, {$high:.4g}]")
        print(f"\nAssumes expected counts of 5 or more: the least is {expected.min():.4g}")
        print(f"Expected counts below 5: {(expected < 5).mean():.0%}")
        """,
        effect=Code("Cohen's w" if columns == 1 else "Cramér's V"),
        high=Code("high" if columns == 1 else "min(high, 1)"),
    )


def fisher(study: Study) -> None:
    rows, columns, total = _counts(study, allow_single=False)
    if (rows, columns) != (2, 2):
        raise HelperError(f"fisher takes a 2×2 table, not {rows}×{columns}. Use chi_square.")
    kind = "conditional" if total <= _MOST_FOR_CONDITIONAL else "sample"
    study.write(
        r"""
        print(f"Fisher's exact test: p = {stats.fisher_exact(counts$alternative).pvalue:.4g}$sides")
        odds = stats.contingency.odds_ratio(counts, kind="$kind")
        low, high = odds.confidence_interval($level$alternative)
        first, second = counts.index
        print(f"Odds of {counts.columns[0]}, for {first} over {second}:", end=" ")
        print(f"$kind odds ratio = {odds.statistic:.6g}, $ci [{low:.6g}, {high:.6g}]")
        print("\nAssumes independent observations; it holds however small the counts are.")
        """,
        kind=Code(kind),
    )


def _counts(study: Study, allow_single: bool) -> tuple[int, int, int]:
    """Writes `counts` and `total`. Returns the numbers of rows and columns, and the total."""
    by = [study.table.column(study.options.get("by"))] if "by" in study.options else []
    study.columns = list(dict.fromkeys([*by, *study.columns]))
    wide = study.options.flag("wide")
    shape, total = _given_counts(study, by) if wide else _tallied_counts(study, allow_single)
    if min(shape) < 2:
        raise HelperError(f"{study.test} needs two categories or more in each direction.")
    if shape[0] * shape[-1] > _MOST_CELLS and len(shape) > 1:
        raise HelperError(f"A table of {shape[0]}×{shape[1]} categories is too large to test.")
    study.write(
        """
        total = counts.to_numpy().sum()
        print(counts.to_string(max_rows=20$most_columns), f"Total count: {total}", sep="\\n")
        """,
        most_columns=Code(", max_cols=12" if len(shape) > 1 else ""),
    )
    return shape[0], shape[1] if len(shape) > 1 else 1, total


def _tallied_counts(study: Study, allow_single: bool) -> tuple[tuple[int, ...], int]:
    study.expect_columns(1 if allow_single else 2, 2, "two columns of categories")
    keys = [study.table.category(label) for label in study.columns]
    if "counts" in study.options:
        weight = _whole_numbers(study, study.options.get("counts"))
        if weight in keys:
            raise study.options.error("counts must be a column of its own.")
        rows = study.keep_complete(*keys, weight, least=2)
        rows, total = rows[rows[weight] > 0], rows[weight].sum()
        study.write("rows = rows[rows[$weight] > 0]", weight=weight)
        tally = f"[{literal(weight)}].sum().astype(int)"
    else:
        rows = study.keep_complete(*keys, least=2)
        total, tally = len(rows), ".size()"
        if all(study.table.kind(key) == "number" and rows[key].is_unique for key in keys):
            raise study.options.error('No value repeats. If these are counts, pass {"wide": true}.')
    study.write(
        "counts = rows.groupby($keys, observed=True)$tally$unstack",
        keys=keys,
        tally=Code(tally),
        unstack=Code(".unstack(fill_value=0)" if len(keys) == 2 else ""),
    )
    return tuple(rows[key].nunique() for key in keys), int(total)


def _given_counts(study: Study, by: list[Label]) -> tuple[tuple[int, ...], int]:
    labels = [_whole_numbers(study, label) for label in study.columns if label not in by]
    rows = study.keep_complete(*by, *labels, least=2)[labels]
    if not (rows.sum(axis=0).all() and rows.sum(axis=1).all()):
        raise HelperError("A row or column of the counts is all zeros. Drop it first.")
    study.write(
        "counts = rows$named.astype(int)",
        named=Code("".join(f".set_index({literal(label)})" for label in by)),
    )
    return rows.shape, int(rows.to_numpy().sum())


def _whole_numbers(study: Study, name: object) -> Label:
    label = study.table.numeric(name)
    values = study.table.values(label).dropna()
    if (values < 0).any() or (values % 1 != 0).any():
        raise HelperError(f"{literal(label)} must hold counts: whole numbers, none negative.")
    return label
