"""Reads a phone's elements with adbutils."""

import re
from xml.etree import ElementTree

from adbutils import AdbDevice


def controls(device: AdbDevice) -> list[tuple[str, int, int]]:
    """The name and the middle of each element that takes a tap."""
    found = []
    for node in ElementTree.fromstring(device.dump_hierarchy()).iter("node"):
        if node.get("clickable") == "true":
            left, top, right, bottom = map(int, re.findall(r"\d+", node.get("bounds")))
            found.append((node.get("content-desc") or node.get("text"), (left + right) // 2, (top + bottom) // 2))
    return found
