"""The views of feature columns."""
