"""A stand-in for the inference route of Allganize."""
