"""Tests of a table of counts."""

from __future__ import annotations

from typing import Any

from ...errors import HelperError
from ..source import Code, evaluate, fill, literal
from .study import Study

_MOST_CELLS = 100_000
# The conditional estimate sums over every possible table.
_MOST_FOR_CONDITIONAL = 20_000
_EQUAL_SHARES = """
    $chi2, $p = $stats.chisquare($counts)
    $dof, $scale, $expected = len($counts) - 1, $counts.sum(), $np.array([$counts.mean()])
    print(f"Chi-square test of equal shares: chi2 = {$chi2:.6g}, df = {$dof}, p = {$p:.4g}")
"""
_INDEPENDENCE = """
    $chi2, $p, $dof, $expected = $stats.chi2_contingency($counts, correction=False)
    $scale = $expected.sum() * ($np.min($counts.shape) - 1)
    print(f"Chi-square test of independence: chi2 = {$chi2:.6g}, df = {$dof}, p = {$p:.4g}")
"""
_YATES = """print(f"With Yates' correction: p = {$stats.chi2_contingency($counts).pvalue:.4g}")"""
_EFFECT = """
    $tails = $np.array([$upper, 1 - $upper])  # of the noncentral chi-square distribution
    $bounds = $special.chndtrinc($chi2, $dof, $tails) / $scale
    $low, $high = $np.where($tails < 1 - $p, $bounds**0.5, 0)$clip
    print(f"$effect = {($chi2 / $scale) ** 0.5:.4g}, $interval")
    print(f"Expected counts below 5: {($expected < 5).mean():.0%}, least {$expected.min():.4g}")
"""
_FISHER = """
    $p = $stats.fisher_exact($counts$alternative).pvalue
    print(f"Fisher's exact test: p = {$p:.4g}$sides")
    $odds = $stats.contingency.odds_ratio($counts, kind="$kind")
    $low, $high = $odds.confidence_interval($level$alternative)
    print(f"Odds of {$counts.columns[0]}, for {$counts.index[0]} over {$counts.index[1]}:")
    print(f"$kind odds ratio = {$odds.statistic:.6g}, $interval")
    print("Assumes independent observations; it holds however small the counts are.")
"""


def chi_square(study: Study) -> None:
    counts = _counts(study)
    study.write(_EQUAL_SHARES if counts.ndim == 1 else _INDEPENDENCE)
    if counts.shape == (2, 2):
        study.write(_YATES)
    effect, clip = ("Cohen's w", "") if counts.ndim == 1 else ("Cramér's V", ".clip(0, 1)")
    study.write(_EFFECT, effect=Code(effect), clip=Code(clip))


def fisher(study: Study) -> None:
    counts = _counts(study)
    if counts.shape != (2, 2):
        raise HelperError(f"fisher takes a 2×2 table, not {counts.shape}. Use chi_square.")
    small = counts.to_numpy().sum() <= _MOST_FOR_CONDITIONAL
    study.write(_FISHER, kind=Code("conditional" if small else "sample"))


def _counts(study: Study) -> Any:
    """Writes `$counts`, and returns them."""
    table, options = study.table, study.options
    by = [table.column(options["by"])] if "by" in options else []
    study.columns = list(dict.fromkeys([*by, *study.columns]))
    if options.get("wide"):
        keys, weights = by, [table.numeric(label) for label in study.columns[len(by) :]]
        template = "$rows.set_index($keys).astype(int)" if by else "$rows.astype(int)"
    else:
        study.expect_columns(1, 2, "two columns of categories, or one")
        keys = [table.category(label) for label in study.columns]
        weights = [table.numeric(options["counts"])] if "counts" in options else []
        template = "$rows.groupby($keys, observed=True)"
        template += "[$n].sum().astype(int)" if weights else ".size()"
        template += ".unstack(fill_value=0)" * (len(keys) > 1)
    rows = study.keep_complete(*dict.fromkeys([*keys, *weights]))
    if (rows[weights] < 0).any(axis=None) or (rows[weights] % 1 != 0).any(axis=None):
        raise HelperError(f"{literal(weights)} must hold counts: whole numbers, none negative.")
    if not weights and all(table.kind(key) == "number" and rows[key].is_unique for key in keys):
        raise HelperError('No value repeats. If these are counts, pass {"wide": true}.')
    if rows[keys].nunique().prod() > _MOST_CELLS:
        raise HelperError(f"A table of over {_MOST_CELLS:,} cells is too large to test.")
    code = fill(template, keys=keys, n=weights and weights[0])
    counts = evaluate(code, rows=rows)
    has_zeros = counts.ndim > 1 and not (counts.sum(axis=0).all() and counts.sum(axis=1).all())
    if has_zeros or min(counts.shape) < 2:
        raise HelperError("The table needs two categories each way, and no line of zeros.")
    study.write("$counts = $code\nprint($counts)", code=code)
    return counts
