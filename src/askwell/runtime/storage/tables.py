"""The tables as they are now. A change here needs a file in migrations/versions."""

from sqlalchemy import Boolean, Column, Double, Integer, LargeBinary, MetaData, Table, Text

metadata = MetaData()

agents = Table(
    "askwell_agents",
    metadata,
    Column("fingerprint", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("task", Text, nullable=False),
    Column("noise", Text, nullable=False),
    Column("strategy", LargeBinary, nullable=False),
)

conversations = Table(
    "askwell_conversations",
    metadata,
    Column("id", Text, primary_key=True),
    Column("agent", Text, nullable=False),
    Column("started", Double, nullable=False, index=True),
    Column("expires", Double, index=True),
    Column("replies", Integer, nullable=False),
    Column("waiting", Text),
    Column("private", Boolean, nullable=False),
    Column("labels", Text, nullable=False),
    Column("state", Text, nullable=False),
    # After `state`, so that its padding shields the digests of requests as well.
    Column("requests", Text, nullable=False),
    Column("log", Text),
)

replies = Table(
    "askwell_replies",
    metadata,
    Column("conversation", Text, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("masked", Text, nullable=False),
    Column("unmasked", Text),
)

commits = Table(
    "askwell_commits",
    metadata,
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
