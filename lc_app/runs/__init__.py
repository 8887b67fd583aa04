"""From choices to a result, for the pages and the command line alike."""
