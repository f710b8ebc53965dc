"""A project's texts and the labels that people gave them."""
