"""Alembic runs this file; `database.migrate` supplies the connection and its transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table="askwell_version")
context.run_migrations()
