"""One cell as a blank, a date or a number, however its decimals, thousands and sign are written."""

import math
import re
import unicodedata

BLANK_SPELLINGS = frozenset(
    {"", ".", "..", "...", "-", "--", "---", "–", "—", "?", "na", "n/a", "n.a.", "n.a", "nan", "<na>", "null"}
    | {"\\n", "missing", "sysmis", "#null!", "#n/a", "#nv", "#div/0!", "#value!", "#num!", "#ref!", "#name?"}
    | {"inf", "-inf", "+inf", "infinity", "-infinity", "#leer!", "#nul!", "#¡nulo!"}
    | {f".{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"}
)

# The lowest float, which SPSS stores for a missing value and some programs write out.
SYSTEM_MISSING = r"^-1[.,](8|797\d*)[eE]\+?308$"

_DATE = re.compile(r"\d{4}[-/]\d\d?[-/]\d\d?([ T].*)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}( .*)?|\d\d?:\d\d(:\d\d)?")
_SIGNS = str.maketrans({"−": "-", "–": "-", "’": "'"})
_DRESSING = re.compile(r"""^="(.*)"$|^'?[$€£]? ?(.*?) ?[%$€£]?$""", re.DOTALL)
_NUMBER = frozendict(
    (mark, re.compile(rf"[+-]?((\d+|[1-9]\d{{0,2}}([{other} ']\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?"))
    for mark, other in (".,", ",.")
)
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELLED = frozendict(
    {word: number for number, word in enumerate(_SMALL.split())}
    | {
        f"{word} {unit if ones else ''}".strip(): 10 * tens + ones
        for tens, word in enumerate(_TENS.split(), 2)
        for ones, unit in enumerate(_SMALL.split()[:10])
    }
)
_YEARS = re.compile(r"( |(?<=\d))(years?|yrs?|y ?o?|jahre?|ans|años|anni|anos|jaar)( old| of age| alt)?\.?$")


def spelled_number(text: str, *, in_years: bool) -> float | None:
    """Also "twenty-one" or, in a column of years, "21 yrs"."""
    bare = _YEARS.sub("", text.lower()) if in_years else text.lower()
    return _SPELLED.get(bare.replace("-", " "), as_number(bare))


def is_blank(text: str) -> bool:
    return text.strip().lower() in BLANK_SPELLINGS


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def readings(text: str) -> dict[str, float]:
    """The number that the text is under each decimal mark that fits: 1,5 has one reading and 1,234 two."""
    dressed = _DRESSING.match(unicodedata.normalize("NFKC", text).strip().translate(_SIGNS))
    bare = (dressed[1] or dressed[2] or "") if dressed else ""
    found = {
        mark: float(re.sub(rf"[^\deE+\-{mark}]", "", bare).replace(mark, "."))
        for mark, pattern in _NUMBER.items()
        if pattern.fullmatch(bare)
    }
    return {mark: number for mark, number in found.items() if math.isfinite(number)}


def as_number(text: str, mark: str = ".") -> float | None:
    found = readings(text)
    return found.get(mark, next(iter(found.values()), None))


def evident_mark(all_readings: list[dict[str, float]]) -> str | None:
    """The decimal mark of most of the numbers that can be read in only one way."""
    marks = [next(iter(found)) for found in all_readings if len(found) == 1]
    return max(".,", key=marks.count) if marks else None
