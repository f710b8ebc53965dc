"""The tables, and the operations that the pages and the APIs call."""
