"""browser-use as it comes. Its one argument is JSON with more of Agent's options."""

import asyncio
import json
import os
import sys

from browser_use import Agent, Browser, ChatOpenAI


async def main() -> None:
    agent = Agent(
        task=os.environ["FAILLAB_INSTRUCTION"],
        llm=ChatOpenAI(model="scripted", api_key="none"),
        browser=Browser(cdp_url=os.environ["FAILLAB_CDP_URL"]),
        **json.loads(sys.argv[1]),
    )
    await agent.run(max_steps=8)


asyncio.run(main())
