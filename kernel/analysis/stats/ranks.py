"""Rank tests. Those of one or two samples come with the Hodges-Lehmann estimate."""

from __future__ import annotations

from ..source import Code
from . import samples
from .study import Study

# The estimates compare every value with every other, so larger samples are thinned.
_MOST_ESTIMATED = 3000
_THINNED = f"The Hodges-Lehmann estimate is from {_MOST_ESTIMATED:,} random values of a sample."
_MANN_WHITNEY = """
    for $name, $x in $samples.items():
        print(f"{$name}: n = {len($x)}, median = {$x.median():.6g}")
    $a, $b = $samples.values()
    $u, $p = $stats.mannwhitneyu($a, $b, method="$method"$alternative)
    print(f"Mann-Whitney test ($method): U = {$u:.12g}, p = {$p:.4g}$sides")
    print(f"Rank-biserial r = {2 * $u / (len($a) * len($b)) - 1:.4g}")
    print(f"Equal spread (Levene): p = {$stats.levene($a, $b).pvalue:.4g}")
    $a, $b = (x$thin.to_numpy() for x in ($a, $b))
    $shifts = $np.subtract.outer($a, $b).ravel()
    $error = (len($shifts) * (len($a) + len($b) + 1) / 12) ** 0.5
"""
_WILCOXON = """
    $signed = $values[$values != $mu] - $mu
    $p = $stats.wilcoxon($signed, method="$method", correction=True$alternative).pvalue
    $n, $v = len($signed), $signed.abs().rank()[$signed > 0].sum()
    print(f"Wilcoxon signed-rank test ($method): V = {$v:.12g}, p = {$p:.4g}$sides")
    print(f"Rank-biserial r = {4 * $v / ($n * ($n + 1)) - 1:.4g}")
    print(f"Left out for being exactly $mu: {len($values) - $n}")
    print(f"Assumes symmetry: skewness = {$values.skew():.3g} (0 if symmetric)")
    $x = $values$thin.to_numpy()
    $shifts = $np.add.outer($x, $x)[$np.triu_indices(len($x))] / 2
    $error = (len($shifts) * (2 * len($x) + 1) / 12) ** 0.5
"""
_ESTIMATE = """\
    $k = int($np.ceil($stats.norm.ppf(1 - $upper, len($shifts) / 2 - 0.5, $error)).clip(0))
    $low, $high = $np.r_[-$np.inf, $np.sort($shifts), $np.inf][[$k, -$k - 1]]
    print(f"$title (Hodges-Lehmann) = {$np.median($shifts):.6g}, approximate $two_sided$interval")
"""
_KRUSKAL = """
    for $name, $x in $samples.items():
        $k = int($stats.binom.ppf(1 - $upper, len($x), 0.5))
        $low, $high = $np.r_[-$np.inf, $np.sort($x), $np.inf][[$k, -$k - 1]]
        print(f"{$name}: n = {len($x)}, median = {$x.median():.6g}, $interval")
    $h, $p = $stats.kruskal(*$samples.values())
    $sizes = $np.array([len(x) for x in $samples.values()])
    print(f"Kruskal-Wallis test: H = {$h:.6g}, df = {len($sizes) - 1}, p = {$p:.4g}")
    print(f"Epsilon squared = {$h / ($sizes.sum() - 1):.4g}")
    print(f"Smallest group: {$sizes.min()} (the p-value needs 5 or more)")
    print(f"Equal spread (Levene): p = {$stats.levene(*$samples.values()).pvalue:.4g}")
"""


def mann_whitney(study: Study) -> None:
    a, b = samples.independent(study, 2, 2)
    exact = max(study.sizes) < 50 and len({*a, *b}) == sum(study.sizes)
    _write(study, _MANN_WHITNEY, "exact" if exact else "asymptotic", "Shift of the first sample")


def wilcoxon(study: Study) -> None:
    values = samples.single(study, paired=len(study.columns) > 1 or "by" in study.options)
    distances = (values - study.options.get("mu", 0)).abs()
    exact = len(values) < 50 and distances.all() and distances.is_unique
    _write(study, _WILCOXON, "exact" if exact else "approx", "Pseudomedian")


def _write(study: Study, template: str, method: str, title: str) -> None:
    thinned = max(study.sizes) > _MOST_ESTIMATED
    thin = Code(f".sample(frac=1, random_state=0).head({_MOST_ESTIMATED})" * thinned)
    mu = study.options.get("mu", 0)
    study.write(template + _ESTIMATE, method=Code(method), title=Code(title), thin=thin, mu=mu)
    study.table.notes += [_THINNED] * thinned


def kruskal(study: Study) -> None:
    samples.independent(study, 2)
    study.write(_KRUSKAL)
