"""Sorting texts into themes without labels, and naming them."""
