"""Phrases, tokens, scripts and sentiment words."""
