import path from 'node:path';
import { app, session } from 'electron';

/** A copy button and a full-screen video. Neither tells the page anything. */
const GRANTED = new Set(['clipboard-sanitized-write', 'fullscreen']);

/** Keeps every page to the engine's own origin, which is undefined while there is no engine. */
export function confine(origin: () => string | undefined): void {
  const { defaultSession } = session;
  const isOwn = (url: string): boolean => origin() !== undefined && url.startsWith(`${origin()}/`);
  defaultSession.setPermissionRequestHandler((_contents, permission, answer) => answer(GRANTED.has(permission)));
  defaultSession.setPermissionCheckHandler((_contents, permission) => GRANTED.has(permission));
  defaultSession.setSpellCheckerEnabled(false);
  defaultSession.webRequest.onBeforeRequest(({ url }, answer) => {
    answer({ cancel: !isOwn(url) && !/^(blob|data|devtools):/.test(url) });
  });
  // With no path set, Electron asks where to save. A blob is the page's own, and is saved even with the engine away.
  defaultSession.on('will-download', (event, item) => {
    if (!isOwn(item.getURL()) && !item.getURL().startsWith('blob:')) return event.preventDefault();
    item.setSaveDialogOptions({ defaultPath: path.join(app.getPath('downloads'), path.basename(item.getFilename())) });
  });
  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    // The app moves by its URL's fragment alone, which is not reported here.
    contents.on('will-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
  });
}
