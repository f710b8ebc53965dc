"""Stream a large input through a model, on this machine or on Ray."""
