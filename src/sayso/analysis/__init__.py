"""From predictions, dates, segments and ratings to the numbers behind the insights page."""
