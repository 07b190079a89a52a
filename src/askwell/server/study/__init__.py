"""Serves a study to its participants, real or simulated."""
