"""Text for a journal, in APA style. It reports evidence and never claims proof."""
