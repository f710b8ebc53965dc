"""A project's models: training, keeping and using them."""
