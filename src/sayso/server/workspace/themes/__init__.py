"""Groups of similar texts, which jobs find: proposed categories, sub-themes and new issues."""
