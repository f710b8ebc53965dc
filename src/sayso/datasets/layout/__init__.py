"""Which columns of a table hold its labels."""
