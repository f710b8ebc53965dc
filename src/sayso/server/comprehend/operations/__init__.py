"""One function per operation: a validated request in, the reply out."""
