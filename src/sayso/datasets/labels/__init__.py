"""What a cell of labels means."""
