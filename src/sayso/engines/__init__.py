"""Engines turn texts into logits for each question, and into support for each phrase."""
