"""The importer of Rasa assistants."""
