"""The third stage: who the respondents are, and which of them to analyse."""
