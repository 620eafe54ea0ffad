"""The map of a corpus."""
