"""Long work, done in child processes and recorded in a table."""
