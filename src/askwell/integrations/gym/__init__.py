"""Any task as a Gymnasium environment, with the id "askwell.integrations.gym:askwell/Dialogue-v0".

An episode is a call, and a step is one of the agent's choices with the caller's answer. Rewards add up to
minus the cost of the call. An action outside the mask is never made: the advised move takes its place.
"""

from askwell.errors import require
from askwell.integrations.gym.environments import ACTIONS, DialogueEnv, DialogueVectorEnv
from askwell.integrations.gym.evaluation import Policy, evaluate

__all__ = ["ACTIONS", "DialogueEnv", "DialogueVectorEnv", "Policy", "evaluate"]

require("gymnasium", "gym").register(
    "askwell/Dialogue-v0", f"{__name__}:DialogueEnv", vector_entry_point=f"{__name__}:DialogueVectorEnv"
)
