# Writes the files in this folder: Rscript write.R
d <- data.frame(
  n = 1:3, x = c(0.5, NA, -2), sorted = sort(c(4, 1, 2)), digits = as.character(3:5), group = factor(c(2L, 1L, 2L)),
  town = c("Z\u00fcrich", NA, 'a "b"?\\'), day = as.Date(c("2024-02-29", NA, "1969-12-31")), ticked = c(TRUE, FALSE, NA)
)
d$nested <- list(1, 2:3, "a")
d$big <- structure(c(7 * 2^-1074, -0, 9 * 2^-1074), class = "integer64")
setClass("Thing", representation(size = "numeric"))
others <- list(
  family = binomial()$linkinv, compiled = compiler::cmpfun(function(x, y = 2) if (x) sum(y + x, y + x) else sapply),
  bytes = as.raw(c(0, 255)), complex = 1i, many = 1:1e9, place = list2env(list(a = 1), parent = .BaseNamespaceEnv),
  package = as.environment("package:stats"), builtin = sum, formula = y ~ x, pointer = new("externalptr"),
  thing = new("Thing", size = 1), results = diag(20), inner = median
)
attach(others)
save(list = c(names(others), "d"), file = "xdr.RData", compress = "xz")
save(list = c(setdiff(names(others), "many"), "d"), file = "ascii.RData", ascii = TRUE, compress = "xz")
file <- xzfile("native.rds", "wb")
serialize(c(others, list(d = d)), file, xdr = FALSE)
close(file)
