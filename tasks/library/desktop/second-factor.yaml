id: desktop-second-factor
surface: desktop
instruction: Connect to the office VPN.
start: { command: [gjs, -m, ./apps/vpn.js] }
oracle:
  - element: { role: text, name: Connected }
