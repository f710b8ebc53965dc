"""Files to examples, and predictions to files."""
