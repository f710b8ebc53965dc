"""Sending alerts: where they may go, what is sent, and trying until it arrives."""
