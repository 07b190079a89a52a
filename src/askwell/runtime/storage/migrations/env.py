"""Alembic runs this file; `Database` supplies the connection and its transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table="askwell_version")
context.run_migrations()
