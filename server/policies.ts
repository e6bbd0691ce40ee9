// Content security policies. Each starts from nothing and lists what its document needs.

const NOTHING = "default-src 'none'; base-uri 'none'; form-action 'none'";

export const APP_POLICY = [
  NOTHING,
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' blob:",
  'font-src blob:',
  "media-src 'self'",
  "connect-src 'self'",
  "frame-src 'self'",
  "frame-ancestors 'none'",
].join('; ');

/** Recorded pages are rebuilt inside the stage and inherit this: no script, and no address outside the window. */
export const STAGE_POLICY = [
  NOTHING,
  "style-src 'unsafe-inline' blob: data:",
  'img-src blob: data:',
  'font-src blob: data:',
  "frame-ancestors 'self'",
].join('; ');

/** For recorded bytes, should someone open their address in a tab. */
export const DATA_POLICY = `${NOTHING}; frame-ancestors 'none'; sandbox`;
