"""Files to rows of cells and back. Nothing here knows of labels."""
