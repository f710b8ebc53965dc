"""Predictions to JSON Lines and spreadsheets, and back."""
