# Short, single-line text for values. Classes are taken off first, so no method of the user's runs.

shorten <- function(text, limit) {
  unmarked <- Encoding(text) != "latin1" & validUTF8(text)
  if (any(unmarked)) Encoding(text[unmarked]) <- "UTF-8"
  text <- iconv(enc2utf8(text), "UTF-8", "UTF-8", sub = "?")
  text <- gsub("\r?\n", "\\\\n", substr(text, 1, limit + 1))
  long <- !is.na(text) & nchar(text) > limit
  text[long] <- paste0(substr(text[long], 1, limit - 1), "\u2026")
  text
}

count <- function(number, noun) {
  digits <- formatC(number, format = "f", digits = 0, big.mark = ",", decimal.mark = ".")
  paste0(digits, " ", noun, ifelse(number == 1 | noun %in% c("more", "missing"), "", "s"))
}

# As many of the items as fit in `limit` characters, and how many of `total` are left.
listing <- function(items, limit, total = length(items)) {
  shown <- items[cumsum(nchar(items) + 2) <= limit | seq_along(items) == 1]
  left <- total - length(shown)
  paste(c(shown, if (left > 0) paste("\u2026", count(left, "more"))), collapse = ", ")
}

type_of <- function(value) class(value)[[1]]

size_of <- function(value) length(unclass(value))

# The text of a vector's first elements. Missing ones stay NA.
first_values <- function(value, n) {
  if (inherits(value, "POSIXlt")) value <- as.POSIXct.POSIXlt(value)
  is_nested <- isS4(value) || is.data.frame(value) || !is.null(attr(value, "dim"))
  if (is_nested || inherits(value, "integer64")) {
    return(rep(paste0("<", type_of(value), ">"), n))
  }
  plain <- .subset(value, seq_len(min(n, size_of(value))))
  text <- if (is.list(plain)) {
    sprintf("<%s>", vapply(plain, type_of, ""))
  } else if (is.factor(value)) {
    attr(value, "levels")[unclass(plain)]
  } else if (inherits(value, "Date")) {
    format.Date(.Date(plain))
  } else if (inherits(value, "POSIXct")) {
    format.POSIXct(.POSIXct(plain, attr(value, "tzone")))
  } else if (is.double(plain)) {
    ifelse(is.na(plain) & !is.nan(plain), NA, sprintf("%.12g", plain))
  } else {
    plain
  }
  shorten(as.character(text), 40)
}
