"""Train, calibrate, decide, find evidence, save and load."""
