# Facts about the kernel's machine and library.

describe_system <- function() {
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
  c(known, list(packages = as_object(versions, installed)))
}
