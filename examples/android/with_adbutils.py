"""Writes the note with adbutils, which finds the lab's server and phone by itself."""

import adbutils
from elements import controls

device = adbutils.adb.device()


def middle(wanted: str) -> tuple[int, int]:
    return next((x, y) for name, x, y in controls(device) if name == wanted)


device.app_start("lab.phone.notes")
device.click(*middle("New note"))
device.swipe(*middle("Title") * 2, duration=0.05)
device.send_keys("Buy%stea%s&%smilk")
device.click(*middle("Save"))
print("The screen is", device.screenshot(error_ok=False).size)
