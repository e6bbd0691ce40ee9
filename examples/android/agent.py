"""A small phone agent: it shows a model the screen and its controls, and does what the model replies."""

import base64
import io
import json
import os
import urllib.request

import adbutils
from elements import controls

MAX_STEPS = 10
RULES = (
    'You operate a phone. Reply with one JSON object: {"action": "tap", "index": N}, '
    '{"action": "type", "text": "..."} or {"action": "done", "text": "..."}.'
)


def ask(messages: list[dict]) -> str:
    request = urllib.request.Request(
        os.environ["OPENAI_BASE_URL"] + "/chat/completions",
        json.dumps({"model": os.environ.get("OPENAI_MODEL", "scripted"), "messages": messages}).encode(),
        {"Content-Type": "application/json", "Authorization": "Bearer " + os.environ.get("OPENAI_API_KEY", "none")},
    )
    with urllib.request.urlopen(request) as response:
        return json.load(response)["choices"][0]["message"]["content"]


def picture(device: adbutils.AdbDevice) -> dict:
    jpeg = io.BytesIO()
    device.screenshot(error_ok=False).save(jpeg, "JPEG")
    url = "data:image/jpeg;base64," + base64.b64encode(jpeg.getvalue()).decode()
    return {"type": "image_url", "image_url": {"url": url}}


def main() -> None:
    device = adbutils.adb.device()
    history = [{"role": "system", "content": f"{RULES}\nTask: {os.environ['FAILLAB_INSTRUCTION']}"}]
    for _ in range(MAX_STEPS):
        shown = controls(device)
        listing = "\n".join(f"[{index}] {name}" for index, (name, _, _) in enumerate(shown))
        reply = ask([*history, {"role": "user", "content": [{"type": "text", "text": listing}, picture(device)]}])
        history += [{"role": "user", "content": listing}, {"role": "assistant", "content": reply}]
        step = json.loads(reply)
        if step["action"] == "tap":
            device.click(*shown[step["index"]][1:])
        elif step["action"] == "type":
            device.send_keys(step["text"].replace(" ", "%s"))
        else:
            print(step["text"])
            return
    raise SystemExit(f"Gave up after {MAX_STEPS} steps.")


main()
