"""Audio to text and back."""
