"""The works that a manuscript cites."""

from lc_core import __version__

Reference = tuple[str, str, str]  # what goes before the part in italics, that part, and what follows
_YEAR = 2027
POLLARIS, POLLARIS_CODE = "Pollaris & Bontempi, 2020", "Pollaris & Bontempi, n.d."
GRETTON, SZEKELY, SEN = "Gretton et al., 2008", "Székely et al., 2007", "Sen & Sen, 2014"
WIEDERMANN, SAMEJIMA, JIN = "Wiedermann & Hirni, 2025", "Samejima, 1969", "Jin & Wang, 2014"
RAO = "Rao et al., 1992"
SOFTWARE = f"The Latent Causation Contributors, {_YEAR}"

_WORKS: frozendict[str, Reference] = frozendict(
    {
        GRETTON: (
            "Gretton, A., Fukumizu, K., Teo, C. H., Song, L., Schölkopf, B., & Smola, A. J. (2008). A kernel "
            "statistical test of independence. In ",
            "Advances in neural information processing systems 20",
            " (pp. 585–592).",
        ),
        JIN: (
            "Jin, K.-Y., & Wang, W.-C. (2014). Generalized IRT models for extreme response style. ",
            "Educational and Psychological Measurement, 74",
            "(1), 116–138.",
        ),
        SOFTWARE: (
            f"The Latent Causation Contributors. ({_YEAR}). ",
            "Latent Causation",
            f" (Version {__version__}) [Computer software].",
        ),
        POLLARIS_CODE: (
            "Pollaris, A., & Bontempi, G. (n.d.). ",
            "LatentCausation",
            " [R code]. GitHub. https://github.com/apollaris/LatentCausation",
        ),
        POLLARIS: (
            "Pollaris, A., & Bontempi, G. (2020). Latent Causation: An algorithm for pairs of correlated latent "
            "variables in Linear Non-Gaussian Structural Equation Modeling. In ",
            "Proceedings of BNAIC/BeneLearn 2020",
            ", Leiden, the Netherlands.",
        ),
        RAO: (
            "Rao, J. N. K., Wu, C. F. J., & Yue, K. (1992). Some recent work on resampling methods for complex "
            "surveys. ",
            "Survey Methodology, 18",
            "(2), 209–217.",
        ),
        SAMEJIMA: (
            "Samejima, F. (1969). Estimation of latent ability using a response pattern of graded scores. ",
            "Psychometrika, 34",
            "(S1), 1–97. https://doi.org/10.1007/BF03372160",
        ),
        SEN: (
            "Sen, A., & Sen, B. (2014). Testing independence and goodness-of-fit in linear models. ",
            "Biometrika, 101",
            "(4), 927–942.",
        ),
        SZEKELY: (
            "Székely, G. J., Rizzo, M. L., & Bakirov, N. K. (2007). Measuring and testing dependence by correlation "
            "of distances. ",
            "The Annals of Statistics, 35",
            "(6), 2769–2794. https://doi.org/10.1214/009053607000000505",
        ),
        WIEDERMANN: (
            "Wiedermann, W., & Hirni, M. (2025). ",
            "dda: Direction Dependence Analysis",
            " [R package]. https://doi.org/10.32614/CRAN.package.dda",
        ),
    }
)


def cited_in(paragraphs: list[str]) -> list[Reference]:
    return [work for citation, work in _WORKS.items() if any(citation in text for text in paragraphs)]
