"""Conversations and commits in SQLite or PostgreSQL."""
