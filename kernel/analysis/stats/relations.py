"""Correlations and linear regression."""

from __future__ import annotations

from itertools import combinations

from ...errors import HelperError
from ..source import evaluate, fill
from .study import Study

_MOST_TERMS = 100
# The coefficient's name, scipy's function, and the variance of its Fisher transform.
CORRELATIONS = {
    "pearson": ("Pearson r", "pearsonr", "1 / (len($x) - 3)"),
    "spearman": ("Spearman rho", "spearmanr", "1.06 / (len($x) - 3)"),
    "kendall": ("Kendall tau-b", "kendalltau", "0.437 / (len($x) - 4)"),
}
_CORRELATION = """
    $rows = $data[$labels]
    for $first, $second in $itertools.combinations($rows, 2):
        $x, $y = $rows[[$first, $second]].dropna().to_numpy().T
        print(f"{$first} ~ {$second}: n = {len($x)}; rows left out: {len($rows) - len($x)}")
        $r, $p = $stats.$function($x, $y$alternative)
        $z, $error = $np.arctanh($r * (1 - 1e-15)), $np.sqrt($variance)
        $low, $high = $np.tanh($stats.norm.interval($level, $z, $error))
        print(f"  $title = {$r:.6g}, $two_sided$interval, p = {$p:.4g}$sides")
"""
_PEARSON_CHECKS = """\
        print(f"  Normality ($author): p = {$normal($x)[1]:.4g} and {$normal($y)[1]:.4g}")
        print(f"  Spearman rho, near r for a straight line: {$stats.spearmanr($x, $y)[0]:.4g}")
"""
_RANK_CHECKS = """\
        print(f"  Assumes a monotonic relation; distinct values: {len({*$x})} and {len({*$y})}")
"""
# The full summary has the time of day in it, so the output would differ on every run.
_REGRESSION = """
    $design = $code
    $fit = $sm.OLS($rows[$outcome], $sm.add_constant($design)).fit()
    print($fit.summary2(alpha=$alpha).tables[1].to_string(float_format="{:.6g}".format))
    print(f"R squared = {$fit.rsquared:.6g}, adjusted = {$fit.rsquared_adj:.6g}")
    print(f"F({$fit.df_model:g}, {$fit.df_resid:.0f}) = {$fit.fvalue:.6g}, p = {$fit.f_pvalue:.4g}")
    print(f"Residual standard error = {$fit.scale**0.5:.6g}")
    print(f"Normality of the residuals ($author): p = {$normal($fit.resid).pvalue:.4g}")
    $pagan = $sm.stats.het_breuschpagan($fit.resid, $fit.model.exog)
    print(f"Constant variance (Breusch-Pagan): p = {$pagan[1]:.4g}")
    print(f"Independence (Durbin-Watson, 2 is ideal): {$sm.stats.durbin_watson($fit.resid):.4g}")
    print(f"Largest VIF (over 5 is high): {$np.linalg.inv($design.corr()).diagonal().max():.4g}")
"""
_DUMMIES = "$pd.get_dummies($rows[$predictors], columns=$factors, drop_first=True, dtype=float)"
_REFERENCES = 'print("Reference levels:", {c: $rows[c].sort_values().iloc[0] for c in $factors})'


def correlation(study: Study) -> None:
    study.expect_columns(2, 8, "two to eight columns")
    labels = [study.table.numeric(label) for label in study.columns]
    for pair in combinations(labels, 2):
        for label, values in study.table.frame[list(pair)].dropna().items():
            study.expect_values({label: values}, least=5 if study.test == "kendall" else 4)
    title, function, variance = map(fill, CORRELATIONS[study.test])
    template = _CORRELATION + (_PEARSON_CHECKS if study.test == "pearson" else _RANK_CHECKS)
    study.write(template, labels=labels, title=title, function=function, variance=variance)
    if len(labels) > 2:
        study.table.notes.append("The p-values are not adjusted for testing several pairs.")


def regression(study: Study) -> None:
    import numpy as np

    table = study.table
    study.expect_columns(2, _MOST_TERMS, "the outcome and then its predictors")
    outcome, predictors = table.numeric(study.columns[0]), study.columns[1:]
    factors = [c for c in predictors if table.kind(c) not in ("number", "boolean")]
    for label in (c for c in predictors if c not in factors):
        table.numeric(label)
    table.apply("$data[$labels].dropna()", labels=study.columns)
    for label in study.columns:
        if label in factors:
            table.category(label)
        study.expect_values({label: table.frame[label]}, least=3)
    terms = len(predictors) + sum(table.frame[label].nunique() - 2 for label in factors)
    if terms > min(_MOST_TERMS, len(table.frame) - 2):
        raise HelperError(f"{terms} terms, one for each level of a text column, are too many.")
    code = fill(
        _DUMMIES if factors else "$rows[$predictors]", predictors=predictors, factors=factors
    )
    if np.linalg.matrix_rank(evaluate(code, rows=table.frame).corr(), tol=1e-12) < terms:
        raise HelperError("One predictor is an exact combination of the others. Leave it out.")
    study.keep_complete()
    alpha = round(1 - study.options.get("confidence", 0.95), 12)
    study.write(_REGRESSION, code=code, outcome=outcome, alpha=alpha)
    if factors:
        study.write(_REFERENCES, factors=factors)
