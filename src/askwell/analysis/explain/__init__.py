"""A strategy in plain rules."""
