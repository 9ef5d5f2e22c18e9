"""Tests of any number of samples."""

from __future__ import annotations

from typing import Any

from ...errors import HelperError
from ..source import Code
from . import samples
from .study import MOST_FOR_SHAPIRO, Study, normality_test

_MOST_COMPARED_IN_PAIRS = 6


def anova(study: Study) -> None:
    groups = samples.independent(study, 2)
    study.expect_variation(groups, "any group")
    study.write(
        """
        summary = pd.DataFrame({k: v.agg(["count", "mean", "std"]) for k, v in samples.items()}).T
        error = summary["std"] / np.sqrt(summary["count"])
        margin = stats.t.ppf($upper, summary["count"] - 1) * error
        summary["$ci low"], summary["high"] = summary["mean"] - margin, summary["mean"] + margin
        print(summary.to_string(float_format="{:.7g}".format))
        f, p = stats.f_oneway(*samples.values())
        residuals = pd.concat([values - values.mean() for values in samples.values()])
        between, within = len(samples) - 1, len(residuals) - len(samples)
        print(f"One-way ANOVA: F({between}, {within}) = {f:.6g}, p = {p:.4g}")
        print(f"Eta squared = {f * between / (f * between + within):.4g}")
        """
    )
    if len(groups) <= _MOST_COMPARED_IN_PAIRS:
        study.write(
            r"""
            tukey = stats.tukey_hsd(*samples.values())
            low, high = tukey.confidence_interval($level)
            print("\nDifferences of means (Tukey HSD):")
            for (j, b), (i, a) in itertools.combinations(enumerate(samples), 2):
                print(f"{a} minus {b} = {tukey.statistic[i, j]:.6g}", end=", ")
                p = f"= {tukey.pvalue[i, j]:.4g}" if tukey.pvalue[i, j] > 1e-9 else "< 1e-09"
                print(f"$ci [{low[i, j]:.6g}, {high[i, j]:.6g}], p {p}")
            """
        )
    study.begin_checks()
    study.check_normal("residuals", "the residuals", sum(map(len, groups)))
    check_spread(study, groups)


def kruskal(study: Study) -> None:
    import pandas as pd

    groups = samples.independent(study, 2)
    study.expect_variation([pd.concat(groups)], "the values")
    study.write(
        """
        for name, values in samples.items():
            k = int(stats.binom.ppf(1 - $upper, len(values), 0.5))
            low, high = np.r_[-np.inf, np.sort(values), np.inf][[k, -k - 1]]
            print(f"{name}: n = {len(values)}, median = {values.median():.6g}", end=", ")
            print(f"$ci [{low:.6g}, {high:.6g}]")
        h, p = stats.kruskal(*samples.values())
        sizes = [len(values) for values in samples.values()]
        print(f"Kruskal-Wallis test: H = {h:.6g}, df = {len(sizes) - 1}, p = {p:.4g}")
        print(f"Epsilon squared = {h / (sum(sizes) - 1):.4g}")
        """
    )
    study.begin_checks()
    study.write('print(f"Smallest group: {min(sizes)} (the p-value needs 5 or more)")')
    check_spread(study, groups)


def check_spread(study: Study, groups: list[Any]) -> None:
    if all((group - group.median()).abs().round(12).nunique() < 2 for group in groups):
        study.write('print("Equal spread: too few different values to check")')
    else:
        study.write(
            'print(f"Equal spread (Levene): p = {stats.levene(*samples.values()).pvalue:.4g}")'
        )


def normality(study: Study) -> None:
    groups = samples.independent(study, 1)
    if any(len(group) < 4 or group.nunique() < 2 for group in groups):
        raise HelperError("normality needs four values or more in every sample, and not all equal.")
    (small, small_name), (large, large_name) = (
        normality_test(pick(map(len, groups))) for pick in (min, max)
    )
    choice = f'test, author = stats.{small}, "{small_name}"'
    if small != large:
        choice += f"\n    if n > {MOST_FOR_SHAPIRO}:"
        choice += f'\n        test, author = stats.{large}, "{large_name}"'
    study.write(
        """
        for name, values in samples.items():
            n = len(values)
            $choice
            statistic, p = test(values)
            print(f"{name}: n = {n}, {author} statistic = {statistic:.6g}, p = {p:.4g}")
            error = np.sqrt(6 * n * (n - 1) / ((n - 2) * (n + 1) * (n + 3)))
            print(f"  Skewness = {values.skew():.4g}", end=" ")
            print(f"(± {stats.norm.ppf($upper) * error:.3g} is the $ci if normal)", end=", ")
            print(f"excess kurtosis = {values.kurt():.4g}, distinct values: {values.nunique()}")
        print("A small p speaks against normality; a large one does not prove it.")
        """,
        choice=Code(choice),
    )
