"""Acts to text."""
