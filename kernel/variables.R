# Lists and describes the variables of the global environment.

summarize_variables <- function() {
  names <- ls(globalenv())
  waiting <- is_unevaluated(names)
  secret <- is_secret(names)
  summaries <- rep("not evaluated yet", length(names))
  for (at in which(!waiting)) {
    summaries[[at]] <- summarize(globalenv()[[names[[at]]]], secret[[at]])
  }
  list(
    # Each R process has a temporary folder with a random name.
    process = paste(Sys.getpid(), basename(tempdir())),
    summaries = as_object(shorten(summaries, 200), names),
    secrets = environment_secrets()
  )
}

describe_variables <- function(names) {
  lapply(names, function(name) {
    if (!name %in% ls(globalenv(), all.names = TRUE)) {
      return(list(found = FALSE, text = explain_absence(name)))
    }
    lines <- if (is_unevaluated(name)) "not evaluated yet" else describe(globalenv()[[name]], name)
    list(found = TRUE, text = paste0(name, ": ", paste(lines, collapse = "\n")))
  })
}

# Reading an active binding or a promise would run its code.
is_unevaluated <- function(names) {
  waiting <- rlang::env_binding_are_active(globalenv(), names)
  waiting[!waiting] <- rlang::env_binding_are_lazy(globalenv(), names[!waiting])
  waiting
}

explain_absence <- function(name) {
  if (make.names(name) != name) {
    advice <- "Give a plain name, not an expression."
    return(sprintf("'%s' is not a variable name. %s", shorten(name, 80), advice))
  }
  known <- ls(globalenv())
  distance <- utils::adist(name, known, ignore.case = TRUE)[1, ]
  nearest <- utils::head(known[order(distance)], 3)
  hint <- if (length(known) > 0) {
    paste0("Nearest names: ", paste(nearest, collapse = ", "), ".")
  } else {
    "It has no variables at all: run the cells that define it first."
  }
  paste0("The kernel has no variable named ", name, ". ", hint)
}

# Type and shape. Shows the value of a number or date that is not secret, never a string's.
summarize <- function(value, secret) {
  type <- type_of(value)
  shape <- if (is.atomic(value) || is.list(value)) attr(value, "dim")
  if (is.function(value)) {
    paste0("function(", listing(as.character(names(formals(value))), 80), ")")
  } else if (isS4(value) || is.null(value) || !(is.atomic(value) || is.list(value))) {
    type
  } else if (is.data.frame(value)) {
    summarize_frame(value)
  } else if (!is.null(shape)) {
    paste(type, paste(shape, collapse = "\u00d7"), typeof(value))
  } else if (size_of(value) == 1 && shows_values(value) && !secret) {
    paste(type, first_values(value, 1))
  } else {
    paste(type, "of length", size_of(value))
  }
}

shows_values <- function(value) {
  typeof(value) %in% c("logical", "integer", "double", "complex") && !inherits(value, "factor")
}

describe <- function(value, name) {
  if (is_secret(name)) {
    paste(summarize(value, TRUE), "(value not shown: it may be a secret)")
  } else if (isS4(value)) {
    summarize(value, FALSE)
  } else if (is.data.frame(value)) {
    describe_frame(value)
  } else if (is.character(value)) {
    paste(summarize(value, FALSE), "(the values of strings are not shown)")
  } else {
    c(summarize(value, FALSE), sprintf("  %s", contents(value)))
  }
}

contents <- function(value) {
  if (is.list(value)) {
    items <- .subset(value, seq_len(min(size_of(value), 30)))
    keys <- if (is.null(names(items))) as.character(seq_along(items)) else shorten(names(items), 40)
    left <- size_of(value) - length(items)
    lines <- sprintf("%s: %s", keys, as.character(Map(summarize, items, is_secret(keys))))
    c(lines, if (left > 0) paste("\u2026", count(left, "more")))
  } else if (is.factor(value)) {
    levels <- attr(value, "levels")
    paste("levels:", listing(first_values(levels, 30), 300, length(levels)))
  } else if (shows_values(value) && size_of(value) > 1) {
    attr(value, "dim") <- NULL
    missing <- count_missing(value)
    c(
      paste("values:", listing(paste(first_values(value, 10)), 300, size_of(value))),
      if (missing > 0) count(missing, "missing")
    )
  }
}
