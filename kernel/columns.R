# The columns of the user's tables, for mentions and for inline completion.

table_named <- function(name) {
  known <- name %in% ls(globalenv()) && !is_unevaluated(name)
  if (known && is.data.frame(globalenv()[[name]])) globalenv()[[name]]
}

list_columns <- function(tables) {
  tables <- Filter(function(name) !is.null(table_named(name)), tables)
  columns <- lapply(tables, function(name) {
    frame <- table_named(name)
    pairs <- Map(list, name = column_names(frame), type = column_types(frame))
    utils::head(unname(pairs), 500)
  })
  as_object(columns, tables)
}

describe_column <- function(name, column) {
  frame <- table_named(name)
  at <- if (is.null(frame)) NA else match(column, column_names(frame))
  if (is.na(at)) {
    stop(name, " has no column named '", column, "'.")
  }
  if (is_secret(name)) {
    return("The values are not shown: they may be secret.")
  }
  rows <- .row_names_info(frame, 0L)
  only <- structure(.subset(frame, at), class = "data.frame", row.names = rows)
  paste(describe_frame(only), collapse = "\n")
}
