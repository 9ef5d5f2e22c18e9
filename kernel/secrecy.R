# Which values are kept from the model, beyond strings, which always are.

is_secret <- function(names) {
  words <- tolower(gsub("(?<=[a-z])(?=[A-Z])|[\\W_]+", "_", names, perl = TRUE))
  grepl(SECRET_NAME, words, perl = TRUE)
}

# Enough for the page to recognise each secret of the environment, as in secrecy.py.
environment_secrets <- function() {
  values <- unclass(Sys.getenv())
  values <- values[validUTF8(values)]
  is_address <- grepl("^[\\w+]+://", values, perl = TRUE)
  named <- values[is_secret(names(values)) & !is_address]
  secrets <- c(
    named[!file.exists(named)],
    sub("^[\\w+]+://(?:[^\\s/:@]*:(\\S+)@)?.*", "\\1", values[is_address], perl = TRUE)
  )
  ordinary <- grepl("^(.{0,5}|[0-9.]{1,7}|[a-z]{1,8}|[A-Z][a-z]{0,7})$", secrets, perl = TRUE)
  lapply(unname(secrets[!ordinary]), function(secret) {
    codes <- utf8ToInt(secret)
    checksum <- Reduce(function(total, code) (total * 257 + code) %% (2^44 - 17), codes, 0)
    list(start = intToUtf8(codes[1:2]), length = length(codes), checksum = checksum)
  })
}
