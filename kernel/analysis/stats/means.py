"""The t-tests and ANOVA, and the test of the normality that they assume."""

from __future__ import annotations

from ..source import Code
from . import samples
from .study import Study

_MOST_COMPARED_IN_PAIRS = 6
_ONE_SAMPLE = """
    $test = $stats.ttest_1samp($values, $mu$alternative)
    $low, $high = $test.confidence_interval($level)
    print(f"$title: t = {$test.statistic:.6g}, df = {$test.df}, p = {$test.pvalue:.4g}$sides")
    print(f"$mean = {$values.mean():.6g}, $interval")
    print(f"Cohen's d = {($values.mean() - $mu) / $values.std():.4g}")
    print(f"Normality ($author): p = {$normal($values).pvalue:.4g}")
"""
_WELCH = """
    for $name, $x in $samples.items():
        print(f"{$name}: n = {len($x)}, mean = {$x.mean():.6g}, sd = {$x.std():.6g}")
        print(f"  Normality ($author): p = {$normal($x).pvalue:.4g}")
    ($first, $a), ($second, $b) = $samples.items()
    $t = $stats.ttest_ind($a, $b, equal_var=False$alternative)
    $low, $high = $t.confidence_interval($level)
    $pooled = ((len($a) - 1) * $a.var() + (len($b) - 1) * $b.var()) / (len($a) + len($b) - 2)
    print(f"Welch t-test: t = {$t.statistic:.6g}, df = {$t.df:.6g}, p = {$t.pvalue:.4g}$sides")
    print(f"Mean of {$first} minus {$second} = {$a.mean() - $b.mean():.6g}, $interval")
    print(f"Cohen's d = {($a.mean() - $b.mean()) / $pooled**0.5:.4g}")
"""
_ANOVA = """
    for $name, $x in $samples.items():
        $low, $high = $stats.t.interval($level, len($x) - 1, $x.mean(), $x.sem())
        print(f"{$name}: n = {len($x)}, mean = {$x.mean():.6g}, $interval")
    $f, $p = $stats.f_oneway(*$samples.values())
    $residuals = $pd.concat([x - x.mean() for x in $samples.values()])
    $between, $within = len($samples) - 1, len($residuals) - len($samples)
    print(f"One-way ANOVA: F({$between}, {$within}) = {$f:.6g}, p = {$p:.4g}")
    print(f"Eta squared = {$f * $between / ($f * $between + $within):.4g}")
    print(f"Normality of the residuals ($author): p = {$normal($residuals).pvalue:.4g}")
    print(f"Equal spread (Levene): p = {$stats.levene(*$samples.values()).pvalue:.4g}")
"""
_TUKEY = """
    $tukey = $stats.tukey_hsd(*$samples.values())
    $low, $high = $tukey.confidence_interval($level)
    $parts = {"difference": $tukey.statistic, "low": $low, "high": $high, "p": $tukey.pvalue}
    $pairs = {k: $pd.DataFrame(v, [*$samples], [*$samples]).stack() for k, v in $parts.items()}
    print("Tukey HSD:", $pd.DataFrame($pairs).query("difference > 0"), sep="\\n")
"""
_NORMALITY = """
    for $name, $x in $samples.items():
        $n, ($statistic, $p) = len($x), $normal($x)
        print(f"{$name}: n = {$n}, $author statistic = {$statistic:.6g}, p = {$p:.4g}")
        $error = (6 * $n * ($n - 1) / (($n - 2) * ($n + 1) * ($n + 3))) ** 0.5
        $low, $high = $stats.norm.interval($level, scale=$error)
        print(f"  Skewness = {$x.skew():.4g}; a normal sample's has the $interval")
        print(f"  Excess kurtosis = {$x.kurt():.4g}, distinct values: {$x.nunique()}")
"""


def one_sample(study: Study) -> None:
    samples.single(study, paired=False)
    mu = study.options.get("mu", 0)
    study.write(_ONE_SAMPLE, mu=mu, title=Code(f"t-test against {mu:.12g}"), mean=Code("Mean"))


def paired(study: Study) -> None:
    samples.single(study, paired=True)
    study.write(_ONE_SAMPLE, mu=0, title=Code("Paired t-test"), mean=Code("Mean difference"))


def welch(study: Study) -> None:
    samples.independent(study, 2, 2)
    study.write(_WELCH)


def anova(study: Study) -> None:
    groups = samples.independent(study, 2)
    study.sizes = [sum(study.sizes)]
    study.write(_ANOVA + _TUKEY.lstrip("\n") * (len(groups) <= _MOST_COMPARED_IN_PAIRS))


def normality(study: Study) -> None:
    samples.independent(study, 1, values=3)
    study.write(_NORMALITY)
