"""Read a survey file as it was exported, and say what was done to it."""

from lc_core.survey.code_rules import MOST_RATINGS, SCALE_TOP
from lc_core.survey.decisions import AnswerBlock, Decision, MissingCode
from lc_core.survey.families import own_part
from lc_core.survey.fingerprint import fingerprint
from lc_core.survey.formats.contained import start_reader
from lc_core.survey.limits import MAX_HEADER_LINES
from lc_core.survey.numerals import as_number
from lc_core.survey.options import (
    DECIMAL_MARKS,
    ENCODINGS,
    MAX_HEADER_ROWS,
    SEPARATORS,
    Condition,
    ReadOptions,
    RowFilter,
)
from lc_core.survey.read import read_survey
from lc_core.survey.roles import names_a_cluster
from lc_core.survey.rows import exclusion_table
from lc_core.survey.sentences import EXCLUSIONS, READING_NOTES, READING_WARNINGS, wanted_text
from lc_core.survey.survey import Survey
from lc_core.survey.table import FileLayout, Wave
from lc_core.survey.vocabulary import is_no_answer
from lc_core.survey.waves import MOST_WAVES
