"""Pretrained models that are used as they are, and the phrase index. They need no torch."""
