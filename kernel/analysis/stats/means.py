"""The t-tests."""

from __future__ import annotations

from typing import Any

from ..source import Code
from . import samples
from .study import Study

_RESULT = """
    low, high = test.confidence_interval($level)
    print(f"$name: t = {test.statistic:.6g}, df = {test.df:.6g}, p = {test.pvalue:.4g}$sides")
"""


def one_sample(study: Study) -> None:
    values = samples.one_sample(study)
    study.expect_variation([values], "the values")
    mu = study.options.number("mu", 0)
    if "mu" not in study.options:
        study.table.notes.append("The mean is compared with 0. The option mu sets another value.")
    study.write("test = stats.ttest_1samp(values, $mu$alternative)", mu=mu)
    study.write(_RESULT, name=Code(f"One-sample t-test against {mu}"))
    _report_mean(study, values, "Mean", "(values.mean() - $mu)" if mu else "values.mean()", mu)


def paired(study: Study) -> None:
    values = samples.differences(study)
    study.expect_variation([values.map("{:.12g}".format)], "the differences")
    study.write("test = stats.ttest_rel(rows[first], rows[second]$alternative)")
    study.write(_RESULT, name=Code("Paired t-test"))
    _report_mean(study, values, "Mean difference", "values.mean()", 0)


def _report_mean(study: Study, values: Any, name: str, shift: str, mu: float) -> None:
    study.write(f'print(f"{name} = {{values.mean():.6g}}, $ci [{{low:.6g}}, {{high:.6g}}]")')
    study.write(f"""print(f"Cohen's d = {{{shift} / values.std():.4g}}")""", mu=mu)
    study.begin_checks()
    study.check_normal("values", "the values" if name == "Mean" else "the differences", len(values))


def welch(study: Study) -> None:
    a, b = samples.independent(study, 2, 2)
    study.expect_variation([a, b], "either sample")
    samples.describe(study, "mean", "std")
    study.write(
        """
        (first, a), (second, b) = samples.items()
        test = stats.ttest_ind(a, b, equal_var=False$alternative)
        """
    )
    study.write(_RESULT, name=Code("Welch t-test"))
    study.write(
        """
        shift = a.mean() - b.mean()
        print(f"Mean of {first} minus {second} = {shift:.6g}, $ci [{low:.6g}, {high:.6g}]")
        pooled = ((len(a) - 1) * a.var() + (len(b) - 1) * b.var()) / (len(a) + len(b) - 2)
        print(f"Cohen's d = {shift / np.sqrt(pooled):.4g}")
        """
    )
    study.begin_checks()
    study.check_normal("a", "{first}", len(a), a.nunique() > 1)
    study.check_normal("b", "{second}", len(b), b.nunique() > 1)
