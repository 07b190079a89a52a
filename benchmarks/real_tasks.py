"""Task files for three public tables, which are not part of askwell. Set ASKWELL_CORPORA to their folder."""

import os
import shutil
from pathlib import Path

TASKS = Path(__file__).parent / "tasks"
CORPORA = ("camrest", "multiwoz")


def real_tasks(folder: str | Path) -> dict[str, Path]:
    """Places the task files in a scratch folder, beside links to their tables. Empty without the corpora."""
    if not (corpora := os.environ.get("ASKWELL_CORPORA")):
        return {}
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for name in CORPORA:
        if not (folder / name).exists():
            (folder / name).symlink_to(Path(corpora, name).resolve(strict=True))
    return {task.stem: Path(shutil.copy(task, folder)) for task in sorted(TASKS.glob("*.yaml"))}
