"""Live conversations, commits and storage."""
