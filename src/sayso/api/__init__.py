"""The public verbs, which Python, the command line and the server share."""
