"""Stand-alone HTML reports, and the fragments and charts that they share with the workspace."""
