"""Read a survey file as it was exported, and say what was done to it."""

from lc_core.survey.limits import MAX_FILE_BYTES
from lc_core.survey.options import ReadOptions, RowFilter
from lc_core.survey.read import FILE_EXTENSIONS, read_survey
from lc_core.survey.survey import Survey

__all__ = ["FILE_EXTENSIONS", "MAX_FILE_BYTES", "ReadOptions", "RowFilter", "Survey", "read_survey"]
