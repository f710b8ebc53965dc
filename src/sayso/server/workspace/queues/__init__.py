"""Lists of rows for a person to work through."""
