"""Findings about data and models, returned as values."""
