"""Named groups of phrases: themes, categories, issues, questions and what is new."""
