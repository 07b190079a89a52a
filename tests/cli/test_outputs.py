import pytest

from askwell.cli.output import print_table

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


def test_a_wide_table_cuts_nothing_short(capsys):
    cells = ["runs/" + "january-" * 9, *(f"{n}1.25" for n in range(14))]
    print_table(["strategy", *["false acceptance"] * 14], [cells])
    assert set(cells) | {"acceptance"} <= set(capsys.readouterr().out.split())


@pytest.mark.parametrize("command", [["report", "flights"], ["calibrate", "flights", __file__]])
def test_an_output_that_cannot_be_written_is_refused_before_the_work(cli, tmp_path, command):
    (tmp_path / "file").touch()
    assert "cannot be written" in cli(*command, "--out", tmp_path / "file" / "out").stderr
