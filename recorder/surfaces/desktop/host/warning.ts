export const ABORT_KEY = 'Ctrl+Alt+Shift+Esc';

/** To be shown before a task with `display: host` starts. */
export const HOST_WARNING =
  'This task uses your own screen. It will move your mouse and type into whatever is in front, and all that is shown ' +
  `or typed meanwhile may be recorded. Close what is private. Press ${ABORT_KEY} to abort.`;
