"""Rank tests of one or two samples, each with the Hodges-Lehmann estimate that it inverts to."""

from __future__ import annotations

from ...errors import HelperError
from ..source import Code
from . import samples
from .groups import check_spread
from .study import Study

# The estimates compare every value with every other, so larger samples are thinned.
_MOST_ESTIMATED = 3000

_INTERVAL = """
    k = max(int(np.ceil(len(shifts) / 2 - 0.5 - stats.norm.ppf($upper) * np.sqrt(variance))), 0)
    low, high = np.r_[-np.inf, np.sort(shifts), np.inf][[k, -k - 1]]
    print(f"$name (Hodges-Lehmann) = {np.median(shifts):.6g}", end=", ")
    print(f"approximate $two_sided_ci [{low:.6g}, {high:.6g}]")
"""


def mann_whitney(study: Study) -> None:
    import pandas as pd

    both = samples.independent(study, 2, 2)
    study.expect_variation([pd.concat(both)], "the values")
    samples.describe(study, "median")
    study.write(
        """
        (first, a), (second, b) = samples.items()
        exact = max(len(a), len(b)) < 50 and pd.concat([a, b]).is_unique
        method = "exact" if exact else "asymptotic"
        u, p = stats.mannwhitneyu(a, b, method=method$alternative)
        print(f"Mann-Whitney test ({method}): U = {u:.12g}, p = {p:.4g}$sides")
        print(f"Rank-biserial r = {2 * u / (len(a) * len(b)) - 1:.4g}")
        """
    )
    if max(map(len, both)) > _MOST_ESTIMATED:
        _thin(study, "a, b = (s.sample(min(len(s), $most), random_state=0) for s in (a, b))")
    study.write(
        """
        shifts = np.subtract.outer(a.to_numpy(), b.to_numpy()).ravel()
        variance = len(shifts) * (len(a) + len(b) + 1) / 12
        """
    )
    study.write(_INTERVAL, name=Code("Shift of {first} minus {second}"))
    study.begin_checks()
    check_spread(study, both)


def wilcoxon(study: Study) -> None:
    alone = len(study.columns) == 1 and "by" not in study.options
    values = samples.one_sample(study) if alone else samples.differences(study)
    mu = study.options.number("mu", 0)
    if (values == mu).all():
        raise HelperError(f"wilcoxon is undefined here: every difference from {mu} is zero.")
    study.write(
        """
        signed = values[values != $mu]$shift
        print(f"Left out for being exactly $mu: {len(values) - len(signed)}")
        exact = len(signed) == len(values) < 50 and signed.abs().is_unique
        method = "exact" if exact else "approx"
        p = stats.wilcoxon(signed, method=method, correction=True$alternative).pvalue
        ranks = signed.abs().rank()
        v = ranks[signed > 0].sum()
        print(f"Wilcoxon signed-rank test ({method}): V = {v:.12g}, p = {p:.4g}$sides")
        print(f"Rank-biserial r = {2 * v / ranks.sum() - 1:.4g}")
        """,
        mu=mu,
        shift=Code(f" - {mu}" if mu else ""),
    )
    if len(values) > _MOST_ESTIMATED:
        _thin(study, "values = values.sample(min(len(values), $most), random_state=0)")
    study.write(
        """
        n = len(values)
        shifts = np.add.outer(values.to_numpy(), values.to_numpy())[np.triu_indices(n)] / 2
        variance = n * (n + 1) * (2 * n + 1) / 24
        """
    )
    study.write(_INTERVAL, name=Code("Pseudomedian"))
    study.write(r'print(f"\nAssumes symmetry: skewness = {values.skew():.3g} (0 if symmetric)")')


def _thin(study: Study, template: str) -> None:
    study.write(template, most=_MOST_ESTIMATED)
    study.table.notes.append(
        f"The test uses all rows; the Hodges-Lehmann estimate, {_MOST_ESTIMATED:,} random values "
        "a sample, which widens its interval."
    )
