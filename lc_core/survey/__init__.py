"""Read a survey file as it was exported, and say what was done to it."""

from lc_core.survey.answers.blocks import MAX_ANSWERS
from lc_core.survey.answers.code_rules import MOST_RATINGS, SCALE_TOP
from lc_core.survey.answers.families import own_part
from lc_core.survey.columns import FileLayout, Wave
from lc_core.survey.combine.join import join_surveys
from lc_core.survey.combine.matching import Matching, Repeats, likely_identifiers, match_surveys
from lc_core.survey.combine.merging import free_name
from lc_core.survey.decisions import AnswerBlock, Decision, MissingCode, OwnSetting
from lc_core.survey.limits import MAX_HEADER_LINES, MAX_HEADER_ROWS
from lc_core.survey.options import DECIMAL_MARKS, ENCODINGS, SEPARATORS, Condition, ReadOptions, RowFilter
from lc_core.survey.read import read_survey
from lc_core.survey.rows.conditions import ORDERED_COMPARISONS
from lc_core.survey.rows.respondents import exclusion_table
from lc_core.survey.rows.roles import names_a_cluster
from lc_core.survey.sentences import ARRANGEMENTS, EXCLUSIONS, READING_NOTES, READING_WARNINGS, wanted_text
from lc_core.survey.survey import Source, Survey
from lc_core.survey.table.fingerprint import fingerprint
from lc_core.survey.table.formats.contained import start_reader
from lc_core.survey.table.waves import MOST_WAVES
from lc_core.survey.words.numerals import as_number
from lc_core.survey.words.vocabulary import is_no_answer
