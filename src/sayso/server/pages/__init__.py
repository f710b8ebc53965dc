"""The workspace in a browser: thin views over the workspace's operations, and signing in."""
