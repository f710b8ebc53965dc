"""Pretrained models that are used as they are. They need no torch."""
