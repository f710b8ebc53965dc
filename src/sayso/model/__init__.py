"""Load a model, predict, calibrate, find evidence and evaluate."""
