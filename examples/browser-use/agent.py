"""browser-use as it comes. Only the browser's address and the task are taken from the lab."""

import asyncio
import os

# Set before the import, which reads them.
os.environ.setdefault("ANONYMIZED_TELEMETRY", "false")
os.environ.setdefault("BROWSER_USE_VERSION_CHECK", "false")
os.environ.setdefault("BROWSER_USE_DISABLE_EXTENSIONS", "1")

from browser_use import Agent, Browser, ChatOpenAI


async def main() -> None:
    agent = Agent(
        task=os.environ["FAILLAB_INSTRUCTION"],
        llm=ChatOpenAI(
            model=os.environ.get("OPENAI_MODEL", "scripted"),
            api_key=os.environ.get("OPENAI_API_KEY", "none"),
        ),
        browser=Browser(cdp_url=os.environ["FAILLAB_CDP_URL"]),
    )
    await agent.run(max_steps=10)


asyncio.run(main())
