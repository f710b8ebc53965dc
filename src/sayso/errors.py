class SaysoError(Exception):
    """A mistake the user can mend. The message says what was found, where, and what to do."""
