"""Texts with no labels, sorted into named groups."""
