"""The engine that starts from the names of the categories. It needs no labels and no torch."""
