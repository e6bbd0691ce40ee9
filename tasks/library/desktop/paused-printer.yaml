id: desktop-paused-printer
surface: desktop
instruction: Get the quarterly report to print.
start: { command: [gjs, -m, ./apps/printer.js] }
oracle:
  - text: Printing
