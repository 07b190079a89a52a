"""Comparison, calibration, measures, explanations and reports."""
