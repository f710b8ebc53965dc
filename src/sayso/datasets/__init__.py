"""Tables to labelled examples: their layout, labels, splits and checks."""
