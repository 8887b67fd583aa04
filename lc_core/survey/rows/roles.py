"""Recognise the columns that describe a response and answer no question."""

import re
from enum import Enum, auto

import numpy as np

from lc_core.survey.answers.blocks import MAX_ANSWERS, WordColumn
from lc_core.survey.columns import Column, Words
from lc_core.survey.words.numerals import is_date
from lc_core.survey.words.scales import recognise


class Role(Enum):
    PERSON = auto()
    RESPONSE_TYPE = auto()
    FINISHED = auto()
    PROGRESS = auto()
    SUBMITTED = auto()
    IMPUTATION = auto()
    OTHER = auto()


_PATTERNS = frozendict(
    {
        Role.PERSON: (
            r"(response|respondent|record|participant|subject|subj|study|person|worker|mturk|prolific|sona|user|case)"
            r"p?(id|number|no|nr|code)|p?id|participant|subject|respondent|case|seqn|lfdn|vp|vpn"
        ),
        Role.RESPONSE_TYPE: r"status|responsetype|distributionchannel|mode",
        Role.FINISHED: r"finished",
        Role.PROGRESS: r"progress",
        Role.SUBMITTED: r"submitdate|datesubmitted",
        Role.IMPUTATION: r"imputation(number)?|imp|mim|mj",
        Role.OTHER: (
            r"(start|end|recorded|submit|completion)(date|time)|date(started|lastaction|created|modified|stamp)|"
            r"date|started|lastdata|(.*)timestamp|zeitstempel|duration(inseconds|sec|seconds)?|ip(addr|address)?|"
            r"recipient.*|external(data)?reference|location(latitude|longitude|accuracy)|(user|start)language|"
            r"responseset|collectorid|customdata\d*|email(address)?|(first|last)name|q(recaptcha|relevantid).*|"
            r".*(firstclick|lastclick|pagesubmit|clickcount)|lastpage|maxpage|seed|token|refurl|referrerurl|"
            r"(interview|total|group)time.*|redcap.*|(session|assignment|hit)id|rownames|unnamed0"
        ),
    }
)
# Case matters here: SoSci's TIME001 and MISSING are bookkeeping, a researcher's Time1 is not.
_BOOKKEEPING = re.compile(
    r"SERIAL|REF|QUESTNNR|MAILSENT|MISSING|MISSREL|Q_VIEWER|DEG_TIME|TIME(\d{3}|_SUM|_RSI)|.+_DO(_.+)?|filter_\$"
)
_CLUSTER = re.compile(
    r"(cluster|school|schule|class(room)?|klasse|teacher|team|family|household|couple|dyad|clinic|hospital|ward|"
    r"therapist|site|cent(er|re)|company|organi[sz]ation|village|neighbou?rhood)((id|number|no|nr|code).?)?|group(id|code)"
)
_PREVIEW = r"(offline )?survey (preview|test)( spam)?|preview( spam)?"
PREVIEW_WORDS = f"{_PREVIEW}|test( spam)?|pretest|debug|admin"
_ONLY_IN_EXPORTS = re.compile(f"{_PREVIEW}|ip address|anonymous", re.IGNORECASE)
_RESPONSE_TYPE = re.compile(
    f"{PREVIEW_WORDS}|interview|real|live|normal|imported|spam|e-?mail|qr|social", re.IGNORECASE
)
_FEWEST_IN_AN_EXPORT = 3  # columns with the names of bookkeeping
_MOST_GROUPS, _SMALLEST_GROUP, _SMALLEST_SHARE = 10, 10, 0.05


def names_a_cluster(name: str) -> bool:
    return bool(_CLUSTER.fullmatch(re.sub(r"[\W_]", "", name.casefold())))


def keys_of(column: Column) -> list[str]:
    """Every name that the column goes by, without case and punctuation."""
    return [re.sub(r"[\W_]", "", text.casefold()) for text in (column.export_id, column.name, column.label)]


def find_roles(columns: list[Column]) -> dict[str, Role]:
    """A name suggests a role, and the cells must bear it out."""
    is_redcap = any(name.startswith("redcap_") for column in columns for name in (column.name, column.export_id))
    hints = [_hints(column) for column in columns]
    is_export = is_redcap or sum(map(bool, hints)) >= _FEWEST_IN_AN_EXPORT
    roles = {}
    for position, (column, own) in enumerate(zip(columns, hints, strict=True)):
        fitting = (role for role in own if _fits(role, column, is_export))
        if role := Role.PERSON if is_redcap and position == 0 else next(fitting, None):
            roles[column.name] = role
        elif isinstance(column.cells, Words) and "Survey Preview" in column.cells.distinct[:MAX_ANSWERS].to_pylist():
            roles[column.name] = Role.RESPONSE_TYPE
        elif (
            (is_redcap and (column.export_id or column.name).endswith("_complete"))
            or holds_dates(column)
            or holds_row_numbers(column)
        ):
            roles[column.name] = Role.OTHER
    return roles


def holds_groups(column: Column) -> bool:
    """A few kinds of respondent. Whatever the column is called, they could explain a direction."""
    counts = np.sort(column.counts)
    return 2 <= len(counts) <= _MOST_GROUPS and counts[:-1].sum() >= max(
        _SMALLEST_GROUP, _SMALLEST_SHARE * counts.sum()
    )


def _hints(column: Column) -> list[Role]:
    keys = [] if _holds_a_word_scale(column) else keys_of(column)
    named = [role for key in keys for role, pattern in _PATTERNS.items() if re.fullmatch(pattern, key)]
    return [*named, Role.OTHER] if _BOOKKEEPING.fullmatch(column.name) else named


def _fits(role: Role, column: Column, is_export: bool) -> bool:
    cells = column.cells
    match role:
        case Role.IMPUTATION:
            return _holds_equal_stacks(column)
        case Role.PERSON:
            return not holds_groups(column) or (
                len(column.counts) > 3 and keys_of(column)[1] not in {"case", "subject"}
            )
        case Role.RESPONSE_TYPE if isinstance(cells, Words):
            answers = cells.distinct[:MAX_ANSWERS].to_pylist()
            return any(map(_ONLY_IN_EXPORTS.fullmatch, answers)) or all(map(_RESPONSE_TYPE.fullmatch, answers))
        case Role.FINISHED:
            return len(column.counts) <= 2
        case Role.PROGRESS:
            return is_export or (not isinstance(cells, Words) and 100 in cells.tally[0][-1:])
    # On its own, a duration is as likely that of an illness.
    return is_export or not len(column.counts) or (isinstance(cells, Words) and not holds_groups(column))


def _holds_a_word_scale(column: Column) -> bool:
    """An item can be called "Status" or "Progress" too."""
    if not isinstance(column.cells, Words) or not 3 <= len(column.cells.distinct) <= MAX_ANSWERS:
        return False
    return recognise(WordColumn.of(column, column.cells).answers) is not None


def _holds_equal_stacks(column: Column) -> bool:
    if isinstance(column.cells, Words):
        return False
    values, counts = column.cells.tally
    # Stata stacks only the incomplete rows under the original ones.
    return (
        len(values) > 1
        and values[0] in {0, 1}
        and bool((np.diff(values) == 1).all() and (counts[1:] == counts[-1]).all())
        and (len(values) > 2 or counts[0] == counts[1])
    )


def holds_dates(column: Column) -> bool:
    return isinstance(column.cells, Words) and all(map(is_date, column.cells.distinct[:20].to_pylist()))


def holds_row_numbers(column: Column) -> bool:
    if isinstance(column.cells, Words):
        return False
    values = column.cells.values
    return len(values) > 11 and values[0] in {0, 1} and values[11] > 10 and bool((np.diff(values) == 1).all())
