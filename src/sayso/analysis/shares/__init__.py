"""How many texts say each thing, and how sure that is."""
