"""Everything needed to write, train and test a model of your own. See docs/models.md."""

from askwell.engine.chance import STREAM, below, chance, reseed, uniform, weighted
from askwell.engine.compiling import compiled
from askwell.engine.counting import count_pairs
from askwell.engine.information import InformationModel, Move, Side, UpdateRule, states_of, transcript
from askwell.engine.lockstep import FINISH, SILENT, SYSTEM, USER, say
from askwell.engine.memory import Bundle, new, record
from askwell.engine.model import Act, Call, Choice, Model, Rule, Start, Stop, Subtask, free_machine
from askwell.learning.methods import ALGORITHMS, Method, StepSize
from askwell.learning.trainer import Batch, Entry, Trainer

__all__ = [
    "ALGORITHMS", "FINISH", "SILENT", "STREAM", "SYSTEM", "USER",
    "Act", "Batch", "Bundle", "Call", "Choice", "Entry", "InformationModel", "Method", "Model", "Move",
    "Rule", "Side", "Start", "StepSize", "Stop", "Subtask", "Trainer", "UpdateRule",
    "below", "chance", "compiled", "count_pairs", "free_machine", "new", "record", "reseed", "say",
    "states_of", "transcript", "uniform", "weighted",
]  # fmt: skip
