"""Expected values are from R 4.5.3. The call beside each uses the columns of `WIDE`, with
`y <- c(a, b, c)`, `k <- factor(rep(c("a", "b", "c"), each = 10))` and
`m <- matrix(c(12, 5, 7, 16), 2)`.
"""

import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
from kernel.analysis import statistics_cell
from kernel.errors import HelperError
from kernel.tests.analysis_cells import ODD_NAMES, run, without
from scipy.stats import hypergeom

INF = float("inf")
WIDE = pd.DataFrame(
    {
        "a": [20.1, 22.4, 19.8, 25.3, 23.9, 21.7, 24.6, 18.2, 22.9, 26.5],
        "b": [18.4, 19.95, 21.2, 17.3, 20.6, 16.8, 22.15, 19.1, 18.75, 20.9],
        "c": [25, 27, 24, 29, 31, 26, 24, 28, 35, 27],
        "h": list("pqrpqrpqrp"),
    }
)
LONG = WIDE.drop(columns="h").reset_index(names="who").melt("who", var_name="k", value_name="y")
TALLY = pd.DataFrame({"arm": list("xyxy"), "end": list("uuvv"), "n": [12, 5, 7, 16]})
CASES = TALLY.loc[TALLY.index.repeat(TALLY["n"])]
COUNTS = pd.DataFrame({"u": [12, 5], "v": [7, 16]})


@pytest.fixture
def report(namespace):
    def report(data, test, columns, **options):
        namespace["df"] = data
        return run(namespace, statistics_cell("df", test, list(columns), options), 20).text

    return report


def figures(text, start):
    """The numbers on the line that has `start`, after it, without the confidence level."""
    line = re.sub(r"\d+% CI", "", text.split(start, 1)[1].split("\n")[0])
    return [float(n) for n in re.findall(r"-?(?:\d+\.?\d*(?:e[-+]\d+)?|inf\b)", line)]


def like_r(*values):
    return pytest.approx(list(values), rel=6e-4)


def test_one_sample_t(report):
    text = report(WIDE, "one_sample_t", "a", mu=20)
    # t.test(a, mu = 20)
    assert figures(text, "against 20:") == like_r(3.04693, 9, 0.013862)
    assert figures(text, "Mean =") == like_r(22.54, 20.654206, 24.425794)
    # (mean(a) - 20) / sd(a)
    assert figures(text, "Cohen's d") == like_r(0.96352313)
    # shapiro.test(a)
    assert figures(text, "Shapiro-Wilk") == like_r(0.96092)


@pytest.mark.parametrize(
    ("data", "columns", "options"),
    [
        (WIDE, "ab", {}),
        (LONG[LONG["k"] != "c"], "yk", {}),
        (LONG[LONG["k"] != "c"].astype({"k": pd.CategoricalDtype(list("abc"))}), "ky", {}),
        (LONG, "y", {"by": "k", "groups": ["a", "b"]}),
        (LONG.set_index("k"), "y", {"by": "k", "groups": ["a", "b"]}),
        (pl.DataFrame(LONG.to_dict("list")), "y", {"by": "k", "groups": ["a", "b"]}),
        (WIDE[["a", "b"]].to_numpy(), "01", {}),
        (WIDE.convert_dtypes(), "ab", {}),
        (LONG.assign(k=LONG["k"].map({"a": 0, "b": 1})), "yk", {}),
    ],
)
def test_welch_t_in_every_form(report, data, columns, options):
    text = report(data, "welch_t", columns, **options)
    # t.test(a, b)
    assert figures(text, "Welch t-test") == like_r(3.02686, 15.6069, 0.0081962)
    assert figures(text, "Mean of")[-3:] == like_r(3.025, 0.90205452, 5.14794548)
    # (mean(a) - mean(b)) / sqrt((var(a) + var(b)) / 2)
    assert figures(text, "Cohen's d") == like_r(1.3536543)


def test_chosen_groups_may_be_dates_and_only_they_are_counted(report):
    data = LONG.assign(
        k=LONG["k"].map(dict(zip("abc", pd.period_range("2024-01", periods=3, freq="M"))))
    )
    text = report(data, "welch_t", "y", by="k", groups=["2024-02", "2024-01"])
    assert text.startswith("n = 20;")
    assert figures(text, "Welch t-test")[:1] == like_r(-3.02686)


def test_one_sided_test_at_another_level(report):
    text = report(WIDE, "welch_t", "ab", alternative="greater", confidence=0.9)
    # t.test(a, b, alternative = "greater", conf.level = 0.9)
    assert figures(text, "Welch t-test")[2:] == like_r(0.0040981)
    assert figures(text, "a minus b") == like_r(3.025, 1.6876151, INF)
    assert "90% CI" in text


@pytest.mark.parametrize(
    ("data", "test", "columns", "start", "p"),
    [
        (WIDE, "paired_t", "ab", "Paired t-test", 0.0086032 / 2),
        (WIDE, "mann_whitney", "ab", "(exact)", 0.01469 / 2),
        (WIDE, "wilcoxon", "ab", "(exact)", 0.0097656 / 2),
        (WIDE, "pearson", "ac", "Pearson r", 0.55349 / 2),
        (CASES, "fisher", ["arm", "end"], "exact test", hypergeom.sf(11, 40, 19, 17)),
    ],
)
def test_every_test_with_sides_can_take_one(report, data, test, columns, start, p):
    assert figures(report(data, test, columns, alternative="greater"), start)[-1:] == like_r(p)


PAIRS = [
    (WIDE, "ab", {}),
    (LONG.sample(frac=1, random_state=1), "y", {"by": "k", "id": "who", "groups": ["a", "b"]}),
    (LONG.head(20).assign(k=lambda d: d["k"] == "b"), "y", {"by": "k", "id": "who"}),
]


@pytest.mark.parametrize(("data", "columns", "options"), PAIRS)
def test_paired_t(report, data, columns, options):
    text = report(data, "paired_t", columns, **options)
    # t.test(a, b, paired = TRUE)
    assert figures(text, "Paired t-test") == like_r(3.34415, 9, 0.0086032)
    assert figures(text, "Mean difference") == like_r(3.025, 0.97873397, 5.07126603)
    # mean(a - b) / sd(a - b); shapiro.test(a - b)
    assert figures(text, "Cohen's d") == like_r(1.0575138)
    assert figures(text, "Shapiro-Wilk") == like_r(0.90776195)


@pytest.mark.parametrize(("data", "columns", "options"), PAIRS)
def test_wilcoxon(report, data, columns, options):
    text = report(data, "wilcoxon", columns, **options)
    # wilcox.test(a, b, paired = TRUE, conf.int = TRUE)
    assert figures(text, "(exact)") == like_r(52, 0.0097656)
    assert figures(text, "Lehmann") == like_r(3.3, 0.775, 5.225)
    assert figures(text, "Rank-biserial") == like_r((52 - 3) / 55)


def test_wilcoxon_with_ties_and_zeros(report):
    # wilcox.test(c, mu = 25, exact = FALSE)
    assert figures(report(WIDE, "wilcoxon", "c", mu=25), "(approx)") == like_r(41, 0.032204)


def test_mann_whitney(report):
    text = report(WIDE, "mann_whitney", "ab")
    # wilcox.test(a, b, conf.int = TRUE)
    assert figures(text, "(exact)") == like_r(82, 0.01469)
    assert figures(text, "Lehmann") == like_r(3.075, 0.8, 5.5)
    assert figures(text, "Rank-biserial") == like_r(0.64)


def test_mann_whitney_with_ties(report):
    text = report(LONG, "mann_whitney", "yk", groups=["a", "c"])
    # wilcox.test(a, c, exact = FALSE, conf.int = TRUE)
    assert figures(text, "(asymptotic)") == like_r(9, 0.0021853)
    assert figures(text, "Lehmann")[1:] == like_r(-7.8999432, -1.70003)


@pytest.mark.parametrize(("data", "columns"), [(WIDE, "abc"), (LONG, "yk")])
def test_anova_and_kruskal(report, data, columns):
    text = report(data, "anova", columns)
    # anova(lm(y ~ k)); summary(lm(y ~ k))$r.squared
    assert figures(text, "ANOVA") == like_r(2, 27, 23.1895, 1.3747e-06)
    assert figures(text, "Eta squared") == like_r(0.63204704)
    # TukeyHSD(aov(y ~ k))
    assert figures(text, "\nc a") == like_r(5.06, 2.0855464, 8.03445359, 0.00070428)
    # shapiro.test(resid(lm(y ~ k))); anova(lm(abs(y - ave(y, k, FUN = median)) ~ k))
    assert figures(text, "Shapiro-Wilk") == like_r(0.4567772)
    assert figures(text, "Levene") == like_r(0.437)
    text = report(data, "kruskal", columns)
    # kruskal.test(y ~ k)
    assert figures(text, "Wallis test") == like_r(19.4745, 2, 5.9044e-05)
    assert figures(text, "Epsilon squared") == like_r(19.4745 / 29)
    # c(length(a), median(a), sort(a)[c(qbinom(0.025, 10, 0.5), qbinom(0.975, 10, 0.5) + 1)])
    assert figures(text, "a: ") == like_r(10, 22.65, 19.8, 25.3)


@pytest.mark.parametrize(
    ("data", "columns", "options"),
    [
        (CASES, ["arm", "end"], {}),
        (TALLY, ["arm", "end"], {"counts": "n"}),
        (COUNTS, "uv", {"wide": True}),
    ],
)
def test_chi_square_and_fisher(report, data, columns, options):
    text = report(data, "chi_square", columns, **options)
    # chisq.test(m, correct = FALSE); chisq.test(m)
    assert figures(text, "independence: chi2") == like_r(6.31989, 1, 0.011939)
    assert figures(text, "correction:") == like_r(0.028258)
    # sqrt(uniroot(function(n) pchisq(6.31989, 1, n) - q, c(0, 99))$root / 40), q = .975, .025
    assert figures(text, "Cramér's V") == like_r(0.39748874, 0.084410929, 0.707386252)
    text = report(data, "fisher", columns, **options)
    # fisher.test(m)
    assert figures(text, "exact test") == like_r(0.023837)
    assert figures(text, "odds ratio") == like_r(5.2296552, 1.1693547, 27.3036977)


def test_chi_square_of_one_column(report):
    text = report(pd.Series(list("x" * 19 + "y" * 21 + "z" * 40), name="k"), "chi_square", "k")
    # chisq.test(c(19, 21, 40))
    assert figures(text, "shares: chi2") == like_r(10.075, 2, 0.00649)


def test_normality(report):
    # shapiro.test(a)
    assert figures(report(LONG, "normality", "yk"), "a: ") == like_r(10, 0.979231, 0.96092)


def test_correlations(report):
    # cor.test(a, c)
    expected = like_r(0.21359826, -0.48067225, 0.74326502, 0.55349)
    assert figures(report(WIDE, "pearson", "ac"), "Pearson r") == expected
    assert figures(report(WIDE, "pearson", "acb"), "Pearson r") == expected
    # cor.test(a, c, method = "spearman", exact = FALSE), and with "kendall"
    assert figures(report(WIDE, "spearman", "ac"), "rho")[::3] == like_r(0.26829767, 0.45355)
    assert figures(report(WIDE, "kendall", "ac"), "tau-b")[::3] == like_r(0.2045983, 0.41708)


def test_regression_with_a_factor(report):
    text = report(WIDE, "regression", "abch")
    # fit <- lm(a ~ b + c + h); summary(fit); confint(fit)
    assert figures(text, "\nb ") == like_r(0.458892, 0.502781, 0.912707, 0.403259, -0.83355, 1.7513)
    assert figures(text, "\nh_q")[:4] == like_r(-3.70521961, 1.98977276, -1.862132, 0.12163704)
    assert figures(text, "R squared") == like_r(0.52013628, 0.1362453)
    assert figures(text, "\nF(")[:3] == like_r(4, 5, 1.3549062)
    assert figures(text, "standard error") == like_r(2.450004)
    # r <- resid(fit); shapiro.test(r); sum(diff(r)^2) / sum(r^2)
    assert figures(text, "Shapiro-Wilk") == like_r(0.18791426)
    assert figures(text, "is ideal") == like_r(1.7796904)
    # pchisq(10 * summary(lm(r^2 ~ b + c + h))$r.squared, 4, lower.tail = FALSE)
    assert figures(text, "Pagan") == like_r(0.32020858)
    # max(diag(solve(cor(model.matrix(fit)[, -1]))))
    assert figures(text, "is high)") == like_r(1.3851369)


def test_reports_the_rows_dropped(report):
    gaps = pd.concat([WIDE, pd.DataFrame({"a": [np.nan, np.inf, 1], "b": [1, 2, np.nan]})])
    text = report(gaps, "paired_t", "ab")
    assert "n = 10; rows left out: 3" in text
    assert figures(text, "Paired t-test")[:1] == like_r(3.34415)


@pytest.mark.parametrize("test", ["welch_t", "mann_whitney", "wilcoxon", "anova", "regression"])
def test_large_samples_raise_no_warning(report, test):
    data = np.random.default_rng(0).normal(size=(6000, 2))
    assert "p = " in report(data, test, "01")


@pytest.mark.parametrize("test", ["anova", "kruskal", "normality", "spearman", "regression"])
def test_odd_column_names_and_taken_variables(namespace, report, test):
    namespace.update(
        dict.fromkeys(["stats", "np", "pd", "max", "list", "data", "rows", "p"], "mine")
    )
    data = WIDE[list("abc")].set_axis(ODD_NAMES, axis=1)
    assert "p = " in report(data, test, map(str, ODD_NAMES))


@pytest.mark.parametrize(
    ("data", "test", "columns", "options", "reason"),
    [
        (WIDE, "welch_t", ["A ", "b"], {}, 'Nearest: "a"'),
        (WIDE, "pearson", "ah", {}, '"h" must hold numbers'),
        (WIDE, "pearson", "aa", {}, "named twice"),
        (WIDE, "welch_t", "ab", {"mu": 1}, 'no option "mu". Its options: confidence by'),
        (LONG, "welch_t", "yk", {}, 'cannot compare 3 groups: "a", "b", "c"'),
        (WIDE.head(1), "welch_t", "ab", {"wide": True}, "needs 2 values or more"),
        (LONG, "paired_t", "yk", {"groups": ["a", "b"]}, "need the option id"),
        (pd.concat([LONG, LONG]), "paired_t", *PAIRS[1][1:], "more than once"),
        (LONG, "anova", ["y", "who"], {}, "may be codes of groups"),
        (WIDE.assign(b=1), "pearson", "ab", {}, 'no variation in ."b"'),
        (WIDE.assign(b=WIDE["c"] * 2), "regression", "abc", {}, "exact combination"),
        (WIDE, "fisher", "hc", {}, "2×2 table, not .3, 8"),
        (COUNTS, "chi_square", "uv", {}, "If these are counts"),
        (WIDE.head(0), "pearson", "ab", {}, "is empty"),
    ],
)
def test_refuses_what_it_cannot_answer(report, data, test, columns, options, reason):
    with pytest.raises(HelperError, match=reason):
        report(data, test, columns, **options)


@pytest.mark.parametrize(("package", "test"), [("scipy", "pearson"), ("statsmodels", "regression")])
def test_names_a_missing_package(report, monkeypatch, package, test):
    without(monkeypatch, package)
    with pytest.raises(HelperError, match=f"%pip install {package}"):
        report(WIDE, test, "ab")


def test_a_level_without_a_complete_row_gets_no_term(report):
    gaps = pd.concat([WIDE, pd.DataFrame({"a": [1], "h": ["o"]})]).astype({"h": "category"})
    text = report(gaps, "regression", "abch")
    assert figures(text, "\nh_q")[:1] == like_r(-3.70521961)
    assert "Reference levels: {'h': 'p'}" in text
