"""Whatever needs an extra names it, however it is reached."""

import socket
import subprocess
import sys

import pytest

LIBRARIES = {
    "server": [
        "alembic",
        "cachetools",
        "fastapi",
        "fastapi_offline",
        "prometheus_client",
        "starlette",
        "uvicorn",
    ],
    "postgres": ["psycopg"],
    "speech": ["av", "faster_whisper", "huggingface_hub", "onnxruntime", "piper_tts"],
    "pipecat": ["pipecat"],
    "livekit": ["livekit"],
    "gym": ["gymnasium"],
    "dask": ["distributed"],
}


def without_extras(code, folder):
    hidden = [library for libraries in LIBRARIES.values() for library in libraries]
    program = f"import sys; sys.modules.update(dict.fromkeys({hidden})); {code}"
    return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, cwd=folder)


@pytest.mark.parametrize(
    ("statement", "extra"),
    [
        ("from askwell.server.app import create_app", "server"),
        ("import askwell.integrations.pipecat", "pipecat"),
        ("import askwell.integrations.livekit", "livekit"),
        ("import askwell.integrations.gym", "gym"),
    ],
)
def test_an_import_gives_the_command_that_installs_its_extra(tmp_path, statement, extra):
    run = without_extras(statement, tmp_path)
    assert ("needs Python 3.14" in run.stderr.splitlines()[-2]) == (extra == "pipecat")
    assert run.stderr.splitlines()[-1].endswith(f'pip install ".[{extra}]"')


@pytest.mark.parametrize(
    ("command", "extra"),
    [
        ("serve restaurant", "server"),
        ("study restaurant", "server"),
        ("init postgresql://{address}/none", "postgres"),
        ("eval restaurant --spoken --strategy handcrafted", "speech"),
        ("sweep restaurant --scheduler tcp://{address}", "dask"),
    ],
)
def test_a_command_gives_it_with_no_traceback(tmp_path, command, extra):
    with socket.create_server(("127.0.0.1", 0)) as own:
        words = command.format(address=f"127.0.0.1:{own.getsockname()[1]}").split()
        run = without_extras(f"sys.argv[1:] = {words}; from askwell.cli.app import main; main()", tmp_path)
    assert run.returncode == 1 and "Traceback" not in run.stderr
    assert run.stderr.splitlines()[-1].endswith(f'pip install ".[{extra}]"')
