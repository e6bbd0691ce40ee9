id: miniwob-login-user
description: A page of MiniWoB++ (Farama Foundation, MIT licence), which makes up a new problem for each seed.
surface: web
instruction: Log in with the name and password that the page gives.
# A cassette's replies hold one problem's answers, so every run gets the same problem.
seed: 7
start:
  serve: ./pages
  page: miniwob/login-user.html
  script: |
    Math.seedrandom({seed});
    core.EPISODE_MAX_TIME = 600000;
    core.startEpisodeReal();
  instructionFrom: core.getUtterance()
oracle:
  - js: WOB_DONE_GLOBAL && WOB_RAW_REWARD_GLOBAL > 0
