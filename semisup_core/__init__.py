"""Semisup: the best text classifier from the fewest labels."""
