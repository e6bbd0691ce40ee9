#!/bin/sh
# Does note.yaml or sum.yaml. The lab opens an app in the middle of the screen, so places are given from there.
set -e
export LC_ALL=C.UTF-8

click() {
  xdotool mousemove $((WIDTH / 2 + $1)) $((HEIGHT / 2 + $2)) click 1 sleep 0.2
}

case "$FAILLAB_INSTRUCTION" in
  Write*)
    click 0 0
    # xdotool lends a key to each character that the keyboard lacks, and the app must see it before it is taken back.
    xdotool type --delay 400 'a@b:_? é 日本'
    xdotool key ctrl+s
    ;;
  *)
    click -130 35 # 7
    click 65 75   # *
    click 0 75    # 6
    click 130 135 # =
    ;;
esac
