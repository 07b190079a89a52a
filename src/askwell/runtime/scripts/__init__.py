"""Scripted conversations, which `askwell test` runs."""
