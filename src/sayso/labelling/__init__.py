"""From a weak model to a good one: which labels to look at again, and which texts to label next."""
