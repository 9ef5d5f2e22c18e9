# Calls a helper in IRkernel, which has no user expressions.
#
# The page sends every R file with each request, and runs them in an environment whose parent is
# base. So nothing stays behind, and the user's own `c` or `paste` is never picked up. These files
# are ASCII, because the kernel's locale may not be UTF-8.

answer <- function(request) {
  reply <- tryCatch(
    suppressMessages(suppressWarnings(serve(request))),
    error = function(error) list(status = "failed", message = conditionMessage(error))
  )
  json <- jsonlite::toJSON(reply, auto_unbox = TRUE, null = "null")
  # A silent request's values and prints are dropped, but not what it displays.
  IRdisplay::publish_mimebundle(list("application/vnd.sidecell.reply" = as.character(json)))
}

serve <- function(request) {
  request <- jsonlite::parse_json(request)
  helper <- switch(request$helper,
    variables.summarize = summarize_variables,
    variables.describe = describe_variables,
    columns.names = list_columns,
    columns.describe = describe_column,
    system.describe = describe_system
  )
  if (is.null(helper)) {
    return(list(status = "unknown"))
  }
  list(status = "ok", value = do.call(helper, request$args))
}

# A list that becomes a JSON object even when it is empty.
as_object <- function(values, keys) {
  structure(as.list(values), names = as.character(keys))
}
