"""Text on its way out."""
