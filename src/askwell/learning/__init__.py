"""Learners and strategy tables."""
