"""Fits the noise, and the habits of callers, to logged calls."""
