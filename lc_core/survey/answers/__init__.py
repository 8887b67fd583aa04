"""The second stage: which number each answer has, which are missing, and which items form a scale."""
