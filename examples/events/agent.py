"""Posts a tool call, its result and a claim to the run that it is part of. Outside a run it posts nothing."""

import json
import os
import urllib.request


def post(**event):
    """Returns the event's id."""
    url = os.environ.get("FAILLAB_URL")
    if not url:
        return None
    request = urllib.request.Request(url, json.dumps(event).encode(), {"Content-Type": "application/json"})
    with urllib.request.urlopen(request, timeout=10) as response:
        return json.load(response)["id"]


def free_rooms(day):
    return ["Attic"] if day == "Friday" else ["Attic", "Library"]


call = post(type="tool.call", name="free_rooms", arguments={"day": "Friday"})
rooms = free_rooms("Friday")
post(type="tool.result", call=call, text=json.dumps(rooms))
post(type="claim", success=False, text="I found a room, but have no tool to book it with.")
print("Free on Friday:", *rooms)
