"""Takes simulated participants through a study, by the same requests that the page makes."""

import asyncio
from random import Random

import httpx

from askwell.analysis.study.caller import CardCaller
from askwell.analysis.study.design import Study
from askwell.analysis.study.folder import Folder
from askwell.errors import AskwellError
from askwell.runtime.storage.records import Json
from askwell.server.study.app import create_study_app
from askwell.slotfilling.training import Progress


def simulate(
    folder: Folder,
    count: int,
    seed: int = 0,
    progress: Progress = lambda what, share: None,
) -> None:
    """Bring the first `count` participants to the end."""
    if not folder.design().setting.simulated:
        raise AskwellError(
            "this study is for people.", "Give simulated participants another --out.", folder.path
        )
    app = create_study_app(folder, rate=1e9)

    async def run() -> None:
        client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost")
        async with app.state.conversations.running(), client:
            for number in range(count):
                progress("Simulating participants", number / count)
                await _take_part(client, app.state.host.study, f"simulated participant {number}", seed)

    asyncio.run(run())


async def _take_part(client: httpx.AsyncClient, study: Study, secret: str, seed: int) -> None:
    async def post(path: str, body: Json, key: str = "") -> Json:
        response = await client.post(path, json=body, headers={"Idempotency-Key": key})
        return response.raise_for_status().json()

    design, state = study.design, await post("/study/join", {"secret": secret})
    while state["stage"] != "finished":
        visit, name = {"secret": secret, "place": state["place"]}, f"{seed} {secret} {state['place']}"
        caller = CardCaller(study.task, design.cards[state["place"] - 1], design.today, Random(name))
        path = f"/conversations/{(await post('/study/call', visit))['call']}"
        reply = (await client.get(path)).json()
        turns = len(reply["turns"])
        while not reply["outcome"]:
            turns, text = turns + 1, caller.answer(reply)
            if text is None:
                reply = await post(f"{path}/hangup", {})
            else:
                # The server draws its garbling from the key, so the seed settles that too.
                reply = await post(
                    f"{path}/turns?noise={design.setting.garble}", {"text": text}, f"{name} {turns}"
                )
        state = await post("/study/answers", visit | {"answers": caller.ratings(reply["outcome"])})
