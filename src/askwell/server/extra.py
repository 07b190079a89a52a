"""The libraries that the server needs. It imports none of them itself, so that it can name a missing one."""

from askwell.errors import require


def require_server() -> None:
    for library in ("cachetools", "fastapi", "fastapi_offline", "uvicorn", "prometheus_client"):
        require(library, "server")
