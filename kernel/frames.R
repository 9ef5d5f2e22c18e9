# Describes a data frame, tibble or data.table in a bounded number of characters.

frame_height <- function(frame) .row_names_info(frame, 2L)

column_names <- function(frame) {
  labels <- as.character(attr(frame, "names"))
  length(labels) <- size_of(frame)
  labels[is.na(labels)] <- ""
  shorten(labels, 60)
}

column_types <- function(frame) vapply(unclass(frame), type_of, "", USE.NAMES = FALSE)

summarize_frame <- function(frame) {
  head <- sprintf("%s %d\u00d7%d", type_of(frame), frame_height(frame), size_of(frame))
  if (size_of(frame) == 0) {
    return(head)
  }
  columns <- sprintf("%s (%s)", column_names(frame), column_types(frame))
  text <- listing(columns, 130)
  if (endsWith(text, " more")) {
    # The checksum makes the line change with the columns that it leaves out.
    text <- paste0(text, " #", substr(digest::digest(columns, algo = "crc32"), 1, 6))
  }
  paste0(head, ": ", text)
}

describe_frame <- function(frame) {
  height <- frame_height(frame)
  width <- size_of(frame)
  head <- paste0(type_of(frame), ", ", count(height, "row"), " \u00d7 ", count(width, "column"))
  c(head, if (width > 0) describe_columns(frame), if (width > 0 && height > 0) first_rows(frame))
}

describe_columns <- function(frame) {
  labels <- column_names(frame)
  typed <- seq_len(min(length(labels), 60))
  missing <- vapply(.subset(frame, typed), count_missing, 0)
  gaps <- ifelse(missing > 0, paste0(", ", count(missing, "missing")), "")
  columns <- sprintf("%s (%s%s)", labels[typed], column_types(frame)[typed], gaps)
  rest <- labels[-typed]
  c(
    paste("Columns:", paste(columns, collapse = ", ")),
    if (length(rest) > 0) paste("Further columns:", listing(rest, 800)),
    if (length(rest) == 0 && all(missing == 0)) "No missing values."
  )
}

count_missing <- function(column) {
  if (inherits(column, "POSIXlt")) column <- as.POSIXct.POSIXlt(column)
  if (is.atomic(column)) as.double(sum(is.na(unclass(column)))) else 0
}

first_rows <- function(frame) {
  height <- frame_height(frame)
  rows <- min(height, 5)
  shown <- seq_len(min(size_of(frame), 20))
  columns <- unname(Map(
    function(label, column) c(label, first_values(column, rows)),
    column_names(frame)[shown], .subset(frame, shown)
  ))
  labels <- .row_names_info(frame, 0L)
  if (is.character(labels)) {
    columns <- c(list(c("(row name)", first_values(labels, rows))), columns)
  }
  title <- if (rows == height) "All rows" else paste("First", count(rows, "row"))
  part <- if (size_of(frame) > length(shown)) ", first 20 columns"
  c(paste0(title, part, ":"), do.call(paste, c(lapply(columns, csv_fields), sep = ",")))
}

csv_fields <- function(text) {
  quoted <- grepl("[\",]", text)
  text[quoted] <- paste0("\"", gsub("\"", "\"\"", text[quoted]), "\"")
  ifelse(is.na(text), "<NA>", text)
}
