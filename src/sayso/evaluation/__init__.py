"""Score a file of predictions, or compare two models."""
