"""`sayso serve --model`: predictions from one model folder, with no database and no accounts."""
