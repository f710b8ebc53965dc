"""The prototype engine: it starts from the names of the categories, on pretrained vectors, and needs no torch."""
