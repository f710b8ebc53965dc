"""Where Comprehend keeps its inputs and outputs, and what those files look like."""
