"""Agents, conversations, replies and commits."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, Integer, LargeBinary, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "askwell_agents",
        Column("fingerprint", Text, primary_key=True),
        Column("name", Text, nullable=False),
        Column("task", Text, nullable=False),
        Column("noise", Text, nullable=False),
        Column("strategy", LargeBinary, nullable=False),
    )
    op.create_table(
        "askwell_conversations",
        Column("id", Text, primary_key=True),
        Column("agent", Text, nullable=False),
        Column("started", Double, nullable=False, index=True),
        Column("expires", Double, index=True),
        Column("replies", Integer, nullable=False),
        Column("waiting", Text),
        Column("private", Boolean, nullable=False),
        Column("labels", Text, nullable=False),
        Column("state", Text, nullable=False),
        Column("requests", Text, nullable=False),
        Column("log", Text),
    )
    op.create_table(
        "askwell_replies",
        Column("conversation", Text, primary_key=True),
        Column("number", Integer, primary_key=True, autoincrement=False),
        Column("masked", Text, nullable=False),
        Column("unmasked", Text),
    )
    op.create_table(
        "askwell_commits",
        Column("id", Text, primary_key=True),
        Column("conversation", Text, nullable=False, index=True),
        Column("url", Text),
        Column("created", Double, nullable=False, index=True),
        Column("due", Double, index=True),
        Column("status", Text, nullable=False, index=True),
        Column("attempts", Integer, nullable=False),
        Column("masked", Text, nullable=False),
        Column("unmasked", Text),
    )
