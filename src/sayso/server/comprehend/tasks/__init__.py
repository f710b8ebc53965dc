"""The work that goes on in a job's own process."""
