"""The linear engine: word and character n-grams, in any script, with nothing to download."""
