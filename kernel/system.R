# Facts about the kernel's machine and library.

# `notebook` is the absolute path of the notebook's file on the server.
describe_system <- function(notebook = NULL) {
  wanted <- c("dplyr", "tidyr", "readr", "readxl", "data.table", "arrow", "ggplot2", "lme4")
  # Reads each DESCRIPTION file, without loading the package.
  installed <- basename(find.package(wanted, quiet = TRUE))
  versions <- lapply(installed, utils::packageDescription, fields = "Version")
  os <- Sys.info()[["sysname"]]
  facts <- list(
    languageVersion = as.character(getRversion()),
    os = if (os == "Darwin") "macOS" else os,
    shell = Sys.getenv(if (os == "Windows") "COMSPEC" else "SHELL"),
    workingFolder = getwd(),
    homeFolder = path.expand("~")
  )
  known <- Filter(function(fact) isTRUE(nzchar(fact)), facts)
  place <- if (!is.null(notebook)) place_of(notebook)
  c(known, place, list(packages = as_object(versions, installed)))
}

# Goes by the file, since two machines often have folders of the same name.
place_of <- function(notebook) {
  if (!file.exists(notebook)) {
    list(remote = TRUE)
  } else if (normalizePath(dirname(notebook)) != normalizePath(".")) {
    list(notebookFolder = dirname(notebook))
  }
}
