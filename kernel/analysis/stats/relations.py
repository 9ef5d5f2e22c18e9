"""Correlations and linear regression."""

from __future__ import annotations

from typing import Any

from ...errors import HelperError
from ..source import Code, fill, indent, literal
from ..table import Label
from .study import Study, normality_test

_MOST_CORRELATED = 8
_MOST_TERMS = 100

# The coefficient's name, scipy's function, and the variance of its Fisher transform.
_CORRELATIONS = {
    "pearson": ("Pearson r", "pearsonr", "1 / (n - 3)"),
    "spearman": ("Spearman rho", "spearmanr", "1.06 / (n - 3)"),
    "kendall": ("Kendall tau-b", "kendalltau", "0.437 / (n - 4)"),
}

_CORRELATION = """
    x, y = data[[first, second]].dropna().to_numpy().T
    n = len(x)
    print(f"{first} ~ {second}: n = {n}; rows dropped for missing values: {len(data) - n}")
    r, p = stats.$function(x, y$$alternative)
    margin = stats.norm.ppf($$upper) * np.sqrt($variance)
    low, high = np.tanh(np.arctanh(np.clip(r, -1 + 1e-15, 1 - 1e-15)) + [-margin, margin])
    print(f"  $name = {r:.6g}, $$two_sided_ci [{low:.6g}, {high:.6g}], p = {p:.4g}$$sides")
"""

_PEARSON_CHECKS = """
    normal = ", ".join(f"{stats.$test(v).pvalue:.4g}" for v in (x, y))
    print(f"  Assumes normality ($author p = {normal}) and a straight line", end=" ")
    print(f"(Spearman rho, {stats.spearmanr(x, y).statistic:.4g}, should be close to r)")
"""

_RANK_CHECKS = """
    print(f"  Assumes a monotonic relation; distinct values: {len(set(x))} and {len(set(y))}")
"""

_FIT = r"""
    n, k = design.shape
    q, r = np.linalg.qr(design)
    inverse = np.linalg.inv(r)
    fit = pd.DataFrame({"estimate": inverse @ (q.T @ y)}, index=design.columns)
    residuals = y - q @ (q.T @ y)
    sigma = np.sqrt(residuals @ residuals / (n - k))
    fit["SE"] = sigma * np.linalg.norm(inverse, axis=1)
    fit["t"] = fit["estimate"] / fit["SE"]
    fit["p"] = 2 * stats.t.sf(fit["t"].abs(), n - k)
    margin = stats.t.ppf($upper, n - k) * fit["SE"]
    fit["$ci low"], fit["high"] = fit["estimate"] - margin, fit["estimate"] + margin
    print(fit.to_string(float_format="{:.6g}".format))
    r2 = 1 - residuals.var() / y.var()
    f = (y.var() - residuals.var()) * n / (k - 1) / sigma**2
    print(f"R squared = {r2:.6g}, adjusted = {1 - (1 - r2) * (n - 1) / (n - k):.6g}")
    print(f"F({k - 1}, {n - k}) = {f:.6g}, p = {stats.f.sf(f, k - 1, n - k):.4g}")
    print(f"Residual standard error = {sigma:.6g}")
"""

_RESIDUAL_CHECKS = """
    squares = residuals**2
    lagrange = n * (q @ (q.T @ squares)).var() / squares.var()
    print(f"Constant variance (Breusch-Pagan): p = {stats.chi2.sf(lagrange, k - 1):.4g}")
    watson = (np.diff(residuals) ** 2).sum() / squares.sum()
    print(f"Independence in row order (Durbin-Watson, 2 is ideal): {watson:.4g}")
"""

_COLLINEARITY = """
    inflation = np.diag(np.linalg.inv(design.iloc[:, 1:].corr())).max()
    print(f"Collinearity (largest VIF, over 5 is high): {inflation:.4g}")
"""


def correlation(study: Study) -> None:
    study.expect_columns(2, _MOST_CORRELATED, f"2 to {_MOST_CORRELATED} columns")
    labels = [study.table.numeric(label) for label in study.columns]
    sizes = [_size_of_pair(study, a, b) for i, a in enumerate(labels) for b in labels[:i]]
    name, function, variance = map(Code, _CORRELATIONS[study.test])
    test, author = map(Code, normality_test(max(sizes) if min(sizes) >= 20 else 0))
    checks = _PEARSON_CHECKS if study.test == "pearson" else _RANK_CHECKS
    body = fill(
        _CORRELATION.rstrip() + checks,
        name=name,
        function=function,
        variance=variance,
        test=test,
        author=author,
    )
    if len(labels) == 2:
        study.write(f"first, second = $a, $b\n{body}", a=labels[0], b=labels[1])
    else:
        loop = "for first, second in itertools.combinations($labels, 2):"
        study.write(f"{loop}\n{indent(body)}", labels=labels)
        study.table.notes.append("The p-values are not adjusted for testing several pairs.")


def _size_of_pair(study: Study, first: Label, second: Label) -> int:
    rows = study.table.complete(first, second)
    least = 5 if study.test == "kendall" else 4
    if len(rows) < least:
        pair = literal([first, second])
        raise HelperError(
            f"{study.test} needs {least} rows with values in {pair}, not {len(rows)}."
        )
    for label in (first, second):
        study.expect_variation([rows[label]], literal(label))
    return len(rows)


def regression(study: Study) -> None:
    table = study.table
    study.expect_columns(2, None, "the outcome and then its predictors")
    outcome, predictors = table.numeric(study.columns[0]), study.columns[1:]
    factors = [table.category(c) for c in predictors if table.kind(c) not in ("number", "boolean")]
    numbers = [table.numeric(label) for label in predictors if label not in factors]
    rows = study.keep_complete(outcome, *predictors)
    for label in study.columns:
        study.expect_variation([rows[label]], literal(label))
    terms = _count_terms(rows, outcome, numbers, factors)
    study.write("y = rows[$outcome].to_numpy()", outcome=outcome)
    if factors:
        study.write(
            """
            factors = rows[$factors].astype("category")
            factors = factors.apply(lambda column: column.cat.remove_unused_categories())
            for name, column in factors.items():
                print(f"Reference level of {name}: {column.cat.categories[0]}")
            design = pd.concat([rows[$numbers], pd.get_dummies(factors, drop_first=True)], axis=1)
            design = design.astype(float)
            """,
            factors=factors,
            numbers=numbers,
        )
    else:
        study.write("design = rows[$numbers].astype(float)", numbers=numbers)
    study.write('design.insert(0, "(Intercept)", 1.0)')
    study.write(_FIT)
    study.begin_checks()
    study.check_normal("residuals", "the residuals", len(rows))
    study.write(_RESIDUAL_CHECKS)
    if terms > 1:
        study.write(_COLLINEARITY)


def _count_terms(rows: Any, outcome: Label, numbers: list[Label], factors: list[Label]) -> int:
    """How many coefficients the model has beside its intercept. Refuses one that has no fit."""
    import numpy as np
    import pandas as pd

    terms = len(numbers) + sum(int(rows[label].nunique()) - 1 for label in factors)
    if terms > min(_MOST_TERMS, len(rows) - 2):
        raise HelperError(
            f"{terms} terms (one for each level of a text or date column) are too many for "
            f"{len(rows)} rows, or over the limit of {_MOST_TERMS}. Use fewer predictors."
        )
    dummies = [pd.get_dummies(rows[label].astype(str), drop_first=True) for label in factors]
    columns = pd.concat([rows[numbers], *dummies, rows[outcome]], axis=1).to_numpy(float)
    related = np.corrcoef(columns, rowvar=False)
    if np.linalg.matrix_rank(related[:-1, :-1], tol=1e-12) < terms:
        raise HelperError("One predictor is an exact combination of the others. Leave it out.")
    if np.linalg.matrix_rank(related, tol=1e-14) <= terms:
        raise HelperError(
            f"{literal(outcome)} is an exact linear function of the predictors (R squared is 1), "
            "so there is no error to test. Fit the line with execute_cell if you need it."
        )
    return terms
