// Playwright reaches the main process through this function, which an Electron on Node 18 lacks.
process.getBuiltinModule ??= require;
