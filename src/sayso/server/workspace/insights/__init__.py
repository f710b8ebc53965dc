"""What the texts say: their stored index, the first answer, issues and their checks, and proposed categories."""
