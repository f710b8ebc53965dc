"""People, their roles, their keys and their invitations."""
