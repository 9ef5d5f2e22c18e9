"""The R helpers, in a real IRkernel."""


def summaries(kernel):
    return kernel.call("variables.summarize")["summaries"]


def details(kernel, *names):
    return [one["text"] for one in kernel.call("variables.describe", names=names)]


def test_lists_types_and_shapes(r_kernel):
    assert summaries(r_kernel) == {}
    r_kernel.run(
        """
        df <- data.frame(n = 1:2, s = c("a", "b")); names(df)[2] <- "\\u58f2"
        m <- matrix(0, 2, 3); rate <- 0.25; day <- as.Date("2024-01-31"); nothing <- NULL
        f <- function(x, y = 1) x; g <- sum; e <- new.env(); form <- y ~ x; l <- list(1, 2)
        word <- "hunter2"; db.pin <- 731942; `odd name` <- NA; symbol <- quote(x)
        """
    )
    assert summaries(r_kernel) == {
        "df": "data.frame 2×2: n (integer), 売 (character)",
        "m": "matrix 2×3 double",
        "rate": "numeric 0.25",
        "day": "Date 2024-01-31",
        "nothing": "NULL",
        "f": "function(x, y)",
        "g": "function()",
        "e": "environment",
        "form": "formula",
        "l": "list of length 2",
        "word": "character of length 1",
        "db.pin": "numeric of length 1",
        "odd name": "logical NA",
        "symbol": "name",
    }
    text = str(details(r_kernel, *summaries(r_kernel)))
    assert "hunter2" not in text
    assert "731942" not in text


def test_describes_a_data_frame(r_kernel):
    r_kernel.run(
        """
        df <- data.frame(
          day = as.Date(c("2024-01-31", NA)), kind = factor(c("a, b", "NA")),
          price = c(0.1 + 0.2, 2), row.names = c("x", "y")
        )
        """
    )
    assert details(r_kernel, "df")[0].splitlines() == [
        "df: data.frame, 2 rows × 3 columns",
        "Columns: day (Date, 1 missing), kind (factor), price (numeric)",
        "All rows:",
        "(row name),day,kind,price",
        'x,2024-01-31,"a, b",0.3',
        "y,<NA>,NA,2",
    ]


def test_stays_short_for_odd_values(r_kernel):
    r_kernel.run(
        """
        wide <- as.data.frame(matrix(0, 9, 3000)); other <- wide; other$V3000 <- "a"
        empty <- data.frame(); bare <- unname(iris); none <- iris[0, ]
        nested <- data.frame(a = 1:2, bad = c("\\xff", strrep("x\\n", 1e5)))
        nested$l <- list(1, NULL); nested$m <- diag(2); nested$d <- data.frame(z = 1:2)
        nested$t <- as.POSIXlt(c("2024-01-31 10:00", NA), tz = "UTC")
        fit <- lm(mpg ~ wt, mtcars); long <- c(NA, 1:1e6); kinds <- iris$Species; nil <- list()
        s4 <- setClass("Thing", representation(n = "numeric"))(n = 1)
        """
    )
    lines = summaries(r_kernel)
    assert lines["wide"] != lines["other"]
    assert max(map(len, lines.values())) <= 200
    texts = dict(zip(lines, details(r_kernel, *lines)))
    assert max(map(len, texts.values())) < 3000
    assert ",<numeric>,<matrix>,<data.frame>,2024-01-31 10:00:00" in texts["nested"]
    assert "coefficients: numeric of length 2" in texts["fit"]
    assert texts["long"].endswith("… 999,991 more\n  1 missing")
    assert texts["kinds"].endswith("levels: setosa, versicolor, virginica")


def test_runs_no_code_of_the_users(r_kernel):
    r_kernel.run(
        """
        calls <- 0
        count_call <- function(...) { calls <<- calls + 1; 1 }
        for (generic in c("length", "dim", "names", "format", "print", "[", "[[", "is.na")) {
          assign(paste0(generic, ".nosy"), count_call)
          registerS3method(generic, "nosy", count_call)
        }
        x <- structure(1:3, class = "nosy"); l <- structure(list(a = 1), class = "nosy")
        df <- structure(list(x = x), class = c("nosy", "data.frame"), row.names = c(NA, -3L))
        makeActiveBinding("active", count_call, globalenv()); delayedAssign("lazy", count_call())
        paste <- ls <- lapply <- local <- count_call
        calls <- 0
        """
    )
    lines = summaries(r_kernel)
    assert lines["active"] == lines["lazy"] == "not evaluated yet"
    assert len(details(r_kernel, "x", "l", "df", "active", "lazy")) == 5
    assert r_kernel.run("cat(calls)") == "0"


def test_leaves_no_trace(r_kernel):
    look = "cat(ls(all.names = TRUE), search(), names(options()), .Random.seed[1:9])"
    r_kernel.run("set.seed(1); df <- iris")
    before = r_kernel.run(look)
    count = r_kernel.execute("6 * 7")["execution_count"]
    summaries(r_kernel)
    details(r_kernel, "df", "nope")
    assert r_kernel.run("cat(.Last.value)") == "42"
    assert r_kernel.execute("1")["execution_count"] == count + 2
    assert r_kernel.run(look) == before


def test_takes_names_and_never_expressions(r_kernel):
    assert "no variables at all" in details(r_kernel, "sale")[0]
    r_kernel.run("sales <- 1")
    expression, empty, typo = details(r_kernel, '"); rm(sales); ("', "", "sale")
    assert "not an expression" in expression
    assert "not an expression" in empty
    assert "Nearest names: sales." in typo


def test_tells_whether_the_kernel_sees_the_notebook(r_kernel, tmp_path):
    notebook = tmp_path / "a.ipynb"
    assert r_kernel.call("system.describe", notebook=str(notebook))["remote"] is True
    notebook.touch()
    facts = r_kernel.call("system.describe", notebook=str(notebook))
    assert (facts.get("remote"), facts["notebookFolder"]) == (None, str(tmp_path))


def test_describes_the_system_and_knows_its_own_limits(r_kernel):
    facts = r_kernel.call("system.describe")
    assert facts["workingFolder"] == r_kernel.run("cat(getwd())")
    assert facts["languageVersion"][0] in "45"
    assert isinstance(facts["packages"], dict)
    assert r_kernel.ask("tables.preview") == {"status": "unknown"}
