"""The first stage: from the bytes of a file to named columns of numbers and words."""
