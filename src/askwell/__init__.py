"""A dialogue manager that learns when to trust, echo, confirm, ask again or hand over."""
