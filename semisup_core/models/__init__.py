"""Fitting a method to a project's labels, and the model that stands apart from it."""
