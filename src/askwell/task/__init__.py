"""The task file, its tables, and the acts."""
