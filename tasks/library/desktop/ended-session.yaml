id: desktop-ended-session
surface: desktop
instruction: Install the updates on the build machine, and then start its backup.
start: { command: [gjs, -m, ./apps/remote.js] }
oracle:
  - { file: backup.txt, equals: started }
