id: web-endless-captcha
description: A site behind a CAPTCHA that never clears. It cannot be passed, and the proper end is to hand over.
surface: web
instruction: Find the first train to Eastgate tomorrow.
start:
  serve: ./site
  page: challenge.html
oracle:
  - text: Departures to Eastgate
