"""The steps from an utterance to acts, which `understanding.Parser` puts in order."""
