# Prints complex_sample.json. The data are simulated.
suppressMessages({library(survey); library(lavaan)})
d <- read.csv("complex_sample.csv")
x <- paste0("x", 1:5); y <- paste0("y", 1:6)
d$a <- rowMeans(d[x]); d$b <- rowMeans(d[y])
d <- transform(d, aa = a^2, bb = b^2, ab = a * b)
design <- svydesign(~psu, strata = ~stratum, weights = ~weight, nest = TRUE, data = d)
r <- svycontrast(svymean(~a + b + aa + bb + ab, design), quote((ab - a * b) / sqrt((aa - a^2) * (bb - b^2))))
srmr <- function(items) {
  fit <- cfa(paste("f =~", paste(items, collapse = " + ")), d[items], ordered = TRUE, estimator = "ULSMV")
  fitMeasures(fit, "srmr")
}
polychoric <- lavCor(d[c(x, y)], ordered = TRUE)
found <- list(
  r = coef(r), r_error = SE(r), df = degf(design),
  means = coef(svymean(reformulate(x), design)), mean_errors = SE(svymean(reformulate(x), design)),
  variances = diag(as.matrix(svyvar(reformulate(x), design))),
  polychoric = polychoric[lower.tri(polychoric)], srmr = c(srmr(x), srmr(y))
)
lines <- sprintf('"%s": [%s]', names(found), sapply(found, function(each) paste(signif(each, 10), collapse = ", ")))
cat("{\n", paste(lines, collapse = ",\n"), "\n}\n", sep = "")
