"""Heeman (2007): reinforcement learning with information-state update rules."""
