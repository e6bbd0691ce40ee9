#!/bin/sh
# Writes the note with nothing but the adb program.
set -e

# Taps the middle of the first element with this text or description.
tap() {
  adb shell uiautomator dump /sdcard/ui.xml >/dev/null
  point=$(adb exec-out cat /sdcard/ui.xml | tr '<' '\n' | grep -m 1 "=\"$1\"" |
    sed 's/.*bounds="\[\([^"]*\)\]".*/\1/' | tr -c '0-9\n' ' ' | awk '{ print ($1 + $3) / 2, ($2 + $4) / 2 }')
  adb shell input tap "$point"
}

tap Notes
tap 'New note'
tap Title
adb shell "input text 'Buy%stea%s&%smilk' && input keyevent KEYCODE_BACK"
tap Save
adb exec-out screencap -p >/dev/null
