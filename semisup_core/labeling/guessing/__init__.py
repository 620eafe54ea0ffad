"""Asking a language model for guesses."""
