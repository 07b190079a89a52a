"""The server's defaults. This imports nothing, because the command line's help reads it."""

PORT = 8000
RATE = 2000.0  # requests a second from one address; twice as many may come at once
IDLE = 24 * 3600.0  # seconds of silence after which a call counts as hung up
MAX_BODY = 2_000_000
MAX_AUDIO = 25_000_000
