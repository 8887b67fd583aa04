"""Read a survey file as it was exported, and say what was done to it."""

from lc_core.survey.decisions import AnswerBlock, MissingCode
from lc_core.survey.limits import MAX_HEADER_LINES
from lc_core.survey.options import DECIMAL_MARKS, ENCODINGS, MAX_HEADER_ROWS, SEPARATORS, ReadOptions, RowFilter
from lc_core.survey.read import read_survey
from lc_core.survey.sentences import READING_NOTES, coding
from lc_core.survey.survey import Survey
from lc_core.survey.table import FileLayout
