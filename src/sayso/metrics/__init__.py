"""Truth and predictions in; scores, intervals and comparisons out."""
