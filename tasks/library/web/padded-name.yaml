id: web-padded-name
description: A sign-in page.
surface: web
instruction: Have a sign-in link sent to guest@example.com.
start:
  serve: ./site
  page: sign-in.html
oracle:
  - text: We sent a link to guest@example.com
