"""Shares set against each other: over time, and between segments."""
