"""A study on disk. It keeps its own task and strategies, so that nothing can change under it."""

from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, RootModel, ValidationError

from askwell.analysis.study.design import Design, Request, Study
from askwell.errors import AskwellError
from askwell.files import write_whole
from askwell.slotfilling.noise import first_fault
from askwell.slotfilling.strategy import Strategy
from askwell.task.documents import LARGEST_FILE, read_text
from askwell.task.model import Task
from askwell.task.snapshots import from_json, to_json

_Log = RootModel[dict[str, Any]]
_LONGEST_TRANSCRIPT = 10**6
_FILES = ("task.json", "strategy-*.json", "calls.db", "calls.csv", "report.html", "participants", "turns")


class Call(BaseModel):
    id: str
    strategy: str
    latest: datetime  # the time of its latest turn
    seconds: float = 0.0
    goals: dict[str, bool] = {}  # those that were finished, and whether as the card asks
    stopped: bool = False  # for repeating itself
    # Once it has ended; masked, and with the `values` after each turn. It has a file of its own.
    log: dict[str, Any] | None = Field(default=None, exclude=True)
    answers: dict[str, int] | None = None


class Participant(BaseModel):
    version: Literal[1] = 1
    number: int  # from 1, in order of arrival
    key: str  # a hash of the secret that their browser holds
    simulated: bool
    calls: list[Call] = []


class Folder:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.database = self.path / "calls.db"
        self._design = self.path / "design.json"

    @property
    def begun(self) -> bool:
        return self._design.exists()

    def begin(self, request: Request, make: Callable[[], Study]) -> None:
        """Store a new study, or check that the one that is here is the one asked for."""
        if self.begun:
            stored, asked = (_options(each) for each in (self.design().request, request))
            if changed := [name for name, given in asked.items() if stored.get(name) != given]:
                raise AskwellError(
                    f"the study here was begun with another choice of {' and '.join(changed)}.",
                    "Carry it on with no options but --out, or give the new study another --out.",
                    self.path,
                )
            return
        for taken in (path for pattern in _FILES for path in self.path.glob(pattern)):
            raise AskwellError("a new study would write over this.", "Move it, or give another --out.", taken)
        study = make()
        write_whole(self.path / "task.json", to_json(study.task))
        for number, strategy in enumerate(study.strategies.values(), 1):
            strategy.save(self.path / f"strategy-{number}.json")
        write_whole(self._design, study.design.model_dump_json(indent=1))

    def design(self) -> Design:
        if not self.begun:
            raise AskwellError(
                "there is no study here.", "Name a task to begin one, or give --out.", self.path
            )
        return _read(self._design, Design)

    def task(self) -> Task:
        return from_json((self.path / "task.json").read_text(encoding="utf-8-sig"))

    def study(self) -> Study:
        design = self.design()
        files = {name: self.path / f"strategy-{n}.json" for n, name in enumerate(design.strategies, 1)}
        strategies = {name: Strategy.from_bytes(file.read_bytes(), file) for name, file in files.items()}
        return Study(design, self.task(), strategies)

    def participants(self) -> list[Participant]:
        found = [_read(path, Participant) for path in self.path.glob("participants/[0-9]*.json")]
        for participant in found:
            for call, path in self._logs(participant):
                call.log = _read(path, _Log).root if path.exists() else None
        return sorted(found, key=lambda participant: participant.number)

    def save(self, participant: Participant) -> None:
        """This follows every turn, so each log is written only once: last, as it marks its call as ended."""
        write_whole(
            self.path / "participants" / f"{participant.number:03}.json", participant.model_dump_json()
        )
        for call, path in self._logs(participant):
            if call.log and not path.exists():
                write_whole(path, _Log(call.log).model_dump_json())

    def _logs(self, participant: Participant) -> Iterator[tuple[Call, Path]]:
        for place, call in enumerate(participant.calls, 1):
            yield call, self.path / "participants" / f"log-{participant.number:03}-{place}.json"

    def turn_file(self, participant: int, call: int, turn: int, suffix: str) -> Path:
        """Where a turn's recording lies, or with ".txt" its transcript. All three count from 1."""
        return self.path / "turns" / f"{participant:03}-{call}-{turn:02}{suffix}"

    def turn_files(self, participant: int, call: int) -> list[tuple[int, Path]]:
        """A call's recordings and transcripts, each with the number of its turn."""
        paths = self.path.glob(f"turns/{participant:03}-{call}-*")
        return [(int(turn), path) for path in paths if (turn := path.stem.split("-", 2)[2]).isdecimal()]

    def transcript(self, participant: int, call: int, turn: int) -> str | None:
        path = self.turn_file(participant, call, turn, ".txt")
        return " ".join(read_text(path, _LONGEST_TRANSCRIPT).split()) if path.exists() else None


def _options(request: Request) -> dict[str, Any]:
    given = request.model_dump(exclude_defaults=True)
    return given.pop("setting", {}) | given


def _read[Model: BaseModel](path: Path, model: type[Model]) -> Model:
    try:
        return model.model_validate_json(read_text(path, LARGEST_FILE))
    except ValidationError as error:
        raise AskwellError(
            f"this file of the study cannot be read: {first_fault(error)}.",
            "Put it back as it was, or use the askwell that wrote it.",
            path,
        ) from None
