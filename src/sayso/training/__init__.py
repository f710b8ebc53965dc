"""Split the rows, choose a recipe, fit and calibrate."""
