import pytest

FILES = {
    "task.yaml": "goals: {cake: {table: rows.csv, slots: [size]}}\nnoise: line.json",
    "rows.csv": "name,size\nplain,small",
    "line.json": "{}",
    "calls.jsonl": '{"turns": []}',
}


@pytest.mark.parametrize(
    "command",
    [
        "train task.yaml --out task.yaml",
        "train task.yaml --out rows.csv",
        "train task.yaml --out line.json",
        "report task.yaml --out rows.csv",
        "calibrate task.yaml calls.jsonl --out rows.csv",
        "calibrate task.yaml calls.jsonl --out calls.jsonl",
        "export task.yaml --out task.yaml",
        "eval task.yaml --spoken --log task.yaml",
        "chat task.yaml --strategy handcrafted --log task.yaml",
    ],
)
def test_no_command_writes_over_a_file_that_it_reads(cli, tmp_path, command):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    run = cli(*command.split(), cwd=tmp_path)
    assert run.returncode and "being read" in run.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == FILES
