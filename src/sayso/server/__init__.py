"""The workspace: projects, history and people, behind pages and three APIs."""
