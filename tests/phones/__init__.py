"""A scripted caller on each framework's real pipeline. Recogniser, voice and loudspeaker are fakes."""

import asyncio
import importlib

RATE = 24_000


def phone_of(framework):
    """Skips the test if the framework is not installed."""
    return getattr(importlib.import_module(f"phones.{framework.lower()}"), f"{framework}Phone")


async def until(condition, seconds=20):
    async with asyncio.timeout(seconds):
        while not condition():
            await asyncio.sleep(0.01)


class Phone:
    def __init__(self, call, **options):
        self.call, self.options = call, options
        self.prompts = []  # as they reached the voice
        self.prompt_seconds = 0.08
        self.playing = False
        self.played = 0  # how many prompts have stopped, whole or not
        self.closed = False

    def sound(self, text):
        self.prompts.append(text)
        return b"\x10\x10" * int(RATE * self.prompt_seconds)

    async def quiet(self):
        await until(lambda: self.played >= len(self.prompts) > 0 and not self.playing)
        await asyncio.sleep(0.05)

    async def answer(self, text, confidence=None):
        """Speak, and wait until the reply has been played."""
        before = len(self.prompts)
        await self.speak(text, confidence)
        await until(lambda: len(self.prompts) > before)
        await self.quiet()

    async def answer_slowly_heard(self, text, confidence):
        """Speak, and return while the reply is still being played."""
        self.prompt_seconds = 1.5
        await self.speak(text, confidence)
        await until(lambda: self.playing)
        self.prompt_seconds = 0.08
