"""What to fix first, and what people say of it."""
