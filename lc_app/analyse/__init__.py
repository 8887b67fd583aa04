"""The sections of the Analyse page."""
