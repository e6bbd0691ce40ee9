id: desktop-wrong-window
surface: desktop
instruction: Add "Approved" to minutes.txt, and save it.
files:
  minutes.txt: ''
  shopping.txt: ''
start: { command: [mousepad, --opening-mode=window, minutes.txt, shopping.txt] }
oracle:
  - { file: minutes.txt, contains: Approved }
