"""Other frameworks, and other products' files."""
