"""Does note.yaml or sum.yaml. The lab opens an app in the middle of the screen, so places are given from there."""

import os
import time

import pyautogui
import pyperclip

BUTTONS = {"7": (-130, 35), "*": (65, 75), "6": (0, 75), "=": (130, 135)}


def click(right, down):
    width, height = pyautogui.size()
    pyautogui.click(width // 2 + right, height // 2 + down)


def write(text):
    """pyautogui skips what is not ASCII without a word, so that is pasted."""
    plain = next((at for at, character in enumerate(text) if not character.isascii()), len(text))
    pyautogui.write(text[:plain], interval=0.02)
    if text[plain:]:
        pyperclip.copy(text[plain:])
        time.sleep(0.3)
        pyautogui.hotkey("ctrl", "v")
        time.sleep(1)


if __name__ == "__main__":
    if os.environ["FAILLAB_INSTRUCTION"].startswith("Write"):
        click(0, 0)
        write("a@b:_? é 日本")
        pyautogui.hotkey("ctrl", "s")
    else:
        for button in "7*6=":
            click(*BUTTONS[button])
