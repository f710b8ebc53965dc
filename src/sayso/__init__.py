"""Review analysis and text classification from a spreadsheet of labelled texts."""

__version__ = "0.1.0"
