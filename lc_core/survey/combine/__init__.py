"""Several surveys as one. Each keeps what was settled about its own cells."""
