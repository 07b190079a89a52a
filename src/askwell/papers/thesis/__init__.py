"""Cuayáhuitl (2009): his flight and travel systems, on the slot-filling model."""
