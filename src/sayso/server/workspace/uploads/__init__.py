"""A file's way into a project's rows."""
