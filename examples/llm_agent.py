"""A language model understands the caller, and askwell decides what to ask, confirm and commit.

Run it with `python examples/llm_agent.py`. It needs no outside service: `model` plays back what a model
would answer. Replace its body with a call to yours, passing `schema` as the structured output's schema.
"""

import json

import askwell
from askwell.integrations.llm import ModelParser

RECORDED = {
    "I'm craving dumplings, nothing pricey": [
        {"act": "inform", "slot": "food", "value": "chinese"},
        {"act": "inform", "slot": "pricerange", "value": "cheap"},
    ],
    "Lovely weather, isn't it?": [{"act": "aside"}],
    "Oh, this is too much for me, get me your manager": [{"act": "human"}],
}


def model(prompt: str, schema: dict | None) -> str:
    turn = json.loads(prompt.splitlines()[-1])
    return json.dumps({"acts": RECORDED[turn["caller_said"]]})


call = askwell.load("restaurant", parser=ModelParser("restaurant", model)).start()
print("agent: ", call.opening.text)
for words in RECORDED:
    print("caller:", words)
    print("agent: ", call.reply(words).text)
