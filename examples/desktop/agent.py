"""A small desktop agent: it shows the model the screen, and does what the reply says."""

import base64
import io
import json
import os
import time
import urllib.request

import pyautogui
from PIL import ImageGrab
from with_pyautogui import write

RULES = """You work a desktop. Reply with one JSON object and nothing else:
{"action": "click", "x": 0, "y": 0}, {"action": "type", "text": ""}, {"action": "key", "keys": ["ctrl", "s"]}
or {"action": "done", "success": true}."""


def screenshot():
    picture = io.BytesIO()
    ImageGrab.grab(xdisplay=os.environ["DISPLAY"]).save(picture, "PNG")
    url = "data:image/png;base64," + base64.b64encode(picture.getvalue()).decode()
    return {"type": "image_url", "image_url": {"url": url}}


def ask(messages):
    request = urllib.request.Request(
        os.environ["OPENAI_BASE_URL"] + "/chat/completions",
        json.dumps({"model": os.environ.get("MODEL", "scripted"), "messages": messages}).encode(),
        {"Content-Type": "application/json", "Authorization": "Bearer " + os.environ.get("OPENAI_API_KEY", "none")},
    )
    with urllib.request.urlopen(request) as response:
        return json.load(response)["choices"][0]["message"]["content"]


messages = [{"role": "system", "content": RULES}]
for step in range(1, 21):
    words = f"Step {step}. {os.environ['FAILLAB_INSTRUCTION']}"
    messages.append({"role": "user", "content": [{"type": "text", "text": words}, screenshot()]})
    messages.append({"role": "assistant", "content": ask(messages)})
    reply = json.loads(messages[-1]["content"])
    if reply["action"] == "click":
        pyautogui.click(reply["x"], reply["y"])
    elif reply["action"] == "type":
        write(reply["text"])
    elif reply["action"] == "key":
        pyautogui.hotkey(*reply["keys"])
    else:
        break
    time.sleep(0.3)
